"""Idle and screen power from an X server."""

import struct
from typing import NamedTuple

from app.desktop.idle.signs import Seen, Tell
from app.desktop.idle.wire import DisplayError
from app.desktop.idle.x_server import REPLY, XServer, connect, request

SAVER, SAVER_QUERY_INFO, SAVER_SELECT_INPUT, SAVER_NOTIFY_MASK = "MIT-SCREEN-SAVER", 1, 2, 1
SAVER_ON, SAVER_BLANKS = 1, 0
SYNC_INITIALIZE, SYNC_LIST_COUNTERS, SYNC_CREATE_ALARM, SYNC_CHANGE_ALARM = 0, 1, 8, 9
ALARM_COUNTER, ALARM_VALUE, ALARM_TEST, ALARM_DELTA, AT_MOST = 1, 4, 8, 16, 3
RESOURCE_CLIENTS, RESOURCES_OF_CLIENT = 1, 2
DPMS_INFO, DPMS_ON = 7, 0

SUSPENSION_SECONDS = 10.0
SAVER_SECONDS = 2.0


class SaverInfo(NamedTuple):
    state: int
    idle_milliseconds: int
    kind: int


async def watch_idle(seconds: float, tell: Tell) -> None:
    async with connect() as server:
        saver, sync = await server.needed_extension(SAVER), await server.needed_extension("SYNC")
        counter, alarm = await _idle_counter(server, sync), server.spare_id
        server.send(request(sync, SYNC_CREATE_ALARM, "II", alarm, 0))
        milliseconds = round(seconds * 1000)
        while True:
            left = milliseconds - (await _saver_info(server, saver)).idle_milliseconds
            # The server counts anew when a suspension ends, which may be while it is asked about them.
            idle = (
                left <= 0
                and not await _saver_is_suspended(server)
                and (await _saver_info(server, saver)).idle_milliseconds >= milliseconds
            )
            tell(Seen("X11's idle timer", idle))
            if idle:
                fields = ALARM_COUNTER | ALARM_VALUE | ALARM_TEST | ALARM_DELTA
                trigger = counter, 0, milliseconds - 1, AT_MOST, 0, 0  # a value and a delta have two halves
                server.send(request(sync, SYNC_CHANGE_ALARM, "8I", alarm, fields, *trigger))
                await server.event(within=SUSPENSION_SECONDS)
            else:
                await server.event(within=left / 1000 if left > 0 else max(seconds, 1))


async def watch_screen(tell: Tell) -> None:
    """DPMS has no events, but it starts the server's screen saver, which has."""
    async with connect() as server:
        saver, dpms = await server.needed_extension(SAVER), await server.extension("DPMS")
        server.send(request(saver, SAVER_SELECT_INPUT, "II", server.root, SAVER_NOTIFY_MASK))
        mechanism = "X11's DPMS and blanking" if dpms else "X11's blanking; this server has no DPMS"
        while True:
            info = await _saver_info(server, saver)
            saving = info.state == SAVER_ON
            off = (saving and info.kind == SAVER_BLANKS) or bool(dpms and await _powered_down(server, dpms))
            tell(Seen(mechanism, off))
            await server.event(within=SAVER_SECONDS if saving != off else None)


async def _saver_info(server: XServer, saver: int) -> SaverInfo:
    reply = await server.ask(request(saver, SAVER_QUERY_INFO, "I", server.root))
    return SaverInfo(*struct.unpack_from("=xB14xI4xB", reply))


async def _powered_down(server: XServer, dpms: int) -> bool:
    level, enabled = struct.unpack_from("=8xH?", await server.ask(request(dpms, DPMS_INFO)))
    return bool(enabled and level != DPMS_ON)


async def _idle_counter(server: XServer, sync: int) -> int:
    await server.ask(request(sync, SYNC_INITIALIZE, "BB", 3, 1))
    reply, offset = await server.ask(request(sync, SYNC_LIST_COUNTERS)), 32
    while offset < len(reply):
        counter, length = struct.unpack_from("=I8xH", reply, offset)
        if reply[offset + 14 : offset + 14 + length] == b"IDLETIME":
            return int(counter)
        offset += (14 + length + 3) // 4 * 4
    raise DisplayError("The X server has no idle counter.")


async def _saver_is_suspended(server: XServer) -> bool:
    """Nothing reports XScreenSaverSuspend, but it leaves a resource with the program that called it."""
    if (resource := await server.extension("X-Resource")) is None:
        return False
    suspension = await server.atom("SaverSuspend")
    clients = struct.iter_unpack("=I4x", (await server.ask(request(resource, RESOURCE_CLIENTS)))[32:])
    replies = await server.ask_each([request(resource, RESOURCES_OF_CLIENT, "I", *each) for each in clients])
    return any(
        (suspension,) in struct.iter_unpack("=I4x", reply[32:])
        for reply in replies
        if reply[0] == REPLY  # a client may have left meanwhile
    )
