"""An Office file. Only the parts that are known and read go into the masked one."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from lxml.etree import Element

from memveil.engine.formats.anchors import MarkupString, Runs, local
from memveil.engine.formats.marked_up import MarkedUpFile
from memveil.engine.formats.names import as_identifier, as_words
from memveil.engine.formats.office import charts, cleaning, flow
from memveil.engine.formats.office.cleaning import RULES
from memveil.engine.formats.office.flow import Flow
from memveil.engine.formats.office.numbering import ListNumbering, W
from memveil.engine.formats.office.package import Package, Relationship
from memveil.engine.formats.office.strings import X, rich_text
from memveil.engine.formats.office.workbook import FORMULA_ELEMENTS, Workbook
from memveil.engine.formats.reading import (
    Intent,
    Notice,
    PictureChoices,
    Reading,
    Rewrite,
    Shown,
    UnreadKindError,
    rewritten,
)
from memveil.engine.text.spans import Range, Span, gaps
from memveil.engine.text.taxonomy import FORMULA_RESULT, Level
from memveil.engine.text.words import Finder, distinctive

_FLOWING: dict[str, str] = RULES["parts"]["flowing"]
_REPEATING = frozenset(RULES["parts"]["repeating"])
_METADATA = frozenset(RULES["parts"]["metadata"])
_NOTICES = {kind: Notice[name] for name, kinds in RULES["parts"].items() if name.isupper() for kind in kinds}
_TEXT_ATTRIBUTES = frozenset(RULES["markup"]["text_attributes"])
_TEXT_ATTRIBUTES_OF: dict[str, list[str]] = RULES["markup"]["text_attributes_of"]
_STRUCTURAL = frozenset(RULES["markup"]["structural"]["elements"])
_MAIN_PARTS = (
    f"{W}document",
    f"{X}workbook",
    "{http://schemas.openxmlformats.org/presentationml/2006/main}presentation",
)
_RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_PRINT_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|.)')  # in a sheet's header or footer
_PRINT_MARGINS = re.compile("(odd|even|first)(Header|Footer)")
_OTHER = "Other text"


class OfficeFile(MarkedUpFile):
    def __init__(self, content: bytes, reading: Reading) -> None:
        super().__init__(content, reading)
        self._archive = _Archive(self, content)
        self.document = self.layout.finish()
        for workbook in self._workbooks():
            if reading.intent is Intent.RESTORE:
                self.sealed.update(workbook.pieces_that_may_be_sent())

    def _workbooks(self) -> Iterator[Workbook]:
        return (archive.workbook for archive in self._archive.with_inner() if archive.workbook)

    def implied(self, masked: Sequence[Range]) -> list[Span]:
        ranges = (self.layout.range_of(piece) for piece in self._dependent(masked) if piece is not None)
        done = set(masked)
        results = [Span(*each, FORMULA_RESULT, Level.PL2) for each in ranges if each not in done]
        names = (place for workbook in self._workbooks() for place in workbook.names_to_mask_whole(masked))
        results += [Span(*each, "Sheet_Name", Level.PL2) for each in names if each not in done]
        return super().implied(masked) + results

    def _dependent(self, masked: Iterable[Range]) -> list[int | None]:
        workbooks = [workbook for workbook in self._workbooks() if workbook.has_formulas]
        pieces = {self.layout.piece_at(start) for start, _ in masked} if workbooks else set()
        return [piece for workbook in workbooks for piece in workbook.dependent_pieces(pieces)]

    def notices(self, rewrites: Sequence[Rewrite], choices: PictureChoices) -> list[str]:
        notices = super().notices(rewrites, choices)
        if self.reading.masking and self._dependent((each.start, each.end) for each in rewrites):
            notices.append(Notice.FORMULA)
        if any(workbook.shortens_a_name(rewrites) for workbook in self._workbooks()):
            notices.append(Notice.SHEET_NAME)
        return notices

    def write(self, rewrites: Sequence[Rewrite], choices: PictureChoices) -> bytes:
        pieces = self.rewrite(rewrites)
        wordy = "\n".join(self.markup()) if self.reading.masking else ""
        values = ((self.document.text[each.start : each.end], each.text) for each in rewrites if wordy)
        return self._archive.written(
            pieces, choices, {old: new for old, new in values if old in wordy and distinctive(old)}
        )

    def markup(self) -> Iterable[str]:
        return (slot.text for archive in self._archive.with_inner() for slot in archive.wordy_attributes())


class _Archive:
    """The file's own zip, or that of the workbook which one of its charts keeps."""

    def __init__(self, file: OfficeFile, content: bytes, reading: Reading | None = None) -> None:
        self._file, self._layout, self._reading = file, file.layout, reading or file.reading
        self._package = package = Package(content, self._reading)
        self._cleaner = cleaning.Cleaner()
        self._kept: dict[str, None] = {}
        self._later: list[Relationship] = []
        self._pictures: dict[str, tuple[Shown | None, list[Element]]] = {}
        self._inner: dict[str, _Archive] = {}
        self._slides = 0
        self._listed: set[str] = set()  # the parts that the main one leads to
        main = next(each.part for each in package.relationships("") if each.kind == "officeDocument")
        tag = package.tree(main).tag
        if "purl.oclc.org" in str(tag):
            raise UnreadKindError(self._reading.name, "in the Strict Open XML format", ".docx, .xlsx or .pptx")
        if tag not in _MAIN_PARTS:
            raise ValueError("Not a document, a workbook or a presentation.")
        self.workbook = Workbook(package, main, self._layout) if tag == f"{X}workbook" else None
        related = {each.kind: each.part for each in package.relationships(main)}
        numbering, styles = (package.tree(related[k]) if related.get(k) else None for k in ("numbering", "styles"))
        self._numbering = ListNumbering(numbering, styles)
        self._follow(self._usable(""))
        while self._later:
            self._read(self._later.pop(0), repeating=True)

    def with_inner(self) -> Iterator["_Archive"]:
        yield self
        for inner in self._inner.values():
            yield from inner.with_inner()

    def _usable(self, part: str) -> list[Relationship]:
        """A part's relationships that can be read. When masking, the others go, with what refers to them."""
        usable, unread = [], set()
        if listing := self._package.listing(part):
            self._kept[listing] = None
        for each in self._package.relationships(part):
            is_chart_data = each.kind == "package" and each.part.endswith(".xlsx") and "chart" in part
            if each.kind == "hyperlink" or (
                each.part
                and (each.kind in _FLOWING or each.kind in _REPEATING or each.kind == "image" or is_chart_data)
            ):
                usable.append(each)
            elif self._reading.masking:
                unread.add(each.id)
                cleaning.discard(each.element)
                if each.kind not in _METADATA or "ink" in each.part:
                    self._layout.notice(_NOTICES.get(each.kind, Notice.PART))
        if unread and part:
            cleaning.unlink(self._package.tree(part), unread)
        return usable

    def _follow(self, related: Iterable[Relationship], repeating: bool = False) -> None:
        for each in related:
            if each.kind == "hyperlink":
                self._layout.end_line()
                self._layout.context("[Link] ")
                self._file.add_link(Runs([MarkupString.of_attribute(each.element, "Target")]))
                self._layout.context("\n")
            elif each.kind == "image":
                self._read_picture(each)
            elif each.kind == "package":
                self._read_chart_data(each.part)
            elif each.kind in _REPEATING or repeating:
                self._later.append(each)
            else:
                self._read(each)

    def _read_picture(self, related: Relationship) -> None:
        if self._reading.masking:
            if related.part not in self._pictures:
                self._pictures[related.part] = self._file.add_picture(self._package.read(related.part)), []
            self._pictures[related.part][1].append(related.element)

    def _read_chart_data(self, part: str) -> None:
        if part not in self._kept:
            self._kept[part] = None
            self._inner[part] = _Archive(self._file, self._package.read(part), self._reading.within())

    def _read(self, related: Relationship, repeating: bool = False) -> None:
        part, kind = related.part, related.kind
        if part in self._kept:
            return
        self._kept[part] = None
        self._reading.progress(len(self._kept) / len(self._package.names))
        if self.workbook and part == self.workbook.strings_part:
            return  # its strings are read where cells use them, and it is written anew
        if self.workbook and kind in ("worksheet", "chartsheet"):
            self.workbook.read_sheet(part, has_cells=kind == "worksheet")
        root, usable = self._package.tree(part), self._usable(part)
        if self._reading.masking:
            self._cleaner.clean(root)
        if self.workbook:
            self.workbook.read_part(root, part)
        self._follow(each for each in usable if each.kind == "header")
        if not repeating and _FLOWING[kind] and (kind == "slide" or re.search(r"[^\W\d]", "".join(root.itertext()))):
            self._slides += kind == "slide"
            self._layout.heading(f"Slide {self._slides}" if kind == "slide" else _FLOWING[kind])
        numbering = self._numbering if kind == "officeDocument" else None
        Flow(self._file, numbering, echo=_OTHER if repeating else "").read(root)
        if kind == "chart":
            has_sheet = bool(self.workbook) or any(each.kind == "package" for each in usable)
            charts.read_chart(root, self._layout, has_sheet, refreshed=bool(self.workbook))
        self._read_strings(root, kind, flowing=kind in ("comments", "threadedComment"))
        self._follow(self._in_order(root, [each for each in usable if each.kind != "header"], kind), repeating)

    def _in_order(self, root: Element, related: list[Relationship], kind: str) -> list[Relationship]:
        """Sheets and slides as their list orders them. A slide's link to another slide does not bring that forward."""
        if kind != "officeDocument":
            return [each for each in related if each.kind != "slide" or each.part not in self._listed]
        listed = {each.get(_RELATIONSHIP): place for place, each in enumerate(root.iter("{*}sheet", "{*}sldId"))}
        self._listed = {each.part for each in related}
        return sorted(related, key=lambda each: listed.get(each.id, len(listed) + (each.kind != "footer")))

    def _read_strings(self, element: Element, kind: str, flowing: bool) -> None:
        """Every string of a part that is not in a paragraph. Text in an element that we do not know is read too."""
        name, layout = local(element), self._layout
        for key, _ in element.items():
            attribute = key.rpartition("}")[2]
            is_text = attribute in _TEXT_ATTRIBUTES or name in _TEXT_ATTRIBUTES_OF.get(attribute, ())
            if is_text and not (kind == "styles" or (kind.startswith("diagram") and attribute != "phldrT")):
                runs = Runs([MarkupString.of_attribute(element, key)])
                layout.echo(runs.text, runs, _OTHER)
            elif (name, attribute) in (("bookmarkStart", "name"), ("hyperlink", "anchor")):
                self._read_bookmark(MarkupString.of_attribute(element, key))
        if name in _STRUCTURAL or element.tag in flow.FLOWING_TEXT or element.tag == f"{charts.C}v":
            return
        if name == "author" or (self.workbook and name in FORMULA_ELEMENTS and not len(element)):
            return
        if element.tag == f"{X}text":
            strings = [rich_text(element)]
        else:
            strings = [Runs([slot]) for slot in _own_text(element)]
            for child in element:
                self._read_strings(child, kind, flowing)
        if strings and _PRINT_MARGINS.fullmatch(name):
            strings = strings[0].pieces(_between(_PRINT_CODE, strings[0].text), lambda text: text.replace("&", "&&"))
        for runs in strings:
            if flowing:
                layout.add(runs.text, runs)
                layout.end_line()
            elif not (name == "f" and re.fullmatch(r"\(?Sheet\d+![$A-Z\d:]+\)?", runs.text)):
                layout.echo(runs.text, runs, _OTHER)

    def _read_bookmark(self, name: MarkupString) -> None:
        if not re.fullmatch(r"_[A-Za-z]+\d*|_heading=.*|(OLE_LINK|Check|Text|Dropdown)\d+", name.text):
            self._layout.echo(as_words(name.text, self._reading), partial(_rename, name), "Names")

    def wordy_attributes(self) -> Iterator[MarkupString]:
        trees = (tree for part, tree in self._package.trees.items() if part in self._kept)
        return (slot for tree in trees for slot in cleaning.wordy_attributes(tree))

    def written(self, pieces: dict[int, list[Rewrite]], choices: PictureChoices, values: dict[str, str]) -> bytes:
        scrubbed = self._scrub(values)
        changed = self.workbook.written(pieces, self._file.document.text) if self.workbook else {}
        changed |= {part: inner.written(pieces, choices, values) for part, inner in self._inner.items()}
        added = {}
        for number, (part, (shown, users)) in enumerate(self._pictures.items(), 1):
            content, kind = self._file.painted(shown, pieces, choices)
            name = f"{part.partition('/')[0]}/media/image{number}.{kind}"
            changed[name], added[name] = content, f"image/{kind}"
            for relationship in users:
                relationship.set("Target", posixpath.join("/", name))
        if not self._reading.masking:
            for tree in self._package.trees.values():
                flow.break_lines(tree)
        content = self._package.written(self._kept if self._reading.masking else self._package.names, changed, added)
        for slot in scrubbed:
            slot.put(slot.text)
        return content

    def _scrub(self, values: dict[str, str]) -> list[MarkupString]:
        """Mask values where no text is expected, such as in a style's name. Returns what it changed."""
        slots = list(self.wordy_attributes()) if values else []
        everything = "\n".join(slot.text for slot in slots)
        present = sorted({value for value, _, _ in Finder(values).find(everything)}, key=len, reverse=True)
        if not present:
            return []
        pattern = re.compile("|".join(map(re.escape, present)))
        slots = [slot for slot in slots if pattern.search(slot.text)]
        for slot in slots:
            slot.put(pattern.sub(lambda match: values[match[0]].strip("<>"), slot.text))
        return slots


def _rename(name: MarkupString, rewrites: Sequence[Rewrite]) -> None:
    name.put(as_identifier(rewritten(name.text, rewrites)) if rewrites else name.text)


def _own_text(element: Element) -> list[MarkupString]:
    slots = [MarkupString.of_text(element)] if element.text and element.text.strip() else []
    return slots + [MarkupString.of_tail(child) for child in element if child.tail and child.tail.strip()]


def _between(pattern: re.Pattern[str], text: str) -> list[Range]:
    around = gaps((match.span() for match in pattern.finditer(text)), len(text))
    return [(start, end) for start, end in around if start < end]
