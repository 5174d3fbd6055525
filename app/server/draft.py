"""A request's new passages, laid out as one text. A value found in one is so masked in all."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memveil.app.server.passages import Passage
from memveil.app.server.review import Decision, Proposal
from memveil.app.server.vocabulary import CODE_NAME
from memveil.engine.masking import Replacement
from memveil.engine.replay import Edit
from memveil.engine.spans import Range, Span, cut_out
from memveil.engine.taxonomy import Level


@dataclass(frozen=True, slots=True)
class _Spot:
    """Where a leaf stands in the text."""

    start: int
    end: int
    passage: int
    leaf: int


class Draft:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.ranges: list[Range] = []  # of the passages
        self._spots: list[list[_Spot]] = []
        self._context: list[Range] = []  # shown, but not sent
        self._code: list[Range] = []  # that, and keys such as "password"
        parts, length = [], 0
        for number, passage in enumerate(passages):
            start, spots = length + 1, []
            for index, leaf in enumerate(passage.leaves):
                lead = leaf.lead if index else "\n" + leaf.lead.lstrip()
                parts += [lead, leaf.text]
                spot = _Spot(length + len(lead), length + len(lead) + len(leaf.text), number, index)
                self._context.append((length, spot.start))
                is_code = leaf.is_key and not leaf.text[:1].isupper() and CODE_NAME.fullmatch(leaf.text)
                self._code.append((length, spot.end if is_code else spot.start))
                spots.append(spot)
                length = spot.end
            self.ranges.append((min(start, length), length))
            self._spots.append(spots)
        self.text = "".join(parts)

    def in_leaves(self, spans: Iterable[Span]) -> list[Span]:
        return cut_out(self.text, spans, self._context)

    def in_values(self, spans: Iterable[Span]) -> list[Span]:
        """A key that is a program's word gives a detector context, and is not for it to flag."""
        return cut_out(self.text, spans, self._code)

    def placed(self, passage: int, spans: Iterable[Span]) -> list[Span]:
        """Spans of one passage's part of the text, as spans of the whole."""
        shift = self.ranges[passage][0]
        return [span.at(span.start + shift, span.end + shift) for span in spans]

    def span_of(self, passage: int, edit: Edit) -> Span:
        start = self._spots[passage][edit.leaf].start
        return Span(start + edit.start, start + edit.end, edit.type, Level(edit.level))

    def proposals(self, spans: Iterable[Span]) -> list[Proposal]:
        shares: list[list[Span]] = [[] for _ in self.ranges]
        for span in spans:
            number = bisect_right(self.ranges, span.start, key=lambda each: each[1])
            shift = self.ranges[number][0]
            shares[number].append(span.at(span.start - shift, span.end - shift))
        return [Proposal(self.text[a:b], tuple(share)) for (a, b), share in zip(self.ranges, shares, strict=True)]

    def decided(self, decision: Decision) -> list[Span]:
        return [span for number, spans in enumerate(decision) for span in self.placed(number, spans)]

    def edits(self, replacements: Iterable[Replacement]) -> list[list[Edit]]:
        """For each passage."""
        spots = [spot for each in self._spots for spot in each]
        edits: list[list[Edit]] = [[] for _ in self.ranges]
        for each in replacements:
            spot = spots[bisect_right(spots, each.start, key=lambda spot: spot.end)]
            if spot.start <= each.start:  # else it is a literal in a label, which is not sent
                start, end, written = each.start - spot.start, each.end - spot.start, each.placeholder
                edits[spot.passage].append(Edit(spot.leaf, start, end, written, written, each.type, each.level.value))
        return edits
