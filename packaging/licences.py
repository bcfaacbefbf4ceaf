"""Traces each file of a bundle to the package that it came from, and finds that package's licence texts."""

import json
import os
import re
import sys
import sysconfig
from functools import cache
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

LICENCE_NAME = re.compile("licen[cs]e|copying|notice|authors", re.IGNORECASE)
QT = {"PySide6_Essentials", "shiboken6"}  # their wheels hold no texts, so scripts/freeze supplies them
PUBLIC_DOMAIN = "blessing"  # SQLite's, by its SPDX name
PYTHON = Path(sys.base_prefix)


def gather(sources: list[str], checkout: Path) -> dict[str, Path]:
    """Each text, by its name in the bundle. A file of unknown origin or licence stops the build."""
    texts = {f"Python-{sys.version.split()[0]}": [_pythons_licence()]}
    for wheel in {*_wheels(sources), distribution("pyinstaller")}:  # its bootloader is the program's start
        if wheel.name not in QT:
            texts[f"{wheel.name}-{wheel.version}"] = _wheels_licences(wheel)
    for source in map(_normal, sources):
        if source in _conda_files():
            package = _conda_files()[source]
            if package["name"] != "python" and package["license"] != PUBLIC_DOMAIN:
                texts[f"{package['name']}-{package['version']}"] = _conda_licences(package)
        elif not (source in _wheel_files() or _is_ours(source, checkout) or _is_pythons(source)):
            raise SystemExit(f"{source} would be in the bundle, and its licence is unknown.")
    if lacking := [package for package, files in texts.items() if not files]:
        raise SystemExit(f"No licence text was found for {', '.join(lacking)}.")
    return {
        f"{package}/{file.relative_to(os.path.commonpath([each.parent for each in files]))}": file
        for package, files in texts.items()
        for file in files
    }


def metadata(sources: list[str]) -> list[tuple[str, str, str]]:
    """Several packages read their own version or entry points."""
    return [
        (str(file), str(file.locate()), "DATA")
        for wheel in _wheels(sources)
        for file in wheel.files
        if file.parent.suffix == ".dist-info" and file.name in ("METADATA", "entry_points.txt")
    ]


def _wheels(sources: list[str]) -> set[Distribution]:
    return {_wheel_files()[source] for source in map(_normal, sources) if source in _wheel_files()}


@cache
def _wheel_files() -> dict[Path, Distribution]:
    wheels = distributions(path=[sysconfig.get_path("purelib")])
    return {_normal(file.locate()): wheel for wheel in wheels for file in wheel.files}


@cache
def _conda_files() -> dict[Path, dict]:
    """The Windows Python comes from conda, with its libraries in packages of their own."""
    packages = [json.loads(record.read_bytes()) for record in PYTHON.glob("conda-meta/*.json")]
    return {_normal(PYTHON / file): package for package in packages for file in package["files"]}


def _wheels_licences(wheel: Distribution) -> list[Path]:
    return [
        Path(file.locate())
        for file in wheel.files
        if file.parts[0].endswith(".dist-info") and LICENCE_NAME.search("/".join(file.parts[1:]))
    ]


def _conda_licences(package: dict) -> list[Path]:
    folder = Path("build/conda-licences", package["name"])
    return [file for file in folder.rglob("*") if file.is_file()]


def _pythons_licence() -> Path:
    if sys.platform == "win32":
        return next(PYTHON.glob("LICENSE*.txt"))
    return Path(sysconfig.get_path("stdlib"), "LICENSE.txt")


def _is_ours(source: Path, checkout: Path) -> bool:
    folders = ("app", "packaging", "resources", "build/freeze")
    namespace_package = source.name == "-"
    return namespace_package or any(source.is_relative_to(checkout / folder) for folder in folders)


def _is_pythons(source: Path) -> bool:
    in_library = source.is_relative_to(sysconfig.get_path("stdlib")) and "site-packages" not in source.parts
    return in_library or source.name.startswith("libpython")


def _normal(path: str | os.PathLike) -> Path:
    return Path(os.path.normpath(path))
