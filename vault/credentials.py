"""Credentials have zero retention: they live here, in memory, until lock or exit."""

from collections import defaultdict
from functools import cache

from memveil.vault.entry import Entry


class Credentials:
    def __init__(self) -> None:
        self.by_placeholder: dict[str, Entry] = {}
        self._by_value: defaultdict[tuple[str, str], dict[bool, Entry]] = defaultdict(dict)

    def put(self, entry: Entry) -> None:
        self.by_placeholder[entry.placeholder] = entry
        self._by_value[entry.scope, entry.value][entry.generic] = entry

    def of(self, scope: str, value: str) -> list[Entry]:
        return list(self._by_value.get((scope, value), {}).values())

    def drop(self, scope: str, value: str) -> None:
        for entry in self._by_value.pop((scope, value), {}).values():
            del self.by_placeholder[entry.placeholder]

    def clear(self) -> None:
        self.by_placeholder.clear()
        self._by_value.clear()


@cache
def of_vault(identity: bytes) -> Credentials:
    """Every handle on one vault in this process shares its credentials."""
    return Credentials()
