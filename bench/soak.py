"""The tray app, window open and motion on, through 10,000 scenes, 50 server restarts and a rival."""

import contextlib
import time

import psutil

from app.desktop.places import find_places
from app.lighting.change import Change
from app.service.requests import Apply, Restore, Status
from bench.desk import Rival, ask, desk, worst_stall_ms
from bench.rigs import real_rig, shade, table
from bench.tray import IN_THE_TRAY, launched, mebibytes, open_window
from tests.support.product import holdlight
from tests.support.system import until


def vitals(phase, app, stall, unconfirmed):
    process = psutil.Process(app.pid)
    journal = sum(file.stat().st_size for file in find_places().data.glob("journal.*")) / 2**20
    sockets = len(process.net_connections("tcp"))
    return (
        phase,
        mebibytes(app),
        sockets,
        process.num_fds(),
        process.num_threads(),
        journal,
        stall,
        unconfirmed,
    )


async def measure():
    with real_rig("typical") as server:
        await holdlight("apply", "red", "blue", "--motion", "wave")
        async with desk(server.folder.parent) as screen:
            with launched(screen, *IN_THE_TRAY) as app:
                time.sleep(2)
                open_window(screen)
                rows = [vitals("Start", app, worst_stall_ms(1), 0)]
                for half in (5_000, 10_000):
                    failed = slowest = 0
                    for run in range(half - 5_000, half):
                        started = time.perf_counter()
                        failed += ask(Apply(Change(colours=(shade(run), shade(run * 7))))).exit_status != 0
                        slowest = max(slowest, time.perf_counter() - started)
                    rows.append(vitals(f"{half:,} scenes", app, slowest * 1000, failed))
                slowest = 0
                for _ in range(50):
                    server.stop()
                    slowest = max(slowest, worst_stall_ms(0.1))
                    server.start()
                    await until(lambda: ask(Status()).exit_status == 0)
                rows.append(vitals("50 restarts", app, slowest, ask(Status()).exit_status))
                with contextlib.closing(Rival(server.port)) as rival, rival.animating():
                    stall = worst_stall_ms(300)
                time.sleep(1)
                rows.append(vitals("5 min of a rival", app, stall, ask(Restore()).exit_status))
    headings = ("After", "MiB", "TCP sockets", "Open files", "Threads", "Journal MiB", "Slowest answer (ms)")
    return table((*headings, "Unconfirmed"), rows)
