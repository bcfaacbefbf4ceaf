import contextlib
import os
import subprocess

import pytest

from app.desktop.wallpaper import follow_wallpaper
from tests.support.desktop import background
from tests.support.system import running, until


def write(path, text="picture"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def _need_a_shell():
    if os.name != "posix":  # not by PATH, which these tests empty
        pytest.skip("needs sh")


def fake_program(home, name, script):
    _need_a_shell()
    path = write(home / "bin" / name, f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    os.environ["PATH"] = f"{path.parent}{os.pathsep}{os.environ['PATH']}"
    return path


@contextlib.contextmanager
def daemon(home, name, *arguments):
    """A Wayland session's process with that name and those arguments, which only waits."""
    _need_a_shell()
    os.environ["WAYLAND_DISPLAY"] = "wayland-1"
    program = write(home / "daemons" / name, "#!/bin/sh\necho\nread line\n")
    program.chmod(0o755)
    with running(program, *arguments, cwd=home, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield


def plugged_in(home, *names):
    """The kernel's list of connectors, for tests that point the product at `home / "drm"`."""
    write(home / "drm/card1-DP-9/enabled", "disabled\n")
    for name in names:
        write(home / f"drm/card1-{name}/enabled", "enabled\n")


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
