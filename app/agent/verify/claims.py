"""The claim check: code, not a model, compares what is claimed with what OpenRGB reports."""

from collections.abc import Sequence

from app.agent import looks
from app.agent.looks import DIRECTIONS, LEVELS, Pair, alike, area, colours_of, differs, is_dark, shows
from app.agent.text import listed
from app.agent.tools import definitions as tools
from app.agent.tools.definitions import Claim
from app.agent.tools.toolbox import Toolbox, answerable, unconfirmed
from app.colour.typed import parse_colour
from app.errors import BadInput
from app.lighting.choice import AsFound, Slot, own_colours
from app.lighting.levels import Levels
from app.lighting.refs import Ref
from app.lighting.report import Report, State, ZoneReport
from app.lighting.rig import folded
from app.lighting.scene import MAX_COLOURS, Scene
from app.service.requests import Scenes

WHOLE_LOOK = {"changed", "scene", "wallpaper", "off", "failed"}
TELLS_COLOUR = WHOLE_LOOK | {"colour", "matches", "warmer", "cooler", "more_vivid", "less_vivid"}
TELLS_BRIGHTNESS = WHOLE_LOOK | {"brighter", "dimmer"}
OPPOSITES = {"off": "on", "warmer": "cooler", "brighter": "dimmer", "more_vivid": "less_vivid"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


def why_not(zones: Sequence[ZoneReport]) -> list[str]:
    """A line for each reason why zones are unconfirmed."""
    reasons: dict[str, list[str]] = {}
    for zone in zones:
        reasons.setdefault(f"{zone.state.word.lower()} ({zone.reason})", []).append(zone.layout.title)
    return [f"{listed(titles)}: {reason}." for reason, titles in reasons.items()]


def in_force(report: Report) -> str:
    return f"In force: {report.overlays.describe().lower()}." if report.overlays.any else ""


class ClaimCheck:
    """Judges by the toolbox's latest readback. Its findings are facts, fit to show to the owner."""

    def __init__(self, toolbox: Toolbox) -> None:
        self._box = toolbox
        self._admitted: set[Ref] = set()
        self._excepted: set[Ref] = set()
        self._told: dict[Ref, set[str]] = {}  # the kinds of claim made about each zone or part
        self._singled_out: set[tuple[Ref, str]] = set()  # the same, of the claims that named it

    async def false_claims(self, claims: Sequence[Claim]) -> list[str]:
        facts: list[str] = []
        # Exceptions first: "all red, but the cooler failed" says nothing false about the cooler.
        for claim in sorted(claims, key=lambda c: (c.kind not in ("failed", "unchanged"), not c.zones)):
            for names in [[name] for name in claim.zones] or [[]]:
                try:
                    facts += await self._judge(claim, await self._box.find(names), named=bool(names))
                except BadInput as problem:
                    if claim.kind != "failed":  # that a zone does not exist is a fair reason to fail
                        facts.append(str(problem))
        return list(dict.fromkeys(facts))

    def omissions(self) -> list[str]:
        """What the turn did, or failed to do, that the claims judged so far leave out."""
        box = self._box
        facts = why_not([zone for zone in box.failures if zone.ref not in self._admitted])
        silent = [
            new
            for ref, (old, new) in box.pieces([zone.ref for zone in box.altered]).items()
            if differs(old, new)
            and not all(kinds & self._told.get(ref, set()) for kinds in self._to_tell(ref, old, new))
        ]
        if silent:
            facts.append(f"{_titles(silent)} changed in a way that went unmentioned: now {shows(silent)}.")
        saved = [tool.name for tool, _ in box.done if isinstance(tool, tools.SaveScene)]
        if saved and not any("saved" in kinds for kinds in self._told.values()):
            facts.append(f"The scene {listed(saved)} was saved, which went unmentioned.")
        return facts

    def _to_tell(self, ref: Ref, old: ZoneReport, new: ZoneReport) -> list[set[str]]:
        """For each way in which a zone changed, the kinds of claim that would own up to it."""
        anything = TELLS_COLOUR | TELLS_BRIGHTNESS
        if is_dark(new) and not is_dark(old):
            return [WHOLE_LOOK | {"dimmer", "colour"}]
        if is_dark(old):
            return [anything | {"on", "in_sync"}]
        if (old.target, old.target_effect) == (new.target, new.target_effect):
            return [anything | {"in_sync"}]
        before, after = self._box.before.scene, self._box.report.scene
        was, now = (scene.in_force(ref).levels.brightness for scene in (before, after))
        to_tell = [anything]
        if before.brightness != after.brightness or now not in (was, 100):
            to_tell.append(TELLS_BRIGHTNESS)
        if _tint(before, ref) != _tint(after, ref):
            to_tell.append(TELLS_COLOUR)
        return to_tell

    def _areas(self, refs: Sequence[Ref]) -> list[Pair]:
        found = [(area(self._box.before, ref), area(self._box.report, ref)) for ref in refs]
        return [(old or new, new) for old, new in found if new]

    async def _judge(self, claim: Claim, refs: Sequence[Ref], named: bool) -> list[str]:
        box, kind, pairs, pieces = self._box, claim.kind, self._areas(refs), self._box.pieces(refs)
        if not named:  # "all off, and the RAM on"
            rest = {
                ref: pair
                for ref, pair in pieces.items()
                if (ref, OPPOSITES.get(kind)) not in self._singled_out
            }
            pieces = rest or pieces
            pairs = [
                (old, new) for old, new in pairs if any(new.ref == piece.ref for _, piece in pieces.values())
            ]
        for ref in pieces:
            self._told.setdefault(ref, set()).add(kind)
            if named:
                self._singled_out.add((ref, kind))
        if kind == "failed":
            return self._admit(pairs)
        if kind == "unchanged":
            self._excepted.update(new.ref for _, new in pairs if named)
            moved = [new for old, new in pairs if differs(old, new) and new.ref in box.addressed]
            return [f"{_titles(moved)} did change: now {shows(moved)}."] if moved else []
        if kind == "saved":
            names = {folded(tool.name) for tool, _ in box.done if isinstance(tool, tools.SaveScene)}
            return [] if folded(claim.name) in names else [f"No scene was saved as {claim.name!r}."]
        if kind == "blinked":
            blinks = [reply for tool, reply in box.done if isinstance(tool, tools.BlinkZone)]
            blinked = {ref for reply in blinks for ref in reply.selected or ()}
            still = [new for _, new in pairs if new.ref not in blinked]
            return [f"{_titles(still)} did not blink."] if still and (named or not blinked) else []

        due = {zone.ref for zone in answerable((new for _, new in pairs), named)}
        due = (due - self._admitted - (set() if named else self._excepted)) or due
        pairs = [(old, new) for old, new in pairs if new.ref in due]
        zones = [new for _, new in pairs]
        if not zones:
            return ["OpenRGB reports no zones."]
        # A zone that the turn left alone may be described as it is, even if it has drifted.
        described = kind in ("colour", "off", "on", "matches")
        adrift = [
            z for z in unconfirmed(zones) if not (described and z.ref not in box.addressed and _read(z))
        ]
        if adrift:
            return why_not(adrift)
        pieces = {ref: pair for ref, pair in pieces.items() if pair[1].ref in due}
        if kind in DIRECTIONS or kind == "changed":
            return await self._moved(kind, pairs, pieces)
        if kind in ("off", "on"):
            astray = {ref: new for ref, (_, new) in pieces.items() if is_dark(new) != (kind == "off")}
            wrong, scene = list(astray.values()), box.report.scene
            if kind == "on" and not named and scene.power and len(wrong) < len(pieces):
                wrong = [new for ref, new in astray.items() if not {ref.id, new.id} & scene.zones.keys()]
            return [f"{_titles(wrong)}: not {kind}; OpenRGB reports {shows(wrong)}."] if wrong else []
        if kind == "colour":
            return _coloured(box.report, zones, claim.colours)
        if kind == "matches":
            others = [new for _, new in self._areas(await box.find([claim.name])) if _read(new)]
            wrong = _strays(zones, {colour for other in others for colour in colours_of(other)})
            return [f"{_titles(wrong)}: {shows(wrong)}, but {claim.name}: {shows(others)}."] if wrong else []
        return [] if kind == "in_sync" else await self._sourced(claim, zones, pieces, named)

    def _admit(self, pairs: list[Pair]) -> list[str]:
        zones = answerable((new for _, new in pairs), named=True)
        failing = unconfirmed(zones)
        self._admitted.update(zone.ref for zone in failing)
        worked = zones and not failing and all(differs(old, new) for old, new in pairs if new.target)
        if worked and not self._box.errors:
            return [f"{_titles(zones)} did not fail: OpenRGB reports {shows(zones)}, as declared."]
        return []

    async def _moved(self, kind: str, pairs: list[Pair], pieces: dict[Ref, Pair]) -> list[str]:
        word, box = kind.replace("_", " "), self._box
        way = int(any(differs(*pair) for pair in pairs)) if kind == "changed" else looks.went(kind, pairs)
        zones = [new for _, new in pairs]
        if way < 0:
            return [f"{_titles(zones)}: not {word}, but the opposite."]
        if way == 0:
            fact = f"{_titles(zones)}: not {word}; OpenRGB reports {shows(zones)}."
            return [f"{fact} {in_force(box.report)}".strip()]
        if against := [pair[1] for ref, pair in pieces.items() if self._went_against(kind, ref, pair)]:
            return [f"{_titles(against)}: not {word}, but the opposite."]
        # What was addressed may already have been as far as it goes.
        still = {ref: new for ref, (old, new) in pieces.items() if not is_dark(new) and not differs(old, new)}
        left_out = [new for new in zones if new.ref not in box.addressed and not is_dark(new)]
        if not left_out and kind != "changed" and any(new.layout.facts.parts for new in still.values()):
            asked = [tool.zones if isinstance(tool, tools.SetLighting) else () for tool, _ in box.done]
            reached = box.pieces([ref for names in asked for ref in await box.find(names)])
            left_out = [new for ref, new in still.items() if new.layout.facts.parts and ref not in reached]
        return [f"{_titles(left_out)}: not {word}; this turn did not touch them."] if left_out else []

    def _went_against(self, kind: str, ref: Ref, pair: Pair) -> bool:
        """Whether its level was moved the other way, and it shows. An average would hide that."""
        if kind not in DIRECTIONS or looks.went(kind, [pair]) >= 0:
            return False
        level, sign = LEVELS[kind], DIRECTIONS[kind][1]
        was, now = (_levels(r.scene, ref).of(level) for r in (self._box.before, self._box.report))
        return (now - was) * sign < 0

    async def _sourced(
        self, claim: Claim, zones: list[ZoneReport], pieces: dict[Ref, Pair], named: bool
    ) -> list[str]:
        box, scene = self._box, self._box.report.scene
        if claim.kind == "scene":
            saved = (await box.door.ask(Scenes())).scenes
            sources = [each for name, each in saved.items() if folded(name) == folded(claim.name)]
            what = f"the scene {claim.name!r}"
        else:
            sources = [reply.report.scene for tool, reply in box.done if isinstance(tool, tools.UseWallpaper)]
            if scene.source.kind == "wallpaper":
                sources.append(scene)
            what = "the wallpaper's"
        if not any(source.palette == scene.palette for source in sources):
            return [f"The palette is {' '.join(scene.palette) or 'empty'}, which is not {what}."]
        if claim.kind == "scene":
            in_use = scene.source.kind == "scene" and folded(scene.source.name) == folded(claim.name)
            if not in_use and not sources[0].same_look(scene):
                return [f"What is declared is {scene.describe()}, which is not {what}."]
        else:
            own = [new for ref, (_, new) in pieces.items() if _own_look(scene, ref)]
            if own and (named or len(own) == len(pieces)):
                return [f"{_titles(own)}: not on the palette; OpenRGB reports {shows(own)}."]
        dark = all(map(is_dark, zones)) and sources[0].power
        return [f"{_titles(zones)}: dark."] if dark else []


def _coloured(report: Report, zones: list[ZoneReport], names: Sequence[str]) -> list[str]:
    if not 0 < len(names) <= MAX_COLOURS:
        return [f"A claim of colour needs 1 to {MAX_COLOURS} colours. OpenRGB reports {shows(zones)}."]
    claimed = [parse_colour(name) for name in names]
    if all(_shows_untinted(report, zone, tuple(claimed)) for zone in zones):
        return []
    wrong = _strays(zones, looks.with_blends(claimed))
    seen = {colour for zone in zones for colour in colours_of(zone)}
    room = max(len(zone.reported) // 3 for zone in zones) // 2  # a short zone cannot show a long palette
    if not all(any(alike(colour, led) for led in seen) for colour in claimed[: max(room, 1)]):
        wrong = wrong or (zones if room else [])
    return [f"{_titles(wrong)}: OpenRGB reports {shows(wrong)}, not {' '.join(names)}."] if wrong else []


def _shows_untinted(report: Report, zone: ZoneReport, colours: tuple[str, ...]) -> bool:
    """Whether readback confirms just these colours, however few LEDs they are spread over."""
    plainly = _tint(report.scene, zone.ref) == _tint(Scene(colours), zone.ref)
    as_found = isinstance(report.scene.choice(zone.ref).shows, AsFound)
    whole = not (zone.layout.facts.parts or zone.target_effect or as_found)
    return plainly and whole and zone.state is State.IN_SYNC and not report.overlays.any and not is_dark(zone)


def _strays(zones: list[ZoneReport], allowed: set[str]) -> list[ZoneReport]:
    """The zones with an LED that is like none of these colours."""
    return [
        zone
        for zone in zones
        if not (leds := set(colours_of(zone)))
        or not all(any(alike(led, colour) for colour in allowed) for led in leds)
    ]


def _read(zone: ZoneReport) -> bool:
    return bool(zone.reported) and zone.state is not State.UNKNOWN


def _own_look(scene: Scene, ref: Ref) -> bool:
    return bool(own_colours(scene.in_force(ref).tint)) or isinstance(scene.choice(ref.whole).shows, AsFound)


def _levels(scene: Scene, ref: Ref) -> Levels:
    return scene.in_force(ref).levels.within(scene.levels)


def _tint(scene: Scene, ref: Ref) -> object:
    """All that decides a zone's hue."""
    tint, levels = scene.in_force(ref).tint, _levels(scene, ref)
    slot = tint if isinstance(tint, Slot) else None
    return own_colours(tint) or scene.palette, slot, levels.warmth, round(levels.saturation, 6)


def _titles(zones: Sequence[ZoneReport]) -> str:
    return listed(zone.layout.title for zone in zones)
