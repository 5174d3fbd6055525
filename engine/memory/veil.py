"""The core that all wrappers share: one person's data on its way to a memory system, and back."""

import json
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypedDict

from memveil.engine import finer
from memveil.engine.dp.drafts import strict
from memveil.engine.dp.memory import PrivateMemory, Protected
from memveil.engine.errors import InputError
from memveil.engine.library import PrivacyStore, engine_of
from memveil.engine.masking import Masked
from memveil.engine.memory import recall
from memveil.engine.memory.aliases import Aliases
from memveil.engine.memory.echoes import Echoes
from memveil.engine.memory.errors import PlaceholderWarning
from memveil.engine.memory.hints import Hints
from memveil.engine.memory.ranker import Ranker
from memveil.engine.memory.shapes import Scalar, Walk
from memveil.engine.policy import Mode, Policy, parse_levels
from memveil.engine.restoring import restore
from memveil.engine.spans import Span, cut_out
from memveil.engine.words import with_every_mention
from memveil.vault.entry import DEFAULT_SCOPE, Entry

CLIENT = "memory"
OWNERS, _CLEAR, _CREDENTIALS = "memory_owner", "memory_clear", "memory_credential"
_NUMBER = "memveil-number:"  # marks a masked value that was a number, and is to come back as one
_FIELD_NAME = re.compile(r"\$?[a-z_]{1,32}")
_MAY_HOLD_PLACEHOLDER = re.compile(r"_[1-9]")
_LONGEST_LABEL = 100

Find = Callable[[str], list[Span]]


class Options(TypedDict, total=False):
    mode: str | None
    mask_levels: str | Iterable[str] | None
    finer_names: bool
    reorder: bool
    forget: bool
    dp: bool | PrivateMemory


class _Policy(Policy):
    """A memory system keeps what it gets, so no setting lets a credential through."""

    def masks(self, span: Span) -> bool:
        return span.credential or super().masks(span)


class Veil:
    def __init__(
        self,
        store: PrivacyStore | None,
        *,
        mode: str | None = None,
        mask_levels: str | Iterable[str] | None = None,
        finer_names: bool = True,
        reorder: bool = True,
        forget: bool = False,
        dp: bool | PrivateMemory = False,
    ) -> None:
        self._store = PrivacyStore() if store is None else store  # held, as a dropped store closes its vault
        self._engine = engine_of(self._store)
        self._mode = None if mode is None else Mode.parse(mode)
        self._levels = None if mask_levels is None else parse_levels(mask_levels)
        self._finer_names, self.reorders, self._forget = finer_names, reorder, forget
        self._dp = PrivateMemory(self._store) if dp is True else dp or None
        self.vault = self._engine.vault
        if self._dp and not (isinstance(self._dp, PrivateMemory) and self._dp.engine.vault.path == self.vault.path):
            raise InputError("dp is True, or a PrivateMemory on the same vault as the store.")
        self.aliases = Aliases(self.vault)
        self._echoes, self._hints, self._ranker = self._caches = Echoes(), Hints(self.vault), Ranker()
        for cache in self._caches:
            self.vault.on_lock(cache.clear)
        self.own_scope = self._store.scope  # for calls that name no person

    def _policy(self) -> Policy:
        current = self._engine.policy
        levels = current.levels if self._levels is None else self._levels
        policy = _Policy(levels, self._mode or current.mode, current.credentials, current.exceptions)
        return strict(policy) if self._dp else policy

    def _detect(self, text: str, name: str, scope: str) -> list[Span]:
        """The detector reads a field's name before its value: `hunter2` alone is no password."""
        lead = f"{name.replace('_', ' ')}: " if name not in ("", "content", "text") else ""
        found = [span for span in self._engine.find(lead + text) if span.end > len(lead)]
        moved = [span.at(max(span.start - len(lead), 0), span.end - len(lead)) for span in found]
        return moved + self._echoes.find(text, scope)

    def _spans(self, text: str, scope: str, find: Find, *, every_known: bool = True) -> list[Span]:
        policy = self._policy()
        proposed = self._engine.propose(text, policy, scope, find=find, every_known=every_known)
        spans = with_every_mention(text, filter(policy.masks, proposed))
        return [replace(s, finer=s.finer or finer.name(text, s)) for s in spans] if self._finer_names else spans

    def _mask(self, text: str, spans: list[Span], scope: str, *, charge: bool | None = None) -> str:
        """Under `dp`, `charge` says whether to release new values or only replay old ones. None does neither."""
        masked: Masked | Protected
        if self._dp and charge is not None:
            masked = self._dp.protect(text, scope, client=CLIENT, charge=charge, spans=spans, policy=self._policy())
            for notice in masked.notices:
                warnings.warn(notice, stacklevel=2)
        elif spans or _MAY_HOLD_PLACEHOLDER.search(text):
            masked = self._engine.commit(text, spans, self._policy(), scope, client=CLIENT)
        else:
            return text
        # A generic placeholder's name does not say that it stood for a credential.
        if fleeting := {each.placeholder: True for each in masked.replacements if each.placeholder and not each.stored}:
            self.vault.shelf(_CREDENTIALS, scope).put(fleeting)
        return masked.text

    def _known(self, text: str, scope: str, *, every_known: bool) -> str:
        return self._mask(text, self._spans(text, scope, lambda _: [], every_known=every_known), scope)

    def text(self, text: str, scope: str, *, noisy: bool = False, markup: re.Pattern[str] | None = None) -> str:
        """Mask prose, but for a library's own `markup`. `noisy` is for what gets stored: there `dp` releases values."""
        spans = self._spans(text, scope, partial(self._detect, name="", scope=scope))
        if markup:
            spans = cut_out(text, spans, [match.span() for match in markup.finditer(text)])
        return self._mask(text, spans, scope, charge=noisy)

    def query(self, text: str, scopes: Sequence[str]) -> str:
        """Mask a search. Over several people, each one's known values come first, so they keep their placeholders."""
        if not isinstance(text, str):
            raise InputError(f"A query is a string, not {type(text).__name__}.")
        if len(scopes) != 1:
            for scope in scopes:
                text = self._known(text, scope, every_known=True)
            return self.text(text, self.own_scope)
        masked = self.text(text, scopes[0])
        if self._policy().mode is Mode.COMPLETE:
            return masked
        present = self._engine.resolver(scopes[0])([each.placeholder for each in self._engine.grammar().find(masked)])
        return " ".join([masked, *self._hints.of(text, present.values(), scopes[0])])

    def _field(self, value: Scalar, name: str, *, scope: str, noisy: bool) -> object:
        """Mask a value that a filter may have to match later.

        One that went out in the clear stays so unless there is a better reason than having been detected elsewhere.
        Else one false alarm on "travel" would hide every memory that is filed under it.
        """
        if name == "arguments" and isinstance(value, str) and value.startswith("{"):
            with suppress(json.JSONDecodeError):  # a tool call's JSON, whose escapes would hide values
                return json.dumps(self.data(json.loads(value), scope, noisy=noisy), ensure_ascii=False)
        text, clear = str(value), self.vault.shelf(_CLEAR, scope)
        key = self.vault.pseudonym("memory field", text) if len(text) <= _LONGEST_LABEL else None
        was_clear = key is not None and clear.get(key)
        find = partial(self._detect, name=name, scope=scope)
        spans = self._spans(text, scope, find, every_known=not was_clear)
        masked = self._mask(text, spans, scope, charge=noisy or None)
        if masked != text:
            return _NUMBER + masked if isinstance(value, int | float) and masked else masked
        if key and not was_clear:
            clear.put({key: True})
        return value

    def key(self, key: str, scope: str) -> str:
        """Field names, which indexes and filters refer to, are not the detector's to judge."""
        if _FIELD_NAME.fullmatch(key):
            return self._known(key, scope, every_known=False)
        return str(self._field(key, "", scope=scope, noisy=False))

    def data(self, value: Any, scope: str, name: str = "", *, keep: Collection[str] = (), noisy: bool = False) -> Any:
        """Mask nested data, such as metadata: keys and numbers too."""
        return Walk(partial(self._field, scope=scope, noisy=noisy), partial(self.key, scope=scope), keep=keep)(
            value, name
        )

    def operand(self, value: Any, scope: str, name: str, operator: str) -> Any:
        """Mask what a filter compares a field with. Placeholders have no order, so a range must not be private."""
        masked = self.data(value, scope, name)
        if masked != value and operator.lstrip("$") in {"gt", "gte", "lt", "lte"}:
            raise InputError(
                "A filter compares a private value by size, which placeholders cannot do: nothing was sent."
            )
        return masked

    def _resolve(self, scopes: Collection[str], placeholders: Collection[str]) -> dict[str, Entry]:
        entries = self._engine.resolver(None)(placeholders)
        return {placeholder: entry for placeholder, entry in entries.items() if entry.scope in scopes}

    def order(self, query: recall.Query, memories: Iterable[tuple[str, Collection[str]]]) -> list[int]:
        """Rank masked texts, each read in its scopes. Nobody is shown them, so nothing is logged or warned of."""
        with self.vault.transaction():
            grammar = self._engine.grammar()
            restored = [
                restore(text, list(grammar.find(text)), grammar, partial(self._resolve, scopes))
                for text, scopes in memories
            ]
        return recall.order(self._ranker, query, restored)

    def restore(self, value: Any, scopes: Collection[str]) -> Any:
        """Restore ids, and the placeholders of these people alone. Those that stay are reported in a warning."""
        left: dict[str, bool] = {}

        def string(text: str) -> str:
            if not _MAY_HOLD_PLACEHOLDER.search(text):
                return self.aliases.real(text)
            restored = self._engine.restore(text, partial(self._resolve, scopes), client=CLIENT)
            self._echoes.note(restored)
            for placeholder in restored.unknown:
                noted = any(self.vault.shelf(_CREDENTIALS, scope).get(placeholder) for scope in scopes)
                left[placeholder] = noted or placeholder in restored.expired
            return restored.text

        def scalar(item: Scalar, _: str) -> object:
            if not isinstance(item, str):
                return item
            text = string(item.removeprefix(_NUMBER))
            if item.startswith(_NUMBER):
                with suppress(ValueError):
                    return json.loads(text)
            return text

        result = Walk(scalar, string, other=lambda item: item)(value)
        if left:
            expired = [placeholder for placeholder in left if left[placeholder]]
            warnings.warn(PlaceholderWarning(expired, [each for each in left if each not in expired]), stacklevel=2)
        return result

    def before_deleting(self, scope: str) -> Callable[[], None]:
        """The step to take once all of a person's memories are gone."""
        if self._forget and scope == DEFAULT_SCOPE:
            raise InputError(f"The user id {DEFAULT_SCOPE!r} is the vault's own scope, which forget=True would empty.")
        return partial(self._erase, scope) if self._forget else lambda: None

    def _erase(self, scope: str) -> None:
        entries = self.vault.entries
        with self.vault.transaction(write=True):
            stored = entries.by_value(scope, entries.values_after(scope, 0)[0]).values()
            entries.delete([entry.placeholder for entry in (*stored, *entries.in_memory()) if entry.scope == scope])
            for kind in (_CLEAR, _CREDENTIALS):
                self.vault.shelf(kind, scope).trim(0)
            owners = self.vault.shelf(OWNERS)
            owners.delete([record.key for record in owners.all() if record.value == scope])
            self.aliases.forget(scope)
            (self._dp or PrivateMemory(self._store)).forget(scope)
        for cache in self._caches:
            cache.clear()
