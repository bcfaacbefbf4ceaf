"""Commands that add Holdlight to the system or take it off."""

import shutil
from argparse import Namespace
from pathlib import Path

from app.cli.output import say
from app.cli.parser import build_parser
from app.desktop import launcher
from app.desktop.display import has_display, qt_problem
from app.desktop.places import Places, find_places
from app.errors import HoldlightError
from app.service.writer import idle


def install(arguments: Namespace) -> int:
    package = launcher.package()
    if package and package.entry.exists():
        for path in launcher.remove_own_entry():
            say(f"Removed {path}")
        say(f"Holdlight is in the launcher already: {package.entry}")
    else:
        for path in launcher.install():
            say(f"Added {path}")
    if has_display() and (problem := qt_problem()):  # a launcher would have nowhere to show it
        raise HoldlightError(problem)
    return 0


def uninstall(arguments: Namespace) -> int:
    real, demo = find_places(), find_places(demo=True)
    folders = [*_leavings(demo), demo.config, demo.data]
    if arguments.demo:  # whose user expects nothing real to be touched
        _refuse_while_running(demo)
        _remove(folders)
        say("Nothing is left of the demo's files. All else stays.")
        return 0
    folders += _leavings(real)
    if arguments.purge:
        folders += [real.config, real.data]
    _refuse_while_running(real, demo)
    for path in launcher.remove():
        say(f"Removed {path}")
    _remove(folders)
    if arguments.purge:
        from app.desktop.api_key import forget_key

        say(forget_key())
    else:
        kept = [str(folder) for folder in dict.fromkeys((real.config, real.data)) if folder.exists()]
        say(
            f"Your settings, rig and history stay in {' and '.join(kept)}; --purge deletes them."
            if kept
            else "There are no settings or history to keep."
        )
    if package := launcher.package():
        say(f"The program is still installed: {package.removal}.")
    return 0


def _refuse_while_running(*places: Places) -> None:
    if not all(map(idle, places)):
        raise HoldlightError("Holdlight is running. Quit it first; nothing was removed.")


def _remove(folders: list[Path]) -> None:
    for folder in dict.fromkeys(folders):
        try:
            if folder.exists():
                shutil.rmtree(folder)
                say(f"Removed {folder}")
        except OSError as problem:
            raise HoldlightError(f"Cannot remove {folder}: {problem}.") from problem


def _leavings(places: Places) -> list[Path]:
    """The folders that hold nothing of the owner's."""
    folders = [places.cache, places.logs, *places.runtime_folders]
    if places.logs.parent.name == places.data.name and places.logs.parent not in (places.data, places.config):
        folders.append(places.logs.parent)  # Linux's state folder, which holds only the log
    return folders


def completion(arguments: Namespace) -> int:
    import shtab

    print(shtab.complete(build_parser(), arguments.shell))
    return 0
