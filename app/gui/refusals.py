"""The engine's and the vault's messages, in the window's language.

Those raise English sentences, so each is known here by its wording, with `{fields}` where it varies. The longest
that fits is used, and one that is not listed is shown as it came. A `{cause}` is looked up in turn.
"""

import errno
import os
import re
from collections.abc import Iterable
from functools import cache
from string import Formatter

from PySide6.QtCore import QT_TR_NOOP

from memveil.app.gui.language import tr

MESSAGES = (
    QT_TR_NOOP("The vault is locked. Unlock it and try again."),
    QT_TR_NOOP("The vault needs its passphrase or recovery key."),
    QT_TR_NOOP("The vault was replaced or damaged. Unlock it again."),
    QT_TR_NOOP(
        "The vault is away: it was at {path}. Connect its disk, or restore a backup. To start a new vault "
        "there, delete {note}."
    ),
    QT_TR_NOOP("The vault is away: the link {path} leads nowhere. Connect its disk."),
    QT_TR_NOOP("Cannot use the vault {path}: {cause}."),
    QT_TR_NOOP("Cannot write the vault {path}: {cause}."),
    QT_TR_NOOP("{path} was written by a newer MemVeil. Upgrade MemVeil to open it."),
    QT_TR_NOOP("{path} is damaged, or is not a vault. Run `memveil vault check`."),
    QT_TR_NOOP("The vault is damaged. Run `memveil vault check`."),
    QT_TR_NOOP("The vault's entry {name} is damaged. Run `memveil vault check`."),
    QT_TR_NOOP("The vault's keys are damaged. Restore a backup: `memveil vault restore`."),
    QT_TR_NOOP("Nothing was changed, as part of the vault is damaged. Run `memveil vault check`."),
    QT_TR_NOOP("There is no secure system keyring here."),
    QT_TR_NOOP("The system keyring is locked or does not answer."),
    QT_TR_NOOP("The system keyring does not hold this vault's key."),
    QT_TR_NOOP("The system keyring holds a wrong key for this vault."),
    QT_TR_NOOP("The system keyring did not keep the key."),
    QT_TR_NOOP("{path} is not a MemVeil backup."),
    QT_TR_NOOP("The backup {path} is damaged."),
    QT_TR_NOOP("{path} was written by a newer MemVeil. Upgrade MemVeil to restore it."),
    QT_TR_NOOP("{path} is the vault itself."),
    QT_TR_NOOP("{path} is the vault's own file. Choose another."),
    QT_TR_NOOP("Cannot read the prompt file {path}: {cause}."),
    QT_TR_NOOP("Cannot read the model {path}: {cause}."),
    QT_TR_NOOP("Cannot write {path}: it is not a file."),
    QT_TR_NOOP("Cannot read {path}: {cause}."),
    QT_TR_NOOP("Cannot write to {path}: {cause}."),
    QT_TR_NOOP("Cannot write {path}: {cause}."),
    QT_TR_NOOP("Cannot delete {path}: {cause}."),
    QT_TR_NOOP("{path} is the file that was read, and is never overwritten. Choose another name."),
    QT_TR_NOOP("The result is {kind}, so the name {name} would be wrong. End it in {endings}."),
    QT_TR_NOOP("The text is over the limit of {most} MB. Split it."),
    QT_TR_NOOP("The detector failed ({kind}), so the text was not checked."),
    QT_TR_NOOP("One of your own patterns took too long, so the text was not checked."),
    QT_TR_NOOP("That is not a valid pattern: {detail}."),
    QT_TR_NOOP("That pattern matches empty text. Make at least one part of it required."),
    QT_TR_NOOP("That pattern is too slow on a long text. Limit each repeat, as in {{1,20}}, and nest none."),
    QT_TR_NOOP("A term has 1 to {most} characters."),
    QT_TR_NOOP("The memory is empty."),
    QT_TR_NOOP("That memory has been deleted."),
    QT_TR_NOOP("That chat has been deleted."),
    QT_TR_NOOP("There is a client {name} already. Revoke it, or choose another name."),
    QT_TR_NOOP("MemVeil itself goes by {name} in the activity log. Choose another name."),
    QT_TR_NOOP("A key is one line of ASCII characters."),
    QT_TR_NOOP("The provider did not finish its reply."),
    QT_TR_NOOP("The provider {cause}."),
    QT_TR_NOOP("The upstream did not answer in time."),
    QT_TR_NOOP("The connection to the upstream failed ({kind}). Check its URL, and the network."),
    QT_TR_NOOP("The upstream answered with a redirect. Check its URL."),
    QT_TR_NOOP("No answer from the model's server at {url} ({kind})."),
    QT_TR_NOOP("A model in process needs llama-cpp-python. Install it with: {command}"),
    QT_TR_NOOP("The model {path} is not a GGUF file."),
    QT_TR_NOOP(
        "Cannot load the model {path}: it is damaged, too large for the memory, or newer than the installed "
        "llama-cpp-python."
    ),
    QT_TR_NOOP("The model's answer was not a list of private details, so the text was not checked."),
    QT_TR_NOOP("The download of {name} stopped ({cause}). Add it again to resume."),
    QT_TR_NOOP("The download of {name} does not match its checksum. Add it again."),
    QT_TR_NOOP(
        "Hugging Face answered with status {status} for {name}. Check both names; a gated model needs HF_TOKEN."
    ),
    QT_TR_NOOP("Differential privacy needs the dp extra: {command}"),
    QT_TR_NOOP("{path} is not valid YAML: line {line}: {detail}."),
    QT_TR_NOOP("None of these browsers was found: {names}. Start yours once, and try again."),
    QT_TR_NOOP("Cannot change what starts at login: {cause}."),
    QT_TR_NOOP("Browsers cannot connect to MemVeil: {cause}."),
    QT_TR_NOOP("This browser is not paired with MemVeil, or was revoked."),
    QT_TR_NOOP("Cannot remove {path}: {cause}."),
    QT_TR_NOOP("MemVeil is running, but does not answer. Quit it, and try again."),
    QT_TR_NOOP("The endpoint does not answer. It will unlock when it runs again."),
    QT_TR_NOOP("A client's name has 1 to {most} printable characters, with no space at its ends."),
    QT_TR_NOOP("A scope has one printable character or more."),
    QT_TR_NOOP("A client that gets views may read nothing of you, so it cannot have the whole vault."),
    QT_TR_NOOP("There is no client {name}. See `memveil client list`."),
    QT_TR_NOOP("There is no provider {name}. Add it with `memveil provider add`."),
    QT_TR_NOOP("This client's provider, {name}, speaks the {api} protocol and no other."),
    QT_TR_NOOP("Give the provider's base URL, or one of these names: {names}."),
    QT_TR_NOOP("The provider {name} speaks its own protocol. Choose another name."),
    QT_TR_NOOP("{name} is being downloaded already."),
    QT_TR_NOOP(
        "The model's answer was cut off, so the text was not checked. Raise llm.answer_tokens and the context size, "
        "or use a stronger model."
    ),
    QT_TR_NOOP("The prompt leaves no room for a text in the model's context. Raise llm.context_tokens."),
    QT_TR_NOOP("A repository is named as owner/name, such as {example}."),
    QT_TR_NOOP("Name one .gguf file of the repository, such as {example}."),
    QT_TR_NOOP("In the prompt file {path}, double each brace but those of the text's and the name's fields."),
    QT_TR_NOOP("The prompt file {path} is empty, or over {most} KB."),
    QT_TR_NOOP("The prompt file {path} is not UTF-8."),
    QT_TR_NOOP("The model {path} is damaged: its output is not a number."),
    QT_TR_NOOP("The model {path} has no usable chat template. Choose an instruction-tuned model."),
    QT_TR_NOOP("The model's server sent no chat completion, so the text was not checked."),
    QT_TR_NOOP(
        "The model's server {host} is not on this machine, and would see the text unmasked. To consent, add "
        "--allow-remote-llm, or set llm.allow_remote_host to {allowed}."
    ),
    QT_TR_NOOP("The tagger in {path} is missing or damaged. Install MemVeil again."),
    QT_TR_NOOP("The embedder in {path} is missing or damaged. Install MemVeil again."),
    QT_TR_NOOP("The OCR models are missing, so pictures cannot be read. Install MemVeil again."),
    QT_TR_NOOP("A release of {name} would pass its privacy budget."),
    QT_TR_NOOP("The text must be a string of 1 to {most} characters that is not blank."),
    QT_TR_NOOP("There is no such memory."),
    QT_TR_NOOP("That holds a credential ({kind}), and credentials are never remembered."),
    QT_TR_NOOP("There is nothing to remember. Give one memory a line."),
    QT_TR_NOOP("No memory has such an id, so nothing was deleted. See `memveil memory list`."),
    QT_TR_NOOP("A copy of {name} could not be made ({kind})."),
    QT_TR_NOOP("Unknown encoding {name}."),
    QT_TR_NOOP("A value cannot be written in {encoding}. Save {name} as UTF-8."),
    QT_TR_NOOP("A rough fact has at most {most} characters, and no bracket, comma or quote."),
    QT_TR_NOOP("Unknown purpose {name}: use one of {names}."),
    QT_TR_NOOP("Only names, phone numbers or email addresses of one scope can be merged."),
    QT_TR_NOOP("These placeholders belong to different scopes."),
    QT_TR_NOOP("The vault has no value for {name}. Nothing was deleted."),
    QT_TR_NOOP("The vault has no value for {name}."),
    QT_TR_NOOP("The vault keeps no {name}."),
    QT_TR_NOOP("There is no vault at {path}."),
    QT_TR_NOOP("The configured system keyring cannot be loaded."),
    QT_TR_NOOP("The passphrase is empty."),
    QT_TR_NOOP("The vault's counter for {name} is damaged. Run `memveil vault check`."),
    QT_TR_NOOP("The vault's index is damaged. Run `memveil vault check`."),
    QT_TR_NOOP("The vault's record {number} is damaged. Run `memveil vault check`."),
    QT_TR_NOOP("The numbers for {name} have run out. Restoring a fresh backup gives it a new range."),
    QT_TR_NOOP(
        "A backup opens with a passphrase or recovery key, and this vault has neither. Make one first: `memveil vault"
        " recovery-key` or `memveil vault passphrase`."
    ),
    QT_TR_NOOP("The backup needs its passphrase or recovery key."),
    QT_TR_NOOP("The backup is restored, but its stricter settings are not. {cause}"),
    QT_TR_NOOP("Nothing was rotated, as part of the vault is damaged. Run `memveil vault check`."),
    QT_TR_NOOP("Nothing was wiped, as a record that must stay is damaged. Run `memveil vault check`."),
    QT_TR_NOOP("The vault is wiped, but {path} cannot be deleted: {cause}."),
    QT_TR_NOOP("The vault needs a copy before it is upgraded. {cause}"),
    QT_TR_NOOP("{path} must hold sections, such as `privacy:`, with settings under each."),
    QT_TR_NOOP("{path} is not valid YAML in UTF-8."),
    QT_TR_NOOP("{path} is a link to a file that is not there."),
    QT_TR_NOOP("{path}: there is no section {name}."),
    QT_TR_NOOP("{cause} wants a key from the unlocked vault. Store it with `memveil model key`."),
    QT_TR_NOOP("{cause} answered with status {status}. Check that the address ends in /v1, llm.model, and its log."),
    QT_TR_NOOP("{cause} is over the limit of {most} characters. Split it."),
    QT_TR_NOOP("Cancelled."),
)
CAUSES = (
    QT_TR_NOOP("the disk is full"),
    QT_TR_NOOP("the disk is full or failing"),
    QT_TR_NOOP("the file or its folder is read-only"),
    QT_TR_NOOP("the file or its folder is missing or read-only"),
    QT_TR_NOOP("another program holds it"),
    QT_TR_NOOP("access to it is denied"),
    QT_TR_NOOP("another program uses it"),
    QT_TR_NOOP("answered {status}"),
    QT_TR_NOOP("give a URL that starts with http:// or https://"),
    QT_TR_NOOP("give an address such as http://127.0.0.1:8080/v1, with no key or password in it"),
    QT_TR_NOOP("a provider's name is one word in small letters"),
    QT_TR_NOOP("{key} cannot both mask and restore"),
    QT_TR_NOOP("there is no such setting"),
    QT_TR_NOOP("give a URL with no user, password or query; keys go in `memveil provider set-key`"),
    QT_TR_NOOP("the provider {name} is set by {key}"),
    QT_TR_NOOP("write Ctrl, Alt, Shift or Meta, then a letter, digit, Space or F1 to F12: Ctrl+Alt+M"),
    QT_TR_NOOP("other programs need that key, so hold Meta, or two of Ctrl, Alt and Shift"),
    QT_TR_NOOP("The model's server at {url}"),
    QT_TR_NOOP("The memory"),
    QT_TR_NOOP("Line {number}"),
    QT_TR_NOOP("unknown type {name}"),
    QT_TR_NOOP("there is no such home folder"),
    QT_TR_NOOP("{name} is a purpose that ships with MemVeil: choose another name"),
    QT_TR_NOOP("a purpose always hides credentials"),
)


def reworded() -> dict[str, str]:
    """Messages that name a command or a setting's key, where the window has a control."""
    return {
        "No model is chosen. Set window.chat_model.": tr("No model is chosen. Name one under Settings, Providers."),
        "Set a passphrase first: `memveil vault passphrase`.": tr("Set a passphrase first, under Settings, Security."),
        "Cannot listen on port {port}: {cause}. Choose another: endpoint.port, or --port.": tr(
            "Cannot listen on port {port}: {cause}. Choose another under Settings, Providers."
        ),
        "{server} refused the key. Store another with `memveil model key`.": tr(
            "The model's server refused the key. Give another under Settings, Local model."
        ),
        "The model took over {seconds} seconds, so the text was not checked. Raise llm.timeout_seconds.": tr(
            "The model took over {seconds} seconds. Raise the time limit under Settings, Local model."
        ),
    }


def _system_causes() -> dict[str, str]:
    words = {
        errno.ENOENT: tr("No such file or directory"),
        errno.EACCES: tr("Permission denied"),
        errno.ENOSPC: tr("No space left on device"),
        errno.EROFS: tr("Read-only file system"),
        errno.EISDIR: tr("Is a directory"),
    }
    return {os.strerror(number): each for number, each in words.items()}


def _translated(wordings: Iterable[object]) -> dict[str, str]:
    return {each: tr(each) for each in map(str, wordings)}


@cache
def _pattern(wording: str) -> re.Pattern[str]:
    parts = (re.escape(fixed) + (f"(?P<{name}>.*)" if name else "") for fixed, name, *_ in Formatter().parse(wording))
    return re.compile("".join(parts), re.DOTALL)


def _look_up(said: str, known: dict[str, str]) -> str:
    for wording, words in sorted(known.items(), key=lambda each: -len(re.sub(r"{\w+}", "", each[0]))):
        if match := _pattern(wording).fullmatch(said):
            fields = match.groupdict()
            if "cause" in fields:
                fields["cause"] = _look_up(fields["cause"], _translated((*CAUSES, *MESSAGES)) | _system_causes())
            return words.format_map(fields)
    return said


def in_words(message: str) -> str:
    of_a_control = {"Not changed: {key}: {cause}.": tr("Not changed: {cause}.")}
    return _look_up(message, reworded() | _translated(MESSAGES) | of_a_control)
