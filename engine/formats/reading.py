"""What every file format shares: why and how a file is read, the limits on it, and what a read file can do."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING

from memveil.engine.errors import InputError
from memveil.engine.text.document import Document
from memveil.engine.text.spans import Range, Span

if TYPE_CHECKING:
    from memveil.engine.formats.pictures.picture import Picture

MB = 2**20
Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of a picture's width and height


class Limit(Enum):
    """How much one file may hold, with all that is attached to it."""

    FILE = 100 * MB, "100 MB"
    TEXT = 10 * MB, "10 MB of text"
    UNPACKED = 300 * MB, "300 MB when unpacked"
    MARKUP = 64 * MB, "64 MB of markup"
    SHEETS = 100 * MB, "100 MB of sheets when unpacked"
    TAGS = 2_500_000, "2,500,000 tags"
    PARTS = 10_000, "10,000 parts"
    PAGES = 1_000, "1,000 pages and pictures"
    PIXELS = 64_000_000, "64 megapixels in a picture"
    DEPTH = 5, "5 files inside one another"

    @property
    def most(self) -> int:
        return self.value[0]


class FileError(InputError):
    """Why a file is refused. The reason follows its name."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name} {reason}")
        self.name = name


class OverLimitError(FileError):
    def __init__(self, name: str, limit: Limit) -> None:
        super().__init__(name, f"is over the limit of {limit.value[1]}. Split it.")
        self.limit = limit


class UnreadKindError(FileError):
    def __init__(self, name: str, kind: str, save_as: str) -> None:
        advice = f"Save it as {save_as} first." if save_as else "Take the files out of it first."
        super().__init__(name, f"is {kind}, which MemVeil does not read. {advice}")
        self.save_as = save_as


class DamagedFileError(FileError):
    def __init__(self, name: str, kind: str) -> None:
        super().__init__(name, f"is damaged, or is not {kind}.")


class EncodingError(FileError):
    def __init__(self, name: str, encoding: str) -> None:
        advice = "name it with --encoding, such as gb18030 or cp1252"
        super().__init__(name, f"is not {encoding.upper()} text: it is binary, or in another encoding ({advice}).")
        self.encoding = encoding


class PasswordError(FileError):
    def __init__(self, name: str) -> None:
        super().__init__(name, "is locked with a password. Save a copy without one first.")


class LeftInFileError(FileError):
    def __init__(self, name: str) -> None:
        super().__init__(name, "still showed a masked value when its copy was read again, so no copy was written.")


class Notice(StrEnum):
    """What the person is told about a file. None holds anything of the file's own."""

    MACRO = "Macros and scripts cannot be checked, and are removed."
    OBJECT = "Embedded objects and files cannot be checked, and are removed."
    MEDIA = "Sound and video cannot be checked, and are removed."
    CONNECTION = "Links to other files and data sources are removed. The values that they gave stay."
    PIVOT = "Pivot tables keep a copy of their data, so they become plain cells."
    PART = "A part of a kind that MemVeil does not read is removed."
    DRAWING = "A picture in a format that MemVeil does not read is left out."
    PICTURE = "A picture that is not mostly text is left out, since it may show a face, handwriting or a barcode."
    UNSEEN = "Faces, handwriting and barcodes in pictures and scans are not found."
    ILLEGIBLE = "Writing in a picture or scan that could not be read is hidden."
    ATTACHMENT = "An attachment that MemVeil cannot read is removed."
    FORMULA = "Some formulas depend on masked cells. Their results are masked too, and compute again once restored."
    STALE = "Results that were computed from placeholders are left out. The workbook computes them anew."
    SHEET_NAME = "A sheet's new name would not be valid, so it is shortened."
    WITHHELD = "A placeholder in a link, field, formula or script that could send its value on is not restored."


class Intent(Enum):
    MASK = auto()  # what cannot be read is removed, and metadata is cleared
    RESTORE = auto()  # only text changes
    CHECK = auto()  # only the text is wanted, and nothing will be written


@dataclass(frozen=True)
class Reading:
    """One file's reading. Files inside it get a copy from `within`, and share its limits."""

    name: str = field(repr=False)  # for messages
    intent: Intent = Intent.MASK
    encoding: str = "utf-8"  # of a text file with no byte-order mark
    progress: Callable[[float], None] = lambda _: None  # may raise CancelledError
    depth: int = 0
    spent: Counter[Limit] = field(default_factory=Counter)

    @property
    def masking(self) -> bool:
        return self.intent is Intent.MASK

    def check(self, limit: Limit, amount: int) -> None:
        # A placeholder is often longer than its value, and what was masked must always restore.
        room = 10 if limit is Limit.TEXT else 2 if limit is not Limit.PIXELS else 1
        if amount > limit.most * (1 if self.masking else room):
            raise OverLimitError(self.name, limit)

    def spend(self, limit: Limit, amount: int) -> None:
        self.spent[limit] += amount
        self.check(limit, self.spent[limit])

    def within(self, encoding: str = "utf-8") -> "Reading":
        self.check(Limit.DEPTH, self.depth + 1)
        return replace(self, encoding=encoding, depth=self.depth + 1)


@dataclass(frozen=True, slots=True)
class Rewrite:
    """A range inside one segment, and the placeholder or the value that takes its place."""

    start: int
    end: int
    text: str = field(repr=False)
    form: str = ""  # of a restored value: "number", "date" or "boolean", if a cell held it as one

    def moved(self, by: int) -> "Rewrite":
        return Rewrite(self.start + by, self.end + by, self.text, self.form)


def rewritten(text: str, rewrites: Iterable[Rewrite]) -> str:
    pieces, position = [], 0
    for rewrite in rewrites:
        pieces += [text[position : rewrite.start], rewrite.text]
        position = rewrite.end
    return "".join(pieces) + text[position:]


@dataclass(frozen=True)
class PictureChoices:
    """What becomes of the pictures inside a document. By default, those that are mostly text stay."""

    keep_all: bool = False
    kept: Mapping["Picture", bool] = field(default_factory=dict)  # by the person, who has seen them
    covers: Mapping["Picture", Sequence[Box]] = field(default_factory=dict)  # drawn by the person

    def keeps(self, picture: "Picture") -> bool:
        return self.kept.get(picture, self.keep_all or picture.mostly_text)


@dataclass(frozen=True, slots=True)
class Shown:
    """A page or picture of a file, and where its text starts in the file's document."""

    picture: "Picture"
    start: int
    optional: bool  # it is inside a document, which can do without it

    @property
    def has_choice(self) -> bool:
        """Whether it, or the photos on it, can be left out."""
        return self.optional or self.picture.load_without_photos is not None


class OpenFile(ABC):
    """A file that has been read. It can be written any number of times, with other rewrites each time."""

    document: Document
    pictures: Sequence[Shown] = ()
    restores_to_text = False  # values cannot be put back into pixels

    def __init__(self, content: bytes, reading: Reading) -> None:
        self.reading = reading
        self.seen_in_pixels: list[str] = []  # by OCR, in the lines that the last `write` painted over

    @abstractmethod
    def write(self, rewrites: Sequence[Rewrite], choices: PictureChoices) -> bytes:
        """The same kind of file, with these ordered rewrites of its document."""

    def implied(self, masked: Sequence[Range]) -> list[Span]:
        """What else has to be masked along with these ordered ranges, such as the result of a formula over them."""
        return []

    def refuses(self, rewrite: Rewrite) -> bool:
        """Whether a value restored here could be sent on, as one in a link's query is."""
        return False

    def notices(self, rewrites: Sequence[Rewrite], choices: PictureChoices) -> list[str]:
        """All that the person should know about the file that `write` gives."""
        notices = list(self.document.notices)
        kept = [shown.picture for shown in self.pictures if choices.keeps(shown.picture) or not shown.has_choice]
        if len(kept) < len(self.pictures):
            notices.append(Notice.PICTURE)
        if any(picture.scanned for picture in kept):
            notices.append(Notice.UNSEEN)
        if any(each.picture.illegible for each in self.pictures if not each.optional or each.picture in kept):
            notices.append(Notice.ILLEGIBLE)
        return notices

    def sources(self) -> list[Range]:
        """The parts of the document that are a text file's own source, where a value is escaped for its place."""
        return []

    def markup(self) -> Iterable[str]:
        """Strings of the file that are in no segment, such as the names of styles."""
        return ()

    def read_again(self, written: bytes) -> list[str]:
        """All that can be read in what `write` has just given."""
        again = type(self)(written, replace(self.reading, intent=Intent.CHECK, spent=Counter()))
        return [again.document.decoded.text, *again.markup(), *self.seen_in_pixels]
