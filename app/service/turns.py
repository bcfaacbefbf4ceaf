"""Waits for the lock, or for the reply of whoever holds it."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future

from app.desktop.places import Places
from app.desktop.writer_lock import WriterLock
from app.service.envelopes import Envelope, pack, reply_in
from app.service.local_socket import Call, address_file
from app.service.patience import Wait
from app.service.replies import Reply
from app.storage.failures import StorageError, refuse_broken_link

RETRY_SECONDS = 0.02


async def take_turn(
    places: Places, envelope: Envelope, hurried: Callable[[], bool] = lambda: False
) -> WriterLock | Reply:
    """Raises GaveUp. Once `hurried` is true, it does so as soon as it is held up."""
    data, lock, patience = (
        pack(envelope),
        WriterLock(places),
        Wait(logging.getLogger(__name__).warning, hurried),
    )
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
    calling = _in_thread(lambda: call.answer(patience, lock.last_sign_of_life))
    try:
        answer = await calling
    finally:
        call.withdraw()
    return None if answer is None else reply_in(answer)


def _in_thread(work: Callable[[], bytes | None]) -> asyncio.Future[bytes | None]:
    """Not `asyncio.to_thread`, whose threads the process waits for before it ends."""
    outcome: Future[bytes | None] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as problem:  # noqa: BLE001
            outcome.set_exception(problem)

    threading.Thread(target=run, name="call", daemon=True).start()
    return asyncio.wrap_future(outcome)
