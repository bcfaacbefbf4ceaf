"""What lies over the scene for a while, without changing it: a rule's scene, night hours, an absence."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.absence import Reason
from app.lighting.change import Change
from app.lighting.levels import Level
from app.lighting.named_scenes import NamedScene
from app.lighting.scene import Meanwhile, Scene

NIGHTLY = (Level.BRIGHTNESS, Level.WARMTH)
NOTHING_MEANWHILE = Meanwhile()
RELIT = 50


class Night(Struct, frozen=True):
    key: str  # tells this night from any other
    until: str
    brightness: int  # at most
    warmth: int  # at least


class RuleInForce(Struct, frozen=True):
    key: str  # tells this time that it applies from any other
    name: str
    lasts: str  # such as "until 07:00"
    look: NamedScene | None  # None is dark

    @property
    def darkens(self) -> bool:
        """So does a scene that was saved with the lights off."""
        return self.look is None or not self.look.scene.power

    def takes(self, change: Change, own: Scene) -> bool:
        """Whether a change ends with the rule: any to its scene while that shows, or a zone's in its dark."""
        return own.power if self.look else bool(change.zones)

    def was_edited_in(self, meanwhile: Meanwhile) -> bool:
        """Edits are for one time that it applies, and for the scene that it had then."""
        if meanwhile.rule != self.key or meanwhile.scene is None:
            return False
        return meanwhile.scene.name == (self.look.name if self.look else "")

    def describe(self) -> str:
        return f"{self.look.name if self.look else 'Lights off'} {self.lasts}, by the rule {self.name}"


class Overlays(Struct, frozen=True):
    """From the bottom up."""

    rule: RuleInForce | None = None
    night: Night | None = None
    absence: Reason | None = None

    @property
    def any(self) -> bool:
        return bool(self.rule or self.night or self.absence)

    @property
    def relit(self) -> int:
        """The brightness for lights that are turned on after being dimmed to nothing."""
        return min(RELIT, self.night.brightness or RELIT) if self.night else RELIT

    def describe(self) -> str:
        """The one that the owner would notice first."""
        if self.absence:
            return self.absence.describe()
        if self.rule:
            return self.rule.describe()
        return "Night hours" if self.night else ""

    def by_day(self, own: Scene) -> Scene:
        """The owner's scene, or what a rule shows instead. No rule turns on lights that they turned off."""
        rule, edited = self.rule, self.meanwhile(own).scene
        if rule and rule.look is None:
            dark = own.switched(on=False)
            return replace(dark, zones=edited.zones) if edited else dark
        if rule is None or rule.look is None or not own.power:
            return own
        scene = rule.look.over(own)
        return replace(edited, palette=scene.palette, shares=scene.shares) if edited else scene

    def over(self, own: Scene) -> Scene:
        """What the lights show, but for an absence."""
        scene = self.by_day(own)
        if night := self.night:
            tonight = self.meanwhile(own)
            brightness = min(scene.brightness, night.brightness)
            scene = replace(
                scene,
                brightness=brightness if tonight.brightness is None else tonight.brightness,
                warmth=max(scene.warmth, night.warmth) if tonight.warmth is None else tonight.warmth,
            )
        return replace(scene, meanwhile=None) if scene.meanwhile else scene

    def to_save(self, own: Scene) -> Scene:
        """What "this scene" means: neither the night's levels nor a rule's darkness belong to it."""
        return self.by_day(own) if self.rule and self.rule.look else own

    def meanwhile(self, own: Scene) -> Meanwhile:
        """The edits that were made for overlays that are still in force."""
        kept = own.meanwhile or NOTHING_MEANWHILE
        if kept.night and not (self.night and self.night.key == kept.night):
            kept = Meanwhile(rule=kept.rule, scene=kept.scene)
        if kept.rule and not (self.rule and self.rule.was_edited_in(kept)):
            kept = replace(kept, rule="", scene=None)
        return kept

    def tidied(self, own: Scene) -> Scene:
        return _with(own, self.meanwhile(own)) if own.meanwhile else own

    def give_way_to(self, change: Change) -> bool:
        """Whether a change is a new choice of look, for which rules are set aside."""
        if self.rule is None or change.zones:
            return False
        return bool(change.colours or (change.power and self.rule.darkens))

    def edited(self, own: Scene, change: Change, edit: Callable[[Scene, Change], Scene]) -> Scene:
        """The owner's scene after a change, of which each overlay takes the part that is for its duration."""
        meanwhile = self.meanwhile(own)
        if self.night and not change.zones:
            levels = {level.value: value for level, value in change.levels.items() if level in NIGHTLY}
            if levels:
                edit(own, change)  # refuses what is out of range
                meanwhile = replace(meanwhile, night=self.night.key, **levels)
                change = replace(change, **dict.fromkeys(levels))
        rule = self.rule
        if rule and not change.zones:
            if rule.look is None and (change.power is False or change.follow):
                meanwhile = replace(meanwhile, rule="", scene=None)  # the zones that were lit in its dark
            if change.power is not None:
                own, change = edit(own, Change(power=change.power)), replace(change, power=None)
        if rule is None or not rule.takes(change, own):
            return _with(edit(own, change), meanwhile)
        before = replace(self.by_day(own), meanwhile=None)
        if (after := edit(before, change)) != before:
            kept = after if rule.look else Scene(power=False, zones=after.zones)
            meanwhile = replace(meanwhile, rule=rule.key, scene=kept)
        return _with(own, meanwhile)


def _with(scene: Scene, meanwhile: Meanwhile) -> Scene:
    return replace(scene, meanwhile=None if meanwhile == NOTHING_MEANWHILE else meanwhile)
