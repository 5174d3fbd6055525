"""What the protocols share: a reply is several texts, each arriving in pieces, and each restored on its own."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from memveil.app.server.bodies import dump, parse_reply
from memveil.app.server.inbound import Inbound
from memveil.app.server.restorer import Restorer
from memveil.app.server.sse import Event, EventReader

Json = dict[str, Any]
Key = tuple[Any, ...]


@dataclass
class _Text:
    restorer: Restorer
    prose: bool
    masked: list[str] = field(default_factory=list)


def objects(value: object) -> list[Json]:
    """The objects in what should be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


class Stream(ABC):
    """Takes the upstream's bytes, cut anywhere, and gives the caller's. Its methods block."""

    def __init__(self, inbound: Inbound) -> None:
        self._inbound = inbound
        self._reader = EventReader()
        self._texts: dict[Key, _Text] = {}

    def feed(self, chunk: bytes) -> bytes:
        return b"".join(self._relayed(self._reader.feed(chunk)))

    def finish(self) -> bytes:
        return b"".join([*self._relayed(self._reader.finish()), *self._added(self._release())])

    def failure(self, error: Json) -> bytes:
        """The event that tells the caller of a break. `error` is a body in the provider's shape."""
        return b"".join(self._added([error]))

    @abstractmethod
    def _restore(self, data: Json) -> Iterable[Json]:
        """Restore one event in place. The result goes out before it."""

    @abstractmethod
    def _carrying(self, key: Key, text: str) -> Json:
        """An event that adds to one of the texts."""

    def _data(self, data: Json) -> str:
        return dump(data)

    def _relayed(self, events: Iterable[Event]) -> Iterator[bytes]:
        for event in events:
            if (data := parse_reply(event.data or "")) is not None:
                yield from self._added(self._restore(data))
                event = Event(self._data(data), event.fields)
            elif event.data == "[DONE]":
                yield from self._added(self._release())
            yield event.encode()

    def _added(self, events: Iterable[Json]) -> Iterator[bytes]:
        for data in events:
            yield Event(self._data(data), (f"event: {data['type']}",) if "type" in data else ()).encode()

    def _piece(self, key: Key, text: str, *, prose: bool) -> str:
        if key not in self._texts:
            self._texts[key] = _Text(self._inbound.restorer(prose=prose), prose)
        self._texts[key].masked.append(text)
        return self._texts[key].restorer.feed(text)

    def _end(self, *prefix: object) -> dict[Key, str]:
        """End the texts whose keys begin so, and give what was held back of them."""
        held = {}
        for key in [key for key in self._texts if key[: len(prefix)] == prefix]:
            text = self._texts.pop(key)
            self._inbound.remember("".join(text.masked), prose=text.prose)
            if rest := text.restorer.finish():
                held[key] = rest
        return held

    def _release(self, *prefix: object) -> list[Json]:
        return [self._carrying(key, rest) for key, rest in self._end(*prefix).items()]
