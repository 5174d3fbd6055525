"""The optional parts of an installation."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

_MODULES = {"llm": "llama_cpp", "dp": "opendp"}


def installed(extra: str) -> bool:
    return find_spec(_MODULES[extra]) is not None


def load(extra: str) -> None:
    import_module(_MODULES[extra])


def install_command(extra: str) -> str:
    """It names a folder, because MemVeil is on no package index."""
    checkout = Path(__file__).resolve().parents[1]
    return f'pip install "{checkout if (checkout / "pyproject.toml").exists() else "/path/to/memveil"}[{extra}]"'
