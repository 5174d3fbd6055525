"""Bring the Chinese translation up to date with the source, and compile it: python packaging/translations.py

New strings appear in the .ts file as unfinished. Translate them there, or in pyside6-linguist, and run this again.
"""

import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[1]
CATALOGUE = ROOT / "resources" / "translations" / "memveil_zh_CN.ts"


def _run(tool: str, *arguments: str | Path) -> None:
    subprocess.run([Path(sysconfig.get_path("scripts")) / tool, *arguments], check=True)


def update(catalogue: Path) -> None:
    sources = sorted((ROOT / "app" / "gui").rglob("*.py"))
    options = "-locations", "none", "-no-obsolete", "-source-language", "en", "-target-language", "zh_CN"
    _run("pyside6-lupdate", *sources, *options, "-ts", catalogue)
    _run("pyside6-lrelease", catalogue, "-qm", catalogue.with_suffix(".qm"))


if __name__ == "__main__":
    update(Path(sys.argv[1]) if sys.argv[1:] else CATALOGUE)
