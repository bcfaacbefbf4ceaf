import asyncio
import os
from pathlib import Path

from app.desktop.wallpaper import current_wallpaper
from tests.desktop.helpers import following, write
from tests.support.system import until


async def test_a_named_file_appears_grows_and_is_replaced(home):
    picture = home / "wall"
    async with following(named=Path("~/wall")) as seen:
        assert (await seen.complains("does not exist")).live
        write(picture, "half")
        await seen.shows(picture)
        for change in (
            lambda: write(picture, "half and the rest"),
            lambda: write(home / "new").replace(picture),
        ):
            await asyncio.sleep(0.1)
            seen.clear()
            change()
            await seen.shows(picture)


async def test_nothing_is_repeated_while_nothing_changes(home):
    picture = write(home / "wall.png")
    async with following(named=picture) as seen:
        picture.read_bytes()
        await asyncio.sleep(0.2)
    assert len(seen) == 1


async def test_a_folder_means_its_newest_picture_and_a_burst_ends_on_the_last(home):
    folder = write(home / "walls/notes.txt").parent
    async with following(named=folder) as seen:
        await seen.complains("no pictures")
        for number in range(40):
            os.utime(last := write(folder / f"{99 - number}.JPG"), (number, number))
            await asyncio.sleep(0)
        write(folder / ".hidden.png"), write(folder / "download.png.part")
        await seen.shows(last)
        assert len(seen) < 30
        last.unlink()
        await seen.shows(folder / "61.JPG")


async def test_an_unknown_desktop_says_so_until_a_setter_runs(home):
    os.environ["XDG_CURRENT_DESKTOP"] = "LXQt"
    async with following() as seen:
        assert "LXQt" in seen[0].problem
        assert "Choose a picture" in seen[0].problem
        assert not seen[0].live
        write(home / ".cache/wal/wal", f"{write(home / 'a.png')}\n")
        await until(lambda: seen[-1].path == home / "a.png")
        assert (seen[-1].source, seen[-1].live) == ("pywal", True)


async def test_the_running_desktop_beats_old_files_and_a_newer_setter_an_older(home):
    picture = write(home / "a.png")
    os.utime(write(home / ".cache/wal/wal", str(picture)), (1, 1))
    write(home / ".fehbg", f"feh --bg-fill '{picture}'")
    assert (await current_wallpaper()).source == "feh"
    os.environ["XDG_CURRENT_DESKTOP"] = "COSMIC"
    assert (await current_wallpaper()).source == "COSMIC"
