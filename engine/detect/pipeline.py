"""Run detectors over one text. Any failure is an error, never an empty result."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from memveil.engine.detect.detector import Detector, Progress
from memveil.engine.detect.names import NameDetector
from memveil.engine.errors import DetectorError, InputError
from memveil.engine.policy import Sensitivity
from memveil.engine.spans import Span
from memveil.engine.words import Folded, other_mentions
from memveil.vault.errors import MemVeilError

if TYPE_CHECKING:
    from memveil.engine.detect.network import Network

MAX_TEXT_BYTES = 10 * 2**20

_loading = Lock()


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise InputError(f"The text must be a string, not {type(text).__name__}.")
    if len(text) > MAX_TEXT_BYTES or len(text.encode("utf-8", "surrogatepass")) > MAX_TEXT_BYTES:
        raise InputError(f"The text is over the limit of {MAX_TEXT_BYTES >> 20} MB. Split it.")


@contextmanager
def _failing_closed() -> Iterator[None]:
    try:
        yield
    except MemVeilError:
        raise
    except Exception as error:  # a library's own message may quote the text
        raise DetectorError(f"The detector failed ({type(error).__name__}), so the text was not checked.") from None


@cache
def _shipped() -> tuple[Detector, "Network"]:
    # Imported here: restoring needs none of it, and the window shows before it has loaded.
    from memveil.engine.detect.network import Network
    from memveil.engine.detect.rules import RuleDetector

    return RuleDetector(), Network()


def standard(sensitivity: Sensitivity, real_name: str = "") -> list[Detector]:
    """The detectors that ship with MemVeil. The first call loads them."""
    with _loading, _failing_closed():
        from memveil.engine.detect.tagger import Tagger

        rules, network = _shipped()
    return [rules, NameDetector(real_name), Tagger(network, sensitivity)]


def forget() -> None:
    """Drop what is cached of the person's texts."""
    if _shipped.cache_info().currsize:
        _shipped()[1].forget()


def run(detectors: Sequence[Detector], text: str, progress: Progress) -> list[Span]:
    check_text(text)
    folded = Folded(text)
    with _failing_closed():
        spans = [span for detector in detectors for span in detector.find(folded.text, progress)]
        spans += other_mentions(folded.text, spans)
    return [folded.unfold(span) for span in spans]
