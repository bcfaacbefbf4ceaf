"""The claim check: code, not a model, compares what is claimed with what OpenRGB reports."""

from collections.abc import Sequence

from app.agent.looks import Comparison, Pair, differs, is_dark, tint_of, was_read
from app.agent.tools.definitions import Claim
from app.agent.tools.trace import Trace, answerable, unconfirmed
from app.agent.verify.checkers import OF_THE_LIGHTS, OF_THE_TURN, Case
from app.agent.verify.phrasing import appearance, says, why_not
from app.errors import BadInput
from app.lighting.refs import Ref

WHOLE_LOOK = {"changed", "scene", "wallpaper", "off", "failed", "effect", "rule", "deleted", "undone"}
TELLS_COLOUR = WHOLE_LOOK | {"colour", "matches", "warmer", "cooler", "more_vivid", "less_vivid"}
TELLS_BRIGHTNESS = WHOLE_LOOK | {"brighter", "dimmer"}
ANYTHING = TELLS_COLOUR | TELLS_BRIGHTNESS | {"across", "keys", "placed", "motion"}
# A claim about every zone leaves out those of which one of these is said by name: "all off, and the RAM on".
EXCEPTIONS = {"off": {"on", "colour"}, "colour": {"colour", "off", "matches", "effect"}, "on": {"off"}}
for one, other in (("warmer", "cooler"), ("brighter", "dimmer"), ("more_vivid", "less_vivid")):
    EXCEPTIONS |= {one: {other}, other: {one}}
# A zone that the turn left alone may be described as it is, even if it has drifted.
DESCRIPTIONS = ("colour", "off", "on", "matches")


def facts_against(claims: Sequence[Claim], trace: Trace, complete: bool) -> list[str]:
    """What is true now and belies the claims, unless they held when the turn last acted.

    Claims that must be `complete` must hold of each name in them, and leave out no change or failure.
    """
    facts = _ClaimCheck(trace, trace.own).facts(claims, complete)
    if facts and trace.report is not trace.left:
        return _ClaimCheck(trace, trace.now).facts(claims, complete)
    return facts


class _ClaimCheck:
    def __init__(self, trace: Trace, readback: Comparison) -> None:
        self._trace, self._readback = trace, readback
        self._admitted: set[Ref] = set()  # the zones that are said to have failed, and did
        self._told: dict[Ref, set[str]] = {}  # the kinds of claim made about each zone or part
        self._told_by_name: dict[Ref, set[str]] = {}

    def facts(self, claims: Sequence[Claim], complete: bool) -> list[str]:
        facts: list[str] = []
        # Exceptions first: "all red, but the cooler failed" says nothing false about the cooler.
        for claim in sorted(claims, key=lambda c: (c.kind not in ("failed", "unchanged"), not c.zones)):
            try:
                facts += self._judge(claim, name_by_name=complete)
            except BadInput:  # its message would repeat the claim
                if claim.kind != "failed":  # that a zone does not exist is a fair reason to fail
                    facts.append("A claim names lights, keys or a colour that this PC does not know.")
        if complete and claims:
            facts += self._omissions(claims)
        return list(dict.fromkeys(facts))

    def _judge(self, claim: Claim, name_by_name: bool) -> list[str]:
        is_a_blend = len(claim.colours) > 1  # which is spread over its zones together
        apart = name_by_name and claim.zones and not is_a_blend
        groups = [(name,) for name in claim.zones] if apart else [claim.zones]
        return [fact for names in groups for fact in self._judge_of(claim, names)]

    def _judge_of(self, claim: Claim, names: Sequence[str]) -> list[str]:
        trace, kind, named = self._trace, claim.kind, bool(names)
        pieces = self._readback.pieces(trace.find(names))
        if not named:
            excepting = EXCEPTIONS.get(kind, set()) | {"unchanged"}
            rest = {
                ref: pair
                for ref, pair in pieces.items()
                if not excepting & self._told_by_name.get(ref, set())
            }
            pieces = rest or pieces
        for ref in pieces:
            self._told.setdefault(ref, set()).add(kind)
            if named:
                self._told_by_name.setdefault(ref, set()).add(kind)
        if kind == "failed":
            self._admitted.update(zone.ref for zone in unconfirmed(new for _, new in pieces.values()))
        if kind in OF_THE_TURN:
            return OF_THE_TURN[kind](Case(claim, trace, self._readback, pieces, named))
        if not pieces:
            return ["OpenRGB reports no zones."]

        due = {zone.ref for zone in answerable((new for _, new in pieces.values()), named)}
        due = ((due - self._admitted) or due) - trace.mixed
        zones = [new for _, new in self._readback.pairs(due)]
        if adrift := [
            zone
            for zone in unconfirmed(zones)
            if not (kind in DESCRIPTIONS and zone.ref not in trace.addressed and was_read(zone))
        ]:
            return why_not(adrift)
        pieces = {ref: pair for ref, pair in pieces.items() if ref.whole in due}
        return OF_THE_LIGHTS[kind](Case(claim, trace, self._readback, pieces, named)) if pieces else []

    def _omissions(self, claims: Sequence[Claim]) -> list[str]:
        trace, report = self._trace, self._readback.after
        owed = self._readback.pairs(trace.owed - self._admitted - trace.mixed)
        facts = why_not(unconfirmed(new for _, new in owed))
        silent = {
            ref: pair[1]
            for ref, pair in self._readback.pieces(set(trace.altered) - trace.mixed).items()
            if differs(*pair)
            and not all(kinds & self._told.get(ref, set()) for kinds in self._to_tell(ref, pair))
        }
        if silent:
            facts.append(
                says(silent, report, f"{appearance(silent, report)}, with a change that went unmentioned")
            )
        kinds = {claim.kind for claim in claims}
        if "undone" not in kinds and any(deed.kind not in kinds for deed in trace.deeds):
            facts.append("A change to scenes, rules or places went unmentioned.")
        return facts

    def _to_tell(self, ref: Ref, pair: Pair) -> list[set[str]]:
        """For each way in which a zone changed, the kinds of claim that would own up to it."""
        old, new = pair
        if is_dark(new) and not is_dark(old):
            return [WHOLE_LOOK | {"dimmer", "colour"}]
        if is_dark(old):
            return [ANYTHING | {"on", "in_sync"}]
        if (old.target, old.target_effect) == (new.target, new.target_effect):
            return [ANYTHING | {"in_sync"}]
        before, after = self._readback.before.shown, self._readback.after.shown
        was, now = (scene.in_force(ref).levels.brightness for scene in (before, after))
        to_tell = [ANYTHING]
        if before.brightness != after.brightness or now not in (was, 100):
            to_tell.append(TELLS_BRIGHTNESS)
        if tint_of(before, ref) != tint_of(after, ref):
            to_tell.append(TELLS_COLOUR)
        return to_tell
