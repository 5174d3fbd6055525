"""Fetch one file from a Hugging Face repository, and go on from where an earlier try stopped."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, cast

import httpx2
from filelock import FileLock, Timeout
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from memveil.engine.detect.detector import Progress
from memveil.engine.detect.llm.errors import ModelError


class _Bar:
    """What huggingface_hub needs of a progress bar."""

    def __init__(self, progress: Progress, initial: int, total: int | None) -> None:
        self._progress, self._done, self._total = progress, initial, total

    def update(self, count: int) -> None:
        self._done += count
        self._progress(min(self._done / self._total, 1) if self._total else 0)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise ModelError(f"{name} is being downloaded already.") from None
    except HfHubHTTPError as error:
        raise ModelError(
            f"Hugging Face answered with status {error.response.status_code} for {name}."
            " Check both names; a gated model needs HF_TOKEN."
        ) from None
    except (httpx2.HTTPError, OSError) as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise ModelError(f"The download of {name} stopped ({cause}). Add it again to resume.") from None


def download(repository: str, file: str, draft: Path, target: Path, progress: Progress) -> None:
    """`hf_hub_download` throws a partial file away, so this keeps `draft` and uses the function beneath it."""
    constants.HF_HUB_DISABLE_TELEMETRY = True
    name, version = f"{repository}/{file}", draft.with_suffix(".version")
    with _explained(name):
        progress(0)
        remote = get_hf_file_metadata(hf_hub_url(repository, file))
        draft.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(draft.with_suffix(".lock"), blocking=False):
            if not (version.exists() and version.read_text("utf-8") == remote.etag):
                draft.unlink(missing_ok=True)
                version.write_text(remote.etag or "", "utf-8")
            draft.touch()
            with draft.open("r+b") as stream:
                had = stream.seek(0, 2)
                http_get(
                    hf_hub_url(repository, file, revision=remote.commit_hash),
                    stream,
                    resume_size=had,
                    headers=build_hf_headers(),
                    expected_size=remote.size,
                    tqdm_class=cast(Any, lambda initial, **_: nullcontext(_Bar(progress, initial, remote.size))),
                )
            intact = _matches(draft, remote.etag or "")
            version.unlink()
            if not intact:
                draft.unlink()
                raise ModelError(f"The download of {name} does not match its checksum. Add it again.")
            draft.replace(target)


def _matches(path: Path, etag: str) -> bool:
    """A large file's tag is its SHA-256."""
    with path.open("rb") as stream:
        return not re.fullmatch("[0-9a-f]{64}", etag) or hashlib.file_digest(stream, "sha256").hexdigest() == etag
