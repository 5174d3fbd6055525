"""What to colour in a masked text and in a restored one."""

from collections.abc import Iterable

from memveil.app.gui.language import tr
from memveil.app.gui.widgets.marked_text import Highlight
from memveil.engine.masking import Masked
from memveil.engine.restoring import Restored

_NAMED = 6


def of_masked(masked: Masked) -> list[Highlight]:
    highlights, shift = [], 0
    for each in masked.replacements:
        if each.placeholder:
            highlights.append(Highlight(each.start + shift, each.start + shift + len(each.placeholder), each.level))
        shift += len(each.placeholder) - (each.end - each.start)
    return highlights


def of_restored(restored: Restored) -> list[Highlight]:
    return [
        Highlight(mark.start, mark.end, mark.entry.level)
        if mark.entry
        else Highlight(mark.start, mark.end, "PL4", " ?", filled=False)
        for mark in restored.marks
    ]


def unknown_note(placeholders: Iterable[str]) -> str:
    names = list(placeholders)
    listed = ", ".join(names[:_NAMED]) + ("…" if len(names) > _NAMED else "")
    return tr("Not in the vault, so left as written: {placeholders}").format(placeholders=listed) if names else ""
