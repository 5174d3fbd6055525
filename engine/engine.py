"""The one object behind the window, the endpoint, the CLI and the library."""

import os
import time
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from memveil.engine import masking
from memveil.engine.detect import pipeline
from memveil.engine.detect.detector import Progress, no_progress
from memveil.engine.detect.llm.thorough import ThoroughPass
from memveil.engine.errors import BlockedError
from memveil.engine.known import KnownValues
from memveil.engine.masking import Masked, Replacement
from memveil.engine.placeholders import Grammar
from memveil.engine.policy import Mode, Policy, Retention
from memveil.engine.restoring import Resolve, Restored, StreamRestorer, restore
from memveil.engine.settings import Settings, SettingsFile
from memveil.engine.spans import Span, cut_out
from memveil.engine.taxonomy import GENERIC, LITERAL, Level, is_identifier
from memveil.engine.terms import Terms
from memveil.engine.words import with_every_mention
from memveil.vault import oskeyring
from memveil.vault.entries import Request
from memveil.vault.entry import DEFAULT_SCOPE
from memveil.vault.errors import LockedError, VaultError
from memveil.vault.vault import Vault


def given_passphrase() -> str | None:
    return os.environ.get("MEMVEIL_PASSPHRASE") or None


class Engine:
    """Starts with its vault locked. Safe to share between threads. A policy of None is the one in the settings."""

    def __init__(self, settings_file: SettingsFile | None = None, db_path: Path | None = None) -> None:
        self.settings_file = settings_file or SettingsFile()
        self.vault = Vault(db_path or self.settings_file.vault_path())
        self.terms = Terms(self.vault)
        self._known = KnownValues(self.vault)
        self._thorough = ThoroughPass(self.vault)
        self.vault.on_lock(pipeline.forget)

    @property
    def settings(self) -> Settings:
        return self.settings_file.current()

    @property
    def policy(self) -> Policy:
        return self.settings.privacy.policy()

    def open(self, secret: str | None = None, ask: Callable[[bool], str] | None = None) -> bool:
        """Unlock the vault, or create it and return True.

        It tries the secret, else MEMVEIL_PASSPHRASE, else the keyring, and then `ask(creating)`.
        """
        if secret is None:
            secret = given_passphrase()
        try:
            created = self._open(secret)
        except LockedError as error:
            if secret is not None:
                raise
            if not ask:
                raise LockedError(f"{error} Set MEMVEIL_PASSPHRASE to a passphrase or recovery key.") from None
            created = self._open(ask(not self.vault.exists))
        with suppress(VaultError):  # a read-only vault still restores
            self.expire_entries()
        return created

    def _open(self, secret: str | None) -> bool:
        if not self.vault.exists and self.vault.create(secret):
            return True
        self.vault.unlock(secret)
        return False

    @staticmethod
    def keyring_available() -> bool:
        return oskeyring.available()

    def expire_entries(self) -> int:
        """Delete the entries that have gone unused for longer than their level's retention time."""
        days = self.settings.vault.retention_days
        return sum(self.vault.entries.expire(level, time.time() - days[level] * 86400) for level in days)

    def housekeep(self) -> None:
        """Apply the idle lock and the retention times. A long-running front calls it every minute or so."""
        minutes = self.settings.vault.auto_lock_minutes
        if self.vault.locked:
            return
        with self.vault.unattended(), suppress(VaultError):  # a full disk must not put off the lock
            self.vault.activity.flush()
            self.expire_entries()
        if minutes and self.vault.idle_seconds >= minutes * 60:
            self.vault.lock()

    def find(
        self, text: str, *, real_name: str = "", thorough: bool = True, progress: Progress = no_progress
    ) -> list[Span]:
        """What the detectors find, unmerged. It needs no vault. `thorough` includes a language model, if one is set."""
        settings = self.settings
        detectors = pipeline.standard(settings.privacy.sensitivity, real_name)
        # Next to a language model the others take no time, so the progress is the model's.
        found = pipeline.run(detectors, text, (lambda _: progress(0)) if thorough and settings.llm.active else progress)
        return found + self._thorough.find(settings.llm, text, real_name, progress) if thorough else found

    def detect(self, text: str, *, real_name: str = "") -> list[Span]:
        return Policy().view(self.find(text, real_name=real_name))

    def propose(
        self,
        text: str,
        policy: Policy | None = None,
        scope: str = DEFAULT_SCOPE,
        *,
        find: Callable[[str], list[Span]] | None = None,
        every_known: bool = False,
    ) -> list[Span]:
        """Spans to review, from the detectors (or `find`), known values and term lists. Nothing is stored.

        `policy.masks(span)` says which of them start out masked.
        """
        policy = policy or self.policy
        with self.vault.transaction():
            grammar = self.grammar()
            passing = grammar.passing_through(text)
            # The detector reads masked text as it read the original, so a second pass finds nothing new.
            plain = restore(text, passing, grammar, self.resolver(scope))
        found = (find or self.find)(plain.text)
        with self.vault.transaction():
            found = self.terms.apply(plain.text, found + self._known.find(plain.text, scope, every=every_known))
        found = cut_out(plain.text, found, [(mark.start, mark.end) for mark in plain.marks])
        return policy.view(_in_masked_text(span, plain) for span in found)

    def commit(
        self,
        text: str,
        spans: Iterable[Span],
        policy: Policy | None = None,
        scope: str = DEFAULT_SCOPE,
        *,
        client: str = "library",
        rejected: Iterable[str] = (),
        provisional: bool = False,
    ) -> Masked:
        """Mask exactly these spans, and store their mapping before returning.

        `rejected` values stop being matched. A provisional result stores nothing, and must not be released.
        """
        policy, spans = policy or self.policy, list(spans)
        _refuse_credentials(spans, policy)
        with self.vault.transaction(write=not provisional):
            grammar = Grammar(self.vault.entries.issued(), {span.finer or span.type for span in spans})
            spans = masking.plan(text, spans, grammar, literals=policy.mode is not Mode.COMPLETE)
            if policy.mode is Mode.COMPLETE:
                replacements = [Replacement(s.start, s.end, "", s.type, s.level, s.confidence, False) for s in spans]
            else:
                requests = [_request(text, span, policy, grammar) for span in spans]
                entries = self.vault.entries.issue(scope, requests, provisional=provisional)
                replacements = [
                    Replacement(s.start, s.end, e.placeholder, e.type, Level(e.level), s.confidence, e.stored)
                    for s, e in zip(spans, entries, strict=True)
                ]
            if not provisional:
                if rejected := set(rejected) - {span.of(text) for span in spans}:
                    self.vault.entries.reject(scope, rejected)
                if spans:
                    self.vault.activity.record(client, "mask", (each.type for each in replacements))
                    self.vault.activity.flush()
        return masking.substitute(text, replacements)

    def mask(
        self,
        text: str,
        policy: Policy | None = None,
        scope: str = DEFAULT_SCOPE,
        *,
        client: str = "library",
        find: Callable[[str], list[Span]] | None = None,
        every_known: bool = False,
        given: Sequence[Span] = (),
    ) -> Masked:
        """Propose and commit, with no review between. `given` spans join the proposed ones."""
        policy = policy or self.policy
        proposed = [*given, *self.propose(text, policy, scope, find=find, every_known=every_known)]
        _refuse_credentials(proposed, policy)
        chosen = with_every_mention(text, filter(policy.masks, proposed))
        return self.commit(text, chosen, policy, scope, client=client)

    def grammar(self) -> Grammar:
        return Grammar(self.vault.entries.issued())

    def resolver(self, scope: str | None = DEFAULT_SCOPE) -> Resolve:
        """Looks placeholders up in one scope or, with None, in all. Wrap it to withhold some."""
        return partial(self.vault.entries.resolve, scope)

    def restore(self, text: str, resolve: Resolve | None = None, *, client: str = "library") -> Restored:
        with self.vault.transaction():
            grammar = self.grammar()
            restored = restore(text, list(grammar.find(text)), grammar, resolve or self.resolver())
        if types := restored.types:
            self.vault.activity.record(client, "restore", types)
        return restored

    def stream_restorer(self, resolve: Resolve | None = None) -> StreamRestorer:
        return StreamRestorer(self.grammar(), resolve or self.resolver())


def _refuse_credentials(spans: Sequence[Span], policy: Policy) -> None:
    if policy.credentials is Retention.BLOCK and (types := sorted({span.type for span in spans if span.credential})):
        raise BlockedError(f"The message holds a credential ({', '.join(types)}), and privacy.credentials is block.")


def _request(text: str, span: Span, policy: Policy, grammar: Grammar) -> Request:
    generic = policy.mode is Mode.GENERIC and span.type != LITERAL
    name = GENERIC if generic else grammar.spell(span.finer or span.type)
    keep = policy.credentials is Retention.KEEP
    flags = span.credential, keep, span.confirmed, is_identifier(span.type, span.level)
    return Request(span.of(text), name, span.type, span.level.value, generic, *flags)


def _in_masked_text(span: Span, plain: Restored) -> Span:
    """Move a span that lies between restored values back to the text that had their placeholders."""
    before = bisect_right(plain.marks, span.start, key=lambda mark: mark.end)
    shift = plain.marks[before - 1].found.end - plain.marks[before - 1].end if before else 0
    return span.at(span.start + shift, span.end + shift)
