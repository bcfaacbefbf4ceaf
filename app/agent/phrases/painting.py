"""Plans the wishes that are about the look. A relative one becomes absolute values here."""

from collections.abc import Callable, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from app.agent.language import wishes
from app.agent.language.vocabulary import effects_like
from app.agent.looks import (
    DIRECTIONS,
    LEVELS,
    at_full,
    is_dark,
    levels_of,
    pieces_of,
    source_of,
    swatches,
    was_read,
)
from app.agent.phrases.plan import InTheWay, Plan, ids
from app.agent.tints import away_from, toward
from app.agent.tools.definitions import Claim, SetLighting, read_arguments
from app.agent.verify.phrasing import in_force
from app.errors import BadInput
from app.lighting.choice import own_colours
from app.lighting.levels import NEUTRAL, PERCENT, Level, Span
from app.lighting.refs import Ref
from app.lighting.report import State
from app.lighting.styles import Across, Motion
from app.lighting.wording import colour_word

# By the wish's size.
STEPS = {Level.WARMTH: (11, 33, 66), Level.BRIGHTNESS: (10, 20, 45), Level.SATURATION: (15, 30, 60)}
SPEED_STEPS, TINT_SHARES = (10, 20, 40), (0.15, 0.3, 0.55)
DIMMEST = 5  # "dimmer" never means off
MOST_MATCHED = 4


def paint(plan: Plan, refs: Sequence[Ref], colours: tuple[str, ...], across: Across | None = None) -> None:
    """Someone who asks for blue means blue, so any tint is taken off, but for the night's."""
    scene, night = plan.scene, plan.report.overlays.night
    painting = SetLighting(colours=colours, across=across or UNSET)
    if refs:
        untinted: dict[tuple[int, int], list[Ref]] = {}
        for ref in refs:
            inherited = (scene.choice(ref.whole).levels if ref.part else NEUTRAL).within(scene.levels)
            if night:
                inherited = replace(inherited, warmth=max(0, inherited.warmth - night.warmth))
            untinted.setdefault(inherited.untinting(), []).append(ref)
        for (warmth, saturation), alike in untinted.items():
            plan.use(replace(painting, zones=ids(alike), warmth=warmth, saturation=saturation))
    else:
        plan.use(
            replace(
                _lit(plan),
                colours=colours,
                across=painting.across,
                warmth=UNSET if night else 0,
                saturation=100,
                follow=True,
            )
        )
    plan.expect("colour", refs, colours)


def look(plan: Plan, wish: wishes.Look) -> None:
    refs, night = plan.refs(wish.target), plan.report.overlays.night
    paint(plan, refs, wish.colours)
    if wish.brightness is not None and not (night and not refs and wish.brightness >= night.brightness):
        plan.use(SetLighting(ids(refs), brightness=wish.brightness))
    if wish.motion is not None and plan.situation.resident:  # a single command cannot keep it moving
        plan.use(SetLighting(motion=wish.motion, speed=UNSET if wish.speed is None else wish.speed))


def switch(plan: Plan, refs: Sequence[Ref], on: bool) -> None:
    """On is also for the zones and parts that are off by their own choice."""
    scene = plan.scene
    plan.use(_lit(plan) if on and not refs else SetLighting(ids(refs), power=on))
    if on:
        zones = refs or [zone.ref for zone in plan.report.zones]
        parts = [ref for ref in pieces_of(plan.report, zones) if ref not in zones]
        for within in (() if refs else zones, parts):  # apart, as naming a zone would swallow its parts
            if dark := [ref for ref in within if scene.choice(ref).off]:
                plan.use(SetLighting(ids(dark), power=True))
        if unlit := [ref for ref in refs if scene.choice(ref).brightness == 0]:
            plan.use(SetLighting(ids(unlit), brightness=100))
    plan.expect("on" if on else "off", refs)


def _lit(plan: Plan) -> SetLighting:
    return SetLighting(power=True, brightness=UNSET if plan.scene.brightness else plan.report.overlays.relit)


def toggle(plan: Plan, refs: Sequence[Ref]) -> None:
    scene = plan.scene
    switch(plan, refs, on=not (any(scene.in_force(ref).lit for ref in refs) if refs else scene.power))


def set_level(plan: Plan, wish: wishes.SetLevel) -> None:
    refs = plan.refs(wish.target)
    if wish.level is Level.BRIGHTNESS and wish.value and _are_off(plan, refs):
        plan.use(SetLighting(ids(refs), power=True))
    value = wish.value
    if value and _is_a_share(plan, refs, wish.level):
        value = _share_for(plan, refs, value)
    plan.use(_at_level(refs, wish.level, value))
    plan.touch(refs)


def step_level(plan: Plan, wish: wishes.StepLevel) -> None:
    refs, level, scene = plan.refs(wish.target), wish.level, plan.scene
    claim = step_claim(wish)
    word = claim.kind.replace("_", " ")
    if _are_off(plan, refs):
        names = " and ".join(wish.target.names) if wish.target.scope is wishes.Scope.THESE else "lights"
        raise InTheWay(
            f"Those lights are off, so they cannot look {word}. {in_force(plan.report)}".strip(),
            f"{names} on",
        )
    if level is Level.SATURATION and wish.up and _are_at_their_most_vivid(plan, refs):
        plan.remarks.append("Those colours are as vivid as they go.")
        return
    step = (STEPS[level][wish.size] if wish.amount is None else wish.amount) * (1 if wish.up else -1)
    if wish.times:
        share = scene.choice(refs[0]).brightness if refs else PERCENT.most
        now = scene.brightness if not refs or (wish.up and share == PERCENT.most) else share
        step = round(now * (wish.times - 1))
    span = Span(DIMMEST, level.span.most) if level is Level.BRIGHTNESS else level.span
    at_their_most = any(scene.choice(ref).brightness == PERCENT.most for ref in refs)
    if wish.up and at_their_most and _is_a_share(plan, refs, level) and scene.brightness < PERCENT.most:
        brightest = _share_for(plan, refs, PERCENT.nearest(scene.brightness + step))
        for ref in refs:
            plan.use(
                SetLighting(ids([ref]), brightness=round(scene.choice(ref).brightness * brightest / 100))
            )
        _expect_step(plan, claim, refs)
        return
    starts = [([ref], scene.choice(ref).levels.of(level)) for ref in refs] or [([], scene.levels.of(level))]
    moving: dict[int, list[Ref]] = {}
    for own, start in starts:
        if ((value := span.nearest(start + step)) - start) * step > 0:
            moving.setdefault(value, []).extend(own)
    if not moving:
        whose = f"Its own {level}" if refs else level.capitalize()
        rig = f" The whole PC's is {scene.levels.of(level):g}." if refs else ""
        plan.remarks.append(f"{whose} is as far as it goes.{rig}")
        return
    for value, alike in moving.items():
        plan.use(_at_level(alike, level, value))
    _expect_step(plan, claim, [ref for alike in moving.values() for ref in alike])


def _are_at_their_most_vivid(plan: Plan, refs: Sequence[Ref]) -> bool:
    """A colour with no white in it has none to lose, and plain white has no hue to bring out."""
    scene = plan.scene
    lit = [
        ref
        for ref in pieces_of(plan.report, refs or [zone.ref for zone in plan.report.zones])
        if scene.in_force(ref).lit
    ]
    colours = {bytes.fromhex(colour[1:]) for ref in lit for colour in source_of(scene, ref)}
    paled = any(levels_of(scene, ref).saturation < NEUTRAL.saturation for ref in lit)
    return bool(colours) and not paled and all(min(each) in (0, max(each)) for each in colours)


def _is_a_share(plan: Plan, refs: Sequence[Ref], level: Level) -> bool:
    """Of the scene's brightness. At night that is a passing one, which no zone's should be fitted to."""
    return bool(refs) and level is Level.BRIGHTNESS and not plan.report.overlays.night


def _share_for(plan: Plan, refs: Sequence[Ref], brightness: int) -> int:
    """No zone is brighter than its scene. So that may go up, and the other zones down by as much."""
    scene = plan.scene
    if brightness <= scene.brightness:
        return round(100 * brightness / scene.brightness)
    others: dict[int, list[Ref]] = {}
    for ref in plan.all_but(refs):
        others.setdefault(scene.choice(ref).brightness * scene.brightness, []).append(ref)
    # Shares are whole numbers, so the least that leaves the others exactly as they are.
    exact = (each for each in range(brightness, PERCENT.most) if not any(kept % each for kept in others))
    raised = next(exact, PERCENT.most)
    plan.sweeping = True
    plan.use(SetLighting(brightness=raised))
    for kept, alike in others.items():
        plan.use(SetLighting(ids(alike), brightness=round(kept / raised)))
    return round(100 * brightness / raised)


def _expect_step(plan: Plan, claim: Claim, moved: Sequence[Ref]) -> None:
    if plan.has_touched(moved):  # "red, but dimmer" need not be dimmer than what red replaced
        plan.touch(moved)
    else:
        plan.expect(claim.kind, moved)


def step_claim(wish: wishes.StepLevel) -> Claim:
    ways = (way for way, (_, sign) in DIRECTIONS.items() if (LEVELS[way], sign > 0) == (wish.level, wish.up))
    return read_arguments(Claim, {"kind": next(ways), "zones": wish.target.names})


def _at_level(refs: Sequence[Ref], level: Level, value: int) -> SetLighting:
    return replace(SetLighting(ids(refs)), **{level: value})


def _are_off(plan: Plan, refs: Sequence[Ref]) -> bool:
    scene = plan.scene
    found = pieces_of(plan.report, refs or [zone.ref for zone in plan.report.zones])
    in_use = [ref for ref, piece in found.items() if piece.target or piece.target_effect]
    return not any(scene.in_force(ref).lit for ref in in_use) if in_use else not scene.power


def tint(plan: Plan, wish: wishes.Tint) -> None:
    shift, share = toward if wish.more else away_from, TINT_SHARES[wish.size]
    if not _shift_colours(plan, plan.refs(wish.target), lambda colour: shift(colour, wish.colour, share)):
        plan.remarks.append(
            f"Those colours cannot be {'more' if wish.more else 'less'} {colour_word(wish.colour)}."
        )


def recolour(plan: Plan, wish: wishes.Recolour) -> None:
    old = colour_word(wish.old)

    def swapped(colour: str) -> str:
        return wish.new if colour_word(colour) in (old, f"pale {old}") else colour

    if not _shift_colours(plan, plan.refs(wish.target), swapped):
        raise InTheWay(f"None of those lights is set to {old}.", f"make it {colour_word(wish.new)}")


def _shift_colours(plan: Plan, refs: Sequence[Ref], shift: Callable[[str], str]) -> bool:
    """Whether any of the declared colours became another."""
    scene = plan.scene
    if _are_off(plan, refs):
        raise InTheWay("Those lights are off, so they have no colour to change.", "lights on")
    sources: dict[tuple[str, ...], list[Ref]] = {}
    for ref in refs or pieces_of(plan.report, [zone.ref for zone in plan.report.zones]):
        if scene.in_force(ref).lit and (refs or own_colours(scene.in_force(ref).tint)):
            sources.setdefault(source_of(scene, ref), []).append(ref)
    palette: list[tuple[tuple[str, ...], list[Ref]]] = (
        [] if refs or not scene.power else [(scene.palette, [])]
    )
    moved = False
    for colours, alike in (*palette, *sources.items()):
        if (tinted := tuple(map(shift, colours))) != colours:
            plan.use(SetLighting(ids(alike), colours=tinted))
            moved = True
    plan.touch(refs)
    return moved


def effect(plan: Plan, wish: wishes.UseEffect) -> None:
    named = plan.refs(wish.target)
    offered = {zone.ref: zone.layout.effects for zone in plan.report.zones}
    by_name: dict[str, list[Ref]] = {}
    for ref in named or plan.all_but([]):
        if (alike := effects_like(wish.name, offered.get(ref.whole, ()))) or named:
            by_name.setdefault(alike[0] if alike else wish.name, []).append(ref)
    plan.sweeping |= not named
    for name, refs in by_name.items():
        plan.use(SetLighting(ids(refs), colours=wish.colours, effect=name), effect_speed=wish.speed)
        plan.expect("effect", refs, name=name)


def match(plan: Plan, wish: wishes.Match) -> None:
    sources, scene = plan.refs(wishes.Target(wishes.Scope.THESE, (wish.source,))), plan.scene
    refs = plan.refs(wish.target) or plan.refs(wishes.Target(wishes.Scope.EXCEPT, (wish.source,)))
    if not (refs := [ref for ref in refs if ref not in sources]):
        raise BadInput("Those are the same lights.")
    areas = {ref: area for ref, area in pieces_of(plan.report, sources).items() if was_read(area)}
    declared = {source_of(scene, ref) for ref in areas}
    as_declared = all(area.state is State.IN_SYNC and not area.reported_effect for area in areas.values())
    first = next(iter(areas), None)
    one_source = first and len(declared) == 1 and scene.in_force(first).lit
    if (
        first
        and one_source
        and (plan.has_touched(sources) or (as_declared and len(source_of(scene, first)) == 1))
    ):
        own = scene.in_force(first).levels
        levels = {level.value: level.span.nearest(own.of(level)) for level in Level}
        plan.use(replace(SetLighting(ids(refs), colours=source_of(scene, first)), **levels))
    else:
        lit = [area for area in areas.values() if not is_dark(area)]
        if not (colours := tuple(dict.fromkeys(map(at_full, swatches(lit, MOST_MATCHED))))):
            raise InTheWay("OpenRGB reports no colour there to match.")
        paint(plan, refs, colours)
    plan.expect("matches", refs, name=wish.source)


def step_speed(plan: Plan, wish: wishes.StepSpeed) -> None:
    scene = plan.scene
    if scene.motion is Motion.NONE:
        raise InTheWay("Nothing is set to move, so there is no speed to change.", "make it breathe")
    step = SPEED_STEPS[wish.size] if wish.amount is None else wish.amount
    speed = PERCENT.nearest(scene.speed + (step if wish.up else -step))
    if speed == scene.speed:
        plan.remarks.append("The speed is as far as it goes.")
    else:
        plan.use(SetLighting(speed=speed))
