"""Puts the running app's lock file, socket and address file back when something deletes them."""

import asyncio
import contextlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

SETTLE_SECONDS = 0.25  # `rm -r` fails on a folder that fills again under it
RECHECK_SECONDS = 10  # for what raises no event, such as a folder further up that is moved

log = logging.getLogger(__name__)


class Mendable(Protocol):
    @property
    def paths(self) -> list[Path]: ...

    def is_intact(self) -> bool: ...

    def mend(self) -> None: ...


async def keep_up(parts: Sequence[Mendable]) -> None:
    """Until cancelled."""
    reported: set[str] = set()
    while True:
        await asyncio.sleep(SETTLE_SECONDS)
        failures = _mend(parts)
        for failure in failures - reported:
            log.warning("A deleted lock or socket cannot be put back yet: %s", failure)
        reported = failures
        if failures:
            await asyncio.sleep(RECHECK_SECONDS)
        else:
            await _until_broken(parts)


def _mend(parts: Sequence[Mendable]) -> set[str]:
    failures = set()
    for part in parts:
        try:
            if not part.is_intact():
                part.mend()
        except OSError as problem:
            failures.add(str(problem))
    return failures


async def _until_broken(parts: Sequence[Mendable]) -> None:
    from app.desktop.files import follow_files  # slow to import, and the tray icon should not wait

    stirred = asyncio.Event()
    watching = asyncio.create_task(follow_files([path for part in parts for path in part.paths], stirred.set))
    try:
        while all(part.is_intact() for part in parts):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(RECHECK_SECONDS):
                    await stirred.wait()
            stirred.clear()
    finally:
        watching.cancel()
        await asyncio.wait([watching])
