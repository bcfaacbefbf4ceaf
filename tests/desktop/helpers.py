import contextlib
import os

from app.desktop.wallpaper import follow_wallpaper
from tests.support.desktop import background
from tests.support.system import until


def write(path, text="picture"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def fake_program(home, name, script):
    path = write(home / "bin" / name, f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    os.environ["PATH"] = f"{path.parent}{os.pathsep}{os.environ['PATH']}"
    return path


class Seen(list):
    async def shows(self, shown):
        return await until(lambda: self and shown in (self[-1].path, self[-1].colour) and self[-1])

    async def complains(self, words):
        return await until(lambda: self and words in self[-1].problem and self[-1])


@contextlib.asynccontextmanager
async def following(**options):
    seen = Seen()
    async with background(follow_wallpaper(seen.append, **options)):
        await until(lambda: seen)
        yield seen
    assert all(sum(map(bool, (each.path, each.colour, each.problem))) == 1 for each in seen)
