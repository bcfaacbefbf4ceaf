"""A watcher of idle or of the screen, and all that it has told."""

import asyncio
import contextlib

from app.desktop.idle.signs import Seen, Unseen
from app.desktop.idle.watch import watch_away
from tests.support.desktop import background
from tests.support.system import until


class Told(list):
    async def away(self, away=True):
        await until(lambda: self and isinstance(self[-1], Seen) and self[-1].away == away)

    async def unseen(self, why):
        await until(lambda: self and isinstance(self[-1], Unseen) and why in self[-1].why)

    async def stays_present(self, seconds):
        await self.away(False)
        since = len(self)
        await asyncio.sleep(seconds)
        assert not any(news.away for news in self[since:])


@contextlib.asynccontextmanager
async def watching(sign):
    told = Told()
    async with background(watch_away(sign, told.append)):
        yield told
