import asyncio
import socket

from app.desktop.sockets import dial


class Caller(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport = transport


async def test_small_packets_are_not_held_back():
    with socket.create_server(("127.0.0.1", 0)) as server:
        await dial(caller := Caller(), *server.getsockname())
        at_once = caller.transport.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        caller.transport.abort()
        await asyncio.sleep(0)
    assert at_once
