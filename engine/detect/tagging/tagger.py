"""The token tagger finds what has no format: names, health, money, beliefs, passwords in prose."""

from collections.abc import Iterator

import numpy as np
import regex
from numpy.typing import NDArray

from memveil.engine.detect.detector import Progress, no_progress, windows
from memveil.engine.detect.tagging import faint_names
from memveil.engine.detect.tagging.boundaries import tidy
from memveil.engine.detect.tagging.token_model import Network
from memveil.engine.masking.policy import Sensitivity
from memveil.engine.text.spans import Range, Span
from memveil.engine.text.taxonomy import TYPES
from memveil.engine.text.words import lower

_BLOCK, _OVERLAP = 50_000, 400  # characters that are tokenised at once, which bounds the memory
# How likely to be private a token must be to join a span, and one of the span's tokens to make it count.
_THRESHOLDS = {Sensitivity.LOW: (0.3, 0.9), Sensitivity.NORMAL: (0.1, 0.4), Sensitivity.HIGH: (0.04, 0.1)}
_NEW_SPAN = 3  # how much likelier a token must be to begin a span than to go on with one, to split them
_PREFERENCE = (0.5, 0.6)
_FAVOURED = (0.1, 0.1)
_SHOUTED_WORD, _SHOUTED_WORDS = regex.compile(r"\p{Lu}{2},? (?=\p{Lu})"), 4  # not the columns of a header


def _calmed(text: str) -> str:
    """A sentence in capitals falls into tokens that the model hardly knows, so it reads one in lower case."""
    return "\n".join(
        lower(line) if line.isupper() and len(_SHOUTED_WORD.findall(line)) >= _SHOUTED_WORDS else line
        for line in text.split("\n")
    )


def _runs(begin: NDArray[np.float32], inside: NDArray[np.float32], join: float, count: float) -> Iterator[Range]:
    likely = begin + inside
    tagged = np.flatnonzero(likely > join)
    starts_anew = (np.diff(tagged) > 1) | (begin > _NEW_SPAN * inside)[tagged[1:]]
    for run in np.split(tagged, np.flatnonzero(starts_anew) + 1):
        if len(run) and likely[run].max() > count:
            yield int(run[0]), int(run[-1]) + 1


class Tagger:
    """Asks first whether a token is private at all, and then which type it is.

    So a code that could be any of three types is still found, though no one label is likely.
    """

    def __init__(
        self, network: Network, sensitivity: Sensitivity = Sensitivity.NORMAL, ruled_out: str = "", favoured: str = ""
    ) -> None:
        """The probability of a type that is `ruled_out` goes to the other labels. A `favoured` one counts sooner."""
        self._network = network
        # Not in cells, where any product has the shape of a name.
        self._takes_faint_names = sensitivity is not Sensitivity.LOW and not ruled_out
        self._ruled_out = np.array([False, *np.repeat(np.array(network.types) == ruled_out, 2)])
        preference = np.array(network.types) == "Preference"
        self._groups = [(~preference, _THRESHOLDS[sensitivity]), (preference, _PREFERENCE)]
        if favoured and sensitivity is not Sensitivity.LOW:
            self._groups.append((np.array(network.types) == favoured, _FAVOURED))

    def find(self, text: str, progress: Progress = no_progress) -> list[Span]:
        spans = []
        # The model would read the space around a text as tokens, and a final line break would change its answer.
        lead = len(text) - len(text.lstrip())
        for first, last in windows(text.strip(), _BLOCK, _OVERLAP):
            start, end = lead + first, lead + last

            def in_block(done: float, start: int = start, end: int = end) -> None:
                progress((start + done * (end - start)) / max(len(text), 1))

            tokens = self._network.read(_calmed(text[start:end]), in_block)
            found = list(self._decode(*tokens))
            if self._takes_faint_names:
                found += list(self._faint_names(text[start:end], *tokens, found))
            spans += [span.at(start + span.start, start + span.end) for span in found]
        return tidy(text, spans)

    def _faint_names(
        self, text: str, offsets: list[Range], probabilities: NDArray[np.float32], found: list[Span]
    ) -> Iterator[Span]:
        label = 2 * self._network.types.index("Real_Name") + 1
        begin, inside = probabilities[:, label], probabilities[:, label + 1]
        taken = np.zeros(len(text), bool)
        for span in found:
            taken[span.start : span.end] = True
        for first, last in _runs(begin, inside, faint_names.LEAST, faint_names.LEAST):
            start, end = offsets[first][0], offsets[last - 1][1]
            likelihood = float((begin[first:last] + inside[first:last]).mean())
            if not taken[start:end].any() and (name := faint_names.within(text, start, end, likelihood)):
                yield Span(*name, "Real_Name", TYPES["Real_Name"], likelihood)

    def _decode(self, offsets: list[Range], probabilities: NDArray[np.float32]) -> Iterator[Span]:
        if self._ruled_out.any():
            probabilities = probabilities * ~self._ruled_out
            probabilities /= np.maximum(probabilities.sum(1, keepdims=True), 0.25)  # a small remainder is noise
        for group, thresholds in self._groups:
            begin, inside = probabilities[:, 1::2] * group, probabilities[:, 2::2] * group
            for first, last in _runs(begin.sum(1), inside.sum(1), *thresholds):
                by_type = (begin[first:last] + inside[first:last]).mean(0)
                name = self._network.types[by_type.argmax()]
                yield Span(offsets[first][0], offsets[last - 1][1], name, TYPES[name], min(float(by_type.sum()), 0.99))
