"""The demo: the simulator as a PC, with a view of what its LEDs really show and ways to upset it."""

from datetime import date
from typing import assert_never

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from app.automations.power import PowerWatch
from app.bundled import resource
from app.desktop.power import PowerEvent
from app.engine.engine import Engine
from app.engine.library import Library
from app.engine.policy import Cause
from app.engine.scenes import SceneKeeper
from app.hardware.simulator.catalogue import build
from app.hardware.simulator.machine import Machine
from app.hardware.simulator.server import Simulator
from app.lighting.fixture import Fixture
from app.lighting.identity import recognise
from app.lighting.rig import DeviceFacts, Rig, ZoneFacts
from app.service.replies import Done
from app.service.requests import Upset
from app.service.snapshot import DemoView

RIVAL_GREEN = b"\x00\xff\x20"
ASLEEP_SECONDS = 1.5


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
    def __init__(self, engine: Engine, power: PowerWatch) -> None:
        self._engine, self._power = engine, power
        self._spec = msgspec.toml.decode(resource("demo.toml").read_bytes(), type=DemoSpec)
        self._machines = [
            build(plugged.model, **({"location": plugged.location} if plugged.location else {}))
            for plugged in self._spec.devices
        ]
        self._board = self._machines[0]
        self._cooler = self._machines[[plugged.model for plugged in self._spec.devices].index("kraken")]
        self.rewired = engine.journal.recall("rewired", bool, False)
        self._simulator = Simulator(self._machines)
        self._wire()

    async def start(self, scenes: SceneKeeper, library: Library) -> str:
        """Returns the simulator's address."""
        engine = self._engine
        await self._simulator.start()
        self._simulator.on_change = engine.changed
        engine.greets_devices = True  # the simulated hardware has just been switched on
        engine.flash.reset()
        if not engine.rig.value.devices:
            engine.rig.edit(lambda _: self._rig_as_set_up())
        if scenes.current is None:
            scenes.declare(library.listing().named(self._spec.scene).over(scenes.scene), "the demo")
        return f"127.0.0.1:{self._simulator.port}"

    async def stop(self) -> None:
        await self._simulator.stop()

    def view(self) -> DemoView:
        plugged_in = self._simulator.machines
        case = tuple(
            (fixture, machine.shows(fixture) if machine in plugged_in else bytes(fixture.leds * 3))
            for machine in self._machines
            for fixture in machine.fixtures
        )
        effect_colours = {
            fixture.name: colours
            for machine in plugged_in
            for fixture in machine.fixtures
            if (colours := machine.effect_colours(fixture))
        }
        return DemoView(
            case, effect_colours, cooler_plugged_in=self._cooler in plugged_in, rewired=self.rewired
        )

    async def upset(self, how: Upset) -> Done:
        match how:
            case Upset.RIVAL:
                self._change_the_fans()
            case Upset.SLEEP:
                await self._sleep_and_wake()
            case Upset.COOLER:
                self._toggle_cooler()
            case Upset.WIRING:
                self._toggle_wiring()
            case _:
                assert_never(how)
        return Done()

    def _change_the_fans(self) -> None:
        """As another app would."""
        fans = max(self._board.reported.zones[:2], key=lambda zone: (zone.slots > 0, zone.index))
        third = fans.slots // 3
        self._board.set_colours(fans.start + third, RIVAL_GREEN * third)
        self._simulator.announce(self._board, colours_only=True)

    async def _sleep_and_wake(self) -> None:
        await self._power.handle(PowerEvent.SLEEP)
        for machine in self._machines:
            machine.power_cycle()
        self._engine.changed()
        await self._engine.clock.sleep(ASLEEP_SECONDS)
        await self._power.handle(PowerEvent.WAKE)

    def _toggle_cooler(self) -> None:
        self._cooler.power_cycle()
        self._engine.roster.stop_expecting()  # the demo has no slow start to excuse it
        without = [machine for machine in self._machines if machine is not self._cooler]
        self._simulator.plug(without if self._cooler in self._simulator.machines else self._machines)

    def _toggle_wiring(self) -> None:
        """Swaps between the PC as it was set up and one whose map is wrong in four ways."""
        self.rewired = not self.rewired
        self._engine.journal.remember("rewired", self.rewired)
        with self._engine.retargeting(Cause.REQUEST):  # the board's places change, and so the whole picture
            self._engine.rig.edit(lambda _: self._rig_as_set_up())
        self._wire()
        self._simulator.plug(self._machines, rescan=True)

    def _wire(self) -> None:
        for plugged, machine in zip(self._spec.devices, self._machines, strict=True):
            faults = {fixture.name: fixture for fixture in plugged.rewired} if self.rewired else {}
            kind, matrix = machine.reported.kind, machine.reported.zones[0].matrix
            machine.fixtures = [
                replace(faults.get(fixture.name, fixture), place=fixture.place, kind=kind, matrix=matrix)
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
                zones[zone.key] = ZoneFacts(fixture.name, leds, place=fixture.place, confirmed=seen)
            else:
                zones[zone.key] = ZoneFacts(ignore=True, note="Nothing is plugged in.")
        return replace(facts, name=plugged.name, zones=zones)
