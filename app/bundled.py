"""Finds the files of resources/, which a wheel carries inside the package."""

from pathlib import Path


def resource(name: str) -> Path:
    package = Path(__file__).parent
    installed = package / "_resources"
    return (installed if installed.is_dir() else package.parent / "resources") / name
