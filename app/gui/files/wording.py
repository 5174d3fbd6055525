"""What the window says about files."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from memveil.app.gui.language import tr
from memveil.engine.formats.reading import (
    MB,
    DamagedFileError,
    FileError,
    LeftInFileError,
    Limit,
    Notice,
    OverLimitError,
    PasswordError,
    UnreadKindError,
)


def notices(said: Iterable[str]) -> str:
    words: dict[str, str] = {
        Notice.MACRO: tr("Macros and scripts cannot be checked, and are removed."),
        Notice.OBJECT: tr("Embedded objects and files cannot be checked, and are removed."),
        Notice.MEDIA: tr("Sound and video cannot be checked, and are removed."),
        Notice.CONNECTION: tr("Links to other files and data sources are removed. The values that they gave stay."),
        Notice.PIVOT: tr("Pivot tables keep a copy of their data, so they become plain cells."),
        Notice.PART: tr("A part of a kind that MemVeil does not read is removed."),
        Notice.DRAWING: tr("A picture in a format that MemVeil does not read is left out."),
        Notice.PICTURE: tr("Some pictures are left out. To keep one, look at it and turn its switch on."),
        Notice.UNSEEN: tr("Faces, handwriting and barcodes are not found: draw a box over them."),
        Notice.ILLEGIBLE: tr("Writing in a picture or scan that could not be read is hidden."),
        Notice.ATTACHMENT: tr("An attachment that MemVeil cannot read is removed."),
        Notice.FORMULA: tr("Some formulas depend on masked cells. They compute again once restored."),
        Notice.STALE: tr("Results that were computed from placeholders are left out. The workbook computes them anew."),
        Notice.SHEET_NAME: tr("A sheet's new name would not be valid, so it is shortened."),
        Notice.WITHHELD: tr(
            "A placeholder in a link, field, formula or script that could send its value on is not restored."
        ),
    }
    return " ".join(words.get(notice, notice) for notice in said)


def _limits() -> dict[Limit, str]:
    words = {
        Limit.TEXT: tr("{most} of text"),
        Limit.UNPACKED: tr("{most} when unpacked"),
        Limit.MARKUP: tr("{most} of markup"),
        Limit.SHEETS: tr("{most} of sheets when unpacked"),
        Limit.TAGS: tr("{most} tags"),
        Limit.PARTS: tr("{most} parts"),
        Limit.PAGES: tr("{most} pages and pictures"),
        Limit.PIXELS: tr("{most} pixels in a picture"),
        Limit.DEPTH: tr("{most} files inside one another"),
    }
    return {
        limit: each.format(most=f"{limit.most // MB} MB" if " MB" in limit.value[1] else f"{limit.most:,}")
        for limit, each in words.items()
    }


def refusal(error: FileError) -> str:
    name = PurePath(error.name).name
    if isinstance(error, UnreadKindError) and error.save_as:
        words = tr("MemVeil does not read files like {name}. Save it as {kinds} first.")
        return words.format(name=name, kinds=" / ".join(re.findall(r"\.\w+", error.save_as)))
    if isinstance(error, UnreadKindError):
        return tr("{name} is an archive. Take the files out of it first.").format(name=name)
    if isinstance(error, OverLimitError):
        return tr("{name} is over the limit of {limit}. Split it.").format(
            name=name, limit=_limits().get(error.limit, error.limit.value[1])
        )
    words = {
        DamagedFileError: tr("{name} is damaged, or is not the kind of file that its name says."),
        PasswordError: tr("{name} is locked with a password. Save a copy without one first."),
        LeftInFileError: tr("A masked value could still be read in the copy of {name}, so it was not written."),
    }.get(type(error), "")
    return words.format(name=name) if words else str(error)
