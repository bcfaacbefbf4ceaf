"""Holdlight as its owner meets it: the command, and a service in front of simulated hardware."""

import asyncio
import contextlib
import json
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from app.desktop.places import find_places
from app.engine.policy import ALL_PER_DAY
from app.hardware.simulator.catalogue import build
from app.hardware.simulator.lies import ServerLies
from app.hardware.simulator.server import Simulator
from app.lighting.change import Change
from app.lighting.fixture import Fixture
from app.service.requests import Apply, Restore
from tests.support.running import running_service

HOLDLIGHT = str(Path(sysconfig.get_path("scripts"), "holdlight"))
RED, GREEN, BLUE, BLACK = b"\xff\0\0", b"\0\xff\0", b"\0\0\xff", bytes(3)


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def zone(self, device):
        return next(
            zone for zone in self.json["zones"] if device in (zone["device"], zone["name"], zone["id"])
        )


async def holdlight(*words):
    """Runs the real command. It is async so that a simulator in this process can answer."""
    command = [HOLDLIGHT, *map(str, words)]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True, timeout=80)
    assert "Traceback" not in done.stderr, done.stderr
    assert "unexpected error" not in done.stderr, find_places("--demo" in command).log.read_text()
    return Result(done.returncode, done.stdout, done.stderr)


def sticks(count, bus=1):
    return [build("ene", location=f"I2C: /dev/i2c-{bus}, address {0x70 + n:#x}") for n in range(count)]


def board(**chains):
    """The AORUS board, with chains of these lengths set up on its headers."""
    machine = build("aorus")
    for zone in machine.reported.zones:
        if leds := chains.get(zone.name):
            machine.resize(zone.index, leds)
            machine.fixtures.append(Fixture(zone.name, zone.name, leds))
    return machine


def light(machine, zone=None):
    """What the LEDs physically show: bytes, or the name of an effect."""
    return machine.shows(next(fixture for fixture in machine.fixtures if zone in (None, fixture.zone)))


def all_show(machines, colour):
    return all(machine.shows(f) == colour * f.leds for machine in machines for f in machine.fixtures)


@contextlib.asynccontextmanager
async def simulated(machines, protocol=6, **lies):
    simulator = Simulator(machines, protocol)
    simulator.lies = ServerLies(**lies)
    await simulator.start()
    simulator.address = f"127.0.0.1:{simulator.port}"
    try:
        yield simulator
    finally:
        await simulator.stop()


def serving(server, resident=True, fades=False, clock=None):
    """A connected service. `server` is a simulator or a real one."""
    return running_service(find_places(), server.address, resident, fades, clock)


async def apply(service, *colours, zone=None, **change):
    return await service.ask(Apply(Change((zone,) if zone else (), colours, **change)))


async def use_up_flash_writes(service, machine, leaving):
    while machine.flash_writes < ALL_PER_DAY - leaving:
        before = machine.flash_writes
        await service.ask(Restore(resend=True))
        assert machine.flash_writes > before


def rival_writes(simulator, machine, colour=GREEN):
    """Another program sets the first LED."""
    machine.set_colours(0, colour)
    simulator.announce(machine, colours_only=True)


def zone_of(report, id):
    return next(zone for zone in report.zones if id in (zone.id, zone.layout.zone, zone.layout.title))
