"""Set MemVeil up in .venv, with nothing but Python, and run it.

python3 packaging/run.py            the desktop app
python3 packaging/run.py test       the tests; further arguments go to pytest
python3 packaging/run.py mask ...   any other memveil command
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Install once, and again whenever pyproject.toml has changed."""
    stamp, wanted = ENVIRONMENT / f"installed{extra}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing MemVeil into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    if extra:
        print("The tests compile llama.cpp, which needs a C++ compiler and some minutes.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extra}"]
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's message above.")
    stamp.write_bytes(wanted)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("MemVeil needs Python 3.11 or newer.")
    if sys.argv[1:2] == ["test"]:
        install("[test]")
        return subprocess.call([str(PYTHON), "-m", "pytest", *sys.argv[2:]], cwd=ROOT)
    install("")
    return subprocess.call([str(PYTHON), "-P", "-m", "memveil.app", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
