"""The journal, as people copy, delete, restore and lock it."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from app.desktop.places import find_places
from app.service.requests import Status
from tests.storage.helpers import QUIET, app_running, ok, pc, query, told, with_read_only, write
from tests.support.product import BLUE, RED, apply, holdlight, light, serving, simulated, sticks
from tests.support.system import until

SCENES = "SELECT name FROM scenes ORDER BY name"


@pytest.fixture(autouse=True)
async def stick():
    write(find_places().settings, QUIET)
    async with pc(*sticks(1)) as simulator:
        yield simulator.machines[0]


async def test_a_copy_taken_while_the_app_runs_is_whole():
    async with app_running():
        await ok("apply", "red")
        await ok("scene", "--save", "Evening")
        assert query(SCENES) == ["Evening"]
        await ok("apply", "blue")
        await until(lambda: query("SELECT max(number) FROM revisions") == [2])


async def test_a_backup_put_back_after_a_kill_is_not_mixed_with_what_came_later(home):
    journal = find_places().database
    await ok("apply", "red")
    shutil.copy(journal, home / "backup")
    async with app_running() as app:
        await ok("apply", "blue")
        await ok("scene", "--save", "Later")
        await until(lambda: not os.stat(f"{journal}-wal").st_size)  # noqa: PTH116
        app.kill()
    assert (await ok("status", "--json")).json["revision"] == 2
    shutil.copy(home / "backup", journal)
    assert (await ok("apply", "--json")).json["palette"] == ["#ff0000"]


LOSSES = {
    "deleted": lambda journal, backup: journal.unlink(),
    "deleted with its log": lambda journal, backup: [
        each.unlink() for each in journal.parent.glob("journal*")
    ],
    "folder deleted": lambda journal, backup: shutil.rmtree(journal.parent),
    "moved aside": lambda journal, backup: journal.rename(backup),
    "emptied": lambda journal, backup: journal.write_bytes(b""),
    "backup moved over": lambda journal, backup: backup.replace(journal),
    "backup copied over": lambda journal, backup: shutil.copy(backup, journal),
}


@pytest.mark.parametrize("loss", LOSSES)
async def test_saved_means_saved_when_the_journal_is_lost_under_the_app(home, stick, loss):
    journal, backup = find_places().database, home / "backup"
    for colour in ("lime", "teal", "navy", "olive"):  # a longer history than the one that it replaces
        await ok("apply", colour)
    await ok("scene", "--save", "Backed up")
    journal.rename(backup)
    async with app_running() as app:
        await ok("apply", "red")
        await ok("scene", "--save", "Before")
        LOSSES[loss](journal, backup)
        await ok("scene", "--save", "After")
        await ok("apply", "blue")
        restored = ["Backed up"] if "backup" in loss else []
        listed = await told("scene")
        assert all(name in listed for name in ("After", "Before", *restored))
        app.kill()
    assert query(SCENES, "-wal") == ["After", *restored, "Before"]
    assert (await ok("status", "--json")).json["palette"] == ["#0000ff"]
    await ok("undo")
    assert light(stick) == RED * 8


async def test_a_journal_replaced_by_rubbish_refuses_saves_until_it_is_moved_aside(home, stick):
    journal = find_places().database
    async with app_running():
        await ok("apply", "red")
        await ok("scene", "--save", "Before")
        write(home / "rubbish", "not a database" * 100).replace(journal)
        for words in (["scene", "--save", "After"], ["apply", "blue"]):
            refused = await holdlight(*words)
            assert (refused.status, "damaged" in refused.err, light(stick)) == (1, True, RED * 8)
        assert "damaged" in await told("status")
        assert journal.read_text() == "not a database" * 100
        journal.unlink()
        await ok("apply", "blue")
        await ok("scene", "--save", "After")
        assert (query(SCENES), light(stick)) == (["After", "Before"], BLUE * 8)


async def test_a_locked_journal_blames_the_other_program(stick):
    await ok("apply", "red")
    with closing(sqlite3.connect(find_places().database, isolation_level=None)) as browser:
        browser.execute("BEGIN IMMEDIATE")
        result = await holdlight("apply", "blue")
    assert (result.status, light(stick)) == (1, RED * 8)
    assert "Another program has it locked" in result.err and "disk" not in result.err


async def test_each_other_failure_names_its_own_fix():
    journal = find_places().database
    await ok("apply", "red")
    assert "read-only" in (await with_read_only(journal, "apply", "blue")).err
    whole = journal.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:200] + b"\xff" * (len(whole) - 200)):
        journal.write_bytes(damaged)
        assert "Put a backup in its place" in await told("apply", "blue")
        assert journal.read_bytes() == damaged
    journal.unlink()
    journal.mkdir()
    assert "A folder has its name" in await told("apply", "blue")


async def test_a_lock_that_is_over_is_no_longer_told_of(monkeypatch):
    monkeypatch.setattr("app.storage.database.LOCK_WAIT_MS", 50)
    async with simulated(sticks(1)) as simulator, serving(simulator) as service:
        await service.set("drift", notify=False)
        await apply(service, "red")
        with closing(sqlite3.connect(find_places().database)) as browser:
            browser.execute("BEGIN IMMEDIATE")
            await service.set("drift", notify=True)
            assert "locked" in "".join((await service.ask(Status())).report.notes)
        assert not (await service.ask(Status())).report.notes
