"""What the service does for each request."""

import os
import time
from collections.abc import Sequence
from functools import singledispatch
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from app.engine.policy import Cause
from app.errors import BadInput, Unreachable
from app.lighting.change import Change, changed
from app.lighting.device import to_text
from app.lighting.judge import CANNOT_CONFIRM
from app.lighting.report import counted
from app.lighting.rig import device_of
from app.lighting.scene import Scene, Source
from app.lighting.select import select, zones_of
from app.service import requests
from app.service.doctor import examine
from app.service.requests import Reply, Request

if TYPE_CHECKING:
    from app.service.service import Service


async def answer(service: "Service", request: Request) -> Reply:
    return await _answer(request, service)


@singledispatch
async def _answer(request: object, service: "Service") -> Reply:
    raise TypeError(f"{request!r} is no request")


@_answer.register(requests.Status)
async def _status(request: requests.Status, service: "Service") -> Reply:
    ids = await _select(service, request.zones)
    if service.resident:
        await service.engine.confirm(keys=())
    elif service.demo:
        await service.engine.settled()
    return Reply(service.report, _addressed(service, ids), selected=tuple(ids))


@_answer.register(requests.Apply)
async def _apply(request: requests.Apply, service: "Service") -> Reply:
    change, source, scenes = request.change, Source(), service.scenes
    given = (change.colours, request.image, request.wallpaper, request.scene, request.revision is not None)
    if sum(map(bool, given)) > 1:
        raise BadInput("Give only one of: colours, an image, the wallpaper, a scene, a revision.")
    if change.zones and (request.scene or request.revision is not None):
        raise BadInput("A scene covers every zone, so it cannot be given to some.")
    if request.image:
        from app.desktop.pictures import picture_of

        path = Path(request.image)
        change = replace(change, colours=(await picture_of(path, service.places.cache)).palette)
        source = Source("image", to_text(os.fsencode(path.name)))
    elif request.wallpaper:
        picture, source = await service.automations.wallpaper.read_now()
        change = replace(change, colours=picture.palette)

    ids = await _select(service, change.zones)
    start = scenes.named(request.scene) if request.scene else scenes.scene
    if request.revision is not None:
        start = scenes.revision(request.revision).scene
    scene = scenes.after(start, change, ids, source)
    if not request.wallpaper and scene.palette != scenes.scene.palette:
        # Whichever wallpaper is up now is older than these colours, and must not replace them later.
        service.journal.remember("wallpaper", service.automations.wallpaper.stamp if service.resident else "")
    if ids:
        _take_back(service, zones_of(service.engine.rig.value, ids))
    scenes.declare(scene, request.author, _keys(ids))
    declared = scenes.current
    reply = await _confirmed(service, ids)
    own = [id for id, choice in scene.zones.items() if choice.colours or choice.effect or choice.off]
    whole_scene = request.scene or request.revision is not None
    if scenes.current is not declared and (whole_scene or _undone(scenes.scene, change, ids)):
        return replace(
            reply, superseded=True, message="A newer scene was declared before this one was confirmed."
        )
    if change.colours and own and not ids:
        return replace(
            reply, message=f"Own choices stay for {counted(len(own), 'zone')}; --follow drops them."
        )
    return reply


@_answer.register(requests.Undo)
async def _undo(request: requests.Undo, service: "Service") -> Reply:
    await service.engine.roster.connection.current()
    service.scenes.undo(request.author)
    return await _confirmed(service)


@_answer.register(requests.Restore)
async def _restore(request: requests.Restore, service: "Service") -> Reply:
    ids = await _select(service, request.zones)
    service.engine.enqueue(Cause.RESEND if request.resend else Cause.REQUEST, _keys(ids))
    return await _confirmed(service, ids)


@_answer.register(requests.KeepTheirs)
async def _keep_theirs(request: requests.KeepTheirs, service: "Service") -> Reply:
    ids = await _select_zones(service, request.zones)
    await service.engine.confirm(keys=())
    zones = service.report.only(ids).zones if ids else service.report.restorable
    if zones:
        service.engine.set_kept(theirs=service.engine.look.theirs | {zone.id for zone in zones})
        service.journal.add_event("kept theirs", "you", ", ".join(zone.layout.title for zone in zones))
    return Reply(service.report, message=f"Left to another program: {counted(len(zones), 'zone')}.")


@_answer.register(requests.TakeBack)
async def _take_back_request(request: requests.TakeBack, service: "Service") -> Reply:
    ids = await _select_zones(service, request.zones)
    _take_back(service, ids or list(service.engine.look.theirs))
    return await _confirmed(service, ids)


@_answer.register(requests.Pause)
async def _pause(request: requests.Pause, service: "Service") -> Reply:
    engine = service.engine
    await engine.roster.connection.current()
    if request.paused != engine.paused:
        engine.set_paused(request.paused)
        service.journal.add_event("pause", "you", "paused" if request.paused else "resumed")
        if not request.paused:
            service.update_night()
            engine.enqueue(Cause.RESUME)
        if service.resident:
            service.automations.catch_up()
    message = (
        "Paused: Holdlight writes only when you ask it to." if request.paused else "Automatic writes are on."
    )
    return replace(await _confirmed(service), message=message)


@_answer.register(requests.Snooze)
async def _snooze(request: requests.Snooze, service: "Service") -> Reply:
    service.journal.remember("snoozed_until", time.time() + request.minutes * 60)
    service.changed()
    await service.engine.confirm(keys=())
    quiet = f"No drift notifications for {counted(request.minutes, 'minute')}."
    return Reply(
        service.report, message=quiet if request.minutes else "Drift notifications are no longer snoozed."
    )


@_answer.register(requests.EditZones)
async def _edit_zones(request: requests.EditZones, service: "Service") -> Reply:
    ids = await _select_zones(service, request.zones)
    if request.leds is not None:
        _require_server(service)
    service.rig_editor.edit_zones(request, ids, service.report)
    if request.ignore is False:
        _take_back(service, ids)
    return await _confirmed(service, ids)


@_answer.register(requests.EditDevices)
async def _edit_devices(request: requests.EditDevices, service: "Service") -> Reply:
    ids = await _select(service, request.zones)
    service.rig_editor.edit_devices(request, _keys(ids) or [])
    return await _confirmed(service, ids)


@_answer.register(requests.Headers)
async def _headers(request: requests.Headers, service: "Service") -> Reply:
    await _status(requests.Status(), service)
    _require_server(service)
    empty = [zone.layout for zone in service.report.empty_headers]
    ids = tuple(layout.id for layout in empty)
    headers = counted(len(ids), "header")
    if not ids:
        return Reply(service.report, (), "No header is empty.")
    if request.answer == "light":
        service.rig_editor.light_uncounted(empty)
        return await _confirmed(service, ids)
    if request.answer == "unused":
        service.rig_editor.edit_zones(requests.EditZones(ids, ignore=True), list(ids), service.report)
        return replace(await _confirmed(service, ids), message=f"Marked as unused: {headers}.")
    return Reply(service.report, ids)


@_answer.register(requests.Forget)
async def _forget(request: requests.Forget, service: "Service") -> Reply:
    ids = await _select_zones(service, request.zones)
    _require_server(service)
    gone = service.rig_editor.forget(ids)
    service.scenes.drop_choices(gone)
    return replace(await _confirmed(service), message=f"Forgot {counted(len(gone), 'zone')}.")


@_answer.register(requests.SameDevice)
async def _same_device(request: requests.SameDevice, service: "Service") -> Reply:
    await service.engine.roster.connection.current()
    _require_server(service)
    service.rig_editor.answer(request.question, request.known)
    return await _confirmed(service)


@_answer.register(requests.Identify)
async def _identify(request: requests.Identify, service: "Service") -> Reply:
    named = await _select(service, request.zones)
    ids = zones_of(service.engine.rig.value, named)
    _require_server(service)
    try:
        await service.patterns.blink(ids, request.seconds)
    finally:
        service.patterns.clear(ids)
    reply = await _confirmed(service, ids)
    lanes = [service.engine.lanes.get(key) for key in _keys(ids) or ()]
    zones = counted(len(ids), "zone")
    if all(lane and not lane.channel.echo.inexact for lane in lanes):
        return replace(
            reply, message=f"OpenRGB reported the test pattern on {zones}. Only you can see what lit up."
        )
    return replace(reply, message=f"The test pattern was sent to {zones}; {CANNOT_CONFIRM}.")


@_answer.register(requests.Scenes)
async def _scenes(request: requests.Scenes, service: "Service") -> Reply:
    message = ""
    if request.save:
        service.scenes.save(request.save)
        message = f"Saved the scene as {request.save.strip()}."
    if request.delete:
        service.scenes.delete(request.delete)
        message = f"Deleted the scene {request.delete}."
    return Reply(service.report, message=message, scenes=service.scenes.all_named())


@_answer.register(requests.History)
async def _history(request: requests.History, service: "Service") -> Reply:
    return Reply(service.report, history=tuple(service.journal.history(request.limit)))


@_answer.register(requests.Doctor)
async def _doctor(request: requests.Doctor, service: "Service") -> Reply:
    await _status(requests.Status(), service)
    return Reply(service.report, checks=tuple(examine(service)))


@_answer.register(requests.Launch)
async def _launch(request: requests.Launch, service: "Service") -> Reply:
    return Reply(service.report, handing_over=service.on_launch(request.tray))


async def _select(service: "Service", names: Sequence[str]) -> list[str]:
    await service.engine.roster.connection.current()
    if names and not service.engine.rig.value.devices:
        _require_server(service)
    return select(service.engine.rig.value, names) if names else []


async def _select_zones(service: "Service", names: Sequence[str]) -> list[str]:
    """For requests that are about whole zones."""
    ids = await _select(service, names)
    for id in ids:
        (whole,) = zones_of(service.engine.rig.value, [id])
        if id != whole:
            raise BadInput(
                f"{id.rpartition('/')[2]!r} is a part of the zone {whole}. Name the zone for this."
            )
    return ids


def _undone(scene: Scene, change: Change, ids: Sequence[str]) -> bool:
    """Whether a later declaration has overridden this change."""
    try:
        return changed(scene, change, ids, scene.source) != scene
    except BadInput:  # the palette no longer has the colour that it picked
        return True


def _require_server(service: "Service") -> None:
    report = service.report
    if report.protocol is None:
        raise Unreachable(f"Cannot reach OpenRGB at {report.server}: {report.problem}. Nothing changed.")


def _keys(ids: Sequence[str]) -> list[str] | None:
    return list(dict.fromkeys(device_of(id) for id in ids)) or None


def _addressed(service: "Service", ids: Sequence[str]) -> tuple[str, ...] | None:
    return tuple(zones_of(service.engine.rig.value, ids)) or None


def _take_back(service: "Service", ids: Sequence[str]) -> None:
    engine = service.engine
    if engine.look.theirs.intersection(ids):
        with engine.retargeting(Cause.RESEND):
            engine.set_kept(theirs=engine.look.theirs.difference(ids))


async def _confirmed(service: "Service", ids: Sequence[str] = ()) -> Reply:
    """The report once the writes are done. A single command waits for all, as its process is about to end."""
    if service.resident:
        service.automations.drift.owner_stepped_in()
    await service.engine.confirm(_keys(ids) if service.resident else None)
    return Reply(service.report, _addressed(service, ids))
