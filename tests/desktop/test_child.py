import asyncio
import contextlib
import os
import signal
import sys
import time
from functools import partial

import psutil
import pytest

from app.desktop import api_key
from app.desktop.child import Child, ChildFailed, in_child
from app.errors import BadInput
from tests.support.system import until


async def test_results_errors_bugs_and_a_crash_each_come_back_as_what_they_are(caplog):
    async with contextlib.aclosing(Child()) as child:
        assert await child.call(partial(print, "stray output", flush=True)) is None
        assert await child.call(os.getpid) != os.getpid()
        with pytest.raises(BadInput, match="no API key"):
            await child.call(partial(api_key.checked, "two words"))
        with pytest.raises(ChildFailed, match="in the log"):
            await child.call(partial(int, "one"))
        assert "invalid literal" in caplog.text
        with pytest.raises(ChildFailed, match="without an answer"):
            await child.call(partial(signal.raise_signal, signal.SIGTERM))


@pytest.mark.parametrize("busy", [False, True])
async def test_closing_ends_it_whether_it_is_starting_or_at_work(busy):
    before = psutil.Process().children()
    child = Child()
    if busy:
        await child.call(os.getpid)
    call = asyncio.create_task(child.call(partial(time.sleep, 600)))
    await asyncio.sleep(0.01 if busy else 0)
    call.cancel()
    await child.aclose()
    await until(call.cancelled)
    assert set(psutil.Process().children()) <= set(before)


async def test_one_that_cannot_start_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    with pytest.raises(ChildFailed, match="did not run"):
        await in_child(os.getpid)
