"""PyInstaller recipe. build.py runs it, in an environment where MemVeil is installed from its wheel."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

HERE = Path(SPECPATH)
ICON = None if sys.platform == "linux" else str(HERE.parents[1] / "resources" / "icons" / "memveil.png")

# These are imported by name at run time, where PyInstaller cannot see it.
by_name = ["memveil.app", "memveil.engine", "memveil.vault", "keyring.backends", "phonenumbers.data", "stdnum", "uvicorn"]
with_data = ["memveil.app", "memveil.resources", "docx", "mnemonic", "stdnum"]
datas = [
    *(item for package in with_data for item in collect_data_files(package, excludes=["ranker"])),  # wrappers only
    *collect_data_files("memveil.vault.migrations", include_py_files=True),  # alembic reads them as files
    # Each package's metadata holds its licence.
    *(item for name in ("memveil", "llama-cpp-python", "opendp") for item in copy_metadata(name, recursive=True)),
]
# ctypes loads these from inside their packages.
libraries = ["*.dll", "*.dylib", "*.pyd", "*.so*"]
analysis = Analysis(
    [str(HERE / "launcher.py")],
    hiddenimports=["memveil.resources", *(module for package in by_name for module in collect_submodules(package))],
    binaries=[item for name in ("llama_cpp", "opendp") for item in collect_dynamic_libs(name, search_patterns=libraries)],
    datas=datas,
    excludes=["PIL", "tkinter", "phonenumbers.geodata"],
)
modules = PYZ(analysis.pure)


def program(name, console):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON)


# On Windows and macOS a program is either windowed or of the terminal, so there are two.
programs = [program("memveil", True)]
if sys.platform != "linux":
    programs.insert(0, program("MemVeil App", False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="MemVeil")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="MemVeil.app",
        icon=ICON,
        bundle_identifier="app.memveil.MemVeil",
        version=version("memveil"),
        info_plist={"CFBundleExecutable": "MemVeil App", "LSBackgroundOnly": False, "NSHighResolutionCapable": True},
    )
