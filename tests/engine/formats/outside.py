"""Masks files with named values in place of the detector, and looks at the result with programs that are not ours."""

import io
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from memveil.engine.formats.reading import Intent, PictureChoices
from memveil.engine.operations import files
from memveil.engine.text.spans import Span
from memveil.engine.text.taxonomy import TYPES
from tests import needs

NAME, EMAIL, PHONE = "Maria Okafor", "maria@example.org", "415-555-0132"
VALUES = {NAME: "Real_Name", EMAIL: "Email", PHONE: "Phone"}
_CHINESE_FONT = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")


class Files:
    def __init__(self, engine, folder):
        self.engine, self.folder = engine, folder
        self.notices, self.text, self.unknown = [], "", []

    def read(self, path, **options):
        return files.read([files.load(path)], **options)

    def commit(self, bundle, values=VALUES):
        def find(document):
            places = ((kind, re.finditer(re.escape(value), document.text)) for value, kind in values.items())
            return [Span(*match.span(), kind, TYPES[kind]) for kind, matches in places for match in matches]

        return files.mask_text(self.engine, bundle, find=find)

    def mask(self, path, values=VALUES, **choices):
        bundle, out = self.read(path), path.with_stem("masked")
        masked = self.commit(bundle, values)
        _, self.notices = files.mask_into(self.engine, bundle, masked, out, [path], PictureChoices(**choices))
        self.text = masked.text
        return out

    def unmask(self, path):
        bundle = self.read(path, intent=Intent.RESTORE)
        result, out = files.restore(self.engine, bundle), self.folder / f"restored{bundle.members[0].suffix}"
        self.notices, self.unknown, self.restored = result.notices, result.restored.unknown, result.restored
        return files.restore_into(self.engine, bundle, result, out, [path])[0]


def parts(content):
    """Every part of a zip, and of the zips inside it."""
    with zipfile.ZipFile(content) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    inner = {f"{n}/{m}": c for n, z in found.items() if z[:2] == b"PK" for m, c in parts(io.BytesIO(z)).items()}
    return found | inner


def places_of(value, path):
    """The parts that hold a value, also where tags split it."""
    texts = {name: content.decode(errors="ignore") for name, content in parts(path).items()}
    return [name for name, text in texts.items() if value in name + text + re.sub("<[^>]*>", "", text)]


def patch(path, changes):
    """Add parts to a zip, or replace a string in them."""
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    for name, change in changes:
        if isinstance(change, tuple):
            assert change[0].encode() in contents[name]
            change = contents[name].decode().replace(*change, 1)
        contents[name] = change.encode() if isinstance(change, str) else change
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def relationship(listing, name, kind, target):
    element = f'<Relationship Id="{name}" Type="http://schemas.example/relationships/{kind}" Target="{target}"/>'
    return listing, ("</Relationships>", f"{element}</Relationships>")


def run(program, *arguments):
    needs.programs(program)
    command = [program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, timeout=600, text=True).stdout


def pdf_text(path):
    return run("pdftotext", "-layout", path, "-")


def seen(path, language="eng"):
    """What Tesseract reads in a picture, or on the first page of a PDF."""
    if path.suffix == ".pdf":
        run("pdftoppm", "-r", "150", "-singlefile", "-png", path, path.with_suffix(""))
        path = path.with_suffix(".png")
    if missing := set(language.split("+")) - set(run("tesseract", "--list-langs").split()):
        pytest.skip(f"it needs Tesseract's data for {', '.join(sorted(missing))}, which .ci/run installs")
    return run("tesseract", path, "-", "-l", language, "--psm", "6")


def text_picture(*lines, size=(640, 200)):
    if "".join(lines).isascii():
        font = ImageFont.load_default(24)
    elif _CHINESE_FONT.exists():
        font = ImageFont.truetype(_CHINESE_FONT, 24)
    else:
        pytest.skip("fonts-noto-cjk is not installed")
    image = Image.new("RGB", size, "white")
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((30, 30 + 44 * number), line, "black", font)
    return image


def photo():
    return Image.effect_mandelbrot((160, 120), (-0.8, 0.1, -0.7, 0.2), 200).convert("RGB")


def as_stream(image, kind="PNG"):
    image.save(stream := io.BytesIO(), kind)
    return stream
