# PyInstaller's recipe for a folder that runs without Python. scripts/freeze builds it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

root = Path(SPECPATH).parent
sys.path.insert(0, str(root))

analysis = Analysis(
    [str(root / "app/__main__.py")],
    pathex=[str(root)],
    # genai-prices reads its own version from the metadata, which also holds the packages' licences.
    datas=[(str(root / "resources"), "app/_resources"), *copy_metadata("holdlight", recursive=True)],
    hiddenimports=collect_submodules("app.cli"),  # main.py loads them by name
    # Optional imports of our dependencies, which a developer's environment would satisfy.
    excludes=["hypothesis", "matplotlib", "mypy", "numpy", "pytest", "setuptools", "tkinter"],
)
modules = PYZ(analysis.pure)
consoles = {"holdlight": True, "holdlightw": False} if sys.platform == "win32" else {"holdlight": True}
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console)
    for name, console in consoles.items()
]
# direct_url.json names the folder that this was built in.
files = [entry for entry in analysis.datas if Path(entry[0]).name != "direct_url.json"]
COLLECT(*programs, analysis.binaries, files, name="holdlight")
