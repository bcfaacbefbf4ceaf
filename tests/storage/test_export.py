"""Export and import, through the real command, from one home folder to another."""

import json
import os
import sys
from pathlib import Path

import pytest
from PIL import Image

from app.desktop.places import find_places
from app.hardware.simulator.catalogue import build
from app.service.requests import Import
from app.storage.documents import read_document
from app.storage.settings import Settings
from tests.storage.helpers import QUIET, maybe_running, move_house, ok, pc, query, told, with_read_only, write
from tests.support.product import BLUE, GREEN, RED, board, holdlight, light, serving, sticks
from tests.support.real_server import HUB
from tests.support.system import running, until

KEY = "sk-ant-api03-" + "x" * 40
SETTINGS = f"""# My settings. The key was {KEY}
[lights]
server = "127.0.0.1:9"
fades = false
[wallpaper]
follow = false
path = "/nowhere/pictures"
[night]
brightness = 5  # very low
[agent]
daily_budget_usd = 20
"""
# Dies as a kill would, at the moment when a file is about to get its new text.
DYING = """
import os, sys
from app.cli.main import main
name = sys.argv.pop(1)
sys.addaudithook(lambda event, given: event == "os.rename" and str(given[1]).endswith(name) and os._exit(9))
main()
"""


def coolers(*serials):
    return [build("kraken", serial=each, location=f"HID: /dev/hidraw{ord(each)}") for each in serials]


def state():
    places = find_places()
    scenes = query("SELECT name || scene FROM scenes", "-wal")
    declared = query("SELECT json_extract(CAST(scene AS TEXT), '$.zones') FROM revisions", "-wal")[-1]
    return places.rig.read_text(), places.settings.read_text(), scenes, declared


@pytest.fixture
async def exported(home, tmp_path):
    """From a PC with a header that is sized only in OpenRGB. Afterwards the home folder is another's."""
    file, places = tmp_path / "mine.json", find_places()
    write(places.settings, SETTINGS)
    os.environ["ANTHROPIC_API_KEY"] = KEY
    async with pc(board(ARGB_V2_1=12), *sticks(2), *coolers("A"), build("mouse")):
        await ok("zone", "kraken", "--ignore")
        await holdlight("headers", "--unused")
        await ok("zone", "ene-dram-2/DRAM", "--name", "Far stick")
        write(
            places.rig,
            places.rig.read_text().replace("[devices.ene-dram-2.z", "# Loose.\n[devices.ene-dram-2.z"),
        )
        await ok("apply", "red")
        await ok("apply", "blue", "--zone", "Far stick")
        await ok("scene", "--save", "Evening")
        await ok("export", file)
    del os.environ["ANTHROPIC_API_KEY"]
    move_house(tmp_path / "other")
    write(find_places().settings, QUIET)
    return file


@pytest.mark.parametrize("app", [True, False])
async def test_an_import_follows_the_devices_to_another_machine_and_can_be_taken_back(exported, app):
    assert KEY not in exported.read_text()
    places, machine, keyboard = (
        find_places(),
        build("aorus", serial="0x1", location="HID: /dev/x"),
        build("g810"),
    )
    (cooler,), (near, far) = coolers("B"), sticks(3, bus=7)[:2]
    async with pc(far, keyboard, cooler, machine) as simulator:
        await holdlight("apply", "lime")  # here the far stick comes first, and gets the other's key
        simulator.plug([far, near, keyboard, cooler, machine])
        await holdlight("headers", "--unused", "--json")
        await holdlight("zone", "ARGB_V2_1", "--manage")
        await ok("zone", "keyboard", "--name", "Keys")
        write(
            places.rig,
            places.rig.read_text().replace("[devices.logitech-g810.z", "# Mine.\n[devices.logitech-g810.z"),
        )
        await ok("apply", "lime", "--zone", "Keys")
        await holdlight("scene", "--save", "Here")
        before = state()
        async with maybe_running(app):
            reply = await ok("import", exported, "--json")
            cooler.received.clear()
            assert (light(near), light(far), light(keyboard)[:3]) == (RED * 8, BLUE * 8, GREEN)
            assert reply.zone("x870e-aorus-xtreme-ai-top/ARGB_V2_1")["reported"] == ["#ff0000"] * 12
            settings = read_document(places.settings, Settings)
            assert (settings.night.brightness, settings.agent.daily_budget_usd) == (5, 0.5)
            assert (settings.lights.server, settings.wallpaper.path) == ("127.0.0.1:6742", "")
            assert all(word in reply.err for word in ("budget stays $0.50", "/nowhere/pictures"))
            assert "# very low" in places.settings.read_text()
            assert "# Loose.\n[devices.ene-dram.zones" in places.rig.read_text()
            assert "# Mine.\n[devices.logitech-g810.zones" in places.rig.read_text()
            await ok("scene", "Here")
            assert light(far) == GREEN * 8
            await ok("scene", "Evening")
            assert (light(far), cooler.received) == (BLUE * 8, [])

            await holdlight("import", reply.json["replaced"])
            assert state()[1:] == before[1:]
            assert (light(far), light(cooler)[:3]) == (GREEN * 8, GREEN)
            assert machine.reported.zones[0].size == 0


async def test_devices_that_cannot_be_told_apart_are_asked_about(tmp_path):
    file = tmp_path / "mine.json"
    async with pc(*coolers("A", "B")):
        zones = (await ok("apply", "red", "--json")).json["zones"]
        first, second = dict.fromkeys(zone["id"].partition("/")[0] for zone in zones)
        await ok("device", f"{first}/", "--name", "Left alone")
        await ok("zone", "Left alone", "--ignore")
        await ok("device", f"{second}/", "--name", "Pinned")
        await ok("apply", "blue", "--zone", "Pinned")
        await ok("export", file)
    move_house(tmp_path / "other")
    one, two = coolers("C", "D")
    async with pc(one, two):
        await ok("apply", "red")
        await ok("apply", "lime", "--zone", f"{first}/")
        await ok("scene", "--save", "Here")
        one.received.clear(), two.received.clear()
        asked = await holdlight("import", file)
        assert (asked.status, "answer" in asked.out + asked.err) == (1, True)
        assert one.received == two.received == []
        await holdlight("answer", 1, "Pinned")
        await ok("answer", 1, "Left alone")
        await ok("apply")
        assert (light(one)[:3], two.received) == (BLUE, [])
        await ok("scene", "Here")
        assert light(one)[:3] == GREEN


async def test_an_import_made_before_openrgb_runs_protects_what_is_ignored(exported):
    assert (await holdlight("import", exported)).status == 3
    (cooler,), (near, far) = coolers("B"), sticks(2, bus=7)
    async with pc(near, far, cooler):
        assert "answer" in await told("apply")
    assert (light(near), light(far), cooler.received) == (RED * 8, BLUE * 8, [])


@pytest.mark.parametrize("failure", ["rig.toml", "settings.toml", "a write"])
async def test_an_import_that_fails_or_is_killed_halfway_changes_nothing(exported, failure):
    async with pc(*sticks(2)) as simulator:
        await ok("apply", "lime")
        await ok("scene", "--save", "Here")
        before = state()
        if failure == "a write":
            assert (await with_read_only(find_places().settings, "import", exported)).status == 1
        else:
            with running(sys.executable, "-c", DYING, failure, "import", exported) as process:
                assert await until(process.poll, 30) == 9
            await ok("status")
        assert (state(), light(simulator.machines[1])) == (before, GREEN * 8)


async def test_a_wrong_damaged_or_newer_file_is_refused(exported, tmp_path):
    text, file = exported.read_text(), tmp_path / "bad.json"
    good = json.loads(text)
    async with pc(*sticks(1)):
        await ok("apply", "lime")
        before = state()
        for data, cause in (
            (b"", "not a Holdlight export"),
            (b"\x89PNG\xff", "not a Holdlight export"),
            (b'{"version": 1}', "not a Holdlight export"),
            (text[: len(text) // 2].encode(), "cut short"),
            (text.replace("#0000ff", "#00").encode(), "'#00' is not a colour"),
            (json.dumps(good | {"version": 2, "more": 1}).encode(), "newer Holdlight"),
            (json.dumps(good | {"rig": "[devics]"}).encode(), "Nearest: devices"),
            (json.dumps(good | {"sizes": {"a/b": -1}}).encode(), "damaged"),
            (b" " * (17 * 1024 * 1024), "16 MiB"),
        ):
            file.write_bytes(data)
            result = await holdlight("import", file)
            assert (result.status, cause in result.err) == (2, True), result
        assert "no file" in await told("import", tmp_path / "absent")
        assert state() == before
        assert not list(find_places().data.glob("before-import*"))


@pytest.mark.parametrize("app", [True, False])
async def test_an_export_replaces_only_an_export_under_any_name(home, monkeypatch, app):
    (folder := home / "here").mkdir()
    name = "café.json" if sys.platform == "win32" else os.fsdecode(b"caf\xe9.json")
    async with pc(*sticks(1)), maybe_running(app):
        monkeypatch.chdir(folder)
        await ok("apply", "red")
        await ok("export", name)
        assert (await ok("export", name, "--json")).json["file"].startswith(str(folder))
        assert json.loads(Path(name).read_text())["declared"]["palette"] == ["#ff0000"]
        await ok("import", name)
        for target in (
            write(folder / "thesis.txt", "Mine."),
            find_places().database,
            folder,
            "no/folder.json",
        ):
            assert (await holdlight("export", target)).status == 2
        assert (folder / "thesis.txt").read_text() == "Mine."


async def test_a_chain_sized_only_in_the_real_openrgb_comes_back(openrgb, tmp_path):
    file = tmp_path / "mine.json"

    def resize(leds):
        with openrgb.rival() as other:
            other.devices[0].zones[0].resize(leds)

    async def size():
        return (await holdlight("status", "--json")).json["zones"][0]["leds"]

    openrgb.configure(debug=[HUB]).start()
    resize(12)
    await holdlight("apply", "red")
    await ok("export", file)
    move_house(tmp_path / "other")
    os.environ["HOLDLIGHT_SERVER"] = openrgb.address
    resize(3)
    assert await size() == 3
    reply = await holdlight("import", file, "--json")
    assert reply.json["zones"][0]["reported"] == ["#ff0000"] * 12
    await holdlight("import", reply.json["replaced"])
    assert await size() == 3


async def test_an_import_names_the_scene_that_it_replaces_and_outlasts_its_own_wallpaper(tmp_path):
    file = tmp_path / "mine.json"

    async def set_up(wallpaper, colour, scene):
        Image.new("RGB", (8, 8), wallpaper).save(picture := tmp_path / f"{wallpaper}.png")
        write(find_places().settings, f"[wallpaper]\npath = '{picture}'\n")
        await ok("apply", colour)
        await ok("scene", "--save", scene)

    async with pc(*sticks(1)):
        await set_up(wallpaper="lime", colour="red", scene="gaming")
        await ok("export", file)
    move_house(tmp_path / "other")
    async with pc(*sticks(1)) as simulator:
        await set_up(wallpaper="yellow", colour="blue", scene="Gaming")
        async with serving(simulator) as service:
            await until(lambda: "yellow.png" in service.snapshot.wallpaper.detail)
            reply = await service.ask(Import(os.fsencode(file)))
            await until(lambda: "lime.png" in service.snapshot.wallpaper.detail)
            assert service.report.scene.palette == ("#ff0000",)
    assert "holdlight scene --recover Gaming" in reply.outcome.message


async def test_a_dash_is_no_file_and_an_export_in_utf_16_is_told_apart(home, monkeypatch):
    monkeypatch.chdir(home)
    assert ((await holdlight("export", "-")).status, Path("-").exists()) == (2, False)
    Path("mine.json").write_text('{"format": "holdlight-export"}', encoding="utf-16")
    assert "Save it again as UTF-8" in (await holdlight("import", "mine.json")).err
