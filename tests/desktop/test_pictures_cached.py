import asyncio
import os
import subprocess
import sys

import psutil
import pytest
from PIL import Image

from app.desktop.pictures import cache as cache_module
from app.desktop.pictures import picture_of, read_picture
from app.errors import BadInput

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script or a deleted current folder")


def paint(path, colour):
    Image.new("RGB", (64, 64), colour).save(path, "BMP")
    return path


@pytest.fixture
def file(tmp_path):
    return paint(tmp_path / "-wallpaper é", "red")


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache" / "pictures"


@pytest.fixture
def decoder(tmp_path, monkeypatch):
    """Puts a shell command in the place of the child."""

    def use(command):
        script = tmp_path / "decoder"
        script.write_text(f"#!/bin/sh\ncd {tmp_path}; echo $$ > pid.new; mv pid.new pid\n{command}")
        script.chmod(0o700)
        monkeypatch.setattr(sys, "executable", str(script))
        return tmp_path / "pid"

    return use


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)


async def test_a_picture_seen_before_needs_no_decoder_under_any_name(file, cache, monkeypatch):
    picture = await picture_of(file, cache)
    assert picture == read_picture(file)
    monkeypatch.setattr(sys, "executable", str(cache / "missing"))
    assert await picture_of(file.rename(file.with_name("other")), cache) == picture
    with pytest.raises(BadInput, match="did not run"):
        await picture_of(paint(file, "blue"), cache)


async def test_a_replaced_file_is_new_even_with_the_same_size_and_time(file, cache):
    await picture_of(file, cache)
    before = file.stat()
    os.utime(paint(file, "blue"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (await picture_of(file, cache)).palette == ("#0000ff",)


async def test_a_file_that_changes_during_the_decode_is_not_cached(file, cache):
    async def read():
        Image.new("RGB", (9, 9), "blue").save(file, "PNG")
        return read_picture(file)

    await cache_module.remembered(file, cache, read)
    assert not list(cache.glob("*"))


async def test_the_cache_is_bounded(file, cache, monkeypatch):
    monkeypatch.setattr(cache_module, "MOST_ENTRIES", 3)
    for green in range(6):
        await cache_module.remembered(
            paint(file, (255, green, 0)), cache, lambda: asyncio.to_thread(read_picture, file)
        )
    assert len(list(cache.iterdir())) == 3


async def test_a_damaged_or_unwritable_cache_is_not_fatal(file, cache, caplog):
    picture = await picture_of(file, cache)
    next(cache.iterdir()).write_bytes(b"\x82")
    assert await picture_of(file, cache) == picture
    assert await picture_of(file, file / "cache") == picture
    assert "not cached" in caplog.text


@pytest.mark.parametrize("content", [None, b"hello"])
async def test_a_refusal_is_the_same_as_in_process(file, cache, content):
    file.unlink() if content is None else file.write_bytes(content)
    with pytest.raises(BadInput) as direct:
        read_picture(file)
    with pytest.raises(BadInput) as relayed:
        await picture_of(file, cache)
    assert str(relayed.value) == str(direct.value)


@posix
async def test_cancelling_ends_the_child(file, cache, decoder):
    started = decoder("exec sleep 60")
    task = asyncio.create_task(picture_of(file, cache))
    await until(started.exists)
    task.cancel()
    await until(lambda: not psutil.pid_exists(int(started.read_text())))
    assert task.cancelled()


@posix
async def test_the_deadline(file, cache, decoder, monkeypatch):
    decoder("exec sleep 60")
    monkeypatch.setattr("app.desktop.pictures.DEADLINE", 0.2)
    with pytest.raises(BadInput, match=r"more than 0\.2 seconds"):
        await picture_of(file, cache)


@posix
async def test_a_crash_is_a_refusal(file, cache, decoder):
    decoder("printf half; kill -9 $$")
    with pytest.raises(BadInput, match="ended without an answer"):
        await picture_of(file, cache)


@posix
async def test_the_current_folder_does_not_matter(file, cache, tmp_path, monkeypatch):
    (folder := tmp_path / "here").mkdir()
    monkeypatch.chdir(folder)
    (shadow := folder / "msgspec.py").write_text("raise SystemExit(1)")
    assert (await picture_of(file, cache)).palette == ("#ff0000",)
    shadow.unlink()
    folder.rmdir()
    assert (await picture_of(paint(file, "blue"), cache)).palette == ("#0000ff",)


def test_under_qasync_the_app_never_loads_pillow(file, cache):
    script = """
import asyncio, pathlib, sys
from PySide6.QtCore import QCoreApplication
import qasync
from app.desktop.pictures import picture_of
with qasync.QEventLoop(QCoreApplication([])) as loop:
    picture = loop.run_until_complete(picture_of(*map(pathlib.Path, sys.argv[1:])))
print(*picture.palette, "PIL" in sys.modules)"""
    done = subprocess.run([sys.executable, "-c", script, file, cache], capture_output=True, text=True)
    assert done.stdout == "#ff0000 False\n", done.stderr
