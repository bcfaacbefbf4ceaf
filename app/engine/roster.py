"""Which of the rig's devices OpenRGB lists, with a lane for each."""

import asyncio
from collections import defaultdict
from collections.abc import Callable

from msgspec.structs import replace

from app.desktop.sockets import dial, wait_out
from app.engine.channel import Channel
from app.engine.clock import Timer
from app.engine.context import Context
from app.engine.debt import Debt
from app.engine.lane import Lane
from app.engine.policy import Cause
from app.errors import HoldlightError
from app.hardware.connection import Connection
from app.hardware.link import Link
from app.lighting.device import Device, Zone
from app.lighting.identity import Question, recognise
from app.lighting.refs import Ref
from app.lighting.rig import Rig, device_of
from app.storage.past_devices import note_keys, recall_past
from app.tasks import Tasks

CONNECTION_TASK = "connection"
DETECTION_SECONDS = 15.0


class Roster:
    def __init__(self, context: Context, tasks: Tasks, arrived: Callable[[str, Cause], None]) -> None:
        self._context, self._tasks, self._arrived = context, tasks, arrived
        self._connecting = False
        self.lanes: dict[str, Lane] = {}
        self.debts: dict[str, Debt] = defaultdict(Debt)
        self.questions: dict[int, Question] = {}
        self.unsaved = ""  # why newly found devices are not in rig.toml
        self.relisted = asyncio.Event()
        self._expecting: Timer | None = None
        self._devices: list[Device] | None = None
        self._by_handle: dict[int, Lane] = {}
        self._met: set[str] = set()
        self._last_listing: tuple[Link | None, set[str]] = None, set()
        self.connection = self._connection_to(("", 0))

    def aim_at(self, address: tuple[str, int]) -> None:
        if address != self.connection.address:
            self._attach(None)
            self.connection = self._connection_to(address)
            if self._connecting:
                self._tasks.start(CONNECTION_TASK, self.connection.run())

    def connect(self) -> None:
        """Until this is called, the server is left in peace."""
        if not self._connecting:
            self._connecting = True
            self._tasks.start(CONNECTION_TASK, self.connection.run())

    async def current(self) -> None:
        """Waits until the devices are listed, or a fresh attempt to reach the server has failed."""
        self.connect()
        await self.connection.current()

    @property
    def listed(self) -> bool:
        return self._devices is not None

    @property
    def devices(self) -> list[tuple[Device, Lane | None]]:
        """All that OpenRGB lists, as last read. One that is still in question has no lane."""
        found = [(device, self._by_handle.get(device.handle)) for device in self._devices or ()]
        return [(lane.device if lane else device, lane) for device, lane in found]

    @property
    def detecting(self) -> bool:
        return bool(self.connection.link and self.connection.link.detecting)

    @property
    def expecting_devices(self) -> bool:
        return bool(self._expecting) or self.detecting

    def expect_devices(self) -> None:
        """Absent devices raise no alert for a while."""
        self.stop_expecting()
        self._expecting = self._context.clock.call_later(DETECTION_SECONDS, self.stop_expecting)

    def stop_expecting(self) -> None:
        if self._expecting:
            self._expecting.cancel()
        self._expecting = None
        self._context.changed()

    def find(self, ref: Ref) -> tuple[Lane | None, Zone | None]:
        """A zone and its lane, if OpenRGB lists them."""
        lane = self.lanes.get(ref.device)
        return lane, lane.device.zone(ref.zone) if lane else None

    def recognise(self, settled: dict[int, str] | None = None) -> None:
        """Matches the listed devices with the rig, and opens and closes lanes to suit."""
        link, context = self.connection.link, self._context
        if self._devices is None or link is None:
            return
        live = {handle: lane.device for handle, lane in self._by_handle.items()}
        devices = [live.get(device.handle, device) for device in self._devices]
        chosen = {device_of(id) for id in (*context.look.scene.zones, *context.look.theirs)}
        bound = {handle: lane.key for handle, lane in self._by_handle.items()} | (settled or {})
        found = recognise(context.rig.value, devices, chosen, bound, recall_past(context.journal))
        self.questions = found.questions
        self._close_lanes(keep=found.keys)
        stage = context.stage
        targets = {key: lane.target() for key, lane in self.lanes.items() if key in stage.rig.devices}
        self._save(found.rig)
        context.note_shapes(
            {found.keys[device.handle]: device for device in devices if device.handle in found.keys}
        )
        for key, target in targets.items():  # the picture stretches to take a new device in
            if context.stage is not stage and self.lanes[key].target() != target:
                self._arrived(key, Cause.AUTOMATIC)
        for device in devices:
            if device.handle in found.keys and device.handle not in self._by_handle:
                self._open_lane(found.keys[device.handle], link, device)
        self._last_listing = link, set(self.lanes)
        self.relisted.set()
        context.changed()

    def close(self) -> None:
        self._close_lanes(keep={})

    def _connection_to(self, address: tuple[str, int]) -> Connection:
        return Connection(address, self._attach, self._pushed, dial, wait_out)

    def _attach(self, devices: list[Device] | None) -> None:
        if devices is not None and self._devices is None and self._context.resident:
            self.expect_devices()
        self._devices = devices
        if devices is None:
            self.questions = {}
            self.close()
            self.relisted.set()
            self._context.changed()
            return
        # The listing is newer than what the lanes have read, and may show another device under a handle.
        listed = {device.handle: device for device in devices}
        self._close_lanes(
            keep={
                handle: lane.key
                for handle, lane in self._by_handle.items()
                if handle in listed and listed[handle].nameplate == lane.device.nameplate
            }
        )
        self.recognise()

    def _open_lane(self, key: str, link: Link, device: Device) -> None:
        debt = self.debts[key]
        debt.mode_sent = False
        lane = Lane(Channel(key, link, device, self._context), debt, self._context)
        self.lanes[key] = self._by_handle[device.handle] = lane
        last_link, last_keys = self._last_listing
        if key not in self._met:
            cause = Cause.START
        else:
            cause = Cause.RELISTED if link is last_link and key in last_keys else Cause.ARRIVAL
        self._met.add(key)
        self._arrived(key, cause)
        if debt.waiting or debt.repeats:
            lane.start()

    def _close_lanes(self, keep: dict[int, str]) -> None:
        for handle, lane in list(self._by_handle.items()):
            if keep.get(handle) != lane.key:
                lane.close()
                del self._by_handle[handle], self.lanes[lane.key]

    def _pushed(self, handle: int) -> None:
        if lane := self._by_handle.get(handle):
            lane.pushed()

    def _save(self, rig: Rig) -> None:
        document = self._context.rig
        note_keys(self._context.journal, rig)
        if rig == document.value and not self.unsaved:
            return
        found = {key: facts for key, facts in rig.devices.items() if facts != document.value.devices.get(key)}
        try:
            document.edit(lambda latest: replace(latest, devices=rig.devices | latest.devices | found))
            self.unsaved = ""
        except HoldlightError as problem:
            document.value, self.unsaved = rig, f"New devices are not in rig.toml yet. {problem}"
