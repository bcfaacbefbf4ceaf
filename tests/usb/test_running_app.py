"""The app that stays running, on a whole PC of real drivers."""

import asyncio

from app.desktop.places import find_places
from app.service.local_socket import address_file
from tests.support.desktop import fake_logind
from tests.support.product import holdlight
from tests.support.system import until
from tests.support.tray_app import panel, tray_app, tray_has_icon, window_manager
from tests.usb import models

RED, GREEN, BLUE, BLACK = "#ff0000", "#00ff00", "#0000ff", "#000000"
PC = [
    *(models.KRAKEN, models.LIGHTING_NODE, models.UNI_HUB_SL, models.UNI_HUB_SL_V2),
    *(models.AURA_BOARD, models.FUSION_BOARD, models.POLYCHROME_BOARD),
]


async def expect_everywhere(devices, step, colour, timeout=10):
    """Names every device that is wrong, not only the first."""
    checks = [device.expect(step, device.everywhere(colour), timeout) for device in devices]
    faults = [str(fault) for fault in await asyncio.gather(*checks, return_exceptions=True) if fault]
    assert not faults, "\n\n".join(faults)


async def all_in_sync(devices):
    status = await holdlight("status", "--json")
    return all(
        device.rows(status)[zone]["state"] == device.model.best_state
        for device in devices
        for zone in device.zones
    )


async def test_the_tray_app_lights_six_makers_devices_together(plug_in, bus, screen, home):
    devices = await plug_in(*PC)
    await holdlight("apply", "red")
    await expect_everywhere(devices, "before the app", RED)
    for device in devices:  # as in a sleep while no app was running
        device.lose_power()

    async with window_manager(), panel():
        with tray_app(home / "log") as app:
            await until(tray_has_icon, 30)
            await expect_everywhere(devices, "at the app's start", RED, timeout=20)

            result = await holdlight("apply", "red", "ff8000", "--json")
            for device in devices:
                rows = device.rows(result)
                await device.expect("a gradient", {zone: rows[zone]["target"] for zone in device.zones})
            await holdlight("apply", "blue")
            await expect_everywhere(devices, "blue", BLUE)
            await holdlight("apply", "--off")
            await expect_everywhere(devices, "off", BLACK)
            assert await all_in_sync(devices)

            app.terminate()
            assert await asyncio.to_thread(app.wait, 10) == 0


async def test_the_app_relights_every_device_after_a_wake(plug_in, bus, home):
    devices = await plug_in(*models.MODELS)
    async with fake_logind() as logind:
        with tray_app(home / "log", "watch"):
            await until(lambda: logind.inhibited, 30)
            await holdlight("apply", "lime")
            await expect_everywhere(devices, "before sleep", GREEN)

            await logind.sleep()
            await until(lambda: all(device.is_quiet() for device in devices))
            for device in devices:
                device.lose_power()
            await logind.wake()
            # A device that wears flash is written once, ten seconds later.
            await expect_everywhere(devices, "after a wake", GREEN, timeout=25)
            assert await until(lambda: all_in_sync(devices))


async def test_motion_costs_a_device_that_saves_to_flash_no_packet(plug_in, home):
    free, saving = await plug_in(models.LIGHTING_NODE, models.POLYCHROME_BOARD)
    await holdlight("apply", "red")
    with tray_app(home / "log", "watch"):
        await until(address_file(find_places()).exists, 30)
        await holdlight("status")
        await expect_everywhere([saving], "still", RED)
        before, start = len(saving.log.packets()), len(free.log.packets())
        await holdlight("apply", "--motion", "breathe", "--speed", "100")
        await until(lambda: len({str(shown) for shown in free.history(free.zones[0], start)}) > 20)
        assert len(saving.log.packets()) == before
