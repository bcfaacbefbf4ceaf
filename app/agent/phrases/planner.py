"""From the wishes of a sentence to its plan."""

from collections.abc import Sequence
from datetime import time
from typing import assert_never

from app.agent.language import wishes
from app.agent.language.timing import DAYTIME
from app.agent.language.wishes import Action, Wish
from app.agent.looks import DIRECTIONS, LEVELS
from app.agent.phrases import painting
from app.agent.phrases.plan import AUTHOR, Plan, ids
from app.agent.tools import definitions as tools
from app.agent.tools.definitions import Claim, SetLighting
from app.agent.tools.naming import unused
from app.errors import BadInput
from app.lighting.change import Change
from app.lighting.hours import DAYS
from app.lighting.scene import Feed, checked_name
from app.lighting.wording import colour_word
from app.service import requests
from app.service.replies import Situation

# A rule that is given no end lasts for the rest of that day, or of that night.
MORNING, EVENING = time(7), time(18)


def planned(sentence: Sequence[Wish], situation: Situation, last_claims: Sequence[Claim]) -> Plan:
    """Raises BadInput for what can be told to be wrong beforehand."""
    plan = Plan(situation)
    for wish in sentence:
        for each in _again(wish, last_claims) if isinstance(wish, wishes.Again) else [wish]:
            _add(plan, each)
    return plan


def plain_meaning(sentence: Sequence[Wish]) -> list[Claim]:
    """What must be true if a model says that it has done this, where there is no room for taste."""
    match sentence:
        case [wishes.StepLevel() | wishes.Switch() as wish] if wish.target.scope in (
            wishes.Scope.ALL,
            wishes.Scope.THESE,
        ):
            if wish.target.spared:
                return []
            if isinstance(wish, wishes.StepLevel):
                return [painting.step_claim(wish)]
            return [Claim("on" if wish.on else "off", wish.target.names)]
    return []


def _again(wish: wishes.Again, last_claims: Sequence[Claim]) -> list[Wish]:
    steps: list[Wish] = [
        wishes.StepLevel(
            LEVELS[claim.kind],
            up=DIRECTIONS[claim.kind][1] > 0,
            target=wishes.Target(wishes.Scope.THESE, claim.zones) if claim.zones else wishes.ALL,
            size=wish.size,
        )
        for claim in last_claims
        if claim.kind in DIRECTIONS
    ]
    if not steps:
        raise BadInput("More of what? The last request was no step such as “dimmer”.")
    return steps


def _add(plan: Plan, wish: Wish) -> None:
    refs = plan.refs(wish.target) if isinstance(wish, wishes.Aimed) else []
    zones = ids(refs)
    match wish:
        case wishes.Paint(colours, _, across):
            painting.paint(plan, refs, colours, across)
        case wishes.Look():
            painting.look(plan, wish)
        case wishes.Aim(across):
            plan.use(SetLighting(zones, across=across))
            plan.touch(refs)
        case wishes.Switch(on):
            painting.switch(plan, refs, on)
        case wishes.Toggle():
            painting.toggle(plan, refs)
        case wishes.SetLevel():
            painting.set_level(plan, wish)
        case wishes.StepLevel():
            painting.step_level(plan, wish)
        case wishes.Tint():
            painting.tint(plan, wish)
        case wishes.Recolour():
            painting.recolour(plan, wish)
        case wishes.Match():
            painting.match(plan, wish)
        case wishes.Release():
            plan.use(SetLighting(zones, follow=True))
            plan.touch(refs)
        case wishes.PaintKeys(keys, colour):
            plan.use(
                SetLighting(zones, keys=keys, colours=(colour,))
                if colour
                else SetLighting(zones, keys=keys, power=False)
            )
            plan.touch(refs or [zone.ref for zone in plan.report.zones if any(zone.layout.keys)])
        case wishes.ReleaseKeys(keys):
            plan.use(SetLighting(zones, keys=keys, follow=True))
        case wishes.UseEffect():
            painting.effect(plan, wish)
        case wishes.Move(motion):
            plan.use(SetLighting(motion=motion))
        case wishes.SetSpeed(speed):
            plan.use(SetLighting(speed=speed))
        case wishes.StepSpeed():
            painting.step_speed(plan, wish)
        case wishes.UseScene(name):
            plan.use(tools.UseScene(name))
            plan.expect("scene", name=name)
        case wishes.SaveScene(name):
            plan.use(
                tools.SaveScene(checked_name("scene", name), overwrite=True)
            )  # Undo brings the other back
        case wishes.RenameScene(name, to):
            plan.use(tools.RenameScene(name, checked_name("scene", to)))
        case wishes.DeleteScene(name):
            if plan.situation.scenes.named(name).built_in:
                raise BadInput(f"{name} is built in, so it cannot be deleted.")
            plan.use(tools.DeleteScene(name))
        case wishes.AddRule():
            plan.use(_rule(wish, _scene_for(plan, wish)))
        case wishes.DeleteRule(name):
            plan.use(tools.DeleteRule(name))
        case wishes.OffWhenIdle(minutes):
            plan.send(requests.ChangeSettings("sleep", {"off_after_idle_minutes": minutes}))
        case wishes.NightHours() | wishes.DimAtNight():
            plan.send(requests.ChangeSettings("night", _night(wish, plan.situation.night.enabled)))
        case wishes.KeepTheirs():
            plan.send(requests.KeepTheirs(zones))
        case wishes.Restore():
            plan.use(tools.Reapply(zones))
        case wishes.Identify():
            plan.send(requests.Identify(zones))
        case wishes.Do(action):
            _do(plan, action)
        case wishes.Question() | wishes.Again():
            pass  # a question is answered from the read that follows the plan
        case _:
            assert_never(wish)


def _do(plan: Plan, action: Action) -> None:
    match action:
        case Action.UNDO:
            raise BadInput("Say “undo” by itself.")
        case Action.REDO:
            plan.send(requests.Redo(AUTHOR))
        case Action.PAUSE | Action.RESUME:
            plan.send(requests.Pause(action is Action.PAUSE))
        case Action.NEXT_SCENE | Action.PREVIOUS_SCENE:
            plan.send(
                requests.Apply(
                    scene_step=1 if action is Action.NEXT_SCENE else -1, author=AUTHOR, hints=False
                )
            )
            plan.touch([])
        case Action.WALLPAPER:
            plan.use(tools.UseWallpaper())
            plan.expect("wallpaper")
        case Action.ACCENT:
            plan.use(tools.UseScene(Feed.ACCENT))
            plan.touch([])
        case Action.STOP_FOLLOWING:
            _stop_following(plan)
        case Action.NOT_NOW:
            plan.send(requests.NotNow())
        case _:
            assert_never(action)


def _stop_following(plan: Plan) -> None:
    report = plan.report
    if not report.shown.follows:
        plan.remarks.append("The colours follow neither the wallpaper nor the accent colour.")
        return
    change = Change.to_stop_following(report.shown, report.scene)
    plan.send(requests.Apply(change, author=AUTHOR, hints=False))


def _night(wish: wishes.NightHours | wishes.DimAtNight, enabled: bool) -> dict[str, object]:
    times = {"start": wish.start, "end": wish.end}
    values: dict[str, object] = {key: f"{at:%H:%M}" for key, at in times.items() if at is not None}
    if isinstance(wish, wishes.NightHours):
        return values | {"enabled": wish.on}
    if wish.brightness is not None:
        values["brightness"] = wish.brightness
    if not enabled:
        values["warmth"] = 0  # nobody asked for other colours
    return values | {"enabled": True}


def _scene_for(plan: Plan, wish: wishes.AddRule) -> str:
    """A rule needs a scene, so one is saved for its colours."""
    if (shows := wish.shows) is None:
        return wish.scene or ""
    colours = " and ".join(dict.fromkeys(map(colour_word, shows.colours[:2])))
    words = shows.name if isinstance(shows, wishes.Look) else colours
    name = unused(f"Automatic {words}", plan.situation.scenes.scenes)
    plan.save_aside(name, lambda sketch: _add(sketch, shows))
    return name


def _rule(wish: wishes.AddRule, scene: str) -> tools.AddRule:
    start, end = wish.start, wish.end
    if start is not None and end is None:
        end = EVENING if DAYTIME[0] <= start < DAYTIME[1] else MORNING
    return tools.AddRule(
        scene=scene,
        start="" if start is None else f"{start:%H:%M}",
        end="" if end is None else f"{end:%H:%M}",
        days=tuple(DAYS[day] for day in wish.days),
        program=wish.program,
    )
