"""The little of D-Bus that Holdlight needs: calls and signals. Imported on Linux only."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Self

from dbus_fast import BusType, Message, MessageType, unpack_variants
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusFastError

from app.errors import HoldlightError

TIMEOUT_SECONDS = 5.0
RETRY_SECONDS = 10.0
PROPERTIES = "org.freedesktop.DBus.Properties"
FAILURES = (OSError, EOFError, DBusFastError)


class BusError(HoldlightError):
    """The bus, or a program on it, is absent or refused."""


@dataclass(frozen=True)
class Remote:
    """One interface of another program's object."""

    name: str
    path: str
    interface: str

    def signal(self, member: str, **match: str) -> dict[str, str]:
        """The match rule for one of its signals."""
        return {"sender": self.name, "path": self.path, "interface": self.interface, "member": member} | match

    @property
    def properties(self) -> "Remote":
        return Remote(self.name, self.path, PROPERTIES)


DAEMON = Remote("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


def owner_changed(name: str) -> dict[str, str]:
    """The rule for a program coming or going. Its arguments are the name, the old owner and the new."""
    return DAEMON.signal("NameOwnerChanged", arg0=name)


class Bus:
    def __init__(self, connection: MessageBus) -> None:
        self._connection = connection

    @classmethod
    async def open(cls, *, system: bool = False) -> Self:
        kind = BusType.SYSTEM if system else BusType.SESSION
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                return cls(await MessageBus(bus_type=kind, negotiate_unix_fd=system).connect())
        except FAILURES as error:
            raise BusError(f"The {kind.name.lower()} bus cannot be reached ({_why(error)}).") from error

    @property
    def connected(self) -> bool:
        return self._connection.connected

    async def call(self, remote: Remote, member: str, signature: str = "", *arguments: object) -> Any:
        """The reply's first value, without its variants; a file descriptor is the caller's to close."""
        request = Message(
            remote.name, remote.path, remote.interface, member, signature=signature, body=list(arguments)
        )
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                reply = await self._connection.call(request)
        except FAILURES as error:
            raise BusError(f"{remote.name} did not answer ({_why(error)}).") from error
        value: Any = unpack_variants(reply.body[0]) if reply.body else None
        if reply.error_name == "org.freedesktop.DBus.Error.ServiceUnknown":
            raise BusError(f"{remote.name} is not running.")
        if reply.message_type is MessageType.ERROR:
            raise BusError(f"{remote.name} refused {member} ({value or reply.error_name}).")
        return reply.unix_fds[value] if reply.signature == "h" else value

    async def get(self, remote: Remote, name: str) -> Any:
        """A property."""
        return await self.call(remote.properties, "Get", "ss", remote.interface, name)

    async def names(self) -> set[str]:
        return set(await self.call(DAEMON, "ListNames"))

    def on_signal(self, handle: Callable[[Message], object]) -> None:
        """Hands over every signal that `subscribe` asked for."""

        def receive(message: Message) -> None:
            # The daemon also greets each connection with NameAcquired.
            if message.message_type is MessageType.SIGNAL and message.member != "NameAcquired":
                handle(message)

        self._connection.add_message_handler(receive)

    async def subscribe(self, *rules: dict[str, str]) -> None:
        for rule in rules:
            text = ",".join(f"{key}='{value}'" for key, value in {"type": "signal", **rule}.items())
            await self.call(DAEMON, "AddMatch", "s", text)

    async def signals(self, *rules: dict[str, str]) -> Callable[[], Awaitable[Message]]:
        """Subscribes, and returns a function that waits for the next signal or raises BusError."""
        queue: asyncio.Queue[Message | None] = asyncio.Queue()
        self.on_signal(queue.put_nowait)
        self._ending = asyncio.create_task(self._ended())
        self._ending.add_done_callback(lambda _: queue.put_nowait(None))
        await self.subscribe(*rules)

        async def next_signal() -> Message:
            if (message := await queue.get()) is None:
                raise BusError("The connection to the bus was lost.")
            return message

        return next_signal

    async def close(self) -> None:
        if self.connected:
            self._connection.disconnect()
        await self._ended()

    async def _ended(self) -> None:
        with contextlib.suppress(*FAILURES):  # A broken connection has ended too.
            await self._connection.wait_for_disconnect()  # type: ignore[no-untyped-call]


@contextlib.asynccontextmanager
async def connect(*, system: bool = False) -> AsyncIterator[Bus]:
    bus = await Bus.open(system=system)
    try:
        yield bus
    finally:
        await bus.close()


async def stay_connected(
    use: Callable[[Bus], Awaitable[None]], on_lost: Callable[[str], object], *, system: bool = False
) -> None:
    """Until cancelled, runs `use` on a connection, and again on a new one whenever the bus fails."""
    while True:
        try:
            async with connect(system=system) as bus:
                await use(bus)
        except BusError as error:
            on_lost(str(error))
        await asyncio.sleep(RETRY_SECONDS)


def _why(error: Exception) -> str:
    return "timed out" if isinstance(error, TimeoutError) else str(error) or "connection closed"
