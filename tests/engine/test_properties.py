"""After any scenes, rival writes, rescans and disconnects, the rig converges and the report is true."""

import asyncio
import random

import pytest
from openrgb.utils import PacketType

from app.engine import policy
from app.hardware.simulator.catalogue import build
from app.lighting.report import State
from app.service.requests import EditZones, Restore, Status
from tests.support.product import apply, board, serving, simulated, sticks
from tests.support.system import until


def machine_of(machines, service, zone):
    location = service.snapshot.rig.devices[zone.ref.device].openrgb.path
    return next(machine for machine in machines if machine.reported.location == location)


def server_agrees(machine, zone):
    """From the simulator's own memory, not through the product's comparison."""
    device = machine.reported
    held = next(each for each in device.zones if each.name == zone.layout.zone)
    mode = device.mode_of(held)
    shown = mode.colours[:3] * held.slots if mode.holds_colours else device.colours_of(held)
    steady = mode.name == ("Direct" if device.kind != "gpu" else "Static")
    return steady and mode.brightness == mode.brightness_max and shown == zone.target


@pytest.mark.parametrize("seed", range(16))
async def test_any_sequence_converges(seed, monkeypatch, clock):
    monkeypatch.setattr(policy, "FLASH_BURST_SECONDS", 0)
    monkeypatch.setattr(policy, "REPEAT_AFTER_SECONDS", (0.01, 0.03))
    monkeypatch.setattr(policy, "SLOWEST_WRITE_SECONDS", 0)
    chance, protocol = random.Random(seed), (4, 6)[seed % 2]
    machines = [board(ARGB_V2_1=12), *sticks(2), build("zotac"), build("g810")]
    async with simulated(machines, protocol) as simulator, serving(simulator, clock=clock) as service:
        await apply(service, "white")
        await service.ask(EditZones(("ARGB_V2_1",), leds=12))
        await service.ask(EditZones(("ARGB_V2_2", "ARGB_V2_3", "ARGB_V2_4"), ignore=True))
        requests = []
        for _ in range(30):
            victim, colours = (
                chance.choice(machines),
                [chance.randbytes(3).hex() for _ in range(chance.randint(1, 4))],
            )
            match chance.choice(
                ["scene", "scene", "zone", "colours", "mode", "size", "rescan", "disconnect", "judge"]
            ):
                case "scene":
                    requests.append(
                        asyncio.create_task(apply(service, *colours, warmth=chance.randint(-100, 100)))
                    )
                case "zone":
                    requests.append(
                        asyncio.create_task(apply(service, *colours, zone=chance.choice(["ram", "gpu"])))
                    )
                case "colours":
                    victim.set_colours(0, chance.randbytes(3))
                case "mode":
                    victim.run_mode(chance.choice(victim.reported.modes).name)
                case "size":
                    machines[0].resize(0, chance.randrange(30))
                    simulator.announce(machines[0])
                case "rescan":
                    simulator.plug(chance.sample(machines, len(machines)), rescan=True)
                case "disconnect":
                    await simulator.stop()
                    await simulator.start()
                case "judge":
                    await asyncio.gather(*requests)
                    await service.ask(Status())
                    await service.settled()
                    for zone in (await service.ask(Status())).report.in_state(State.IN_SYNC):
                        assert server_agrees(machine_of(machines, service, zone), zone)
            simulator.announce(victim)
            await asyncio.sleep(chance.choice([0, 0, 0.001, 0.01]))
        await asyncio.gather(*requests)

        async def restored():
            return (await service.ask(Restore())).exit_status == 0

        await until(restored)
        await service.let_pass(4)  # an older server gets a mode again if it may have been lost
        for zone in service.report.in_state(State.IN_SYNC):
            machine = machine_of(machines, service, zone)
            assert (
                machine.shows(next(f for f in machine.fixtures if f.zone == zone.layout.zone)) == zone.target
            )
        for machine in machines:
            machine.received = []
        assert await restored()
        frames_only = {PacketType.RGBCONTROLLER_UPDATELEDS}
        assert [set(machine.received) for machine in machines] == [frames_only] * 3 + [set(), frames_only]
