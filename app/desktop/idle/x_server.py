"""The little of the X11 protocol that Holdlight needs. libxcb finds the server and is let in; we talk."""

import asyncio
import contextlib
import ctypes
import os
import socket
import struct
from collections.abc import AsyncIterator, Sequence

from app.desktop.idle.wire import DisplayError, Wire, attached

ERROR, REPLY, GENERIC_EVENT = 0, 1, 35
QUERY_EXTENSION, INTERN_ATOM = 98, 16


def request(major: int, minor: int, layout: str = "", *values: int | bytes) -> bytes:
    body = struct.pack(f"={layout}", *values)
    body += bytes(-len(body) % 4)
    return struct.pack("=BBH", major, minor, 1 + len(body) // 4) + body


class XServer:
    def __init__(self, wire: Wire, root: int, spare_id: int) -> None:
        self._wire, self.root, self.spare_id = wire, root, spare_id
        self._has_event = False  # one came among the replies

    def send(self, message: bytes) -> None:
        """For a request that has no reply."""
        self._wire.send(message)

    async def ask(self, message: bytes) -> bytes:
        [answer] = await self.ask_each([message])
        return _unless_refused(answer)

    async def ask_each(self, messages: Sequence[bytes]) -> list[bytes]:
        """Replies, and errors in place of those that were refused."""
        self._wire.send(b"".join(messages))
        answers: list[bytes] = []
        while len(answers) < len(messages):
            if (answer := await self._wire.answer())[0] in (ERROR, REPLY):
                answers.append(answer)
            else:
                self._has_event = True
        return answers

    async def event(self, within: float | None) -> None:
        """Waits for any event since the last call, or for this many seconds."""
        if not self._has_event:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(within):
                    _unless_refused(await self._wire.receive())
        self._has_event = False

    async def extension(self, name: str) -> int | None:
        """Its major opcode, if the server has it."""
        reply = await self.ask(_naming(QUERY_EXTENSION, name))
        return reply[9] if reply[8] else None

    async def needed_extension(self, name: str) -> int:
        if (opcode := await self.extension(name)) is None:
            raise DisplayError(f"The X server lacks the {name} extension.")
        return opcode

    async def atom(self, name: str) -> int:
        return int(struct.unpack_from("=I", await self.ask(_naming(INTERN_ATOM, name)), 8)[0])


def _naming(major: int, name: str) -> bytes:
    return request(major, 0, f"H2x{len(name)}s", len(name), name.encode())


def _unless_refused(message: bytes) -> bytes:
    if message[0] == ERROR:
        raise DisplayError(f"The X server refused request {message[10]} with error {message[1]}.")
    return message


def _length_of(message: bytes) -> int:
    extra_words: int = struct.unpack_from("=I", message, 4)[0] if message[0] in (REPLY, GENERIC_EVENT) else 0
    return 32 + 4 * extra_words


class _Screens(ctypes.Structure):
    """An xcb_screen_iterator_t. A screen starts with its root window."""

    _fields_ = (("screen", ctypes.POINTER(ctypes.c_uint32)), ("left", ctypes.c_int), ("index", ctypes.c_int))


@contextlib.asynccontextmanager
async def connect() -> AsyncIterator[XServer]:
    if not (display := os.environ.get("DISPLAY")):
        raise DisplayError("Neither DISPLAY nor WAYLAND_DISPLAY is set.")
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        raise DisplayError(f"libxcb cannot be loaded ({error}).") from error
    xcb.xcb_connect.restype = xcb.xcb_get_setup.restype = ctypes.c_void_p
    xcb.xcb_setup_roots_iterator.restype, xcb.xcb_generate_id.restype = _Screens, ctypes.c_uint32
    connection = ctypes.c_void_p(await asyncio.to_thread(xcb.xcb_connect, os.fsencode(display), None))
    try:
        if xcb.xcb_connection_has_error(connection):
            raise DisplayError(f"The display {display} cannot be opened.")
        root = xcb.xcb_setup_roots_iterator(ctypes.c_void_p(xcb.xcb_get_setup(connection))).screen[0]
        wire = Wire("the X server", _length_of)
        async with attached(wire, socket.socket(fileno=os.dup(xcb.xcb_get_file_descriptor(connection)))):
            server = XServer(wire, root, spare_id=xcb.xcb_generate_id(connection))
            if await server.extension("XWAYLAND"):
                raise DisplayError("Xwayland sees only its own windows, and WAYLAND_DISPLAY is not set.")
            yield server
    finally:
        xcb.xcb_disconnect(connection)
