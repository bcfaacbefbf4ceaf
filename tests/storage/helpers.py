"""The real process, and the files that it leaves."""

import asyncio
import contextlib
import os
import shutil
import sqlite3
import subprocess
from pathlib import Path

from app.desktop.places import find_places
from tests.support.product import HOLDLIGHT, Result, holdlight, simulated
from tests.support.system import need, private_environment, running, until

QUIET = "[lights]\nfades = false\n[wallpaper]\nfollow = false\n"


@contextlib.asynccontextmanager
async def pc(*machines):
    async with simulated(list(machines)) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        yield simulator


@contextlib.asynccontextmanager
async def app_running():
    log = Path.home() / "watch.log"
    with log.open("w") as output, running(HOLDLIGHT, "watch", stdout=output, stderr=output) as process:
        await until(log.read_text, 30)
        yield process
    assert "Traceback" not in log.read_text(), log.read_text()


def maybe_running(app):
    return app_running() if app else contextlib.nullcontext()


async def ok(*words):
    result = await holdlight(*words)
    assert result.status == 0, result
    return result


async def told(*words):
    result = await holdlight(*words)
    return " ".join((result.out + result.err).split())


async def with_read_only(path, *words):
    """Permissions do not bind root, but a read-only mount does."""
    command = [need("bwrap"), "--dev-bind", "/", "/", "--ro-bind", path, path, HOLDLIGHT, *map(str, words)]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return Result(done.returncode, done.stdout, done.stderr)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def query(statement, *beside):
    """Asks a plain copy of the journal, and of any files that are named by their endings."""
    folder = Path.home() / "copy"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for ending in ("", *beside):
        with contextlib.suppress(FileNotFoundError):
            shutil.copy(f"{find_places().database}{ending}", folder)
    with contextlib.closing(sqlite3.connect(folder / "journal.sqlite")) as copy:
        assert copy.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return [row[0] for row in copy.execute(statement)]


def move_house(folder):
    os.environ.update(private_environment(folder))
