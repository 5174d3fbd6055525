"""The text of a file, for the window and the command line alike."""

import io
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

from memveil.engine.detect.detector import Progress, no_progress
from memveil.engine.detect.pipeline import MAX_TEXT_BYTES
from memveil.engine.errors import InputError
from memveil.vault.errors import MemVeilError

if TYPE_CHECKING:
    from docx.oxml.xmlchemy import BaseOxmlElement

MAX_DOCUMENT_BYTES = 100 * 2**20


class EncodingError(InputError):
    """The bytes may be text in another encoding."""

    def __init__(self, name: str, encoding: str) -> None:
        super().__init__(
            f"{name} is not {encoding.upper()} text: it is binary, or in another encoding"
            " (name it with --encoding, such as gb18030, cp1252 or utf-16)."
        )
        self.encoding = encoding


class ScanError(InputError):
    """A page of a PDF is a picture of text."""

    def __init__(self, path: Path, page: int) -> None:
        super().__init__(f"Page {page} of {path} is a scan, with no text in it. Run OCR on the file first.")
        self.page = page


def _check_size(size: int, name: str, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} is over the limit of {limit >> 20} MB. Split it.")


def _read(stream: IO[bytes], name: str, limit: int) -> bytes:
    content = stream.read(limit + 1)
    _check_size(len(content), name, limit)
    return content


def read_stream(stream: IO[bytes], name: str, encoding: str = "utf-8", limit: int = MAX_TEXT_BYTES) -> str:
    """Text with its line ends as they came."""
    content = _read(stream, name, limit)
    try:
        text = content.decode(encoding)
    except LookupError:
        raise InputError(f"Unknown encoding {encoding!r}.") from None
    except UnicodeError:
        raise EncodingError(name, encoding) from None
    if "\0" in text:
        raise EncodingError(name, encoding)
    return text


def read_file(
    path: Path, encoding: str = "utf-8", progress: Progress = no_progress, limit: int = MAX_TEXT_BYTES
) -> str:
    """A text file as it is, or the text of a PDF or Word document."""
    reader = {".pdf": _pdf_text, ".docx": _word_text}.get(path.suffix.lower())
    try:
        with path.open("rb") as stream:
            if not reader:
                return read_stream(stream, str(path), encoding, limit)
            content = io.BytesIO(_read(stream, str(path), MAX_DOCUMENT_BYTES))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    try:
        text = reader(content, path, progress)
    except MemVeilError:
        raise
    except Exception:  # parsers fail in many ways, and their messages may quote the document
        raise InputError(f"{path} is damaged, locked with a password, or not a {path.suffix} file.") from None
    _check_size(len(text.encode("utf-8", "surrogatepass")), f"The text of {path}", limit)
    return text


def _pdf_text(content: IO[bytes], path: Path, progress: Progress) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings quote the document
    pages, texts = pypdf.PdfReader(content).pages, []
    for number, page in enumerate(pages, 1):
        progress(number / len(pages))
        texts.append(page.extract_text())
        if not texts[-1].strip() and len(page.images):
            raise ScanError(path, number)
    return "\n\n".join(texts)


def _word_text(content: IO[bytes], path: Path, progress: Progress) -> str:
    import docx

    document = docx.Document(content)
    parts = [relation.target_part for relation in document.part.rels.values() if not relation.is_external]

    def margins(kind: str) -> list["BaseOxmlElement"]:
        return [part.element for part in parts if part.content_type.endswith(f".{kind}+xml")]

    roots = [*margins("header"), document.element.body, *margins("footer")]
    return "".join(f"{line}\n" for root in roots for line in _word_lines(root))


def _word_lines(element: "BaseOxmlElement") -> Iterator[str]:
    """Paragraphs in order, wherever they are nested, with a table's row as one line of tabbed cells."""
    for child in element.iterchildren("{*}*"):
        name = child.tag.rpartition("}")[2]
        if name == "p":
            # Runs are taken at any depth: tracked insertions, links, form fields and text boxes wrap theirs.
            runs = child.xpath(".//w:r[not(ancestor::*[local-name()='Fallback'])]")
            yield "".join(run.text for run in runs)
        elif name == "tr":
            yield "\t".join(" ".join(_word_lines(cell)) for cell in child.iterchildren("{*}tc"))
        else:
            yield from _word_lines(child)
