"""What a vault holds after a backup is restored over it."""

from dataclasses import dataclass, replace

from memveil.vault import contents, counters
from memveil.vault.contents import Contents
from memveil.vault.errors import DamagedError
from memveil.vault.image import Image
from memveil.vault.records import CLIENTS
from memveil.vault.sealing import Keys


@dataclass(frozen=True)
class Merged:
    contents: Contents
    same_vault: bool
    skipped_ahead: bool
    damaged: tuple[str, ...] = ()  # the live vault's placeholders
    conflicts: tuple[str, ...] = ()


def _highest(*sides: dict[str, int]) -> dict[str, int]:
    numbers = counters.highest(item for side in sides for item in side.items())
    for side in sides:  # a side may have issued a name from its floor without our seeing it
        named = {name.lower() for name in side}
        floor = side.get(counters.FLOOR, 0)
        numbers = {name: last if name.lower() in named else max(last, floor) for name, last in numbers.items()}
    return numbers


def _keys_of(live: Image, saved_keys: Keys) -> Keys | None:
    """The live file's keys, if it is the backup's own vault."""
    try:
        return Keys(saved_keys.root, live.data_key)
    except DamagedError:
        # Its header may be the damaged part. The backup's data key then fits, unless it was rotated since.
        return saved_keys if any(counters.authentic(row, saved_keys) for row in live.counters) else None


def merge(saved: Contents, saved_keys: Keys, image: Image) -> Merged:
    """Its own vault gets back what it lacks, and keeps what it has. Any other hands down only its numbers."""
    if not (keys := _keys_of(image, saved_keys)):
        # The backup's own vault went on issuing numbers, and the cloud remembers them.
        numbers = _highest(contents.skip_ahead(saved.counters), contents.claimed_numbers(image))
        return Merged(replace(saved, counters=numbers), same_vault=False, skipped_ahead=True)
    live, damage = contents.unseal(image, keys)
    torn = "counter" in image.torn
    numbers = _highest(contents.skip_ahead(saved.counters) if torn else saved.counters, live.counters)

    meaning = {entry.placeholder: (entry.scope, entry.value) for entry in live.entries}
    entries = [entry for entry in saved.entries if entry.placeholder not in meaning] + live.entries
    conflicts = [e.placeholder for e in saved.entries if meaning.get(e.placeholder) not in (None, (e.scope, e.value))]

    # A client that is missing from the live vault may have been revoked, so none comes back.
    present = {(kind, record.owner, record.key) for kind, record in live.records}
    older = [(k, r) for k, r in saved.records if (k, r.owner, r.key) not in present and not k.startswith(CLIENTS)]
    joined = Contents(live.slots, numbers, entries, older + live.records)
    return Merged(joined, True, bool(damage.counters) or torn, damage.entries, tuple(conflicts))
