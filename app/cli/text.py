"""`detect`, `mask` and `unmask`."""

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from memveil.app import documents
from memveil.app.cli.model_options import AllowRemoteLlm, LlmModel, LlmUrl, ModelFile, llm_overrides, show_progress
from memveil.app.cli.terminal import CLIENT, Scope, note, opened, write
from memveil.engine.detect.llm.errors import KeyNeededError
from memveil.engine.detect.pipeline import MAX_TEXT_BYTES
from memveil.engine.engine import Engine
from memveil.engine.errors import InputError
from memveil.engine.policy import Mode, Retention, parse_levels
from memveil.engine.settings import SettingsFile
from memveil.vault.entry import DEFAULT_SCOPE

MAX_MASKED_BYTES = 10 * MAX_TEXT_BYTES  # placeholders can be longer than their values
_LONG_TEXT = 50_000

app = typer.Typer()

File = Annotated[Path | None, typer.Argument(help="A text, PDF or Word file. Without it, standard input.")]
Encoding = Annotated[str, typer.Option(help="The input's encoding. The output is always UTF-8.")]
RealName = Annotated[str, typer.Option(help="The writer's own name, which is then always found.")]


def _read(file: Path | None, encoding: str, limit: int = MAX_TEXT_BYTES) -> str:
    if file is None or str(file) == "-":
        return documents.read_stream(sys.stdin.buffer, "The input", encoding, limit)
    return documents.read_file(file, encoding, limit=limit)


def _messages(lines: str) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(lines.removeprefix("\ufeff").split("\n"), 1):
        if not line.strip():
            continue
        try:
            message = json.loads(line)
            text, real_name = message["text"], message.get("real_name") or ""
        except (ValueError, TypeError, KeyError, RecursionError):
            text = real_name = None
        if not (isinstance(text, str) and isinstance(real_name, str)):
            raise InputError(f'Line {number} is not a JSON object with a "text" string.')
        yield text, real_name


def _detected(engine: Engine, messages: list[tuple[str, str]], *, with_text: bool) -> str:
    results = []
    for text, real_name in messages:
        spans = engine.detect(text, real_name=real_name)
        shown = [span.as_json() | ({"text": span.of(text)} if with_text else {}) for span in spans]
        results.append(json.dumps({"spans": shown}, ensure_ascii=False) + "\n")
    return "".join(results)


@app.command()
def detect(
    file: File = None,
    jsonl: Annotated[bool, typer.Option("--jsonl", help='Read one {"text", "real_name"} object a line.')] = False,
    real_name: RealName = "",
    encoding: Encoding = "utf-8",
    model: ModelFile = None,
    llm_url: LlmUrl = None,
    llm_model: LlmModel = None,
    allow_remote_llm: AllowRemoteLlm = False,
) -> None:
    """Print the private spans of a text as JSON. It opens no vault, so term lists do not apply.

    Example: echo "Call Ana on 415-555-0132" | memveil detect
    """
    overrides = llm_overrides(model, llm_url, llm_model, allow_remote_llm)
    engine, content = Engine(SettingsFile(overrides)), _read(file, encoding)
    messages = [(text, name or real_name) for text, name in (_messages(content) if jsonl else [(content, "")])]
    try:
        write(_detected(engine, messages, with_text=not jsonl))
    except KeyNeededError:
        if not engine.vault.exists:
            raise
        with opened(overrides) as engine:  # only for the key of the model's server
            write(_detected(engine, messages, with_text=not jsonl))


@app.command()
def mask(
    file: File = None,
    levels: Annotated[str | None, typer.Option(help="The levels to mask, such as PL3,PL4.")] = None,
    mode: Annotated[str | None, typer.Option(help="type_specific, generic or complete.")] = None,
    keep_secrets: Annotated[bool, typer.Option("--keep-secrets", help="Store credentials too, encrypted.")] = False,
    scope: Scope = DEFAULT_SCOPE,
    real_name: RealName = "",
    encoding: Encoding = "utf-8",
    model: ModelFile = None,
    llm_url: LlmUrl = None,
    llm_model: LlmModel = None,
    allow_remote_llm: AllowRemoteLlm = False,
) -> None:
    """Swap private details for placeholders, and store the mapping.

    Example: memveil mask letter.docx --levels PL3,PL4 > masked.txt
    """
    overrides = llm_overrides(model, llm_url, llm_model, allow_remote_llm)
    if levels is not None:
        if not (chosen := parse_levels(levels)):
            raise InputError("--levels is empty: name one or more of PL1, PL2, PL3 and PL4.")
        overrides["privacy.mask_levels"] = list(chosen)
    if mode is not None:
        overrides["privacy.mode"] = Mode.parse(mode)
    if keep_secrets:
        overrides["privacy.credentials"] = Retention.KEEP
    text = _read(file, encoding)
    with opened(overrides) as engine:
        find = partial(engine.find, real_name=real_name)
        if len(text) > _LONG_TEXT or engine.settings.llm.active:
            find = partial(find, progress=show_progress)
        masked = engine.mask(text, scope=scope, client=CLIENT, find=find)
    write(masked.text)
    if lost := dict.fromkeys(each.placeholder for each in masked.replacements if each.placeholder and not each.stored):
        note(f"Credentials are not stored, so {', '.join(lost)} cannot be restored. To store them, use --keep-secrets.")


@app.command()
def unmask(file: File = None, scope: Scope = DEFAULT_SCOPE, encoding: Encoding = "utf-8") -> None:
    """Put the values back in place of their placeholders. Exits with 3 if some were unknown.

    Example: memveil unmask reply.txt
    """
    text = _read(file, encoding, MAX_MASKED_BYTES)  # first, so that in a pipe `mask` has made the vault
    with opened() as engine:
        restored = engine.restore(text, engine.resolver(scope), client=CLIENT)
    write(restored.text)
    expired = set(restored.expired)
    if unknown := [f"{name} (expired credential)" if name in expired else name for name in restored.unknown]:
        note(f"Unknown placeholders, left as they are: {', '.join(unknown)}")
        raise typer.Exit(3)
