"""The claim check: code, not a model, compares what is claimed with what OpenRGB reports."""

from collections.abc import Sequence
from math import prod

from msgspec.structs import replace

from app.agent import looks
from app.agent.looks import DIRECTIONS, LEVELS, Pair, alike, area, colours_of, differs, is_dark, shows
from app.agent.text import listed
from app.agent.tools import definitions as tools
from app.agent.tools.definitions import Claim
from app.agent.tools.toolbox import Toolbox, answerable, unconfirmed
from app.colour.typed import parse_colour
from app.errors import BadInput
from app.lighting.report import Report, State, ZoneReport
from app.lighting.rig import folded
from app.lighting.scene import FOLLOW, MAX_COLOURS, Choice, Scene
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


class ClaimCheck:
    """Judges by the toolbox's latest readback. Its findings are facts, fit to show to the owner."""

    def __init__(self, toolbox: Toolbox) -> None:
        self._box = toolbox
        self._admitted: set[str] = set()
        self._excepted: set[str] = set()
        self._told: dict[str, set[str]] = {}  # the kinds of claim made about each zone or part
        self._singled_out: set[tuple[str, str]] = set()  # the same, of the claims that named it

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
        facts = why_not([zone for zone in box.failures if zone.id not in self._admitted])
        silent = [
            new
            for id, (old, new) in box.pieces([zone.id for zone in box.altered]).items()
            if differs(old, new)
            and not all(kinds & self._told.get(id, set()) for kinds in self._to_tell(id, old, new))
        ]
        if silent:
            facts.append(f"{_titles(silent)} changed in a way that went unmentioned: now {shows(silent)}.")
        saved = [tool.name for tool, _ in box.done if isinstance(tool, tools.SaveScene)]
        if saved and not any("saved" in kinds for kinds in self._told.values()):
            facts.append(f"The scene {listed(saved)} was saved, which went unmentioned.")
        return facts

    def _to_tell(self, id: str, old: ZoneReport, new: ZoneReport) -> list[set[str]]:
        """For each way in which a zone changed, the kinds of claim that would own up to it."""
        anything = TELLS_COLOUR | TELLS_BRIGHTNESS
        if is_dark(new) and not is_dark(old):
            return [WHOLE_LOOK | {"dimmer", "colour"}]
        if is_dark(old):
            return [anything | {"on", "in_sync"}]
        if (old.target, old.target_effect) == (new.target, new.target_effect):
            return [anything | {"in_sync"}]
        before, after = self._box.before.scene, self._box.report.scene
        was, now = (_own_brightness(scene, new.id, id) for scene in (before, after))
        dimmed = before.brightness != after.brightness or now not in (was, 1)
        tinted = _tint(before, new.id, id) != _tint(after, new.id, id)
        return [anything, *[TELLS_BRIGHTNESS] * dimmed, *[TELLS_COLOUR] * tinted]

    def _areas(self, ids: Sequence[str]) -> list[Pair]:
        found = [(area(self._box.before, id), area(self._box.report, id)) for id in ids]
        return [(old or new, new) for old, new in found if new]

    async def _judge(self, claim: Claim, ids: Sequence[str], named: bool) -> list[str]:
        box, kind, pairs, pieces = self._box, claim.kind, self._areas(ids), self._box.pieces(ids)
        if not named:  # "all off, and the RAM on"
            rest = {
                id: pair for id, pair in pieces.items() if (id, OPPOSITES.get(kind)) not in self._singled_out
            }
            pieces = rest or pieces
            pairs = [
                (old, new) for old, new in pairs if any(new.id == piece.id for _, piece in pieces.values())
            ]
        for id in pieces:
            self._told.setdefault(id, set()).add(kind)
            self._singled_out.update([(id, kind)] * named)
        if kind == "failed":
            return self._admit(pairs)
        if kind == "unchanged":
            self._excepted.update(new.id for _, new in pairs if named)
            moved = [new for old, new in pairs if differs(old, new) and new.id in box.addressed]
            return [f"{_titles(moved)} did change: now {shows(moved)}."] if moved else []
        if kind == "saved":
            names = {folded(tool.name) for tool, _ in box.done if isinstance(tool, tools.SaveScene)}
            return [] if folded(claim.name) in names else [f"No scene was saved as {claim.name!r}."]
        if kind == "blinked":
            blinks = [reply for tool, reply in box.done if isinstance(tool, tools.BlinkZone)]
            blinked = {id for reply in blinks for id in reply.addressed or ()}
            still = [new for _, new in pairs if new.id not in blinked]
            return [f"{_titles(still)} did not blink."] if still and (named or not blinked) else []

        due = {zone.id for zone in answerable((new for _, new in pairs), named)}
        due = (due - self._admitted - (set() if named else self._excepted)) or due
        pairs = [(old, new) for old, new in pairs if new.id in due]
        zones = [new for _, new in pairs]
        if not zones:
            return ["OpenRGB reports no zones."]
        # A zone that the turn left alone may be described as it is, even if it has drifted.
        described = kind in ("colour", "off", "on", "matches")
        adrift = [z for z in unconfirmed(zones) if not (described and z.id not in box.addressed and _read(z))]
        if adrift:
            return why_not(adrift)
        pieces = {id: pair for id, pair in pieces.items() if pair[1].id in due}
        if kind in DIRECTIONS or kind == "changed":
            return await self._moved(kind, pairs, pieces)
        if kind in ("off", "on"):
            astray = {id: new for id, (_, new) in pieces.items() if is_dark(new) != (kind == "off")}
            wrong, scene = list(astray.values()), box.report.scene
            if kind == "on" and not named and scene.power and len(wrong) < len(pieces):
                wrong = [new for id, new in astray.items() if not {id, new.id} & scene.zones.keys()]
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
        self._admitted.update(zone.id for zone in failing)
        worked = zones and not failing and all(differs(old, new) for old, new in pairs if new.target)
        if worked and not self._box.errors:
            return [f"{_titles(zones)} did not fail: OpenRGB reports {shows(zones)}, as declared."]
        return []

    async def _moved(self, kind: str, pairs: list[Pair], pieces: dict[str, Pair]) -> list[str]:
        word, box = kind.replace("_", " "), self._box
        way = int(any(differs(*pair) for pair in pairs)) if kind == "changed" else looks.went(kind, pairs)
        zones = [new for _, new in pairs]
        if way < 0:
            return [f"{_titles(zones)}: not {word}, but the opposite."]
        if way == 0:
            cause = f" In force: {box.report.overlay.lower()}." if box.report.overlay else ""
            return [f"{_titles(zones)}: not {word}; OpenRGB reports {shows(zones)}.{cause}"]
        if against := [pair[1] for id, pair in pieces.items() if self._went_against(kind, id, pair)]:
            return [f"{_titles(against)}: not {word}, but the opposite."]
        # What was addressed may already have been as far as it goes.
        still = {id: new for id, (old, new) in pieces.items() if not is_dark(new) and not differs(old, new)}
        left_out = [new for new in zones if new.id not in box.addressed and not is_dark(new)]
        if not left_out and kind != "changed" and any(new.layout.facts.parts for new in still.values()):
            asked = [tool.zones if isinstance(tool, tools.SetLighting) else () for tool, _ in box.done]
            reached = box.pieces([id for names in asked for id in await box.find(names)])
            left_out = [new for id, new in still.items() if new.layout.facts.parts and id not in reached]
        return [f"{_titles(left_out)}: not {word}; this turn did not touch them."] if left_out else []

    def _went_against(self, kind: str, id: str, pair: Pair) -> bool:
        """Whether its level was moved the other way, and it shows. An average would hide that."""
        if kind not in DIRECTIONS or looks.went(kind, [pair]) >= 0:
            return False
        level, sign = LEVELS[kind], DIRECTIONS[kind][1]
        was, now = (_levels(r.scene, pair[1].id, id)[level] for r in (self._box.before, self._box.report))
        return (now - was) * sign < 0

    async def _sourced(
        self, claim: Claim, zones: list[ZoneReport], pieces: dict[str, Pair], named: bool
    ) -> list[str]:
        box, scene = self._box, self._box.report.scene
        if claim.kind == "scene":
            saved = (await box.door.ask(Scenes())).scenes
            sources = [each for name, each in saved.items() if folded(name) == folded(claim.name)]
            what = f"the scene {claim.name!r}"
        else:
            sources = [reply.report.scene for tool, reply in box.done if isinstance(tool, tools.UseWallpaper)]
            sources += [scene] * (scene.source.kind == "wallpaper")
            what = "the wallpaper's"
        if not any(source.palette == scene.palette for source in sources):
            return [f"The palette is {' '.join(scene.palette) or 'empty'}, which is not {what}."]
        if claim.kind == "scene":
            in_use = scene.source.kind == "scene" and folded(scene.source.name) == folded(claim.name)
            if not in_use and replace(sources[0], source=scene.source) != scene:
                return [f"What is declared is {scene.describe()}, which is not {what}."]
        else:
            own = [new for id, (_, new) in pieces.items() if _own_look(scene, new.id, id)]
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
    plainly = _tint(report.scene, zone.id) == _tint(Scene(colours), zone.id)
    whole = not (
        zone.layout.facts.parts or zone.target_effect or report.scene.zones.get(zone.id, FOLLOW).found
    )
    return plainly and whole and zone.state is State.IN_SYNC and not report.overlay and not is_dark(zone)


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


def _choices(scene: Scene, *ids: str) -> list[Choice]:
    """Here and below, `ids` are a zone's and then, perhaps, one of its parts'."""
    return [scene.zones.get(id, FOLLOW) for id in dict.fromkeys(ids)]


def _own_brightness(scene: Scene, *ids: str) -> float:
    return prod(choice.brightness / 100 for choice in _choices(scene, *ids))


def _own_look(scene: Scene, *ids: str) -> bool:
    return any(choice.colours or choice.found for choice in _choices(scene, *ids))


def _levels(scene: Scene, *ids: str) -> dict[str, float]:
    choices = _choices(scene, *ids)
    return {
        "brightness": scene.brightness * _own_brightness(scene, *ids),
        "warmth": scene.warmth + sum(choice.warmth for choice in choices),
        "saturation": scene.saturation * prod(choice.saturation / 100 for choice in choices),
    }


def _tint(scene: Scene, *ids: str) -> object:
    choice = next((own for own in reversed(_choices(scene, *ids)) if own.picks_colours), FOLLOW)
    levels = _levels(scene, *ids)
    return choice.colours or scene.palette, choice.slot, levels["warmth"], round(levels["saturation"], 6)


def _titles(zones: Sequence[ZoneReport]) -> str:
    return listed(zone.layout.title for zone in zones)
