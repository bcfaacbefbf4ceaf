"""Waits for the lock, or for the reply of whoever holds it."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future

from app.desktop.places import Places
from app.desktop.writer_lock import WriterLock
from app.service.local_socket import GLANCE_SECONDS, Call, Envelope, address_file, pack
from app.service.patience import Wait
from app.service.replies import Reply
from app.storage.failures import StorageError, refuse_broken_link

RETRY_SECONDS = 0.02
WITHDRAWING_SECONDS = 0.5
THE_APP = "the running Holdlight"


async def take_turn(
    places: Places, envelope: Envelope, hurried: Callable[[], bool] = lambda: False
) -> WriterLock | Reply:
    """Raises GaveUp. Once `hurried` is true, it does so as soon as it is held up."""
    data, lock, patience = pack(envelope), WriterLock(places), Wait(hurried)
    holder = f"the Holdlight that holds {lock.path}"
    while not _acquire(lock, places):
        if (reply := await _call(Call(places, data), lock, patience)) is not None:
            return reply
        if patience.has_run_out(holder, signs_of_life=(lock.last_sign_of_life(), 0), begun=False):
            raise patience.failure(holder, begun=False)
        await asyncio.sleep(RETRY_SECONDS)
    return lock


def _acquire(lock: WriterLock, places: Places) -> bool:
    try:
        if not lock.acquire():
            return False
        address_file(places).unlink(missing_ok=True)  # from a crash, or copied from another home
    except OSError as problem:
        lock.release()
        refuse_broken_link(places.data)
        raise StorageError(f"Cannot use {places.data}: {problem.strerror}.") from problem
    return True


async def _call(call: Call, lock: WriterLock, patience: Wait) -> Reply | None:
    """None if no app took the request up."""
    calling = _in_thread(call.run)
    try:
        while True:
            await asyncio.wait([calling], timeout=GLANCE_SECONDS)
            if calling.done():
                return calling.result()
            signs = (lock.last_sign_of_life(), call.signs_of_life)
            if patience.has_run_out(THE_APP, signs_of_life=signs, begun=call.begun):
                break
        call.withdraw()
        await asyncio.wait([calling], timeout=WITHDRAWING_SECONDS)
        if calling.done() and (reply := calling.result()) is not None:
            return reply
        raise patience.failure(THE_APP, begun=call.begun or (call.sent and not calling.done()))
    finally:
        call.withdraw()
        calling.cancel()


def _in_thread(work: Callable[[], Reply | None]) -> asyncio.Future[Reply | None]:
    """Not `asyncio.to_thread`, whose threads the process waits for before it ends."""
    outcome: Future[Reply | None] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as problem:  # noqa: BLE001
            outcome.set_exception(problem)

    threading.Thread(target=run, name="call", daemon=True).start()
    return asyncio.wrap_future(outcome)
