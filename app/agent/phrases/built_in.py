"""Carries out a built-in phrase, through the same tools and the same claim check as the model."""

from collections.abc import Sequence

from msgspec.structs import replace

from app.agent.history import Earlier
from app.agent.looks import DIRECTIONS, LEVELS, is_dark
from app.agent.phrases.readings import Phrase, readings
from app.agent.tools import definitions as tools
from app.agent.tools.definitions import Action, Claim, SetLighting, read_arguments
from app.agent.tools.toolbox import Toolbox
from app.agent.verify.claims import ClaimCheck
from app.agent.verify.turn import Turn, Verdict, failure, receipt, remedy, status
from app.errors import BadInput
from app.lighting.levels import NEUTRAL, Level, Span
from app.lighting.refs import Ref

# By the phrase's size.
STEPS = {Level.WARMTH: (11, 33, 66), Level.BRIGHTNESS: (10, 20, 45), Level.SATURATION: (15, 30, 60)}
DIMMEST = 5  # "dimmer" never means off
RELIT = 50


async def understand(text: str, box: Toolbox, earlier: Sequence[Earlier]) -> Phrase | None:
    for phrase in readings(text):
        if phrase.action == "again":
            last = earlier[-1].detail.claims if earlier else ()
            if phrase.zone or len(last) != 1 or last[0].kind not in DIRECTIONS or len(last[0].zones) > 1:
                continue
            phrase = replace(phrase, action=last[0].kind, zone="".join(last[0].zones))
        try:
            if not phrase.zone or await box.find([phrase.zone]):
                return phrase
        except BadInput:
            continue  # no zone has that name, so this is not the reading
    return None


class BuiltIn:
    def __init__(self, request: str, box: Toolbox) -> None:
        self._request, self._box = request, box

    async def run(self, phrase: Phrase, earlier: Sequence[Earlier]) -> Turn:
        box, action = self._box, phrase.action
        zones = (phrase.zone,) if phrase.zone else ()
        if action == "status":
            if box.report.protocol is None:
                return self.ending(Verdict.FAILED, remedy(box))
            return self.ending(Verdict.NO_CHANGE, status(box.report))
        if action == "undo":
            return await self.act([self._undo(earlier)], "Undone")
        if action == "restore":
            return await self.act([tools.Reapply()], "Sent again")
        if action == "wallpaper":
            return await self.act(
                [tools.UseWallpaper(follow=True)], "Matched the wallpaper", Claim("wallpaper")
            )
        if action == "colour":
            claim = Claim("colour", zones, (phrase.colour,))
            return await self.act(await self._paint(zones, phrase.colour), f"Now {phrase.colour}", claim)
        claim = read_arguments(Claim, {"kind": action, "zones": zones})
        if action in ("on", "off"):
            calls = await self._switch_on(zones) if action == "on" else [SetLighting(zones, power=False)]
            return await self.act(calls, f"Now {action}", claim)
        word, level, scene = action.replace("_", " "), LEVELS[action], box.report.shown
        pieces = box.pieces(await box.find(zones))
        dark = all(is_dark(new) for _, new in pieces.values() if new.target)
        own = (scene.choice(each) for ref in pieces for each in (ref, ref.whole))
        if dark and (not scene.power or (zones and any(choice.off for choice in own))):
            wish = " ".join((*zones, "on"))
            return self.ending(
                Verdict.FAILED, f'Those lights are off, so they cannot look {word}. Say "{wish}".'
            )
        if calls := await self._step(phrase):
            return await self.act(calls, f"Now {word}", claim)
        whose = f"its own {level}" if zones else f"the whole rig's {level}"
        rig = f" The whole rig's is {scene.levels.of(level):g}." if zones else ""
        return self.ending(Verdict.NO_CHANGE, f"Nothing changed: {whose} is as far as it goes.{rig}")

    async def act(self, calls: Sequence[Action | tools.Undo], success: str, *claims: Claim) -> Turn:
        box = self._box
        for call in calls:
            await box.run(call)
        if box.errors:
            return self.ending(Verdict.FAILED, box.errors[0])
        if box.failures or box.report.protocol is None or not box.owed:
            partly = box.altered and box.report.protocol and len(box.failures) < len(box.owed)
            return self.ending(Verdict.FAILED, f"{failure(box, bool(partly))} {remedy(box)}".strip())
        if any(reply.superseded for _, reply in box.done):
            return self.ending(Verdict.FAILED, "A newer scene was declared before this one was confirmed.")
        if facts := await ClaimCheck(box).false_claims(claims):
            return self.ending(Verdict.FAILED, " ".join(facts))
        if box.changed or isinstance(calls[0], tools.Reapply):
            return replace(self.ending(Verdict.VERIFIED, f"{success}."), claims=claims)
        return self.ending(Verdict.NO_CHANGE, "Nothing changed: it was already so.")

    def ending(self, verdict: Verdict, answer: str) -> Turn:
        box = self._box
        return Turn(
            request=self._request,
            verdict=verdict,
            reply=answer,
            receipt=receipt(box),
            report=box.report,
            built_in=True,
            calls=tuple(box.calls),
        )

    def _undo(self, earlier: Sequence[Earlier]) -> Action | tools.Undo:
        """A turn that made several revisions is undone as one."""
        last, now = earlier[-1].detail if earlier else None, self._box.report.revision
        if last and now and last.undo_to is not None and last.revision == now and now - last.undo_to > 1:
            return tools.GoToRevision(last.undo_to)
        return tools.Undo()

    async def _paint(self, zones: tuple[str, ...], colour: str) -> list[Action]:
        """Someone who asks for blue means blue, so the tint that it would inherit is taken off."""
        scene = self._box.report.shown
        if not zones:
            brightness = scene.brightness or RELIT
            return [
                SetLighting(
                    colours=(colour,),
                    power=True,
                    brightness=brightness,
                    warmth=0,
                    saturation=100,
                    follow=True,
                )
            ]
        untinted: dict[tuple[int, int], list[Ref]] = {}
        for ref in await self._box.find(zones):
            inherited = (scene.choice(ref.whole).levels if ref.part else NEUTRAL).within(scene.levels)
            untinted.setdefault(inherited.untinting(), []).append(ref)
        return [
            SetLighting(_named(refs), colours=(colour,), warmth=warmth, saturation=saturation)
            for (warmth, saturation), refs in untinted.items()
        ]

    async def _switch_on(self, zones: tuple[str, ...]) -> list[Action]:
        """Zones and parts that are off by their own choice come on too."""
        scene, refs = self._box.report.shown, await self._box.find(zones)
        calls: list[Action] = [
            SetLighting(zones, power=True)
            if zones
            else SetLighting(power=True, brightness=scene.brightness or RELIT)
        ]
        parts = [ref for ref in self._box.pieces(refs) if ref not in refs]
        for within in (() if zones else refs, parts):  # apart, as naming a zone would swallow its parts
            if dark := [ref for ref in within if scene.choice(ref).off]:
                calls.append(SetLighting(_named(dark), power=True))
        return calls

    async def _step(self, phrase: Phrase) -> list[Action]:
        """One call for each different value. None is needed where the level is at its end."""
        level, scene = LEVELS[phrase.action], self._box.report.shown
        step = STEPS[level][phrase.size] * DIRECTIONS[phrase.action][1]
        span = Span(DIMMEST, level.span.most) if level is Level.BRIGHTNESS else level.span

        def stepped(start: float) -> int | None:
            value = span.nearest(start + step)
            return value if (value - start) * step > 0 else None

        targets: dict[int | None, list[Ref]] = {}
        if phrase.zone:
            for ref in await self._box.find([phrase.zone]):
                targets.setdefault(stepped(scene.choice(ref).levels.of(level)), []).append(ref)
        else:
            targets[stepped(scene.levels.of(level))] = []
        return [
            read_arguments(SetLighting, {"zones": _named(refs), level.value: value})
            for value, refs in targets.items()
            if value is not None
        ]


def _named(refs: Sequence[Ref]) -> tuple[str, ...]:
    return tuple(ref.id for ref in refs)
