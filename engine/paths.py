"""Where MemVeil keeps things."""

import os
from importlib.resources import files
from pathlib import Path

import platformdirs

RESOURCES = Path(str(files("memveil.resources")))


def home() -> Path:
    """The folder of the settings and, by default, the vault."""
    return Path(os.environ.get("MEMVEIL_HOME") or platformdirs.user_data_dir("MemVeil", False)).expanduser()
