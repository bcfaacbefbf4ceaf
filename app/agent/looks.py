"""What readback looks like to the eye: its colours, and which way they have moved."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from colorsys import rgb_to_hsv
from functools import lru_cache
from math import ceil, dist
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from app.colour.hue import hue_of, turn, whiteness_of
from app.colour.led import Calibration, as_seen, from_duty, split_leds
from app.colour.space import Triple, encode, to_hex, to_light, to_oklab, with_peak
from app.lighting.choice import Slot, own_colours
from app.lighting.levels import Level, Levels
from app.lighting.parts import stretches
from app.lighting.refs import Ref
from app.lighting.report import Report, State, ZoneReport
from app.lighting.rig import ref_of
from app.lighting.scene import Scene
from app.lighting.spread import Tone, spread
from app.lighting.wording import colour_word

Pair = tuple[ZoneReport, ZoneReport]
BLACK = "#000000"
SAME_HUE, SAME_SATURATION, GREY = 27 / 360, 0.4, 0.2
DISTINCT = 0.07  # in OKLab
MOVED = 0.001
MOST_MEASURED = 12  # LEDs of one zone
MUCH_MORE_LIGHT = 0.2
ORANGE = hue_of(to_light("#ff8000"))
PURE, WASHED_OUT = 0.05, 0.1  # the most white in a pure colour, and the most that it may gain
ANOTHER_HUE = 0.25  # of a right angle; paling alone shifts a hue by less


def pieces(zone: ZoneReport) -> dict[Ref, ZoneReport]:
    """Each part cut down to its own LEDs. LEDs that are in no part go under the zone's reference."""
    facts, total = zone.layout.facts, len(zone.reported) // 3
    if not facts.parts:
        return {zone.ref: zone}
    found = {}
    for stretch in stretches(facts.parts, total):
        span = stretch.on_the_wire(facts, total)
        title = stretch.part.name if stretch.part else f"The rest of {zone.layout.title}"
        found[ref_of(zone.ref, stretch.part)] = replace(
            zone,
            layout=replace(zone.layout, title=title),
            target=zone.target[span],
            reported=zone.reported[span],
        )
    return found


def area(report: Report, ref: Ref) -> ZoneReport | None:
    """A zone, or a named part of one."""
    zone = next((zone for zone in report.zones if zone.ref == ref.whole), None)
    return pieces(zone).get(ref) if zone and ref.part else zone


def pieces_of(report: Report, refs: Collection[Ref]) -> dict[Ref, ZoneReport]:
    """The pieces that make up these zones and parts."""
    wanted = set(refs)
    return {
        ref: piece
        for zone in report.zones
        for ref, piece in pieces(zone).items()
        if ref in wanted or zone.ref in wanted
    }


class Comparison(Struct, frozen=True):
    """Two readbacks. Each pair is a zone or part as it was, and as it is."""

    before: Report
    after: Report

    def pairs(self, refs: Iterable[Ref]) -> list[Pair]:
        old, wanted = {zone.ref: zone for zone in self.before.zones}, set(refs)
        return [(old.get(zone.ref, zone), zone) for zone in self.after.zones if zone.ref in wanted]

    def pieces(self, refs: Collection[Ref]) -> dict[Ref, Pair]:
        """The same, part by part."""
        old = pieces_of(self.before, refs)
        return {ref: (old.get(ref, new), new) for ref, new in pieces_of(self.after, refs).items()}

    def areas(self, refs: Iterable[Ref]) -> dict[Ref, Pair]:
        """Each zone whole, and each part by itself."""
        found = {ref: (area(self.before, ref), area(self.after, ref)) for ref in refs}
        return {ref: (old or new, new) for ref, (old, new) in found.items() if new}


def colours_of(zone: ZoneReport) -> list[str]:
    """One for each LED. An effect has none: its colour buffer is stale."""
    leds = [] if zone.reported_effect else split_leds(zone.reported)
    seen = {led: as_seen(led, zone.layout.calibration) for led in set(leds)}
    return [seen[led] for led in leds]


def was_read(zone: ZoneReport) -> bool:
    return bool(zone.reported) and zone.state is not State.UNKNOWN


@lru_cache(maxsize=512)
def at_full(colour: str) -> str:
    return to_hex(with_peak(to_light(colour), 1))


def name_of_light(colour: str) -> str:
    """A dim white LED is white, not grey."""
    return colour_word(at_full(colour))


def tint_of(scene: Scene, ref: Ref) -> tuple[object, ...]:
    """All that decides a zone's hue."""
    levels = levels_of(scene, ref)
    return source_of(scene, ref), levels.warmth, round(levels.saturation, 6)


def source_of(scene: Scene, ref: Ref) -> tuple[str, ...]:
    """The colours that are declared for it."""
    tint = scene.in_force(ref).tint
    if isinstance(tint, Slot) and scene.palette:
        return (scene.palette[tint.index % len(scene.palette)],)
    return own_colours(tint) or scene.palette


def levels_of(scene: Scene, ref: Ref) -> Levels:
    return scene.in_force(ref).levels.within(scene.levels)


def key_colours(zone: ZoneReport) -> dict[str, str]:
    return {key: colour for key, colour in zip(zone.layout.keys, colours_of(zone), strict=False) if key}


def is_dark(zone: ZoneReport) -> bool:
    return not zone.reported_effect and not any(zone.reported)


def differs(old: ZoneReport | None, new: ZoneReport) -> bool:
    return old is None or (old.reported, old.reported_effect) != (new.reported, new.reported_effect)


def swatches(zones: Iterable[ZoneReport], most: int) -> tuple[str, ...]:
    """The commonest colours that can be told apart, in the order in which they occur."""
    counts = Counter[str]()
    for zone in zones:
        lights = {} if zone.reported_effect else _sample(zone.reported, zone.layout.calibration)
        for light, count in lights.items():
            counts[to_hex(light)] += count
    kept: list[str] = []
    for colour, _ in counts.most_common():
        if len(kept) < most and all(dist(_lab(colour), _lab(other)) > DISTINCT for other in kept):
            kept.append(colour)
    return tuple(colour for colour in counts if colour in kept)


def shows(zones: Sequence[ZoneReport]) -> str:
    effects = dict.fromkeys(f"the effect {zone.reported_effect}" for zone in zones if zone.reported_effect)
    return " ".join((*swatches(zones, 4), *effects)) or "nothing"


def alike(first: str, second: str) -> bool:
    """Whether two colours would be given the same name, however bright each is."""
    if BLACK in (first, second):
        return first == second
    (hue, saturation), (other_hue, other_saturation) = _tint(first), _tint(second)
    if max(saturation, other_saturation) < GREY:
        return True
    if min(saturation, other_saturation) < GREY / 4:
        return False
    turn = abs(hue - other_hue)
    return min(turn, 1 - turn) <= SAME_HUE and abs(saturation - other_saturation) <= SAME_SATURATION


def with_blends(colours: Sequence[str]) -> set[str]:
    """These colours, and those that a zone shows between any two of them."""
    neutral = Calibration()
    pairs = [(first, second) for first in colours for second in colours if first < second]
    frames = b"".join(
        spread(pair, 24, Tone(brightness=100, warmth=0, saturation=100, calibration=neutral))
        for pair in pairs
    )
    return {*colours, *(as_seen(led, neutral) for led in split_leds(frames))}


def _peak(light: Triple) -> float:
    return encode(max(light))


def _lightness(light: Triple) -> float:
    return to_oklab(light)[0]


def _vividness(light: Triple) -> float:
    return 1 - encode(min(with_peak(light, 1)))


def _hue_warmth(light: Triple) -> float:
    """From 1 for orange to -1 for its opposite. White is 0."""
    return 1 - abs(turn(ORANGE, hue_of(light))) / 90 if whiteness_of(light) < 0.95 else 0


def _warmth(light: Triple) -> float:
    """By what is seen alone. It shares no formula with the warmth level, so that it can catch that out."""
    return _hue_warmth(light) * (1 - whiteness_of(light))


Measure = Callable[[Triple], float]
DIRECTIONS: dict[str, tuple[Measure, int]] = {
    "warmer": (_warmth, 1),
    "cooler": (_warmth, -1),
    "brighter": (_peak, 1),
    "dimmer": (_peak, -1),
    "more_vivid": (_vividness, 1),
    "less_vivid": (_vividness, -1),
}
_LEVEL_BEHIND: dict[Measure, Level] = {
    _warmth: Level.WARMTH,
    _peak: Level.BRIGHTNESS,
    _vividness: Level.SATURATION,
}
LEVELS = {direction: _LEVEL_BEHIND[measure] for direction, (measure, _) in DIRECTIONS.items()}


def went(direction: str, pairs: Sequence[Pair]) -> int:
    """1 if these zones, on average, moved this way; -1 if the opposite way; 0 if nowhere."""
    measure, sign = DIRECTIONS[direction]
    moved = _movement(measure, pairs)
    if measure is _peak and abs(moved) < 10 * MOVED:  # white is brighter than blue at the same peak
        lighter = _movement(_lightness, pairs)
        if abs(lighter) > MUCH_MORE_LIGHT:
            moved = lighter
        elif abs(moved) <= 3 * MOVED:
            return 0
    if abs(moved) < MOVED:
        return 0
    return sign if moved > 0 else -sign


def _movement(measure: Measure, pairs: Sequence[Pair]) -> float:
    steps = []
    for old, new in pairs:
        # An effect cannot be measured, so the start is then what was declared.
        start = old.reported if old.reported_effect == new.reported_effect else old.target
        step = _step(measure, start, new.reported, new.layout.calibration)
        if step is not None:
            steps.append(step)
    return fmean(steps) if steps else 0


def _step(measure: Measure, start: bytes, end: bytes, calibration: Calibration) -> float | None:
    before, after = _mean(measure, start, calibration), _mean(measure, end, calibration)
    if before is None or after is None:
        return None
    if measure in (_warmth, _vividness) and _only_scaled(start, end):
        return 0
    if measure is _warmth and _washed_out(start, end, calibration):
        # A paler blue is no warmer, so only a plain change of hue counts.
        turned = _step(_hue_warmth, start, end, calibration) or 0
        return turned if abs(turned) > ANOTHER_HUE else 0
    return after - before


def _washed_out(start: bytes, end: bytes, calibration: Calibration) -> bool:
    before, after = (_mean(whiteness_of, frame, calibration) or 0 for frame in (start, end))
    return before < PURE and after - before > WASHED_OUT


@lru_cache(maxsize=256)
def _only_scaled(first: bytes, second: bytes) -> bool:
    """Whether two frames differ in brightness alone. Rounding then shifts each hue a little."""
    if len(first) != len(second) or max(first) == max(second):
        return False
    for pair in set(zip(split_leds(first), split_leds(second), strict=True)):
        dim, bright = sorted(pair, key=max)
        scale = max(dim) / (max(bright) or 1)
        if any(abs(low - high * scale) > 1 + scale for low, high in zip(dim, bright, strict=True)):
            return False
    return True


@lru_cache(maxsize=256)
def _mean(measure: Measure, frame: bytes, calibration: Calibration) -> float | None:
    lights = {
        light: count
        for light, count in _sample(frame, calibration).items()
        if any(light) or measure in (_peak, _lightness)
    }
    return fmean(map(measure, lights), list(lights.values())) if lights else None


@lru_cache(maxsize=256)
def _sample(frame: bytes, calibration: Calibration) -> Counter[Triple]:
    """The light of each LED, and how many give it. In a long zone, a lit LED stands for its neighbours."""
    leds = split_leds(frame)
    step = ceil(
        len(leds) / MOST_MEASURED
    )  # by length alone, so that two frames are measured at the same LEDs
    runs = (leds[at : at + step] for at in range(0, len(leds), step or 1))
    lights = Counter[Triple]()
    for run in runs:
        lights[from_duty(next(filter(any, run), run[0]), calibration)] += len(run)
    return lights


@lru_cache(maxsize=512)
def _tint(colour: str) -> tuple[float, float]:
    return rgb_to_hsv(*map(encode, with_peak(to_light(colour), 1)))[:2]


@lru_cache(maxsize=512)
def _lab(colour: str) -> Triple:
    return to_oklab(to_light(colour))
