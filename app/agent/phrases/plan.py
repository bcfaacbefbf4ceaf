"""The requests that a sentence comes to, and what must be true after them. Making a plan changes nothing."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from app.agent.language.wishes import Scope, Target
from app.agent.looks import pieces, pieces_of
from app.agent.tools.actions import Request, as_one, change_of, request_for
from app.agent.tools.definitions import Action, Claim, Kind, SetLighting, UseScene
from app.errors import BadInput
from app.lighting.change import changed
from app.lighting.choice import Effect
from app.lighting.refs import Ref
from app.lighting.report import Layout
from app.lighting.scene import Scene, Source
from app.lighting.select import DETAILS, OTHER_WORDS, select, strips, words_in
from app.lighting.stage import Stage
from app.service.replies import Situation
from app.service.requests import Apply, SaveScene

AUTHOR = "a built-in phrase"
THE_BOARD = ("motherboard", *OTHER_WORDS["motherboard"])
STRIPS = ("strip", *OTHER_WORDS["strip"])
PLUGGED_IN = {"fan", "fans", "strip", "strips", "radiator", "pump", "cooler", "aio", "case"}


class InTheWay(BadInput):
    """It is understood, but the lights are in no state for it."""

    def __init__(self, message: str, instead: str = "") -> None:
        super().__init__(message)
        self.instead = instead  # a sentence that would help


class Plan:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.report = situation, situation.report
        self.requests: list[Request] = []
        self.remarks: list[str] = []  # why a wish needs no request
        self.sweeping = False  # it is for "everything else", of which a device that is away is no part
        self._claims: list[tuple[Claim, set[Ref]]] = []  # each with the pieces that it is still about
        self._touched: set[Ref] = set()
        self._scene, self._unfolded = situation.report.shown, list[Action]()

    @property
    def scene(self) -> Scene:
        """What would show after the plan so far."""
        situation = self.situation
        while self._unfolded:
            match tool := self._unfolded.pop(0):
                case UseScene(name):
                    self._scene = situation.scenes.named(name).over(self._scene)
                case SetLighting(zones) if not tool.keys:
                    change, refs = change_of(tool, situation), select(situation.rig, zones)
                    stage = Stage(situation.rig, seen={})
                    self._scene = changed(self._scene, change, refs=refs, stage=stage, source=Source())
        return self._scene

    @property
    def claims(self) -> list[Claim]:
        return [claim for claim, _ in self._claims]

    def refs(self, target: Target) -> list[Ref]:
        """None stand for the whole PC."""
        if target.scope is Scope.ALL:
            return []
        named = select(self.situation.rig, [id for name in target.names for id in self._meant_by(name)])
        if target.scope is not Scope.THESE:
            self.sweeping = True
            named = self.all_but(named)
        elif target.spared:
            others = self.all_but(self.refs(Target(Scope.THESE, target.spared)))
            parts = [ref for ref in named if ref.part and ref.whole in others]
            named = [ref for ref in others if ref in named or ref.whole in named] + parts
        if not named:
            raise BadInput("That leaves no lights to change.")
        return named

    def _meant_by(self, name: str) -> tuple[str, ...]:
        """In talk, a name can mean less than it does in a command."""
        refs = select(self.situation.rig, [name])
        if name in THE_BOARD:
            own = {zone.ref for zone in self.report.zones if _is_built_on(zone.layout)}
            return ids([ref for ref in refs if ref in own]) or (name,)
        if name in STRIPS:
            return ids(strips(self.situation.rig))
        if name in DETAILS and len(devices := {ref.device for ref in self._touched}) == 1:
            # "Cooler ring red, logo white" is not about the logo on the mouse.
            return ids([ref for ref in refs if ref.device in devices]) or (name,)
        return (name,)

    def all_but(self, spared: Sequence[Ref]) -> list[Ref]:
        rest: list[Ref] = []
        for zone in self.report.zones:
            if not (zone.layout.ignored or zone.theirs or zone.ref in spared):
                partly = any(ref.whole == zone.ref for ref in spared)
                rest += (
                    [ref for ref in pieces(zone) if ref.part and ref not in spared] if partly else [zone.ref]
                )
        return rest

    def use(self, tool: Action, effect_speed: int | None = None) -> None:
        request = request_for(tool, self.situation, AUTHOR)
        if isinstance(request, Apply) and isinstance(effect := request.change.shows, Effect):
            shows = replace(effect, speed=effect_speed)  # for which the tool has no argument
            request = replace(request, change=replace(request.change, shows=shows))
        self.send(request)
        self._unfolded.append(tool)

    def send(self, request: Request) -> None:
        if self.requests and (both := as_one(self.requests[-1], request)):
            self.requests[-1] = both
        else:
            self.requests.append(request)

    def save_aside(self, name: str, paint: Callable[["Plan"], None]) -> None:
        """Saves the look that `paint` would give as a scene that later tools can name, without showing it."""
        sketch = Plan(self.situation)
        sketch._scene = self.report.overlays.to_save(self.report.scene)
        paint(sketch)
        self.send(SaveScene(name, may_replace=False, scene=sketch.scene))
        scenes = self.situation.scenes
        with_it = replace(scenes, scenes={**scenes.scenes, name: sketch.scene})
        self.situation = replace(self.situation, scenes=with_it)

    def touch(self, refs: Sequence[Ref]) -> None:
        """What earlier wishes claimed of these lights need no longer hold."""
        touched, kept = self._pieces(refs), []
        self._touched |= touched
        for claim, about in self._claims:
            if not about & touched:
                kept.append((claim, about))
            elif not claim.zones and claim.kind in ("scene", "wallpaper", "motion"):
                continue
            elif rest := about - touched:
                in_use = [
                    ref
                    for ref in self._in_use()
                    if ref in rest and (ref.part or not self.situation.rig.facts(ref).parts)
                ]
                kept += (
                    [(replace(claim, zones=ids(in_use)), rest)] if in_use and len(claim.colours) < 2 else []
                )
        self._claims = kept

    def has_touched(self, refs: Sequence[Ref]) -> bool:
        return bool(self._touched & self._pieces(refs))

    def expect(
        self, kind: Kind, refs: Sequence[Ref] = (), colours: tuple[str, ...] = (), name: str = ""
    ) -> None:
        self.touch(refs)
        if self.sweeping and refs:
            in_use = {ref.whole for ref in self._in_use()}
            if not (refs := [ref for ref in refs if ref.whole in in_use]):
                return
        self._claims.append((Claim(kind, ids(refs), colours, name), self._pieces(refs)))

    def _pieces(self, refs: Sequence[Ref]) -> set[Ref]:
        return set(pieces_of(self.report, refs or [zone.ref for zone in self.report.zones]))

    def _in_use(self) -> list[Ref]:
        zones = (zone for zone in self.report.zones if zone.reported and not zone.state.absent)
        return [ref for zone in zones if not (zone.layout.ignored or zone.theirs) for ref in pieces(zone)]


def _is_built_on(zone: Layout) -> bool:
    """A header that takes plain RGB looks like any fixed light, but for the name that it was given."""
    return not (zone.sizes.resizable or words_in(zone.facts.name) & PLUGGED_IN)


def ids(refs: Sequence[Ref]) -> tuple[str, ...]:
    return tuple(ref.id for ref in refs)
