"""Checks the server, each device, the files and every automation, with a fix for each problem."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from app.engine.policy import ALL_PER_DAY
from app.lighting.report import Report, State, Why, ZoneReport, counted
from app.service.remedies import EMPTY_HEADERS, list_headers, remedy_for
from app.service.requests import Check

if TYPE_CHECKING:
    from app.service.service import Service

NO_DEVICES = "Check that OpenRGB itself lists your devices; it may lack permission to reach USB and I2C."
NOT_RUNNING = "Start `holdlight` or `holdlight watch`."


def examine(service: "Service") -> Iterator[Check]:
    report = service.report
    yield server_check(report)
    if report.protocol:
        for key, zones in groupby(report.zones, lambda zone: zone.layout.device_id):
            yield from _device_checks(service, key, list(zones))
        if empty := report.in_state(State.EMPTY):
            yield Check("Devices", "Empty headers", "problem", list_headers(empty), EMPTY_HEADERS)
    for note in report.notes:
        yield Check("Files", "Problem", "problem", note, "Mend what the message names.")
    for document in (service.settings, service.engine.rig):
        if not document.problem:
            state = str(document.path) if document.path.exists() else f"{document.path} (not written yet)"
            yield Check("Files", document.path.name, "ok", state)
    yield from automation_checks(service)


def server_check(report: Report) -> Check:
    if report.protocol is None:
        return Check(
            "OpenRGB", "Server", "problem", f"{report.server}: {report.problem}", how_to_start(report)
        )
    if report.no_devices:
        return Check("OpenRGB", "Server", "problem", f"{report.server} reports no devices", NO_DEVICES)
    detail = f"{report.server}, protocol {report.protocol}"
    if report.protocol < 6:
        fix = "OpenRGB 1.0 announces changes at once."
        return Check("OpenRGB", "Server", "warning", f"{detail}: changes are polled, zone modes unseen", fix)
    return Check("OpenRGB", "Server", "ok", detail)


def how_to_start(report: Report) -> str:
    from app.desktop import openrgb_program  # every command loads this module, and few need these

    host, _, port = report.server.rpartition(":")
    if host != "127.0.0.1":
        return f"Check that OpenRGB's SDK server runs on {host}, or give another address."
    program = openrgb_program.find()
    command = " ".join(openrgb_program.server_command(program or ["openrgb"], int(port)))
    return (
        f"Start it with: {command}" if program else f"Install OpenRGB from openrgb.org, then run: {command}"
    )


def _device_checks(service: "Service", key: str, zones: list[ZoneReport]) -> Iterator[Check]:
    label = zones[0].layout.device_label
    wrong = [zone for zone in zones if remedy_for(zone)]
    for zone in wrong:
        mild = zone.state is State.DEFERRED or zone.why is Why.UNCONFIRMABLE
        finding = f"{zone.state}: {zone.reason}"
        yield Check("Devices", zone.layout.title, "warning" if mild else "problem", finding, remedy_for(zone))
    set_up = [zone for zone in zones if zone.state is not State.EMPTY]
    if set_up and not wrong:
        detail = service.report.only([zone.id for zone in set_up]).summary
        if unconfirmed := sum(zone.layout.unchecked for zone in set_up):
            detail += f"; {counted(unconfirmed, 'name')} not checked by eye"
        if any(zone.wears_flash for zone in zones):
            detail += f"; {service.engine.flash.counts(key)[0]} of {ALL_PER_DAY} flash writes today"
        yield Check("Devices", label, "ok", detail)
    for zone in zones:
        if zone.layout.warning and zone.layout.unchecked:
            fix = "See what it lights: holdlight zone NAME --identify"
            yield Check("Devices", zone.layout.title, "warning", zone.layout.warning, fix)


def automation_checks(service: "Service") -> Iterator[Check]:
    from app.desktop import autostart

    settings, log = service.settings.value, service.automations.log
    login = autostart.status()
    restores = settings.drift.restore_automatically
    night = f"{settings.night.start} to {settings.night.end}"
    # Name, title, whether it is on, whether the owner turned it on, and what it does.
    automations = (
        ("wallpaper", "Wallpaper", settings.wallpaper.follow, bool(settings.wallpaper.path), ""),
        ("wake", "Wake", True, settings.sleep.off_on_sleep or settings.sleep.rescan_after_wake, ""),
        ("lock", "Screen lock", settings.sleep.off_on_lock, True, ""),
        ("night", "Night hours", settings.night.enabled, True, night),
        ("drift", "Drift watch", True, restores, "Restores automatically" if restores else ""),
    )
    fixes = {
        "wallpaper": "Name a picture or folder under Settings, Wallpaper, or turn following off.",
        "drift": "Start a notification service, or turn notifications off in Settings.",
    }
    for name, title, on, chosen, doing in automations:
        live, detail = log.status.get(name, (False, "it has not started yet"))
        failure = service.tasks.failures.get("power" if name in ("wake", "lock") else name)
        if not on:
            found = ("off", "Turned off", "")
        elif not service.resident:
            found = ("problem" if chosen or login.enabled else "off", "Holdlight is not running", NOT_RUNNING)
        elif failure:
            found = ("problem", failure, "Restart Holdlight.")
        elif not live:
            found = (
                "problem",
                detail,
                fixes.get(name, "Turn it off in Settings; this desktop does not tell."),
            )
        elif service.report.paused:
            found = ("warning", "Paused", "Run `holdlight resume`.")
        else:
            found = ("ok", f"Live. {detail or doing}", "")
        yield Check("Automations", title, *found, *log.last_fired.get(name, (None, "")))  # type: ignore[arg-type]
    if login.problem:
        found = ("problem", login.problem, "Turn it off and on again in Settings.")
    else:
        found = ("ok", "Live. The entry is in place", "") if login.enabled else ("off", "Turned off", "")
    yield Check("Automations", "Start at login", *found, *log.last_fired.get("autostart", (None, "")))  # type: ignore[arg-type]
