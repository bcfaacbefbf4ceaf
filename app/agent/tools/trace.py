"""What one turn did, told apart from what a wallpaper, a rule or another program did meanwhile."""

from collections.abc import Iterable, Sequence
from secrets import token_hex

from msgspec.structs import replace

from app.agent.looks import Comparison, differs, is_dark
from app.agent.tools.actions import Request
from app.agent.tools.deeds import Deed, Retreat, Reversal
from app.lighting.merge import carried, differences
from app.lighting.refs import Ref
from app.lighting.report import Report, State, Why, ZoneReport
from app.lighting.select import select
from app.lighting.styles import Motion
from app.service import requests
from app.service.replies import Situation


def answerable(zones: Iterable[ZoneReport], named: bool) -> list[ZoneReport]:
    """The zones that must be in sync for a change to these to count as done."""
    zones = list(zones)
    excused = (State.UNMANAGED, State.EMPTY) if named else (State.UNMANAGED, State.EMPTY, State.AWAY)
    return [zone for zone in zones if zone.state not in excused] or zones


def unconfirmed(zones: Iterable[ZoneReport]) -> list[ZoneReport]:
    return [zone for zone in zones if zone.state is not State.IN_SYNC]


class Trace:
    def __init__(self, situation: Situation) -> None:
        self.situation = situation  # with the latest read of all
        self.before = situation.report  # how the lights would be without this turn
        self.left = situation.report  # as its last action left them
        self.acted = False
        self.done: list[Request] = []  # what the service took on
        self.errors: list[str] = []  # why it refused the rest; these may echo a model
        self.remarks: list[str] = []  # the service's
        self.deeds: list[Deed] = []
        self.revisions: list[int] = []
        self.undid: list[str] = []  # the ids of earlier turns
        self.rules_set_aside: list[str] = []
        self.addressed: set[Ref] = set()  # the zones that its actions named or altered
        self.owed: set[Ref] = set()  # the ones among them that readback must confirm
        self.reached: set[Ref] = set()  # the zones and parts that they were for
        self.mixed: set[Ref] = set()  # those that both it and others changed, so that no one is to blame
        self.lost: set[str] = set()  # what it had declared and others changed, as of its last action

    @property
    def report(self) -> Report:
        return self.situation.report

    @property
    def own(self) -> Comparison:
        return Comparison(self.before, self.left)

    @property
    def now(self) -> Comparison:
        return Comparison(self.before, self.report)

    def find(self, names: Sequence[str]) -> list[Ref]:
        """The zones and parts that these names mean. No names mean every zone."""
        return select(self.situation.rig, names) if names else [zone.ref for zone in self.report.zones]

    def did(self, *kinds: type) -> bool:
        return any(isinstance(request, kinds) for request in self.done)

    @property
    def altered(self) -> list[Ref]:
        """The zones that this turn made look different."""
        return [new.ref for old, new in self.own.pairs(self.addressed) if differs(old, new)]

    @property
    def changed(self) -> bool:
        declared = bool(self.revisions) and self.left.scene != self.before.scene
        return declared or bool(self.deeds or self.rules_set_aside or self.altered)

    @property
    def failures(self) -> list[ZoneReport]:
        return unconfirmed(zone for zone in self.report.zones if zone.ref in self.owed)

    @property
    def only_unconfirmable(self) -> bool:
        """Whether nothing is wrong but a readback that proves nothing."""
        return {zone.why for zone in self.failures} == {Why.UNCONFIRMABLE}

    @property
    def stands_still(self) -> bool:
        """Whether it asked for motion, and nothing moves."""
        applied = (each for each in self.done if isinstance(each, requests.Apply))
        asked = any(change.motion for each in applied for change in (each.change, *each.then))
        moving = any(zone.still and zone.state is State.IN_SYNC for zone in self.report.zones)
        return asked and self.report.shown.motion is not Motion.NONE and not moving

    @property
    def overtaken(self) -> bool:
        """Whether a later choice, a rule or an absence has taken the place of what it declared."""
        return bool(self.lost or self._lost_since())

    @property
    def reversal(self) -> Reversal | None:
        retreats = tuple(Retreat(deed.way_back, deed.left) for deed in reversed(self.deeds) if deed.way_back)
        if not (self.revisions or self.rules_set_aside or retreats):
            return None
        return Reversal(token_hex(3), tuple(self.revisions), tuple(self.rules_set_aside), retreats)

    def catch_up(self) -> None:
        """Ahead of an action: what others have done since the last becomes part of how things were."""
        report = self.report
        if not self.acted:
            self.before = self.left = report
            return
        self.lost |= self._lost_since()
        since = Comparison(self.left, report).pairs(zone.ref for zone in report.zones)
        theirs = {new.ref: new for old, new in since if differs(old, new)}
        self.mixed |= theirs.keys() & set(self.altered)
        self.before = replace(
            self.before,
            scene=carried(self.before.scene, old=self.left.scene, new=report.scene),
            overlays=self.before.overlays if report.overlays == self.left.overlays else report.overlays,
            zones=tuple(
                old if old.ref in self.mixed else theirs.get(old.ref, old) for old in self.before.zones
            ),
        )
        self.left = report

    def note(self, zones: Sequence[ZoneReport], named: bool) -> list[ZoneReport]:
        """After an action that reached these zones. Returns those that readback must confirm."""
        owed = answerable(zones, named)
        self.addressed.update(zone.ref for zone in zones)
        self.owed.update(zone.ref for zone in owed)
        self.lost -= differences(self.left.shown, self.report.shown)
        self.left = self.report
        return owed

    def _lost_since(self) -> set[str]:
        left, now = self.left, self.report
        if now is left:
            return set()
        lost = differences(self.before.shown, left.shown) & differences(left.shown, now.shown)
        lit = [new for old, new in Comparison(left, now).pairs(self.altered) if not is_dark(old)]
        darkened = lit and all(is_dark(zone) and zone.state is State.IN_SYNC for zone in lit)
        return lost | {"power"} if darkened else lost
