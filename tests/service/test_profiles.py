"""Scenes as profiles: they hold, follow, step, are renamed, and are made from OpenRGB's lighting."""

import asyncio
import os

import pytest

from app.desktop.hotkeys import Shortcut
from app.errors import BadInput
from app.hardware.simulator.catalogue import build
from app.lighting.change import Change
from app.lighting.named_scenes import Active
from app.lighting.rules import Rule
from app.service.requests import Apply, CaptureScene, RenameScene, SaveRule, SaveScene, Scenes, Undo
from tests.support.product import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    all_show,
    apply,
    light,
    rival_writes,
    serving,
    simulated,
    sticks,
)
from tests.support.real_server import stick, usual_folder
from tests.support.system import until


@pytest.fixture
async def pc():
    ram, mouse = sticks(1)[0], build("mouse")
    async with simulated([ram, mouse]) as simulator, serving(simulator) as service:
        service.ram, service.mouse, service.simulator = ram, mouse, simulator
        yield service


async def test_a_chosen_scene_or_colour_holds_through_a_slideshow(pc):
    await apply(pc, "red")
    await pc.ask(SaveScene("Gaming"))
    await pc.follow_wallpaper("#00ff00")
    await pc.put_up_wallpaper("#0000ff")
    assert all_show([pc.ram], BLUE) and pc.report.active == Active("Wallpaper")
    for choice, colour in ((Apply(scene="gaming"), "#00ff00"), (Apply(Change(colours=("#f00",))), "#ffff00")):
        await pc.ask(Apply(scene="Wallpaper"))
        await pc.ask(choice)
        await pc.put_up_wallpaper(colour, followed=False)
        assert all_show([pc.ram], RED)
    assert pc.report.active is None
    await pc.ask(Undo())  # into following, so to the wallpaper that is up now
    assert all_show([pc.ram], b"\xff\xff\0")


async def test_a_scene_saved_while_following_goes_on_with_its_own_brightness_and_pins(pc):
    await pc.follow_wallpaper("#00ff00")
    await apply(pc, "red", zone="mouse")
    await apply(pc, brightness=50)
    await pc.ask(SaveScene("Work"))
    half = max(light(pc.ram))
    await apply(pc, "white", follow=True, brightness=100)
    await pc.put_up_wallpaper("#0000ff", followed=False)
    await pc.ask(Apply(scene="Work"))
    assert all_show([pc.ram], bytes([0, 0, half])) and all_show([pc.mouse], bytes([half, 0, 0]))
    await pc.put_up_wallpaper("#00ff00")
    assert all_show([pc.ram], bytes([0, half, 0])) and pc.report.active == Active("Work")


async def test_with_following_turned_off_a_saved_scene_keeps_its_colours(pc):
    await pc.set("wallpaper", follow=False)
    assert "off in Settings" in (await pc.follow_wallpaper("#00ff00")).message
    await pc.ask(SaveScene("Work"))
    await pc.put_up_wallpaper("#0000ff", followed=False)
    await pc.ask(Apply(scene="Work"))
    assert all_show([pc.ram], GREEN) and pc.report.active == Active("Work")


async def test_built_in_looks_change_only_the_palette_and_candlelight_takes_its_dimming_along(pc):
    await apply(pc, "white", brightness=70)
    await apply(pc, "red", zone="mouse")
    pinned = light(pc.mouse)
    for name, brightness in (("Candlelight", 45), ("Ocean", 70)):
        await pc.ask(Apply(scene=name))
        assert (pc.report.scene.brightness, pc.report.active) == (brightness, Active(name))
    assert light(pc.mouse) == pinned and light(pc.ram)[0] == 0


@pytest.mark.parametrize("name", ["Ocean", "Mine"])
async def test_an_edit_is_marked_but_on_and_off_are_none(pc, name):
    await apply(pc, "red")
    await pc.ask(SaveScene("Mine"))
    await pc.ask(Apply(scene=name))
    for step, edited in (
        (Apply(toggle=True), False),
        (Apply(toggle=True), False),
        (Apply(brightness_step=-10), True),
        (Undo(), False),
    ):
        assert (await pc.ask(step)).report.active == Active(name, edited)


async def test_stepping_goes_round_and_passes_over_what_cannot_be_read(pc):
    await pc.follow_wallpaper("#00ff00")
    await apply(pc, "red")
    await pc.ask(SaveScene("Mine"))
    passing = await pc.ask(Apply(scene_step=1))
    assert passing.report.active.name == "Aurora" and "Accent was passed over" in passing.message
    await asyncio.gather(pc.ask(Apply(scene_step=1)), pc.ask(Apply(scene_step=1)))
    assert pc.report.active.name == "Daylight"
    await pc.ask(Apply(scene="Sunset"))
    for step, colour in ((1, GREEN), (1, RED), (-1, GREEN)):
        await pc.ask(Apply(scene_step=step))
        assert all_show([pc.ram], colour)
    assert (await pc.ask(Apply(scene_step=-1))).report.active.name == "Sunset"


async def test_steps_and_toggles_start_from_each_zones_own_state(pc):
    await apply(pc, "red", brightness=95)
    await apply(pc, zone="ram", brightness=30)
    await pc.ask(Apply(brightness_step=10))
    scene = (await pc.ask(Apply(Change(("ram", "mouse")), brightness_step=-20))).report.scene
    assert (scene.brightness, {choice.brightness for choice in scene.zones.values()}) == (100, {10, 80})
    await pc.ask(Apply(Change(("ram",)), toggle=True))
    assert all_show([pc.ram], BLACK) and any(light(pc.mouse))
    with pytest.raises(BadInput, match="out of range"):
        await pc.ask(Apply(brightness_step=500))


async def test_hotkeys_reach_the_lights(pc):
    await pc.follow_wallpaper("#00ff00")
    await apply(pc, "red", brightness=80)
    for shortcut in (Shortcut.BRIGHTER, Shortcut.BRIGHTER, Shortcut.BRIGHTER, Shortcut.DIMMER):
        pc.press(shortcut)
    await until(lambda: pc.report.scene.brightness == 90)
    pc.press(Shortcut.TOGGLE)
    await until(lambda: all_show([pc.ram], BLACK))
    pc.press(Shortcut.NEXT_SCENE)
    await until(lambda: pc.report.active == Active("Wallpaper") and any(light(pc.ram)))


async def test_a_renamed_scene_stays_active_and_keeps_its_rules(pc):
    for colour, name in (("blue", "Work"), ("red", "Gamign")):
        await apply(pc, colour)
        await pc.ask(SaveScene(name))
    await pc.ask(SaveRule("Steam", Rule(scene="gamign", program="no such program")))
    for old, new, cause in (
        ("gamign", "work", "already called"),
        ("Ocean", "Sea", "built in"),
        ("Work", "", "one line"),
    ):
        with pytest.raises(BadInput, match=cause):
            await pc.ask(RenameScene(old, new))
    listing = await pc.ask(RenameScene("gamign", "Gaming"))
    assert (listing.saved, listing.active) == (("Gaming", "Work"), Active("Gaming"))
    assert [(each.rule.scene, each.problem) for each in pc.snapshot.rules] == [("Gaming", "")]


async def test_accent_follows_the_desktop(home):
    os.environ["XDG_CURRENT_DESKTOP"] = "KDE"
    colours = home / ".config/kdeglobals"
    colours.parent.mkdir(exist_ok=True)
    colours.write_text("[General]\nAccentColor=128,0,0\n")
    ram = sticks(1)
    async with simulated(ram) as simulator, serving(simulator) as service:
        await service.ask(Apply(scene="Accent"))
        assert all_show(ram, RED)
        await until(lambda: service.job("accent").live)
        colours.write_text("[General]\nAccentColor=0,0,200\n")
        await until(lambda: all_show(ram, BLUE))
        assert service.report.active == Active("Accent")


async def test_what_openrgb_shows_comes_back_led_for_led_and_can_be_dimmed(pc):
    await apply(pc, power=False)
    with pytest.raises(BadInput, match="no lighting to keep"):
        await pc.ask(CaptureScene("Theirs"))
    await apply(pc, "blue")
    rival_writes(pc.simulator, pc.ram)
    theirs = light(pc.ram)
    await pc.ask(CaptureScene("Theirs"))
    await apply(pc, "red")
    assert (await pc.ask(Apply(scene="Theirs"))).exit_status == 0 and light(pc.ram) == theirs
    await apply(pc, brightness=50)
    assert [0 < duty < 255 for duty in light(pc.ram)] == [duty > 0 for duty in theirs]


async def test_a_profile_of_the_real_openrgb_becomes_a_scene(openrgb, home):
    openrgb.folder = usual_folder(home)
    openrgb.configure([stick(0x70), stick(0x71)]).save_profile("Old look", "0000C8,FF8000", "00FF10")
    theirs = [b"\0\0\xc8" + b"\xff\x80\0" * 7, b"\0\xff\x10" * 8]
    async with serving(openrgb.start()) as service:
        await apply(service, "red")
        await service.ask(CaptureScene("Old look", profile=b"old look"))
        assert all(zone.reported[:3] == RED for zone in service.report.zones)
        outcome = await service.ask(Apply(scene="Old look"))
        assert (outcome.exit_status, [zone.reported for zone in outcome.report.zones]) == (0, theirs)
        with pytest.raises(BadInput, match="Nearest: Old look"):
            await service.ask(CaptureScene("x", profile=b"odl look"))
        assert (await service.ask(Scenes())).saved == ("Old look",)
