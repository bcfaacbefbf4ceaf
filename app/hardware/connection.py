"""Keeps a link to OpenRGB and a current list of its devices, reconnecting with back-off."""

import asyncio
import contextlib
import socket
import time
from collections.abc import Callable

from app.errors import Unreachable
from app.hardware.link import Dial, Link, NoReadback, Silent, Undescribed
from app.hardware.packets import ProtocolError
from app.lighting.device import Device

BACK_OFF_SECONDS = (0.1, 0.25, 0.5, 1, 2, 3)
HEARTBEAT_SECONDS = 15
STABLE_SECONDS = 2
RELIST_SECONDS, LONGEST_RELIST_SECONDS = 4, 120  # while a listed device goes undescribed
NUDGE_SECONDS = 1
NUDGE_ANSWER_SECONDS = 0.2
WEDGED_SECONDS = 60  # of silence, after which a new connection is tried


class Connection:
    def __init__(
        self,
        address: tuple[str, int],
        on_devices: Callable[[list[Device] | None], None],
        on_pushed: Callable[[int], None],
        dial: Dial,
        wait_out: Callable[[socket.socket], None],
    ) -> None:
        """`on_devices` gets None when the handles that it was given before have become void.

        `wait_out` takes over the socket of a server that still owes answers when we are done with it.
        """
        self.address = address
        self.link: Link | None = None
        self.problem = ""
        self.silent = False  # something is listening there, and does not answer
        self.unreadable: list[str] = []
        self._on_devices, self._on_pushed = on_devices, on_pushed
        self._dial, self._wait_out = dial, wait_out
        self._handles: list[int] = []
        self._relist_after = RELIST_SECONDS
        self._look_again = asyncio.Event()
        self._current = asyncio.Event()
        self._ended = self._passed_over = False

    async def current(self) -> None:
        """Waits until the devices are listed, or a fresh attempt to reach the server has failed."""
        if self.link is None and self._current.is_set() and not self._ended:
            self._current.clear()
            self._look_again.set()
        await self._current.wait()

    async def check_list(self) -> None:
        """Some servers do not announce that their list has changed."""
        if link := self.link:
            try:
                changed = await link.handles() != self._handles
            except (Unreachable, ProtocolError):
                changed = not link.problem  # listing again meets the same failure, and reports it
            if changed:
                link.on_list_changed()

    async def run(self) -> None:
        try:
            await self._stay_connected()
        finally:
            self._ended = True
            self._current.set()  # nobody may go on waiting for a connection that has been replaced

    async def _stay_connected(self) -> None:
        failures = 0
        while True:
            started = time.monotonic()
            try:
                await self._follow(await Link.connect(*self.address, self._dial))
            except (Unreachable, ProtocolError) as problem:
                self._lost(str(problem), silent=isinstance(problem, Silent))
            failures = 0 if time.monotonic() - started > STABLE_SECONDS else failures + 1
            await self._rest(BACK_OFF_SECONDS[min(failures, len(BACK_OFF_SECONDS) - 1)])

    async def _follow(self, link: Link) -> None:
        """Ends only by raising."""
        link.on_pushed = self._on_pushed
        link.on_list_changed = lambda: self._list_changed(link)
        try:
            while True:
                try:
                    await self._keep_listed(link)
                except Unreachable:
                    if not link.stalled:
                        raise
                    await self._sit_out(link)
        finally:
            link.on_list_changed = lambda: None
            owed = link.socket_if_owed()
            link.close()
            if owed:
                self._wait_out(owed)

    async def _keep_listed(self, link: Link) -> None:
        if not link.protocol:
            await link.agree()
        while True:
            self._look_again.clear()
            devices = await self._list(link)
            if self._look_again.is_set() and (link.problem or not link.pushes):
                continue  # the indices moved while they were being read
            self.link, self.problem = link, ""
            self._on_devices(devices)
            self._current.set()
            if self._passed_over:
                await self._rest(self._relist_after)
                self._relist_after = min(self._relist_after * 2, LONGEST_RELIST_SECONDS)
                self._list_changed(link)
                continue
            self._relist_after = RELIST_SECONDS
            while not await self._rest(HEARTBEAT_SECONDS):
                await self.check_list()  # a frozen server pushes nothing, which would pass for no drift

    async def _sit_out(self, link: Link) -> None:
        give_up = time.monotonic() + WEDGED_SECONDS
        while link.stalled:
            if time.monotonic() > give_up:
                raise Silent(link.problem)
            self._lost(link.problem, silent=True)
            await self._rest(NUDGE_SECONDS)
            if link.stalled:
                self._look_again.clear()
                link.nudge()
                await self._rest(NUDGE_ANSWER_SECONDS)

    def _lost(self, problem: str, silent: bool = False) -> None:
        self.link, self.problem, self.silent = None, problem, silent
        self._on_devices(None)
        self._current.set()
        self._look_again.clear()

    def _list_changed(self, link: Link) -> None:
        self._current.clear()
        self._look_again.set()
        if self.link and (link.problem or not link.pushes):
            self._on_devices(None)

    async def _list(self, link: Link) -> list[Device]:
        self._handles = await link.handles()
        results = await asyncio.gather(*(_described(link, handle) for handle in self._handles))
        if not link.pushes and not all(isinstance(result, Device) for result in results):
            # Such a server's replies are matched by their order, which one that is missing upsets.
            results = [await _described(link, handle) for handle in self._handles]
        if link.problem:
            raise Unreachable(link.problem)
        self._passed_over = any(isinstance(result, Undescribed) for result in results)
        self.unreadable = [
            f"OpenRGB's device number {position} is left out, as {result}."
            for position, result in enumerate(results, 1)
            if not isinstance(result, Device)
        ]
        return [result for result in results if isinstance(result, Device)]

    async def _rest(self, seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._look_again.wait()
        return self._look_again.is_set()


async def _described(link: Link, handle: int) -> Device | Exception:
    """A device, or why there is none."""
    try:
        return await link.read(handle)
    except (NoReadback, Unreachable) as problem:
        return problem
