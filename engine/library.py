"""The functions that programs call. They take and return plain data."""

import os
import warnings
import weakref
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from memveil.engine.detect.llm.errors import KeyNeededError
from memveil.engine.detect.pipeline import check_text
from memveil.engine.engine import Engine
from memveil.engine.errors import InputError
from memveil.engine.items import locate
from memveil.engine.nested import map_strings
from memveil.engine.policy import Mode, Retention, parse_levels
from memveil.vault.entry import DEFAULT_SCOPE

T = TypeVar("T")


class PrivacyStore:
    """An unlocked vault, seen from one scope. With no `db_path` it is the desktop app's vault."""

    def __init__(
        self,
        db_path: str | os.PathLike[str] | None = None,
        *,
        scope: str = DEFAULT_SCOPE,
        passphrase: str | None = None,
    ) -> None:
        if not isinstance(scope, str) or not scope:
            raise InputError("A scope is a string that is not empty.")
        self.scope = scope
        self._engine = Engine(db_path=None if db_path is None else Path(db_path))
        self._engine.open(passphrase)
        weakref.finalize(self, self._engine.vault.close)

    def close(self) -> None:
        """Let go of the vault. Credentials stay restorable through other stores in this process."""
        self._engine.vault.close()

    def lock(self) -> None:
        """Close, and forget the credentials too."""
        self._engine.vault.lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def engine_of(store: PrivacyStore) -> Engine:
    if not isinstance(store, PrivacyStore):
        raise InputError("store must be a PrivacyStore.")
    return store._engine


def detect(text: str, *, real_name: str = "") -> list[dict[str, Any]]:
    """The private details in a text, as items for `mask_dialogue`. Term lists do not apply."""
    engine = Engine()
    try:
        spans = engine.detect(text, real_name=real_name)
    except KeyNeededError:
        if not engine.vault.exists:
            raise
        with PrivacyStore() as store:  # only for the key of a language model's server
            spans = engine_of(store).detect(text, real_name=real_name)
    return [{"text": span.of(text), **span.as_json()} for span in spans]


def mask_dialogue(
    text: str,
    privacy_items: Iterable[Mapping[str, Any]],
    store: PrivacyStore,
    *,
    mode: str | None = None,
    mask_levels: str | Iterable[str] | None = None,
    keep_secrets: bool = False,
) -> tuple[str, list[dict[str, Any]]]:
    """Mask the items, and the values that the store knows already. Options default to the settings.

    Returns the masked text and what was replaced, with offsets into the original.
    """
    check_text(text)
    engine = engine_of(store)
    policy = engine.policy
    if mode is not None:
        policy = replace(policy, mode=Mode.parse(mode))
    if mask_levels is not None:
        policy = replace(policy, levels=parse_levels(mask_levels))
    if keep_secrets:
        policy = replace(policy, credentials=Retention.KEEP)
    masked = engine.mask(text, policy, store.scope, find=lambda _: [], given=locate(text, privacy_items))
    return masked.text, [replacement.as_json() for replacement in masked.replacements]


def unmask_dialogue(text: T, store: PrivacyStore) -> T:
    """Restore a string, or each one in nested lists and dicts. Unknown placeholders stay, with a warning."""
    engine = engine_of(store)
    unknown: list[str] = []

    def restore(string: str) -> str:
        restored = engine.restore(string, engine.resolver(store.scope))
        unknown.extend(restored.unknown)
        return restored.text

    result = cast(T, map_strings(text, restore))
    if unknown:
        warnings.warn(f"Unknown or expired placeholders: {', '.join(dict.fromkeys(unknown))}", stacklevel=2)
    return result
