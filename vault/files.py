"""Files that only their owner can read, and that appear whole or not at all."""

import os
import tempfile
from pathlib import Path

from memveil.vault.errors import MemVeilError


def write_private(path: Path, content: bytes) -> None:
    try:
        if path.exists() and not path.is_file():
            raise MemVeilError(f"Cannot write {path}: it is not a file.")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(".draft", f".{path.name}.", path.parent) as folder:
            draft = Path(folder) / path.name
            draft.touch(mode=0o600)
            draft.write_bytes(content)
            _flush(draft, os.O_RDWR)
            draft.replace(path)
        if os.name == "posix":
            _flush(path.parent, os.O_RDONLY)
    except OSError as error:
        raise MemVeilError(f"Cannot write {path}: {error.strerror}.") from None


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
