"""A command's end of the private connection to the running app: a socket, or a named pipe on Windows."""

import contextlib
import errno
import os
import select
import socket
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from app.desktop.places import Places

LONGEST_ADDRESS = 103  # bytes; Linux allows four more than macOS
LENGTH_BYTES = 4

if sys.platform == "win32":
    from multiprocessing import connection as ends

    Connection = ends.Connection | ends.PipeConnection

    def likely_addresses(places: Places) -> list[str]:
        return []  # a pipe's name is random, so that nobody else can take it first

    def connect(address: str) -> Connection:
        return ends.Client(address)

else:

    class Connection:
        """Whole messages, as multiprocessing sends them. Importing that takes longer than starting Python."""

        def __init__(self, end: socket.socket) -> None:
            self._socket = end

        def __enter__(self) -> Self:
            return self

        def __exit__(self, *_: object) -> None:
            self.close()

        def close(self) -> None:
            self._socket.close()

        def poll(self, seconds: float) -> bool:
            waiting = select.poll()
            waiting.register(self._socket, select.POLLIN)
            return bool(waiting.poll(seconds * 1000))

        def send_bytes(self, message: bytes) -> None:
            self._socket.sendall(len(message).to_bytes(LENGTH_BYTES) + message)

        def recv_bytes(self, longest: int | None = None) -> bytes:
            length = int.from_bytes(self._receive(LENGTH_BYTES))
            if longest is not None and length > longest:
                raise OSError(errno.EMSGSIZE, "The message is too long")
            return self._receive(length)

        def _receive(self, length: int) -> bytes:
            data = bytearray()
            while len(data) < length:
                if not (more := self._socket.recv(length - len(data))):
                    raise EOFError
                data += more
            return bytes(data)

    def likely_addresses(places: Places) -> list[str]:
        """Where an app that was started in the same environment listens."""
        return [str(folder / "socket") for folder in places.runtime_folders]

    def connect(address: str) -> Connection:
        require_own(Path(address).parent)
        with socket.socket(socket.AF_UNIX) as end, short_name(Path(address)) as short:
            end.connect(short)
            return Connection(end.dup())

    def require_own(folder: Path) -> None:
        status = folder.lstat()
        if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid():
            raise PermissionError(errno.EACCES, "Not a folder of this user's", str(folder))

    @contextlib.contextmanager
    def short_name(path: Path) -> Iterator[str]:
        """A name for the path that fits in a socket's address."""
        if len(os.fsencode(path)) <= LONGEST_ADDRESS or sys.platform != "linux":
            yield str(path)
            return
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            yield f"/proc/self/fd/{folder}/{path.name}"
        finally:
            os.close(folder)
