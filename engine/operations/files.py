"""Masking and restoring files: read them into one document, take that through the pipeline, and write them again."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from memveil.engine.detect.detector import Progress, no_progress
from memveil.engine.engine import Engine
from memveil.engine.errors import InputError
from memveil.engine.formats import kinds
from memveil.engine.formats.bundle import Bundle, FileBytes
from memveil.engine.formats.reading import Intent, Limit, Notice, PictureChoices, Reading, Rewrite, rewritten
from memveil.engine.masking.edits import Masked
from memveil.engine.masking.pipeline import Find
from memveil.engine.masking.policy import Policy
from memveil.engine.masking.restoring import Resolve, Restoration, Restored
from memveil.engine.masking.review import Review
from memveil.engine.operations import saving
from memveil.engine.text.document import SegmentKind
from memveil.engine.text.taxonomy import FORMULA_RESULT
from memveil.vault.errors import MemVeilError
from memveil.vault.records.entry import DEFAULT_SCOPE

UNREVIEWED = PictureChoices()
_TEXT_SUFFIXES = (".txt", ".md")


@dataclass(frozen=True)
class MaskedFiles:
    masked: Masked
    files: list[FileBytes]
    notices: list[str]


@dataclass(frozen=True)
class RestoredFiles:
    restored: Restored  # the files' text
    rewrites: list[Rewrite]
    notices: list[str]


def load_stream(stream: IO[bytes], name: str) -> FileBytes:
    """No more is read than it takes to find a masked file over its limit."""
    return FileBytes(name, stream.read(2 * Limit.FILE.most + 1))


def load(path: Path) -> FileBytes:
    """A file's bytes under its path, which messages about it then give."""
    try:
        with path.open("rb") as stream:
            return load_stream(stream, str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read(
    files: Sequence[FileBytes],
    intent: Intent = Intent.MASK,
    encoding: str = "utf-8",
    progress: Progress = no_progress,
    *,
    named: bool = False,
    as_text: bool = False,
) -> Bundle:
    return Bundle(files, Reading("The text of the files", intent, encoding, progress), named=named, as_text=as_text)


def read_for(
    out: Path | None, files: Sequence[FileBytes], intent: Intent, encoding: str, progress: Progress = no_progress
) -> Bundle:
    """Names are read too where they will show: in a folder, or above each of several texts."""
    named = is_folder(out, len(files)) if out else len(files) > 1
    bundle = read(files, intent, encoding, progress, named=named, as_text=out is None)
    if out and not named:
        wants_text(out, bundle.members[0].suffix)  # refuses a wrong name before anything is stored
    return bundle


def with_implied(review: Review, bundle: Bundle, start: int = 0) -> Review:
    """Also mask what would give the chosen values away, such as a formula's result. Call it after `with_mentions`.

    `start` is where the files' text begins in the review's.
    """
    chosen = (span.moved(-start) for span in review.chosen if 0 <= span.start - start < len(bundle.document.text))
    implied = [span.moved(start) for span in bundle.implied([(span.start, span.end) for span in chosen])]
    return replace(review, mentions=(*review.mentions, *map(review.policy.insist, implied))) if implied else review


def mask_text(
    engine: Engine,
    bundle: Bundle,
    policy: Policy | None = None,
    scope: str = DEFAULT_SCOPE,
    *,
    client: str = "library",
    find: Find | None = None,
) -> Masked:
    """Mask the files' text with nobody to review it."""
    review = engine.propose(bundle.document, policy, scope, find=find)
    return engine.commit(with_implied(review, bundle), client=client)


def write_masked(
    bundle: Bundle, masked: Masked, choices: PictureChoices = UNREVIEWED, progress: Progress = no_progress
) -> MaskedFiles:
    rewrites = bundle.rewrites(masked.edits)
    return MaskedFiles(masked, bundle.write(rewrites, choices, progress), bundle.notices(rewrites, choices))


def restore(
    engine: Engine, bundle: Bundle, resolve: Resolve | None = None, *, client: str = "library"
) -> RestoredFiles:
    """A text file's source is restored as any text is. Elsewhere a value goes in as it is, for the writer to escape."""
    text, sources = bundle.document.text, bundle.sources()
    look_up = partial(engine.restore, resolve=resolve, client=client)
    placed: list[tuple[Rewrite, Sequence[Restoration]]] = []  # each with its marks, counted from its own start
    for start, end in sources:
        whole = look_up(text[start:end])
        placed += [(Rewrite(start, end, whole.text), whole.marks)] * bool(whole.marks)
    laid_out = rewritten(text, (Rewrite(start, end, " " * (end - start)) for start, end in sources))
    withheld = False
    for mark in look_up(laid_out).marks if laid_out.strip() else ():
        rewrite = _rewrite_of(bundle, mark)
        if mark.entry and not rewrite:
            mark, withheld = replace(mark, entry=None), True
        rewrite = rewrite or Rewrite(mark.found.start, mark.found.end, text[mark.found.start : mark.found.end])
        placed.append((rewrite, [replace(mark, start=0, end=len(rewrite.text))]))
    placed.sort(key=lambda each: each[0].start)
    rewrites = [rewrite for rewrite, own in placed if any(mark.entry for mark in own)]
    stale = _stale_results(bundle, rewrites, [rewrite.start for rewrite, _ in placed])
    placed = sorted([*placed, *((blank, ()) for blank in stale)], key=lambda each: each[0].start)
    marks, shift = [], 0
    for rewrite, own in placed:
        start = rewrite.start + shift
        marks += [replace(mark, start=start + mark.start, end=start + mark.end) for mark in own]
        shift += len(rewrite.text) - (rewrite.end - rewrite.start)
    notices = bundle.notices(rewrites, UNREVIEWED) + [Notice.WITHHELD] * withheld + [Notice.STALE] * bool(stale)
    restored = Restored(rewritten(text, (rewrite for rewrite, _ in placed)), tuple(marks))
    return RestoredFiles(restored, rewrites, notices)


def _stale_results(bundle: Bundle, restored: Sequence[Rewrite], placeholders: Sequence[int]) -> list[Rewrite]:
    """Blanks for what a spreadsheet program computed from placeholders, such as a sum of 0."""
    return [
        Rewrite(span.start, span.end, "")
        for span in bundle.implied([(each.start, each.end) for each in restored])
        if span.type == FORMULA_RESULT and bisect_left(placeholders, span.start) == bisect_left(placeholders, span.end)
    ]


def _rewrite_of(bundle: Bundle, mark: Restoration) -> Rewrite | None:
    document, found = bundle.document, mark.found
    index = document.index_at(found.start)
    if not mark.entry or index < 0 or found.end > document.segments[index].end:
        return None
    is_link = document.segments[index].kind is SegmentKind.LINK
    rewrite = Rewrite(found.start, found.end, mark.entry.spelling if is_link else mark.entry.value, mark.entry.form)
    return None if bundle.refuses(rewrite) else rewrite


def is_folder(out: Path, count: int) -> bool:
    return count > 1 or out.is_dir()


def wants_text(out: Path, suffix: str) -> bool:
    """Whether the text is asked for, in place of a file with this suffix. Any other kind is refused."""
    made, promised = kinds.by_suffix(f"file{suffix}") or kinds.TEXT, kinds.by_suffix(out.name)
    if out.suffix.lower() in _TEXT_SUFFIXES:
        return made is not kinds.TEXT
    if promised not in (None, made) and not (made is kinds.TEXT and promised and not promised.signature):
        suffixes = " or ".join(dict.fromkeys([suffix or made.suffix, kinds.TEXT.suffix]))
        raise InputError(f"The result is {made.name}, so the name {out.name} would be wrong. End it in {suffixes}.")
    return False


def save_text(engine: Engine, text: str, out: Path, inputs: Sequence[Path]) -> list[Path]:
    wants_text(out, kinds.TEXT.suffix)
    return save(engine, [FileBytes(out.name, text.encode("utf-8", "backslashreplace"))], out, inputs, folder=False)


def refuse_as_target(engine: Engine, target: Path, inputs: Iterable[Path]) -> None:
    saving.refuse_the_vault(engine, target)
    if target.exists() and any(path.exists() and target.samefile(path) for path in inputs):
        raise InputError(f"{target} is the file that was read, and is never overwritten. Choose another name.")


def save(engine: Engine, files: Sequence[FileBytes], out: Path, inputs: Sequence[Path], *, folder: bool) -> list[Path]:
    """All of the files, or none. In a folder, a file that is there already stays, and the new one gets a number."""
    targets: list[Path] = [] if folder else [out]
    for file in files if folder else ():
        path = out / file.name
        numbered = (path.with_stem(f"{path.stem} ({number})") if number > 1 else path for number in range(1, 2**31))
        targets.append(next(each for each in numbered if not each.exists() and each not in targets))
    for target in targets:
        refuse_as_target(engine, target, inputs)
    for number, (target, file) in enumerate(zip(targets, files, strict=True)):
        try:
            saving.write_plaintext(target, file.content)
        except (MemVeilError, KeyboardInterrupt):
            for written in targets[:number]:
                written.unlink(missing_ok=True)
            raise
    return targets


def mask_into(
    engine: Engine,
    bundle: Bundle,
    masked: Masked,
    out: Path,
    inputs: Sequence[Path],
    choices: PictureChoices,
    progress: Progress = no_progress,
) -> tuple[list[Path], list[str]]:
    """Write the masked files to a file or folder. Returns where, and what the person should know."""
    folder = is_folder(out, len(bundle.members))
    if not folder and wants_text(out, bundle.members[0].suffix):
        return save_text(engine, masked.text, out, inputs), bundle.text_notices
    result = write_masked(bundle, masked, choices, progress)
    return save(engine, result.files, out, inputs, folder=folder), result.notices


def restore_into(
    engine: Engine, bundle: Bundle, restored: RestoredFiles, out: Path, inputs: Sequence[Path]
) -> list[Path]:
    folder = is_folder(out, len(bundle.members))
    if not folder and wants_text(out, bundle.members[0].suffix):
        return save_text(engine, restored.restored.text, out, inputs)
    return save(engine, bundle.write(restored.rewrites, UNREVIEWED, no_progress), out, inputs, folder=folder)
