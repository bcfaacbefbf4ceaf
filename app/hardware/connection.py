"""Keeps a link to OpenRGB and a current list of its devices, reconnecting with back-off."""

import asyncio
import contextlib
import time
from collections.abc import Callable

from app.errors import Unreachable
from app.hardware.link import Link, NoReadback
from app.hardware.packets import ProtocolError
from app.lighting.device import Device

BACK_OFF_SECONDS = (0.1, 0.25, 0.5, 1, 2, 3)
HEARTBEAT_SECONDS = 15
STABLE_SECONDS = 2


class Connection:
    def __init__(
        self,
        host: str,
        port: int,
        on_devices: Callable[[list[Device] | None], None],
        on_pushed: Callable[[int], None],
    ) -> None:
        """`on_devices` gets None when the handles that it was given before have become void."""
        self.host, self.port = host, port
        self.link: Link | None = None
        self.problem = ""
        self.unreadable: list[str] = []
        self._on_devices, self._on_pushed = on_devices, on_pushed
        self._look_again = asyncio.Event()
        self._current = asyncio.Event()
        self._ended = False

    async def current(self) -> None:
        """Waits until the devices are listed, or a fresh attempt to connect has failed."""
        if self.link is None and self._current.is_set() and not self._ended:
            self._current.clear()
            self._look_again.set()
        await self._current.wait()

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
                await self._follow(await Link.open(self.host, self.port))
            except (Unreachable, ProtocolError) as problem:
                self.link, self.problem = None, str(problem)
            self._on_devices(None)
            self._current.set()
            failures = 0 if time.monotonic() - started > STABLE_SECONDS else failures + 1
            self._look_again.clear()
            await self._rest(BACK_OFF_SECONDS[min(failures, len(BACK_OFF_SECONDS) - 1)])

    async def _follow(self, link: Link) -> None:
        link.on_pushed = self._on_pushed
        link.on_list_changed = lambda: self._list_changed(link)
        try:
            while True:
                self._look_again.clear()
                devices = await self._list(link)
                if self._look_again.is_set() and (link.problem or not link.pushes):
                    continue  # the indices moved while they were being read
                self.link, self.problem = link, ""
                self._on_devices(devices)
                self._current.set()
                while not await self._rest(HEARTBEAT_SECONDS):
                    await link.handles()  # a frozen server pushes nothing, which would pass for no drift
        finally:
            link.on_list_changed = lambda: None
            link.close()

    def _list_changed(self, link: Link) -> None:
        self._current.clear()
        self._look_again.set()
        if self.link and (link.problem or not link.pushes):
            self._on_devices(None)

    async def _list(self, link: Link) -> list[Device]:
        handles = await link.handles()
        results = await asyncio.gather(*map(link.read, handles), return_exceptions=True)
        self.unreadable = []
        for position, result in enumerate(results, 1):
            if isinstance(result, NoReadback):
                self.unreadable.append(f"OpenRGB's device number {position} is left out, as {result}.")
            elif isinstance(result, BaseException):
                raise result
        return [result for result in results if isinstance(result, Device)]

    async def _rest(self, seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._look_again.wait()
        return self._look_again.is_set()
