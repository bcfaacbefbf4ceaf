"""settings.toml and rig.toml, as people link, save and type them."""

import asyncio
import os
import shutil
import stat
import tempfile

import pytest

from app.desktop.places import find_places
from app.errors import BadInput
from app.hardware.simulator.catalogue import build
from app.lighting.rig import Rig
from app.storage.settings import Settings
from app.storage.toml_read import parse
from tests.storage.helpers import QUIET, app_running, maybe_running, ok, pc, told, with_read_only, write
from tests.support.product import BLUE, GREEN, RED, holdlight, light, sticks
from tests.support.system import until

DEVICE = "[devices.d.openrgb]\nname = 'D'\nkind = 'ram'\nzones = ['Z']\n"
ZONE = DEVICE + "[devices.d.zones.Z]\n"


@pytest.fixture
async def cooler():
    """It is ignored, and stands last in rig.toml."""
    write(find_places().settings, QUIET)
    async with pc(*sticks(1), build("kraken")) as simulator:
        await ok("zone", "kraken", "--ignore")
        await ok("apply", "red")
        yield simulator.machines[1]
        assert simulator.machines[1].received == []


@pytest.mark.parametrize("name", ["rig", "settings", "config", "database", "data"])
async def test_a_dangling_link_is_a_mistake_and_no_first_start(home, cooler, name):
    link, real = getattr(find_places(), name), home / "unmounted"
    link.rename(home / "elsewhere")
    link.symlink_to(real)
    result = await holdlight("apply", "blue")
    assert (result.status, f"link to {real}" in result.err) == (2, True), result
    if name not in ("database", "data"):  # the journal is where the last good versions are
        async with app_running():
            await ok("apply", "blue")
            assert "last good version" in await told("status")
    assert link.is_symlink() and not real.exists()
    (home / "elsewhere").rename(real)
    await ok("apply", "lime")


async def test_a_link_that_breaks_under_the_app_is_left_alone(home, cooler):
    rig, real = find_places().rig, home / "real.toml"
    rig.rename(real)
    rig.symlink_to(real)
    async with app_running():
        real.unlink()
        assert (await holdlight("zone", "ram", "--name", "Memory")).status == 2
        await ok("apply", "blue")
    assert rig.is_symlink() and not real.exists()


@pytest.mark.parametrize("app", [True, False])
@pytest.mark.parametrize("cut_at", ["# Holdlight", "[devices.nzxt", "ignore"])
async def test_a_slow_save_is_neither_obeyed_nor_overwritten(cooler, app, cut_at):
    rig = find_places().rig
    text = rig.read_text().replace("version = 1", "version = 1  # mine")
    text += "[devices.ene-dram.zones.DRAM]\norder = 'GRB'\n"
    cut = text.index(cut_at)
    async with maybe_running(app):
        with rig.open("w") as editor:
            print(text[:cut], end="", file=editor, flush=True)
            os.utime(rig, (0, 0))  # the editor has been at it for a long time
            result = await holdlight("apply", "red")
            assert (result.status, "still being saved" in result.err + result.out) == (0 if app else 2, True)
            editor.write(text[cut:])
        assert (await ok("apply", "--json")).zone("ENE DRAM")["target"][0] == "#00ff00"
    assert rig.read_text() == text


@pytest.mark.parametrize("app", [True, False])
async def test_a_save_that_closes_the_file_between_pieces_is_waited_for(cooler, app):
    rig = find_places().rig
    text = rig.read_text().replace("version = 1", "version = 1  # mine")
    async with maybe_running(app):
        rig.write_text("")
        applying = asyncio.create_task(holdlight("apply", "blue"))
        for line in text.splitlines(keepends=True):
            await asyncio.sleep(0.06)  # the editor's pace
            with rig.open("a") as editor:
                editor.write(line)
        assert (await applying).status == 0
    assert rig.read_text() == text


async def test_a_line_that_is_deleted_on_purpose_takes_effect():
    rig = find_places().rig
    async with pc(*sticks(1)) as simulator:
        await ok("zone", "ram", "--order", "GRB")
        await ok("apply", "red")
        async with app_running():
            rig.write_text(rig.read_text().replace('order = "GRB"', ""))
            await until(lambda: light(simulator.machines[0]) == RED * 8)


@pytest.mark.parametrize("kind", ["plain", "hard link", "another owner"])
async def test_a_rewrite_keeps_permissions_owner_and_links(home, cooler, kind):
    rig = find_places().rig
    rig.chmod(0o640)
    if kind == "hard link":
        (home / "dotfile").hardlink_to(rig)
    if kind == "another owner" and os.geteuid() == 0:
        os.chown(rig, 1234, 1234)
    before = rig.stat()
    for note in ("A long note " * 20, "Short"):
        await ok("zone", "ram", "--note", note)
    after = rig.stat()
    assert (stat.S_IMODE(after.st_mode), after.st_uid, after.st_nlink) == (
        0o640,
        before.st_uid,
        before.st_nlink,
    )
    assert "Short" in await told("zone", "ram")
    assert sorted(path.name for path in rig.parent.iterdir()) == ["rig.toml", "settings.toml"]


def move_aside(folder):
    folder.rename(tempfile.mkdtemp(dir=folder.parent))


@pytest.mark.parametrize("remove", [shutil.rmtree, move_aside])
async def test_saves_and_edits_go_on_after_the_config_folder_is_removed(remove):
    places = find_places()
    async with pc(*sticks(1)) as simulator, app_running():
        await ok("apply", "red")
        await ok("zone", "ram", "--name", "Memory", "--order", "RGB")
        remove(places.config)
        await ok("zone", "Memory", "--name", "Memory")
        text = places.rig.read_text()
        assert "Memory" in text
        for order, colour in (("GRB", GREEN), ("GBR", BLUE)):
            remove(places.config)
            write(places.rig, text.replace('name = "Memory"', f'name = "Memory"\norder = "{order}"'))
            await until(lambda colour=colour: light(simulator.machines[0]) == colour * 8)


@pytest.mark.parametrize("rig_is", ["read-only", "removed"])
async def test_a_pin_stays_with_its_stick_when_rig_toml_cannot_hold_the_keys(rig_is):
    places = find_places()
    places.config.mkdir(parents=True)

    async def run(*words):
        if rig_is == "read-only":
            return await with_read_only(places.config, *words)
        places.rig.unlink(missing_ok=True)
        return await holdlight(*words)

    first, second, third, new = sticks(4)
    async with pc(first, second, third) as simulator:
        await run("apply", "red")
        await run("apply", "blue", "--zone", "ene-dram-2/DRAM")
        for present in ([second, third], [first, third, new], [new, third, second, first]):
            simulator.plug(present)
            await run("apply")
            assert [light(each) for each in present] == [
                (BLUE if each is second else RED) * 8 for each in present
            ]


@pytest.mark.parametrize(
    ("kind", "typed", "clean"),
    [
        (Settings, "wallpaper.monitor = 1", "wallpaper.monitor = '1'"),
        (Settings, "night = {start = 21:30:00, end = '6 AM'}", "night = {start = '21:30', end = '06:00'}"),
        (Settings, "night = {start = '10:30pm', end = 7.15}", "night = {start = '22:30', end = '07:15'}"),
        (Settings, "night = {start = '24:00', end = '12am'}", "night = {start = '00:00', end = '00:00'}"),
        (Settings, "night = {brightness = '20 %', warmth = -5.0}", "night = {brightness = 20, warmth = -5}"),
        (Settings, "sleep.off_after_idle_minutes = '10 min'", "sleep.off_after_idle_minutes = 10"),
        (Settings, "sleep = {off_on_lock = 'Yes', off_on_sleep = 0}", "sleep.off_on_lock = true"),
        (
            Settings,
            "agent = {daily_budget_usd = '$1,25', effort = 'High'}",
            "agent = {daily_budget_usd = 1.25, effort = 'high'}",
        ),
        (
            Rig,
            ZONE + "name = 1.10\ngroup = 2\nleds = '16 LEDs'",
            ZONE + "name = '1.10'\ngroup = '2'\nleds = 16",
        ),
        (Rig, ZONE + "parts = [{name = 1, leds = '8'}]", ZONE + "parts = [{name = '1', leds = 8}]"),
        (Rig, ZONE + "confirmed.leds = 2027-01-02T10:00:00", ZONE + "confirmed.leds = 2027-01-02"),
    ],
)
def test_a_value_whose_meaning_is_plain_is_taken(kind, typed, clean):
    assert parse("file", typed, kind) == parse("file", clean, kind)


@pytest.mark.parametrize(
    ("kind", "typed", "message"),
    [
        (Settings, "[nihgt]", "section 'nihgt'. Nearest: night"),
        (Settings, "[sleep]\noff-on-lock = true", "sleep: Unknown key 'off-on-lock'. Nearest: off_on_lock"),
        (Settings, "[night]\nfades = true", r"night: 'fades' .* belongs under \[lights\]"),
        (Settings, "[[night]]", "night: .*single brackets"),
        (Settings, "agent.effort = 'hihg'", "agent.effort: .*Nearest: high"),
        (Settings, "agent.daily_budget_usd = '1,000'", "'1,000' is not a number from 0 to 1000"),
        (Settings, "agent.prices.m = {input = 1}", "agent.prices.m: output is missing"),
        (Settings, "night.brightness = 0.3", "night.brightness: .*For 30%, write 30"),
        (Settings, "night.enabled = 'maybe'", "night.enabled: 'maybe' is neither true nor false"),
        (Settings, "night.start = '13pm'", "night: start: '13pm' is no time"),
        (Settings, "lights.server = 6742", "HOST:PORT"),
        (Settings, "[night]\nstart = 22:00", 'line 2.*Write it as start = "22:00"'),
        (Settings, '[wallpaper]\npath = "C:\\Users\\me"', "single quotes"),
        (Settings, "[wallpaper]\npath = “a”", "straight quotes"),
        (Settings, "[night]\nwarmth =\u00a01", "special space"),
        (Rig, ZONE + "ignored = true", r"devices\.d\.zones\.Z: .*Nearest: ignore"),
        (Rig, ZONE + "parts = [{name = 'a', led = 1}]", r"parts\.1: .*Nearest: leds"),
        (Rig, DEVICE + "ignore = true", r"belongs under \[devices.…\]"),
        (Rig, DEVICE + "address = 0x70", "address: put it in quotes"),
    ],
)
def test_a_mistake_gets_its_place_and_its_fix(kind, typed, message):
    with pytest.raises(BadInput, match=message):
        parse("file", typed, kind)


async def test_the_command_takes_plain_values_and_suggests_for_a_mistake():
    settings = write(find_places().settings, "[wallpaper]\nmonitor = 1\n[drift]\nnotify = 'no'\n")
    async with pc(*sticks(1)):
        await ok("apply", "red")
        write(settings, "[drift]\nnotfy = false\n")
        result = await holdlight("apply", "blue")
    assert (result.status, "drift: Unknown key 'notfy'. Nearest: notify" in result.err) == (2, True)


def test_a_level_of_1_point_0_is_not_taken_for_1_percent():
    with pytest.raises(BadInput, match="For 100%, write 100"):
        parse("settings.toml", "[night]\nbrightness = 1.0", Settings)


@pytest.mark.parametrize("line", ["api_key = {}", "effort = '{}'"])
def test_a_mistake_does_not_repeat_a_pasted_key(line):
    with pytest.raises(BadInput, match=r"\[key]") as refusal:
        parse("settings.toml", "[agent]\n" + line.format("sk-ant-api03-" + "x" * 90), Settings)
    assert "xxx" not in str(refusal.value)
