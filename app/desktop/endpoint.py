"""The running app's end of the private connection: a socket in the runtime folder, or a named pipe."""

import contextlib
import os
import socket
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Listener, wait
from pathlib import Path

from app.desktop.connection import Connection, connect, likely_addresses
from app.desktop.places import Places

BACKLOG = 64

if sys.platform == "win32":

    class Endpoint:
        """Calls `accept`, from a thread of its own, with each connection."""

        def __init__(self, places: Places, accept: Callable[[Connection], None]) -> None:
            self._listener = Listener(backlog=BACKLOG)
            self.address = str(self._listener.address)
            self.paths: list[Path] = []
            self._closing = False
            self._thread = threading.Thread(target=self._run, args=(accept,), daemon=True)
            self._thread.start()

        def is_intact(self) -> bool:
            return True

        def close(self) -> None:
            self._closing = True
            with contextlib.suppress(OSError):  # only wakes the thread, which ends with the process anyway
                connect(self.address).close()
            self._thread.join(1)
            self._listener.close()

        def _run(self, accept: Callable[[Connection], None]) -> None:
            while True:
                connection = self._listener.accept()
                if self._closing:
                    connection.close()
                    return
                accept(connection)

else:
    from app.desktop.connection import require_own, short_name

    class Endpoint:
        """Calls `accept`, from a thread of its own, with each connection."""

        def __init__(self, places: Places, accept: Callable[[Connection], None]) -> None:
            self._path, self._socket = _listen_anywhere(places)
            self._made = self._path.stat()
            self.address = str(self._path)
            self.paths = [self._path, self._path.parent]
            self._closer, closed = socket.socketpair()
            self._thread = threading.Thread(target=self._run, args=(accept, closed), daemon=True)
            self._thread.start()

        def is_intact(self) -> bool:
            try:
                return self._thread.is_alive() and os.path.samestat(self._made, self._path.stat())
            except OSError:
                return False

        def close(self) -> None:
            with contextlib.suppress(OSError):  # gone already, or else replaced at the next start
                self._path.unlink()
                self._path.parent.rmdir()
            self._closer.close()
            self._thread.join(1)

        def _run(self, accept: Callable[[Connection], None], closed: socket.socket) -> None:
            with self._socket, closed:
                while closed not in wait([self._socket, closed]):
                    with contextlib.suppress(ConnectionAbortedError):  # the caller has left
                        accept(Connection(self._socket.accept()[0]))

    def _listen_anywhere(places: Places) -> tuple[Path, socket.socket]:
        *preferred, last = map(Path, likely_addresses(places))
        for path in preferred:
            with contextlib.suppress(OSError):  # after `su` it is another user's, and after logout gone
                return path, _listen(path)
        places.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        return last, _listen(last)

    def _listen(path: Path) -> socket.socket:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        require_own(path.parent)
        path.parent.chmod(0o700)
        path.unlink(missing_ok=True)  # left by a crash
        listening = socket.socket(socket.AF_UNIX)
        try:
            with short_name(path) as short:
                listening.bind(short)
            listening.listen(BACKLOG)
        except OSError:
            listening.close()
            raise
        return listening
