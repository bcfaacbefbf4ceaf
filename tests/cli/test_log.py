"""Errors reach the log and the owner, and the API key reaches neither."""

import asyncio
import os
import signal
import stat

import pytest

from app.desktop.log_file import LARGEST
from app.desktop.places import find_places
from tests.support.processes import ended, resident, started, with_code
from tests.support.product import RED, all_show, holdlight
from tests.support.system import until

KEYS = ("sk-ant-api03-Secret_1", "gateway\\Secret2")
BUGS = f"""
import asyncio, logging, signal, sys, threading
from app.desktop import pictures

def fail(where):
    raise RuntimeError(f"bug in {{where}}: " + repr({KEYS!r}) + {KEYS[1]!r})

async def picture_of(*_, **__):
    fail("a request")

def fail_everywhere(*_):
    threading.Thread(target=fail, args=("a thread",)).start()
    asyncio.get_event_loop().call_soon_threadsafe(fail, "the loop")
    logging.getLogger("anthropic").setLevel(logging.DEBUG)
    logging.getLogger("anthropic").debug("chatter %s", {KEYS!r})
    if "PySide6" in sys.modules:
        from PySide6.QtCore import QTimer
        QTimer.singleShot(0, lambda: fail("a slot"))

pictures.picture_of = picture_of
if sys.platform != "win32":
    signal.signal(signal.SIGUSR1, fail_everywhere)
"""


@pytest.fixture
def buggy(home):
    return with_code(home, BUGS) | {"ANTHROPIC_API_KEY": KEYS[1], "QT_QPA_PLATFORM": "offscreen"}


@pytest.mark.parametrize("words", [["watch"], []], ids=["watch", "tray"])
async def test_every_error_of_the_running_app_is_logged_without_the_key(ram, home, buggy, words):
    log = find_places().log
    places = (
        ["a request", "a thread", "the loop"] if words else ["a request", "a thread", "the loop", "a slot"]
    )
    async with resident(*words, env=buggy) as app:
        with started("apply", "--image", home / "any.png") as command:
            assert await ended(command) == 1
            told = command.said()
        app.send_signal(signal.SIGUSR1)
        await until(lambda: all(f"RuntimeError: bug in {place}" in log.read_text() for place in places))
        assert (await holdlight("apply", "red")).status == 0
        assert "Secret" not in told + app.said() + log.read_text()
    assert str(log) in told and "bug in a request" in told
    assert log.read_text().count("Started ") == 1 and "chatter" not in log.read_text()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (log, log.parent)] == [0o600, 0o700]


async def test_a_command_logs_only_when_it_has_something_to_say(ram, home, buggy):
    await holdlight("apply", "red")
    await holdlight("apply", "bleu")
    assert not find_places().logs.exists()
    with started("--demo", "apply", "--image", home / "any.png", "--json", env=buggy) as command:
        assert await ended(command) == 1
        assert str(find_places(demo=True).log) in command.said() and '"error"' in command.said()
    assert "Traceback" in find_places(demo=True).log.read_text()
    assert not find_places().logs.exists()
    await holdlight("uninstall")
    assert not [*home.glob(".local/state/*"), *home.rglob("*.log")]


async def test_processes_that_write_at_once_rotate_it_and_keep_entries_whole(home):
    noise = "import atexit, logging; atexit.register(lambda: [logging.error('x' * 999) for _ in range(900)])"
    noisy = with_code(home, noise)
    with started("completion", "bash", env=noisy) as one, started("completion", "bash", env=noisy) as other:
        await asyncio.gather(ended(one), ended(other))
    files = [path for path in find_places().logs.iterdir() if path.suffix != ".lock"]
    assert len(files) <= 2 and LARGEST < sum(path.stat().st_size for path in files) < 3 * LARGEST
    assert {line.count("x") for path in files for line in path.read_text().splitlines()} == {999}


async def test_an_unwritable_log_is_mentioned_once_and_stops_nothing(ram, home, buggy):
    (home / "in the way").touch()
    os.environ["XDG_STATE_HOME"] = buggy["XDG_STATE_HOME"] = str(home / "in the way")
    async with resident("watch", env=buggy) as app:
        await holdlight("apply", "red")
        app.send_signal(signal.SIGUSR1)
        await until(lambda: "RuntimeError: bug in the loop" in app.said())
        assert app.said().count("holdlight.log cannot be written") == 1
    assert all_show(ram.machines, RED)
