"""The person's models: their own files, which stay where they are, and downloads, which MemVeil keeps."""

import re
from dataclasses import dataclass
from pathlib import Path

from memveil.engine import paths
from memveil.engine.detect.detector import Progress, no_progress
from memveil.engine.detect.llm import local, trial
from memveil.engine.detect.llm.errors import ModelError
from memveil.engine.detect.llm.prompt import located
from memveil.engine.errors import InputError
from memveil.engine.settings import SettingsFile

RECOMMENDED = ("Qwen/Qwen3-4B-GGUF", "Qwen3-4B-Q4_K_M.gguf")

_PART = r"\w[\w.+-]{0,95}"  # none starts with a dot, so no name leads out of the folder
_REPOSITORY = re.compile(r"\w[\w.-]{0,47}/\w([\w.-]{0,94}\w)?", re.ASCII)
_FILE = re.compile(rf"({_PART}/){{0,4}}{_PART}\.gguf", re.ASCII)
_DRAFT = ".part"


@dataclass(frozen=True, slots=True)
class Model:
    name: str  # "owner/repository/file.gguf" for a download, else the file's name
    path: Path
    size: int  # bytes on disk
    state: str  # "ready", "partial" (add it again to resume) or "missing"
    downloaded: bool  # if so, removing it deletes the file
    in_use: bool


def _folder() -> Path:
    return paths.home().resolve() / "models"


def _real(path: Path) -> Path:
    """One spelling for each file. A link keeps its own name, as in Hugging Face's cache."""
    return path.parent.resolve() / path.name


def _draft(path: Path) -> Path:
    return path.with_name(path.name + _DRAFT)


def _describe(path: Path, in_use: bool) -> Model:
    downloaded = path.is_relative_to(_folder())
    state, size = "missing", 0
    for name, file in [("partial", _draft(path)), ("ready", path)]:
        if file.is_file():
            state, size = name, file.stat().st_size
    name = path.relative_to(_folder()).as_posix() if downloaded else path.name
    return Model(name, path, size, state, downloaded, in_use)


def listed(settings_file: SettingsFile) -> list[Model]:
    settings = settings_file.current().llm
    chosen = [_real(located(settings.model_path))] if settings.model_path else []
    own = [_real(located(file)) for file in settings.model_files]
    drafts = [draft.with_suffix("") for draft in _folder().rglob(f"*.gguf{_DRAFT}")]
    every = sorted({*chosen, *own, *drafts, *_folder().rglob("*.gguf")})
    return [_describe(path, path in chosen and not settings.base_url) for path in every]


def named(settings_file: SettingsFile, name: str) -> Model:
    """The listed model with this name, file name or path."""
    path = _real(Path(name).expanduser())
    found = [each for each in listed(settings_file) if name in (each.name, each.path.name) or each.path == path]
    if len(found) != 1:
        problem = "Several models have that name: give the path." if found else "There is no such model."
        raise InputError(f"{problem} See `memveil model list`.")
    return found[0]


def add_file(settings_file: SettingsFile, path: Path, progress: Progress = no_progress) -> Model:
    """List a file once it has proved to run. It comes into use if no other model or server is."""
    path = _real(path.expanduser())
    trial.try_out(trial.load_of(path, settings_file.current().llm), lambda: progress(1))
    settings = settings_file.current().llm
    changes: dict[str, object] = {} if settings.active else {"llm.model_path": str(path)}
    if not path.is_relative_to(_folder()):
        changes["llm.model_files"] = list(dict.fromkeys([*settings.model_files, str(path)]))
    settings_file.update(changes)
    return named(settings_file, str(path))


def add_download(settings_file: SettingsFile, repository: str, file: str, progress: Progress = no_progress) -> Model:
    """Download a file from Hugging Face, and add it. After a cancel or a failure, the same call resumes."""
    if not _REPOSITORY.fullmatch(repository) or ".." in repository or "--" in repository:
        raise InputError(f"A repository is named as owner/name, such as {RECOMMENDED[0]}.")
    if not _FILE.fullmatch(file):
        raise InputError(f"Name one .gguf file of the repository, such as {RECOMMENDED[1]}.")
    trial.require_extra()
    path = _folder() / repository / file
    if not path.exists():
        from memveil.engine.detect.llm.download import download  # huggingface_hub is slow to import

        download(repository, file, _draft(path), path, progress)
    return add_file(settings_file, path, progress)


def use(settings_file: SettingsFile, model: Model | None) -> None:
    """Make this the model of the thorough mode, in place of any server. None turns the mode off."""
    if model:
        trial.load_of(model.path, settings_file.current().llm)
    settings_file.update({"llm.model_path": model and str(model.path), "llm.base_url": None})


def remove(settings_file: SettingsFile, model: Model) -> None:
    """Take it off the list, and out of use. Only a download is deleted."""
    settings = settings_file.current().llm
    kept = [file for file in settings.model_files if _real(located(file)) != model.path]
    changes: dict[str, object] = {"llm.model_files": kept}
    if settings.model_path and _real(located(settings.model_path)) == model.path:
        changes["llm.model_path"] = None
        local.release()
    settings_file.update(changes)
    if model.downloaded:
        try:
            for suffix in ("", _DRAFT, ".version"):
                model.path.with_name(model.path.name + suffix).unlink(missing_ok=True)
        except OSError as error:
            raise ModelError(f"Cannot delete {model.path}: {error.strerror}.") from None
