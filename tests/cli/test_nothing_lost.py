"""Scenes and parts outlast what is done to their names, with and without a running app."""

import contextlib
import os

import pytest

from app.desktop.places import find_places
from tests.support.processes import resident
from tests.support.product import BLUE, GREEN, RED, all_show, board, holdlight, light, simulated
from tests.support.system import until


@pytest.fixture(params=["alone", "through the app"])
async def fans(request):
    """A header of six blue LEDs."""
    machine = board(ARGB_V2_1=6)
    async with simulated([machine]) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        await holdlight("apply", "blue")
        async with contextlib.nullcontext() if request.param == "alone" else resident("watch"):
            yield machine


def shows(machine):
    return light(machine, "ARGB_V2_1")


async def test_a_replaced_or_deleted_scene_is_told_of_and_can_be_recovered(fans):
    await holdlight("scene", "--save", "Gaming")
    await holdlight("apply", "red")
    replaced = await holdlight("scene", "--save", "gaming")
    assert "It replaced Gaming" in replaced.err and "--recover Gaming" in replaced.err

    assert (await holdlight("scene", "--recover", "gaming")).status == 0
    await holdlight("scene", "Gaming")
    assert all_show([fans], BLUE)

    await holdlight("scene", "--recover", "gaming")  # the red one, which the blue one has just replaced
    await holdlight("scene", "--delete", "gaming")
    listed = (await holdlight("scene", "--json")).json
    assert "gaming" not in map(str.lower, listed["scenes"]) and listed["recoverable"][0] == "gaming"
    await holdlight("scene", "--recover", "gaming")
    await holdlight("scene", "gaming")
    assert all_show([fans], RED)


async def test_a_part_with_a_slash_in_its_name_can_be_lit(fans):
    await holdlight("zone", "ARGB_V2_1", "--parts", "Top=2", "Top/rear=2", "rear=2")
    assert (await holdlight("apply", "red", "--zone", "Top/rear")).status == 0
    assert shows(fans) == BLUE * 2 + RED * 2 + BLUE * 2
    assert (await holdlight("chat", "Top/rear green")).status == 0
    assert shows(fans) == BLUE * 2 + GREEN * 2 + BLUE * 2
    await holdlight("apply", "--follow", "--zone", "ARGB_V2_1")
    assert shows(fans) == BLUE * 6


async def test_a_renamed_part_keeps_its_colour_in_every_scene(fans):
    await holdlight("zone", "ARGB_V2_1", "--parts", "Top=3", "Low=3")
    await holdlight("apply", "red", "--zone", "Top")
    await holdlight("scene", "--save", "Split")
    await holdlight("zone", "ARGB_V2_1", "--parts", "Roof=3", "Low=3")
    assert shows(fans) == RED * 3 + BLUE * 3

    rig = find_places().rig
    rig.write_text(rig.read_text().replace("Roof", "Lid"))
    await holdlight("apply")
    assert shows(fans) == RED * 3 + BLUE * 3

    for way_back in (("scene", "Split"), ("undo",)):
        await holdlight("apply", "green", "--follow")
        await holdlight(*way_back)
        await until(lambda: shows(fans) == RED * 3 + BLUE * 3)
