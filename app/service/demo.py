"""The demo: the simulator as a PC, with a view of what its LEDs really show and ways to upset it."""

import asyncio
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from app.bundled import resource
from app.desktop.power import PowerEvent
from app.hardware.simulator.catalogue import build, catalogue
from app.hardware.simulator.machine import Fixture, Machine
from app.hardware.simulator.server import Simulator
from app.lighting.identity import recognise
from app.lighting.rig import DeviceFacts, Rig, ZoneFacts

if TYPE_CHECKING:
    from app.service.service import Service

__all__ = ["Demo", "Fixture"]
RIVAL_GREEN = b"\x00\xff\x20"


class Plugged(Struct, frozen=True, forbid_unknown_fields=True):
    model: str
    fixtures: list[Fixture]
    name: str = ""
    location: str = ""
    rewired: list[Fixture] = []
    short: dict[str, int] = {}


class DemoSpec(Struct, frozen=True, forbid_unknown_fields=True):
    scene: str
    devices: list[Plugged]


class Demo:
    def __init__(self, service: "Service") -> None:
        self._service = service
        self._spec = msgspec.toml.decode(resource("demo.toml").read_bytes(), type=DemoSpec)
        self._machines = [
            build(plugged.model, **({"location": plugged.location} if plugged.location else {}))
            for plugged in self._spec.devices
        ]
        self._board = self._machines[0]
        self._cooler = self._machines[[plugged.model for plugged in self._spec.devices].index("kraken")]
        self.rewired = service.journal.recall("rewired", bool, False)
        self.simulator = Simulator(self._machines)
        self._wire()

    async def start(self) -> None:
        service = self._service
        await self.simulator.start()
        service.engine.greets_devices = True  # the simulated hardware has just been switched on
        service.engine.flash.reset()
        if not service.engine.rig.value.devices:
            service.engine.rig.edit(lambda _: self._rig_as_set_up())
        if service.scenes.current is None:
            service.scenes.declare(service.scenes.named(self._spec.scene), "the demo")

    async def stop(self) -> None:
        await self.simulator.stop()

    def case(self) -> Iterator[tuple[Fixture, bytes | str]]:
        """Each fixture with its light: RGB duty per LED, or the name of the effect that it runs."""
        for machine in self._machines:
            for fixture in machine.fixtures:
                plugged_in = machine in self.simulator.machines
                yield fixture, machine.shows(fixture) if plugged_in else bytes(fixture.leds * 3)

    @property
    def cooler_plugged_in(self) -> bool:
        return self._cooler in self.simulator.machines

    def change_the_fans(self) -> None:
        """As another app would."""
        fans = max(self._board.reported.zones[:2], key=lambda zone: (zone.slots > 0, zone.index))
        third = fans.slots // 3
        self._board.set_colours(fans.start + third, RIVAL_GREEN * third)
        self.simulator.announce(self._board, colours_only=True)

    async def sleep_and_wake(self, seconds: float = 1.5) -> None:
        power = self._service.automations.power
        await power.handle(PowerEvent.SLEEP)
        for machine in self._machines:
            machine.power_cycle()
        self.simulator.on_change()
        await asyncio.sleep(seconds)
        await power.handle(PowerEvent.WAKE)

    def toggle_cooler(self) -> None:
        self._cooler.power_cycle()
        self._service.engine.roster.stop_expecting()  # the demo has no slow start to excuse it
        without = [machine for machine in self._machines if machine is not self._cooler]
        self.simulator.plug(without if self.cooler_plugged_in else self._machines)

    def toggle_wiring(self) -> None:
        """Swaps between the PC as it was set up and one whose map is wrong in four ways."""
        self.rewired = not self.rewired
        self._service.journal.remember("rewired", self.rewired)
        self._service.engine.rig.edit(lambda _: self._rig_as_set_up())
        self._wire()
        self.simulator.plug(self._machines, rescan=True)

    def _wire(self) -> None:
        for plugged, machine in zip(self._spec.devices, self._machines, strict=True):
            faults = {fixture.name: fixture for fixture in plugged.rewired} if self.rewired else {}
            keys = catalogue()[plugged.model].zones[0].matrix
            machine.fixtures = [
                replace(faults.get(fixture.name, fixture), shape=fixture.shape, box=fixture.box, keys=keys)
                for fixture in plugged.fixtures
            ]
            sizes = {fixture.zone: fixture.leds for fixture in plugged.fixtures}
            sizes |= plugged.short if self.rewired else {}
            for zone in machine.reported.zones:
                machine.resize(zone.index, sizes.get(zone.name, 0))
            if faults:
                machine.run_mode("Static", colours=b"\xff\x20\x00")

    def _rig_as_set_up(self) -> Rig:
        devices = [replace(machine.reported, handle=index) for index, machine in enumerate(self._machines)]
        found = recognise(Rig(), devices, (), {})
        return Rig(
            devices={
                key: self._facts(self._spec.devices[handle], self._machines[handle], found.rig.devices[key])
                for handle, key in found.keys.items()
            }
        )

    def _facts(self, plugged: Plugged, machine: Machine, facts: DeviceFacts) -> DeviceFacts:
        if self.rewired and plugged.rewired:
            return facts
        wired = {fixture.zone: fixture for fixture in plugged.fixtures}
        zones = {}
        for zone in machine.reported.zones:
            if fixture := wired.get(zone.name):
                leds = fixture.leds if zone.resizable else None
                seen = dict.fromkeys(["name", "leds"] if leds else ["name"], date.today())
                zones[zone.key] = ZoneFacts(fixture.name, leds, confirmed=seen)
            else:
                zones[zone.key] = ZoneFacts(ignore=True, note="Nothing is plugged in.")
        return replace(facts, name=plugged.name, zones=zones)
