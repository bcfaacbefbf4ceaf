"""The claim check: code, not a model, compares what is claimed with what OpenRGB reports."""

import re
from collections.abc import Sequence

from app.agent import looks, tools
from app.agent.looks import DIRECTIONS, Pair, alike, area, colours_of, differs, is_dark, shows
from app.agent.text import listed
from app.agent.toolbox import Toolbox, answerable, unconfirmed
from app.agent.tools import Claim
from app.errors import BadInput
from app.lighting.report import Report, State, ZoneReport
from app.lighting.rig import folded
from app.lighting.scene import FOLLOW, MAX_COLOURS, Scene
from app.service.requests import Scenes

WHOLE_LOOK = {"changed", "scene", "wallpaper", "off", "failed"}
TELLS_COLOUR = WHOLE_LOOK | {"colour", "matches", "warmer", "cooler", "more_vivid", "less_vivid"}
TELLS_BRIGHTNESS = WHOLE_LOOK | {"brighter", "dimmer"}
DEEDS = "set|changed|made|turned|switched|dimmed|brightened|warmed|cooled|applied|adjusted|updated|restored"
BOAST = re.compile(
    rf"^\W*(all )?done\b|\bsuccessfully\b|\b(I(['’]ve| have)?|ha(s|ve) been)( just| now)? ({DEEDS})\b", re.I
)
HEDGE = re.compile(
    r"\b(no|not|nothing|never|if|already|earlier|before|last|previous\w*|ago|by)\b|n['’]t", re.I
)


def boasts(prose: str) -> bool:
    """Whether a sentence says outright that a change was just made. Subtler ones are the auditor's job."""
    return any(BOAST.search(line) and not HEDGE.search(line) for line in re.split(r"[.!?\n]", prose))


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
        self._told: dict[str, set[str]] = {}  # the kinds of claim made about each zone

    async def false_claims(self, claims: Sequence[Claim]) -> list[str]:
        facts: list[str] = []
        # Exceptions first: "all red, but the cooler failed" says nothing false about the cooler.
        for claim in sorted(claims, key=lambda claim: claim.kind not in ("failed", "unchanged")):
            for name in claim.zones or (None,):
                try:
                    facts += await self._judge(claim, await self._areas(name), name is not None)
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
            for old, new in box.pairs(zone.id for zone in box.altered)
            if not all(kinds & self._told.get(new.id, set()) for kinds in self._to_tell(old, new))
        ]
        if silent:
            facts.append(f"{_titles(silent)} changed in a way that went unmentioned: now {shows(silent)}.")
        saved = [tool.name for tool, _ in box.done if isinstance(tool, tools.SaveScene)]
        if saved and not any("saved" in kinds for kinds in self._told.values()):
            facts.append(f"The scene {listed(saved)} was saved, which went unmentioned.")
        return facts

    def _to_tell(self, old: ZoneReport, new: ZoneReport) -> list[set[str]]:
        """For each way in which a zone changed, the kinds of claim that would own up to it."""
        anything = TELLS_COLOUR | TELLS_BRIGHTNESS
        if is_dark(new) and not is_dark(old):
            return [WHOLE_LOOK | {"dimmer", "colour"}]
        if is_dark(old):
            return [anything | {"on", "in_sync"}]
        if (old.target, old.target_effect) == (new.target, new.target_effect):
            return [anything | {"in_sync"}]
        before, after = self._box.before.scene, self._box.report.scene
        was, now = (scene.zones.get(new.id, FOLLOW) for scene in (before, after))
        dimmed = before.brightness != after.brightness or now.brightness not in (was.brightness, 100)
        tinted = _tint(before, new.id) != _tint(after, new.id)
        return [anything, *[TELLS_BRIGHTNESS] * dimmed, *[TELLS_COLOUR] * tinted]

    async def _areas(self, name: str | None) -> list[Pair]:
        box = self._box
        if name is None:
            return box.pairs(zone.id for zone in box.report.zones)
        found = [(area(box.before, id), area(box.report, id)) for id in await box.find([name])]
        return [(old or new, new) for old, new in found if new]

    async def _judge(self, claim: Claim, pairs: list[Pair], named: bool) -> list[str]:
        box, kind = self._box, claim.kind
        for _, zone in pairs:
            self._told.setdefault(zone.id, set()).add(kind)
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
        if kind in DIRECTIONS or kind == "changed":
            return self._moved(kind, pairs)
        if kind in ("off", "on"):
            wrong = [zone for zone in zones if is_dark(zone) != (kind == "off")]
            if kind == "on" and not named and len(wrong) < len(zones):
                wrong = [zone for zone in wrong if zone.id not in box.report.scene.zones]
            return [f"{_titles(wrong)}: not {kind}; OpenRGB reports {shows(wrong)}."] if wrong else []
        if kind == "colour":
            return _coloured(box.report, zones, claim.colours)
        if kind == "matches":
            others = [new for _, new in await self._areas(claim.name) if _read(new)]
            wrong = _strays(zones, {colour for other in others for colour in colours_of(other)})
            return [f"{_titles(wrong)}: {shows(wrong)}, but {claim.name}: {shows(others)}."] if wrong else []
        return [] if kind == "in_sync" else await self._sourced(claim, zones)

    def _admit(self, pairs: list[Pair]) -> list[str]:
        zones = answerable((new for _, new in pairs), named=True)
        failing = unconfirmed(zones)
        self._admitted.update(zone.id for zone in failing)
        worked = zones and not failing and all(differs(old, new) for old, new in pairs if new.target)
        if worked and not self._box.errors:
            return [f"{_titles(zones)} did not fail: OpenRGB reports {shows(zones)}, as declared."]
        return []

    def _moved(self, kind: str, pairs: list[Pair]) -> list[str]:
        word, box = kind.replace("_", " "), self._box
        way = int(any(differs(*pair) for pair in pairs)) if kind == "changed" else looks.went(kind, pairs)
        zones = [new for _, new in pairs]
        if way < 0:
            return [f"{_titles(zones)}: not {word}, but the opposite."]
        if way == 0:
            cause = f" In force: {box.report.overlay.lower()}." if box.report.overlay else ""
            return [f"{_titles(zones)}: not {word}; OpenRGB reports {shows(zones)}.{cause}"]
        # A zone that was addressed may already have been as far as it goes.
        left_out = [new for new in zones if new.id not in box.addressed and not is_dark(new)]
        return [f"{_titles(left_out)}: not {word}; this turn did not touch them."] if left_out else []

    async def _sourced(self, claim: Claim, zones: list[ZoneReport]) -> list[str]:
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
        dark = all(map(is_dark, zones)) and sources[0].power
        return [f"{_titles(zones)}: dark."] if dark else []


def _coloured(report: Report, zones: list[ZoneReport], names: Sequence[str]) -> list[str]:
    if not 0 < len(names) <= MAX_COLOURS:
        return [f"A claim of colour needs 1 to {MAX_COLOURS} colours. OpenRGB reports {shows(zones)}."]
    claimed = [looks.spoken_colour(name) for name in names]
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


def _tint(scene: Scene, id: str) -> object:
    choice = scene.zones.get(id, FOLLOW)
    colours = choice.colours or scene.palette
    return colours, choice.slot, scene.warmth + choice.warmth, scene.saturation * choice.saturation


def _titles(zones: Sequence[ZoneReport]) -> str:
    return listed(zone.layout.title for zone in zones)
