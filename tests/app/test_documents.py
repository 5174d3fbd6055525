import docx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from memveil.app.documents import EncodingError, ScanError, read_file
from memveil.engine.errors import CancelledError, InputError
from tests.app.samples import write_pdf


def test_text_comes_as_it_is(tmp_path):
    path, text = tmp_path / "a.csv", "\ufeff姓名,a\xa0b\r\n王芳,2\r"
    path.write_bytes(text.encode())
    assert read_file(path) == text
    for encoding in ("gb18030", "utf-16", "utf-16-le"):
        path.write_bytes(text.encode(encoding))
        with pytest.raises(EncodingError, match="not UTF-8"):
            read_file(path)
        assert read_file(path, encoding) == text


def test_a_pdf_is_read_page_by_page(tmp_path):
    path, shares = write_pdf(tmp_path / "a.PDF", "Write to bo@example.org", "Zoë Müller"), []
    assert read_file(path, progress=shares.append).split("\n\n") == ["Write to bo@example.org", "Zoë Müller"]
    assert shares == [0.5, 1]

    def cancel(_):
        raise CancelledError

    with pytest.raises(CancelledError):
        read_file(path, progress=cancel)


def test_a_scanned_page_is_never_skipped(tmp_path):
    with pytest.raises(ScanError, match=r"Page 2 .* OCR"):
        read_file(write_pdf(tmp_path / "a.pdf", "Typed", None))


def test_all_of_a_word_document_is_read(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Head"
    document.sections[0].footer.paragraphs[0].text = "Foot"
    paragraph = document.add_paragraph("我是")
    paragraph.add_run("王芳").bold = True
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>, tracked</w:t></w:r></w:ins>"))
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Phone", "13812345678"
    document.save(tmp_path / "a.docx")
    assert read_file(tmp_path / "a.docx") == "Head\n我是王芳, tracked\nPhone\t13812345678\nFoot\n"


def test_what_cannot_be_read_names_its_cause(tmp_path):
    locked = pypdf.PdfWriter(clone_from=write_pdf(tmp_path / "open.pdf", "Private"))
    locked.encrypt("word", algorithm="AES-256")
    locked.write(tmp_path / "locked.pdf")
    for name in ("fake.pdf", "fake.docx"):
        (tmp_path / name).write_text("Private")
    causes = {"locked.pdf": "password", "fake.pdf": "damaged", "fake.docx": "damaged", "none.txt": "No such file"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause) as error:
            read_file(tmp_path / name)
        assert "Private" not in str(error.value)


def test_the_limit_holds_for_a_documents_text_too(tmp_path):
    (tmp_path / "a.txt").write_text("a" * 11)
    for path in (tmp_path / "a.txt", write_pdf(tmp_path / "a.pdf", "a" * 11)):
        with pytest.raises(InputError, match="over the limit"):
            read_file(path, limit=10)
