"""Checks the server, each device, the files and every automation, with a fix for each problem."""

from collections.abc import Iterator
from itertools import groupby

from app.automations.job import Job
from app.automations.login import LoginStart
from app.automations.registry import Automations
from app.engine.engine import Engine
from app.engine.policy import ALL_PER_DAY
from app.lighting.remedies import (
    EMPTY_HEADERS,
    NO_DEVICES,
    WINDOWS_RIGHTS,
    list_headers,
    remedy_for,
    unseen_for_lack_of_rights,
)
from app.lighting.report import Report, State, Why, ZoneReport, counted
from app.service.replies import Check, Described, Health, Particulars, Topic
from app.storage.documents import Document
from app.storage.settings import Settings


class Examiner:
    def __init__(self, engine: Engine, settings: Document[Settings], automations: Automations) -> None:
        self._engine, self._settings, self._automations = engine, settings, automations

    def examine(self, report: Report) -> Iterator[Check]:
        yield _server_check(report)
        if report.protocol:
            for key, zones in groupby(report.zones, lambda zone: zone.ref.device):
                yield from self._device_checks(report, key, list(zones))
            if empty := report.in_state(State.EMPTY):
                yield Check(
                    Topic.DEVICES, "Empty headers", Health.PROBLEM, list_headers(empty), fix=EMPTY_HEADERS
                )
            if not report.no_devices and (unseen := unseen_for_lack_of_rights(report.zones)):
                finding = (
                    f"OpenRGB lists no {' and no '.join(unseen)}, which is right only if yours has no lights"
                )
                yield Check(
                    Topic.DEVICES, "Administrator rights", Health.WARNING, finding, fix=WINDOWS_RIGHTS
                )
        jobs = self._automations.jobs()
        yield from self._file_checks(report, told={job.detail for job in jobs})
        for job in jobs:
            level, detail, fix = self._health_of(job, report)
            yield Check(
                Topic.AUTOMATIONS,
                job.title,
                level,
                detail,
                fix=fix,
                last_fired=job.last_fired,
                outcome=job.outcome,
            )

    def describe(self, report: Report, running: str) -> Particulars:
        devices = tuple(
            Described(device, key=lane.key, traits=lane.target().traits) if lane else Described(device)
            for device, lane in self._engine.roster.devices
        )
        known = [facts.openrgb.serial for facts in self._engine.rig.value.devices.values()]
        return Particulars(
            server=report.server,
            checks=tuple(self.examine(report)),
            protocol=report.protocol,
            running=running,
            devices=devices,
            serials=(*known, *(described.device.serial for described in devices)),
            settings=self._settings.value,
        )

    def _device_checks(self, report: Report, key: str, zones: list[ZoneReport]) -> Iterator[Check]:
        set_up = [zone for zone in zones if zone.state is not State.EMPTY]
        wrong = [zone for zone in set_up if zone.state.counts_against and zone.state is not State.APPLYING]
        for zone in wrong:
            mild = zone.state is State.DEFERRED or zone.why is Why.UNCONFIRMABLE
            level, finding = Health.WARNING if mild else Health.PROBLEM, f"{zone.state}: {zone.reason}"
            yield Check(Topic.DEVICES, zone.layout.title, level, finding, fix=remedy_for(zone))
        if set_up and not wrong:
            detail = report.only([zone.id for zone in set_up]).summary
            if unchecked := [zone for zone in set_up if zone.layout.unchecked]:
                detail += f"; {counted(len(unchecked), 'name')} not checked by eye"
            if any(zone.wears_flash for zone in zones):
                detail += f"; {self._engine.flash.counts(key)[0]} of {ALL_PER_DAY} flash writes today"
            yield Check(Topic.DEVICES, zones[0].layout.device_label, Health.OK, detail)
        for layout in (zone.layout for zone in zones):
            if layout.warning and layout.unchecked:
                fix = "See what it lights: holdlight zone NAME --identify"
                yield Check(Topic.DEVICES, layout.title, Health.WARNING, layout.warning, fix=fix)

    def _file_checks(self, report: Report, told: set[str]) -> Iterator[Check]:
        for note in (note for note in report.notes if note not in told):
            yield Check(Topic.FILES, "Problem", Health.PROBLEM, note, fix="Mend what the message names.")
        for document in (self._settings, self._engine.rig):
            if not document.problem:
                state = str(document.path) if document.path.exists() else f"{document.path} (not written yet)"
                yield Check(Topic.FILES, document.path.name, Health.OK, state)

    def _health_of(self, job: Job, report: Report) -> tuple[Health, str, str]:
        if not job.on:
            return Health.OFF, "Turned off", ""
        if job.needs_app and not self._engine.resident:
            expected = job.chosen or self._automations.the(LoginStart).entry.enabled
            level = Health.PROBLEM if expected else Health.OFF
            return level, "Holdlight is not running", "Start `holdlight` or `holdlight watch`."
        if not job.live:
            return Health.PROBLEM, job.detail, job.fix
        if job.needs_app and report.paused:
            return Health.WARNING, "Paused", "Run `holdlight resume`."
        return Health.OK, f"Live. {job.detail}", ""


def _server_check(report: Report) -> Check:
    level, detail, fix = Health.OK, f"{report.server}, protocol {report.protocol}", ""
    if report.protocol is None:
        level, detail, fix = Health.PROBLEM, f"{report.server}: {report.problem}", report.remedy
    elif report.no_devices:
        level, detail, fix = Health.PROBLEM, f"{report.server} reports no devices", NO_DEVICES
    elif report.protocol < 6:
        level, fix = Health.WARNING, "OpenRGB 1.0 announces changes at once."
        detail += ": changes are polled, zone modes unseen"
    return Check(Topic.OPENRGB, "Server", level, detail, fix=fix)
