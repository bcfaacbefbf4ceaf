"""Sees a socket out, even after this process has ended."""

import contextlib
import socket
import struct
import sys
import threading

LONGEST_SECONDS = 600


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
