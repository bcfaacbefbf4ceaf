"""Opens a socket, and sees it out, even after this process has ended."""

import asyncio
import contextlib
import logging
import socket
import struct
import sys
import threading

LONGEST_SECONDS = 600
SIO_TCP_INITIAL_RTO, USUAL_ROUND_TRIP, NO_SYN_RETRANSMISSIONS = 0x98000011, 0xFFFF, 0xFE


async def dial(protocol: asyncio.BaseProtocol, host: str, port: int) -> None:
    """Connects the protocol. A closed port on this computer refuses at once, on Windows too."""
    loop = asyncio.get_running_loop()
    if sys.platform == "win32" and host in ("127.0.0.1", "::1"):
        with contextlib.ExitStack() as on_failure:
            end = on_failure.enter_context(socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET))
            end.setblocking(False)
            _take_no_for_an_answer(end)
            await loop.sock_connect(end, (host, port))
            on_failure.pop_all()
        transport, _ = await loop.create_connection(lambda: protocol, sock=end)
    else:
        transport, _ = await loop.create_connection(lambda: protocol, host, port)
    # asyncio leaves this off on Windows, where a small packet would wait for the last to be acknowledged.
    if not transport.is_closing():
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _take_no_for_an_answer(end: socket.socket) -> None:
    """Windows asks again for two seconds, so that a closed OpenRGB would pass for a frozen one."""
    if sys.platform == "win32":
        import ctypes

        wanted = struct.pack("HBx", USUAL_ROUND_TRIP, NO_SYN_RETRANSMISSIONS)
        handle, code = ctypes.c_size_t(end.fileno()), ctypes.c_ulong(SIO_TCP_INITIAL_RTO)
        returned = ctypes.byref(ctypes.c_ulong())
        if ctypes.windll.ws2_32.WSAIoctl(handle, code, wanted, len(wanted), None, 0, returned, None, None):
            logging.getLogger(__name__).debug("This Windows will retry a refused connection.")


def wait_out(connection: socket.socket) -> None:
    """Takes the socket over: says that no more will be asked, and discards what comes until it is closed."""
    connection.setblocking(True)
    try:
        connection.shutdown(socket.SHUT_WR)
    except OSError:  # the other end has gone, so nothing is owed after all
        connection.close()
        return
    if sys.platform == "win32":
        connection.settimeout(LONGEST_SECONDS)
        threading.Thread(target=_discard, args=(connection,), daemon=True).start()
        return

    import subprocess

    from app.desktop.programs import system_environment

    with connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", LONGEST_SECONDS, 0))
        # The shell ends at once, so `cat` is nobody's child to wait for.
        subprocess.run(
            ["/bin/sh", "-c", "exec 3<&0; cat <&3 &"],
            stdin=connection.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            env=system_environment(),
            check=True,
        )


def _discard(connection: socket.socket) -> None:
    with connection, contextlib.suppress(OSError):  # a reset or a time-out ends the wait just as well
        while connection.recv(65536):
            pass
