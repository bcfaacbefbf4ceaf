"""What a request changed besides the look, by reading before and after it, and how to take that back."""

from collections.abc import Iterator
from zlib import crc32

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from app.agent.tools.definitions import Kind
from app.lighting.named_scenes import Listing
from app.lighting.places import Place
from app.lighting.refs import Ref
from app.lighting.report import counted
from app.lighting.rig import Rig, folded, ref_of
from app.lighting.scene import Scene, Source
from app.lighting.wording import exact_names, joined
from app.service import requests
from app.service.replies import Situation

WayBack = (
    requests.DeleteScene
    | requests.RecoverScene
    | requests.RenameScene
    | requests.SaveRule
    | requests.DeleteRule
    | requests.EditZones
    | requests.ChangeSettings
    | requests.Pause
    | requests.TakeBack
)


class Deed(Struct, frozen=True):
    kind: Kind  # of the claim that owns up to it
    sentence: str
    way_back: tuple[WayBack, ...] = ()
    left: int = 0  # as in a Retreat


class Retreat(Struct, frozen=True):
    """The way back from one deed, which is open only while what it changed is as it left it."""

    steps: tuple[WayBack, ...]
    left: int

    def is_open(self, situation: Situation) -> bool:
        return self.left == _at_stake(self.steps[0], situation)


class Reversal(Struct, frozen=True, omit_defaults=True):
    """All that it takes to undo one turn and nothing else."""

    id: str
    revisions: tuple[int, ...] = ()
    rules_set_aside: tuple[str, ...] = ()
    retreats: tuple[Retreat, ...] = ()  # in the order in which to take them


def deeds_between(old: Situation, new: Situation) -> list[Deed]:
    deeds = [*_scenes(old.scenes, new.scenes), *_rules(old, new), *_places(old, new), *_switches(old, new)]
    return [replace(deed, left=_at_stake(deed.way_back[0], new)) if deed.way_back else deed for deed in deeds]


def fingerprint(scene: Scene) -> int:
    """Tells a look from any other, whatever the wallpaper that it follows has done."""
    look = replace(scene, chosen=None, source=Source())
    return _checksum(replace(look, palette=(scene.follows,), shares=()) if scene.follows else look)


def _at_stake(step: WayBack, situation: Situation) -> int:
    """A checksum of what this step would overwrite. A switch or a new name loses nothing."""
    match step:
        case requests.DeleteScene(name) | requests.RecoverScene(name):
            spelt = situation.scenes.spelling_of(name)
            return fingerprint(situation.scenes.scenes[spelt]) if spelt in situation.scenes.saved else 0
        case requests.DeleteRule(name) | requests.SaveRule(name):
            return _checksum([each.rule for each in situation.rules if each.name == name])
        case requests.EditZones(ids):
            places = _placed(situation.rig)
            return _checksum({ref.id: place for ref, place in places.items() if ref.zone_id in ids})
        case requests.ChangeSettings("sleep"):
            return _checksum(float(situation.idle_minutes))
    return 0


def _checksum(value: object) -> int:
    return crc32(msgspec.json.encode(value, order="deterministic"))


def _scenes(old: Listing, new: Listing) -> Iterator[Deed]:
    gone = [name for name in old.saved if name not in new.saved]
    came = [name for name in new.saved if name not in old.saved]
    if len(gone) == len(came) == 1 and old.scenes[gone[0]].same_look(new.scenes[came[0]]):
        back = requests.RenameScene(came[0], gone[0])
        yield Deed("renamed", f"The scene “{gone[0]}” is now called “{came[0]}”.", (back,))
        return
    earlier = {folded(name): old.scenes[name] for name in old.saved}
    for name in new.saved:
        if (was := earlier.pop(folded(name), None)) is None:
            instead = ", in place of the built-in one" if old.spelling_of(name) else ""
            yield Deed("saved", f"The scene “{name}” is saved{instead}.", (requests.DeleteScene(name),))
        elif not was.same_look(new.scenes[name]):
            sentence = f"The scene “{name}” is saved, in place of the one that had that name."
            yield Deed("saved", sentence, (requests.RecoverScene(name),))
    for name in gone:
        if folded(name) in earlier:
            returned = ", and the built-in one is back" if new.spelling_of(name) else ""
            yield Deed("deleted", f"The scene “{name}” is deleted{returned}.", (requests.RecoverScene(name),))


def _rules(old: Situation, new: Situation) -> Iterator[Deed]:
    was, now = ({each.name: each.rule for each in situation.rules} for situation in (old, new))
    for name, rule in now.items():
        if rule and name not in was:
            idle = "" if new.resident else " Rules work only while the app runs."
            yield Deed("rule", f"There is a rule: {rule.describe()}.{idle}", (requests.DeleteRule(name),))
    for name, rule in was.items():
        if name not in now:
            yield Deed(
                "deleted", f"The rule “{name}” is deleted.", (requests.SaveRule(name, rule),) if rule else ()
            )


def _places(old: Situation, new: Situation) -> Iterator[Deed]:
    was, now = _placed(old.rig), _placed(new.rig)
    if not (moved := {ref.whole for ref in was | now if was.get(ref) != now.get(ref)}):
        return
    # A return to the guess drops the parts' places too, so those that there were come after it.
    guess = requests.EditZones(tuple(ref.id for ref in moved), guess_place=True)
    own = (requests.EditZones((ref.id,), place=place) for ref, place in was.items() if ref.whole in moved)
    names = exact_names([zone for zone in new.report.zones if zone.ref in moved], new.report)
    yield Deed("placed", f"The picture of the PC has the {joined(names)} in another place.", (guess, *own))


def _placed(rig: Rig) -> dict[Ref, Place]:
    places = {ref: rig.facts(ref).place for ref in rig.refs()}
    places |= {ref_of(ref, part): part.place for ref in rig.refs() for part in rig.facts(ref).parts}
    return {ref: place for ref, place in places.items() if place}


def _switches(old: Situation, new: Situation) -> Iterator[Deed]:
    if old.night.enabled != new.night.enabled:
        state = f"on, from {new.night.start} to {new.night.end}" if new.night.enabled else "off"
        back = requests.ChangeSettings("night", {"enabled": old.night.enabled})
        yield Deed("changed", f"Night hours are {state}.", (back,))
    if old.idle_minutes != new.idle_minutes:
        state = (
            f"go off after {new.idle_minutes:g} min of idling"
            if new.idle_minutes
            else "stay on while you are idle"
        )
        back = requests.ChangeSettings("sleep", {"off_after_idle_minutes": old.idle_minutes})
        yield Deed("changed", f"The lights are set to {state}.", (back,))
    if old.report.paused != new.report.paused:
        sentence = (
            "Holdlight is paused: it writes only when you ask."
            if new.report.paused
            else "Automatic writes are on."
        )
        yield Deed("changed", sentence, (requests.Pause(old.report.paused),))
    already = {zone.id for zone in old.report.zones if zone.theirs}
    if left := tuple(zone.id for zone in new.report.zones if zone.theirs and zone.id not in already):
        sentence = f"Left to another program: {counted(len(left), 'zone')}."
        yield Deed("changed", sentence, (requests.TakeBack(left),))
