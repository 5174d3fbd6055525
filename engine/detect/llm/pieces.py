"""Cut a text by a model's own tokens."""

from bisect import bisect_right
from collections.abc import Callable

from memveil.engine.detect.detector import windows

_CHARACTERS_A_TOKEN = 8  # more than text has, which bounds how much is counted
_OVERLAP_SHARE = 5


def piece_at(text: str, start: int, size: int, count: Callable[[str], int]) -> tuple[int, int]:
    """Where the piece of about `size` tokens at `start` ends, and where the next one starts."""
    ahead = text[start : start + size * _CHARACTERS_A_TOKEN + 1]
    lengths = range(1, min(len(ahead), size * _CHARACTERS_A_TOKEN) + 1)
    fitting = max(bisect_right(lengths, size, key=lambda length: count(ahead[:length])), 1)
    overlap = fitting // _OVERLAP_SHARE
    end = start + next(windows(ahead, fitting, overlap))[1]
    return end, end if end == len(text) else end - overlap
