# PyInstaller's recipe for a folder that runs without Python, on Linux and on Windows. scripts/freeze builds it.
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

packaging = Path(SPECPATH)
root = packaging.parent
sys.path[:0] = [str(root), str(packaging)]

import contents
import licences

analysis = Analysis(
    [str(packaging / "start.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "resources"), "app/_resources"),
        *collect_data_files("spellchecker", includes=["resources/en.json.gz"]),
        *collect_data_files("lark", includes=["grammars"]),
    ],
    # Commands are imported by name, and so is whatever a child process is asked to run.
    hiddenimports=collect_submodules("app"),
    excludes=contents.UNUSED_MODULES,
)
scripts = contents.without_slow_hooks(analysis.scripts)
files = contents.needed(analysis.binaries + analysis.datas)
sources = [source for _, source, kind in analysis.pure + scripts + files if kind != "SYMLINK"]
notices = licences.gather(sources, root)

if sys.platform == "win32":
    from version_resource import version_resource

    programs = {
        name: {"console": console, "icon": str(root / "build/holdlight.ico"), "version": version_resource(name)}
        for name, console in {"holdlight": True, "holdlightw": False}.items()
    }
else:
    programs = {"holdlight": {}}

modules = PYZ(analysis.pure)
bundle = COLLECT(
    *(EXE(modules, scripts, exclude_binaries=True, name=name, **options) for name, options in programs.items()),
    files,
    licences.metadata(sources),
    name="holdlight",
)
shutil.copytree(root / "build/licences", Path(bundle.name, "licences"))
for name, source in notices.items():
    copy = Path(bundle.name, "licences", name)
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, copy)
