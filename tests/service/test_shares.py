"""From a picture's shares to the LEDs of a whole PC."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from app.colour.led import split_leds
from app.desktop.places import find_places
from app.hardware.simulator.catalogue import build
from app.service.requests import Apply
from tests.support.product import RED, holdlight, light, serving, simulated, sticks
from tests.support.system import until


def paint_mostly_blue(file):
    image = Image.new("RGB", (100, 50), "navy")
    image.paste("red", (0, 0, 15, 50))
    image.save(file)
    return file


@pytest.mark.parametrize("way", ["image", "wallpaper", "followed"])
async def test_a_picture_that_is_mostly_blue_gives_a_mostly_blue_pc_with_an_accent(home, way):
    machines, file = [build("ene"), build("g810")], home / "wall.png"
    Image.new("RGB", (8, 8), "lime").save(file)
    async with simulated(machines) as simulator, serving(simulator) as service:
        await service.set("wallpaper", path=str(file), follow=way == "followed")
        await service.ask(Apply(wallpaper=True))
        paint_mostly_blue(file)
        if way == "image":
            await service.ask(Apply(image=os.fsencode(file)))
        elif way == "wallpaper":
            await service.ask(Apply(wallpaper=True))
        await until(lambda: len(service.report.scene.palette) == 2)
        await service.settled()
        leds = [led for machine in machines for led in split_leds(light(machine))]
    blue = [led for led in leds if led[2] > led[0]]
    assert 0.75 < len(blue) / len(leds) < 0.95
    assert RED in leds


async def test_the_palette_command_shows_shares_and_its_json_is_colours_alone(home):
    file = paint_mostly_blue(home / "wall.png")
    assert "#0000ff 85%, #ff0000 15%" in (await holdlight("palette", file)).out
    assert (await holdlight("palette", "--json", file)).json == {str(file): ["#0000ff", "#ff0000"]}


@pytest.mark.parametrize(("name", "followed"), [("wall.png", False), ("earlier.png", True)])
async def test_other_colours_from_the_same_wallpaper_after_an_upgrade_are_not_a_new_one(home, name, followed):
    (stick,), file = sticks(1), paint_mostly_blue(home / "wall.png")
    async with simulated([stick]) as simulator:
        async with serving(simulator) as service:
            await service.follow_wallpaper("#00ff00")
        find_places().settings.write_text(f"[wallpaper]\npath = '{file}'\n")
        stamp = json.dumps(ascii((str(home / name), ("#1020ff", "#ff1010")))).encode()
        with closing(sqlite3.connect(find_places().database, isolation_level=None)) as database:
            database.execute("REPLACE INTO state VALUES ('wallpaper', ?)", [stamp])
        async with serving(simulator) as service:
            await until(lambda: service.snapshot.wallpaper.picture)
            await service.settled()
            assert (service.report.scene.palette != ("#00ff00",)) == followed
