"""The lights: a lane for each device that OpenRGB lists and the rig recognises."""

import asyncio
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from app.errors import HoldlightError
from app.hardware.connection import Connection
from app.hardware.reconciler import Patience, Reconciler
from app.lighting.compare import difference
from app.lighting.device import Device, Zone
from app.lighting.identity import Question, recognise
from app.lighting.plan import Resend, SetMode, Write, colour_writes
from app.lighting.rig import DeviceFacts, Rig, device_of, zone_id
from app.lighting.scene import Found
from app.lighting.target import Look, Target
from app.service.before import LightingBefore
from app.service.flash import FlashLedger
from app.service.lane import Lane, Order
from app.storage.documents import Document
from app.storage.journal import Journal

RESEND = Order(resend=Resend.MODE_AND_COLOURS)
DEVICES_RETURN_SECONDS = 3.0
DETECTION_SECONDS = 15.0


class Lights:
    def __init__(
        self, journal: Journal, rig: Document[Rig], resident: bool, changed: Callable[[], None]
    ) -> None:
        self.journal, self.rig, self.resident, self.changed = journal, rig, resident, changed
        self.look = Look(
            theirs=journal.recall("theirs", frozenset[str], frozenset()),
            put_back=journal.recall("put_back", dict[str, Found], {}),
        )
        self.paused = journal.recall("paused", bool, False)
        self.fades = False
        self.watched = False  # somebody is looking, so changes are read sooner
        self.resends_on_arrival = resident
        self.patience = Patience()
        self.flash = FlashLedger(journal.database)
        self.lanes: dict[str, Lane] = {}
        self.questions: dict[int, Question] = {}
        self.unsaved = ""  # why newly found devices are not in rig.toml
        self._expecting: asyncio.TimerHandle | None = None
        self._devices: list[Device] | None = None
        self._by_handle: dict[int, Lane] = {}
        self._before = LightingBefore(journal)
        self._first_arrivals: set[str] = set()
        self.connection = Connection("", 0, self._attach, self._pushed)

    def aim_at(self, host: str, port: int) -> None:
        self._attach(None)
        self.connection = Connection(host, port, self._attach, self._pushed)

    @property
    def listed(self) -> bool:
        return self._devices is not None

    @property
    def expecting_devices(self) -> bool:
        link = self.connection.link
        return bool(self._expecting or (link and link.detecting))

    def expect_devices(self) -> None:
        """Absent devices raise no alert for a while."""
        self.stop_expecting()
        self._expecting = asyncio.get_running_loop().call_later(DETECTION_SECONDS, self.stop_expecting)

    def stop_expecting(self) -> None:
        if self._expecting:
            self._expecting.cancel()
        self._expecting = None
        self.changed()

    def facts(self, key: str) -> DeviceFacts:
        return self.rig.value.devices[key]

    def find(self, id: str) -> tuple[Lane | None, Zone | None]:
        """A zone and its lane, if OpenRGB lists them."""
        key, _, zone_key = id.partition("/")
        lane = self.lanes.get(key)
        return lane, lane.device.zone(zone_key) if lane else None

    def set_look(self, **changes: Any) -> None:
        self.look = replace(self.look, **changes)
        self.changed()

    def set_kept(self, **changes: Any) -> None:
        """For the parts of the look that survive a restart."""
        for name, value in changes.items():
            self.journal.remember(name, value)
        self.set_look(**changes)

    def order(self, order: Order, keys: Collection[str] | None = None) -> None:
        for key, lane in self.lanes.items():
            if keys is None or key in keys:
                lane.order(order)
        self.changed()

    def resend_where_free(self) -> None:
        self.order(RESEND, [key for key, lane in self.lanes.items() if not lane.target().wears_flash])

    def distrust_hardware(self) -> None:
        """After a wake: whatever is written next starts with the mode, also once a pause has ended."""
        for lane in self.lanes.values():
            lane.reconciler.owed = Resend.MODE_AND_COLOURS

    def expect_latecomers(self) -> None:
        """Devices that are still absent after a wake are owed a write when they come."""
        self._first_arrivals &= self.lanes.keys()

    @contextmanager
    def retargeting(self, order: Order | None = None) -> Iterator[None]:
        """Reconciles the devices whose target the block changes, and leaves drift on the others alone."""
        before = {lane: lane.target() for lane in self.lanes.values()}
        yield
        for lane in self.lanes.values():
            if lane in before and before[lane] != lane.target():
                lane.order(order or Order())
        self.changed()

    async def settled(self, keys: Collection[str] | None = None) -> None:
        """Waits for these devices' orders, through any rescan that falls in between."""
        for _ in range(5):
            lanes = [lane for key, lane in self.lanes.items() if keys is None or key in keys]
            if tasks := [lane.task for lane in lanes if lane.task]:
                await asyncio.wait(tasks)
            if self.connection.link is None:
                return
            await self.connection.current()
            if all(self.lanes.get(lane.key) in (lane, None) for lane in lanes):
                return

    async def read_back(self) -> None:
        await self.connection.current()
        for lane in self.lanes.values():
            lane.look_again()
        if tasks := [lane.task for lane in self.lanes.values() if lane.task and not lane.applying]:
            await asyncio.wait(tasks)

    def recognise(self, settled: dict[int, str] | None = None) -> None:
        """Matches the listed devices with the rig, and opens and closes lanes to suit."""
        link = self.connection.link
        if self._devices is None or link is None:
            return
        live = {handle: lane.device for handle, lane in self._by_handle.items()}
        devices = [live.get(device.handle, device) for device in self._devices]
        chosen = {device_of(id) for id in (*self.look.scene.zones, *self.look.theirs)}
        bound = {handle: lane.key for handle, lane in self._by_handle.items()} | (settled or {})
        found = recognise(self.rig.value, devices, chosen, bound)
        self._save(found.rig)
        self.questions = found.questions
        self._close_lanes(keep=found.keys)
        for device in devices:
            if device.handle in found.keys and device.handle not in self._by_handle:
                lane = Lane(found.keys[device.handle], Reconciler(link, device, self.patience), self)
                self.lanes[lane.key] = self._by_handle[device.handle] = lane
                self._arrived(lane)
        self.changed()

    def admit(self, lane: Lane, target: Target, writes: Sequence[Write], automatic: bool) -> bool:
        self._before.keep(lane.key, lane.device)
        if not target.wears_flash:
            return True
        # A new mode with no colours after it would leave the device dark.
        to_follow = colour_writes(lane.device, target, True) if isinstance(writes[0], SetMode) else []
        with self.journal.best_effort():
            return self.flash.admit(lane.key, len(writes), len(to_follow), automatic)
        return False  # a write that cannot be counted is not made

    def pass_ended(self, lane: Lane) -> None:
        """Forgets how a zone was before a test pattern, once readback shows that it is put back."""
        if not self.look.put_back:
            return
        target = lane.target()
        done = {
            zone_id(lane.key, zone.key)
            for zone in lane.device.zones
            if zone.index in target.zones and not difference(lane.device, zone, target)
        } - self.look.patterns.keys()
        if done & self.look.put_back.keys():
            with self.journal.best_effort():
                self.set_kept(put_back={id: was for id, was in self.look.put_back.items() if id not in done})

    def close(self) -> None:
        self._close_lanes(keep={})

    def _attach(self, devices: list[Device] | None) -> None:
        if devices is not None and self._devices is None and self.resident:
            self.expect_devices()
        self._devices = devices
        if devices is None:
            self.questions = {}
            self.close()
            self.changed()
        else:
            self.recognise()

    def _close_lanes(self, keep: dict[int, str]) -> None:
        for handle, lane in list(self._by_handle.items()):
            if keep.get(handle) != lane.key:
                lane.close()
                del self._by_handle[handle], self.lanes[lane.key]

    def _arrived(self, lane: Lane) -> None:
        if not self.resends_on_arrival:
            return
        first = lane.key not in self._first_arrivals
        self._first_arrivals.add(lane.key)
        interrupted_test = any(id.startswith(f"{lane.key}/") for id in self.look.put_back)
        free = not lane.target().wears_flash
        if self.paused and not interrupted_test:
            lane.reconciler.owed = Resend.MODE_AND_COLOURS if free or first else Resend.NOTHING
            return
        lane.order(RESEND if free else Order())
        if first and not free:
            lane.order_later(DEVICES_RETURN_SECONDS, RESEND)

    def _pushed(self, handle: int) -> None:
        if lane := self._by_handle.get(handle):
            lane.pushed()

    def _save(self, rig: Rig) -> None:
        if rig == self.rig.value and not self.unsaved:
            return
        found = {key: facts for key, facts in rig.devices.items() if facts != self.rig.value.devices.get(key)}
        try:
            self.rig.edit(lambda latest: replace(latest, devices=rig.devices | latest.devices | found))
            self.unsaved = ""
        except HoldlightError as problem:
            self.rig.value, self.unsaved = rig, f"New devices are known only until Holdlight stops. {problem}"
