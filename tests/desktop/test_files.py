import asyncio
import contextlib
import errno
import shutil
import threading

from app.desktop import files
from tests.desktop.helpers import write
from tests.support.desktop import background
from tests.support.system import until


@contextlib.asynccontextmanager
async def watching(path):
    """Yields `after(change)`, which waits for the call that the change causes, and the calls."""
    calls = []

    async def after(change):
        await asyncio.sleep(0.06)
        calls.clear()
        change()
        await until(lambda: calls)
        assert calls[0] is threading.main_thread()

    async with background(files.watch_files([path], lambda: calls.append(threading.current_thread()))):
        await asyncio.sleep(0)
        yield after, calls


async def test_every_way_of_saving_fires_and_no_thread_is_left(home):
    path = home / "not/yet/settings.toml"
    async with watching(path) as (after, _):
        await after(lambda: write(path, "a"))
        await after(lambda: write(path, "b"))
        await after(lambda: write(path.with_suffix(".new"), "c").replace(path))
        await after(lambda: write(path, "d"))
        await after(path.unlink)
        await after(lambda: write(path, "e"))
        await after(lambda: (path.parent.rename(home / "aside"), write(path, "f")))
        await after(lambda: write(path, "g"))
    await until(lambda: not [each for each in threading.enumerate() if "watchdog" in type(each).__module__])


async def test_folders_that_are_deleted_and_made_again_are_watched_again(home):
    path = write(home / "not/yet/settings.toml")
    async with watching(path) as (after, _):
        await after(lambda: write(path, "written"))
        await after(lambda: (shutil.rmtree(home / "not"), write(path, "a")))
        await after(lambda: write(path, "b"))


async def test_reads_and_neighbours_do_not_fire(home):
    path = write(home / "settings.toml")
    async with watching(path) as (after, calls):
        await asyncio.sleep(0.1)
        path.read_text()
        write(home / "other.toml")
        await asyncio.sleep(0.1)
        assert not calls
        await after(lambda: write(path, "new"))


async def test_a_folder_fires_for_its_entries(home):
    folder = home / "pictures"
    async with watching(folder) as (after, _):
        await after(folder.mkdir)
        await after(lambda: write(folder / "a"))
        await after(lambda: write(folder / "a", "longer than it was"))
        await after((folder / "a").unlink)


async def test_links_are_followed_as_dotfile_managers_make_them(home):
    first, second = write(home / "one/rig.toml"), write(home / "two/rig.toml")
    folder = home / "config"
    folder.symlink_to(first.parent)
    async with watching(folder / "rig.toml") as (after, _):
        await after(lambda: write(first, "edited"))
        await after(lambda: (folder.unlink(), folder.symlink_to(second.parent)))
        await after(lambda: write(second, "edited"))


async def test_polls_and_says_so_when_the_system_has_no_watches_left(home, monkeypatch, caplog):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(files.Observer, "schedule", refuse)
    monkeypatch.setattr(files, "POLL_SECONDS", 0.02)
    async with watching(home / "a") as (after, _):
        await after(lambda: write(home / "a"))
        await after(lambda: write(home / "a", "again"))
    assert caplog.text.count("watch limit") == 1
