"""asyncio on Qt's event loop, asleep while there is nothing to do."""

import sys
from collections.abc import Callable
from typing import Any

import qasync
from PySide6.QtCore import QCoreApplication

if sys.platform == "win32":
    import _overlapped  # type: ignore[import-not-found]

    NO_OPERATION = 1  # an address that qasync passes over; 0 would be taken for a failure

    class QtLoop(qasync.QEventLoop):  # type: ignore[misc]
        """qasync's thread for sockets and pipes wakes every 10 ms, only to see whether it should end.

        Here it waits with no limit, as finished I/O wakes it anyway, and is woken when the loop stops.
        """

        def __init__(self, application: QCoreApplication) -> None:
            super().__init__(application)
            self._ending = False
            select: Callable[[float | None], Any] = self._proactor.select
            self._proactor.select = lambda timeout: select(timeout if self._ending else None)

        def _before_run_forever(self) -> None:
            self._ending = False
            super()._before_run_forever()

        def _after_run_forever(self) -> None:
            self._ending = True
            _overlapped.PostQueuedCompletionStatus(self._proactor._iocp, 0, 0, NO_OPERATION)
            super()._after_run_forever()

else:
    QtLoop = qasync.QEventLoop
