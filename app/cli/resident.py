"""Start-up of the two ways to keep running: the tray app and `watch`."""

import asyncio
import sys
from argparse import Namespace
from contextlib import AbstractAsyncContextManager
from datetime import datetime
from functools import partial

from app.cli.for_clients import run_for_client
from app.cli.output import print_json, say
from app.cli.relay import on_reader_gone
from app.desktop.display import has_display, qt_problem, take_dark_and_light_from_the_portal
from app.desktop.notifications import native_notifier
from app.desktop.places import find_places
from app.desktop.session import Session
from app.desktop.signals import on_quit_signal
from app.errors import HoldlightError
from app.lighting.report import Report, State
from app.service.facade import Facade, Resident
from app.service.report_json import report_json
from app.service.role import Role
from app.service.writer import AlreadyRunning, resident_service

QUIET_SECONDS = 0.1  # an effects program would otherwise fill the terminal


def tray(arguments: Namespace) -> int:
    if not has_display():
        say("There is no display, so Holdlight runs as `holdlight watch`.")
        return watch(Namespace(**vars(arguments), json=False))
    try:
        if missing := qt_problem():
            raise HoldlightError(missing)
        take_dark_and_light_from_the_portal()
        from app.ui.application import run

        run(partial(_service, arguments, Role.TRAY), arguments.at_login)
    except AlreadyRunning:
        say("Holdlight is already running, and was asked to show its window.")
    except HoldlightError as problem:
        if not sys.stderr.isatty():  # started from a launcher, with no terminal to read the message in
            asyncio.run(_notify(str(problem)))
        raise
    return 0


def _service(arguments: Namespace, role: Role) -> AbstractAsyncContextManager[Resident]:
    commands = partial(run_for_client, demo=arguments.demo)
    return resident_service(find_places(arguments.demo), arguments.server, role, commands)


async def _notify(text: str) -> None:
    if notifier := native_notifier():
        try:
            await notifier.show("Holdlight did not start", text, {})
        except HoldlightError as problem:
            say(str(problem))


def watch(arguments: Namespace) -> int:
    asyncio.run(_watch(arguments))
    return 0


async def _watch(arguments: Namespace) -> None:
    async with _service(arguments, Role.WATCH) as service:

        async def run() -> None:
            await service.start(Session(native_notifier()))
            await _print_events(service, arguments.json)

        printing = asyncio.create_task(run())

        def stop() -> None:
            printing.cancel()

        def give_way_to_a_tray_app() -> None:
            if service.snapshot.summonses:
                asyncio.get_running_loop().call_later(0.05, stop)  # after the reply has left

        service.subscribe(give_way_to_a_tray_app)
        on_quit_signal(stop)
        on_reader_gone(stop)
        await asyncio.wait([printing])
        if not printing.cancelled():
            printing.result()
        if service.snapshot.summonses:
            say("The tray app is taking over.")


async def _print_events(service: Facade, as_json: bool) -> None:
    from app.cli.asking import remarks
    from app.cli.styled import Styled, print_lines
    from app.cli.table import print_report

    def line(text: str) -> None:
        print_lines(Styled(f"{datetime.now():%H:%M:%S} {text}"))

    news = asyncio.Event()
    service.subscribe(news.set)
    if not as_json:
        print_report(service.snapshot.report)
    fired = {job.key: job.last_fired for job in service.snapshot.automations}
    said: list[str] = []
    last = None if as_json else _gist(service.snapshot.report)
    while True:
        report = service.snapshot.report
        for job in service.snapshot.automations:
            if job.last_fired != fired.get(job.key) and not (as_json or job.shown_elsewhere):
                line(f"{job.key}: {job.outcome}")
            fired[job.key] = job.last_fired
        now = remarks(report)
        for remark in now:
            if remark not in said:
                say(remark)
        said = now
        if report.state is not State.APPLYING and _gist(report) != last:
            last = _gist(report)
            print_json(report_json(report)) if as_json else line(_describe(report))
        await asyncio.sleep(QUIET_SECONDS)
        await news.wait()
        news.clear()


def _gist(report: Report) -> object:
    return report.revision, report.paused, report.summary, [zone.state for zone in report.zones]


def _describe(report: Report) -> str:
    wrong = [f"{zone.layout.title}: {zone.reason}" for zone in report.in_state(State.DRIFTED, State.MISSING)]
    extras = (
        "paused" if report.paused else "",
        f"revision {report.revision}" if report.revision else "",
        *wrong[:6],
    )
    return " · ".join(filter(None, (f"{report.state.glyph} {report.summary}", *extras)))
