"""The request to the service that each acting tool stands for."""

from collections.abc import Sequence
from functools import partial
from typing import assert_never

import msgspec
from msgspec.structs import replace

from app.agent.tools import definitions as tools
from app.agent.tools.naming import unused
from app.errors import BadInput, unknown
from app.lighting.change import Change
from app.lighting.choice import Effect
from app.lighting.places import Place
from app.lighting.rig import folded
from app.lighting.rules import Rule
from app.lighting.select import select
from app.service import requests
from app.service.replies import Done, Outcome, SceneList, Situation
from app.service.requests import Asks

Request = Asks[Outcome | SceneList | Done]
LAST_REVISION = 2**63 - 1  # the most that SQLite counts


def request_for(tool: tools.Action, situation: Situation, author: str, repeated: bool = False) -> Request:
    apply = partial(requests.Apply, author=author, hints=False)
    match tool:
        case tools.SetLighting():
            return apply(change_of(tool, situation))
        case tools.UseWallpaper(follow):
            return apply(Change(follow=follow), wallpaper=True)
        case tools.UseScene(name):
            return apply(scene=situation.scenes.named(name).name)
        case tools.SaveScene(name, overwrite):
            return requests.SaveScene(name, may_replace=overwrite)
        case tools.RenameScene(name, to):
            return requests.RenameScene(name, to)
        case tools.DeleteScene(name):
            return requests.DeleteScene(name)
        case tools.AddRule():
            return _rule(tool, situation)
        case tools.DeleteRule(name):
            return requests.DeleteRule(name)
        case tools.PlaceZone():
            return _place(tool, situation)
        case tools.GoToRevision(revision):
            if abs(revision) > LAST_REVISION:
                raise BadInput("The history holds no such revision.")
            return apply(revision=revision)
        case tools.Reapply(zones):
            return requests.Restore(zones, resend=not repeated)  # forcing it again would wear flash memory
        case tools.BlinkZone(zone):
            return requests.Identify((zone,))
    assert_never(tool)


def as_one(first: Request, then: Request) -> Request | None:
    """One request that does both in one revision and one write, if there is one."""
    if not (isinstance(first, requests.Apply) and isinstance(then, requests.Apply)):
        return None
    if _is_only_changes(then):
        return replace(first, then=(*first.then, then.change))
    changes = (first.change, *first.then)
    if _is_only_changes(first) and not any(change.colours and not change.zones for change in changes):
        return replace(then, then=changes)  # a scene goes under what was asked for with it
    return None


def _is_only_changes(request: requests.Apply) -> bool:
    return not (request.wallpaper or request.scene or request.scene_step) and request.revision is None


def change_of(tool: tools.SetLighting, situation: Situation) -> Change:
    values = msgspec.to_builtins(tool)
    effect = values.pop("effect", "")
    change = msgspec.convert(values, Change)
    if effect:
        change = replace(change, shows=Effect(_effect_named(effect, tool.zones, situation)))
    if change == Change(change.zones):
        raise BadInput("Give at least one value to set.")
    if change.keys and not change.zones:
        keyboards = tuple(zone.id for zone in situation.report.zones if any(zone.layout.keys))
        if not keyboards:
            raise BadInput("OpenRGB names no keys on this PC.")
        return replace(change, zones=keyboards)
    return change


def _effect_named(typed: str, names: Sequence[str], situation: Situation) -> str:
    """The service would take any name for a device that is absent."""
    wanted = {ref.whole for ref in select(situation.rig, names)}
    zones = (zone for zone in situation.report.zones if zone.ref in wanted or not names)
    offered = {folded(effect): effect for zone in zones for effect in zone.layout.effects}
    if folded(typed) not in offered:
        raise unknown("effect", typed, offered.values())
    return offered[folded(typed)]


def _rule(tool: tools.AddRule, situation: Situation) -> requests.SaveRule:
    scene = tool.scene and situation.scenes.named(tool.scene).name
    try:
        rule = Rule(
            scene, off=not scene, start=tool.start, end=tool.end, days=tool.days, program=tool.program
        )
    except ValueError as problem:
        raise BadInput(f"That is no rule: {problem}.") from problem
    if same := next((each.name for each in situation.rules if each.rule == rule), None):
        return requests.SaveRule(same, rule, replacing=same)
    return requests.SaveRule(unused(rule.short_name, [each.name for each in situation.rules]), rule)


def _place(tool: tools.PlaceZone, situation: Situation) -> requests.EditZones:
    try:
        place = msgspec.convert({"start": tool.start, "end": tool.end}, Place)
    except msgspec.ValidationError as problem:
        raise BadInput(f"That is no place: {problem}.") from problem
    refs = select(situation.rig, [tool.zone])
    pieces = (piece for zone in situation.report.zones for piece in zone.layout.pieces)
    fans = max((piece.place.fans for piece in pieces if piece.ref in refs), default=0)
    return requests.EditZones((tool.zone,), place=replace(place, fans=fans))
