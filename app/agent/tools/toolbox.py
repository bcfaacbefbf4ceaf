"""Runs tools through the service's door, for one turn."""

import asyncio
import time
from collections.abc import Awaitable, Iterator, Sequence
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from app.agent.looks import DIRECTIONS, differs, went
from app.agent.text import as_data, plain
from app.agent.tools import definitions as tools
from app.agent.tools.actions import Request, request_for
from app.agent.tools.deeds import Reversal, deeds_between
from app.agent.tools.naming import in_the_owners_words
from app.agent.tools.results import Ending, Result, ToolCall
from app.agent.tools.trace import Trace, unconfirmed
from app.agent.tools.view import name, overview, view
from app.errors import BadInput, HoldlightError, unknown
from app.lighting.report import Report, State, ZoneReport, counted
from app.service import requests
from app.service.facade import Door
from app.service.replies import Outcome, Situation

SETTLE_SECONDS = 3
# These are about the look, and their reply is all that there is to read back.
ON_THE_LOOK = (
    requests.Apply,
    requests.Restore,
    requests.Undo,
    requests.Redo,
    requests.Revert,
    requests.NotNow,
)


class Toolbox:
    def __init__(self, door: Door, author: str, situation: Situation) -> None:
        self.door, self.author, self.trace = door, author, Trace(situation)
        self.calls: list[ToolCall] = []
        self.typed: Sequence[str] | None = None  # the owner's requests, where they are known
        self.undoable: dict[str, Reversal] = {}  # earlier turns
        self._ran: list[tools.Action] = []

    @classmethod
    async def open(cls, door: Door, author: str) -> Self:
        return cls(door, author, await _survey(door))

    @property
    def reversal(self) -> Reversal | None:
        """A turn that only took others back has none, so that a second undo goes further back."""
        return None if self.trace.undid and not self._ran else self.trace.reversal

    async def read(self) -> None:
        self.trace.situation = await _survey(self.door)

    async def overview(self, layout: bool = False) -> dict[str, Any]:
        return overview(self.trace.situation, await self.door.ask(requests.History(100)), layout)

    async def call(self, tool_name: str, arguments: object) -> ToolCall:
        """For a model, whose names and arguments may be anything."""
        await self._recorded(name(tool_name), arguments, self._call(tool_name, arguments))
        return self.calls[-1]

    async def send(self, request: Request, named: bool = True) -> Result:
        """For what code has planned. Unless `named`, zones that are away do not count against it."""
        arguments = {
            key: each for key, each in msgspec.to_builtins(request).items() if key not in ("type", "author")
        }
        return await self._recorded(tools.name_of(type(request)), arguments, self._act(request, named))

    async def undo(self, reversal: Reversal) -> Result:
        return await self._recorded(tools.name_of(tools.UndoTurn), {"id": reversal.id}, self._undo(reversal))

    async def _recorded(self, tool_name: str, arguments: object, work: Awaitable[Result]) -> Result:
        self.calls.append(ToolCall(tool_name, plain(as_data(arguments))))
        try:
            result = await work
        except HoldlightError as problem:
            result = Result.refusal(problem)
            self.trace.errors.append(result.reason)
        self.calls[-1] = replace(self.calls[-1], result=result)
        return result

    async def _call(self, tool_name: str, arguments: object) -> Result:
        offered = tools.LIGHTING_TOOLS if self.typed is None else tools.TURN_TOOLS
        if tool_name not in offered:
            raise unknown("tool", tool_name, offered)
        tool, trace = tools.read_arguments(tools.TURN_TOOLS[tool_name], arguments), self.trace
        await self.read()  # so that what others did meanwhile is not put down to this call
        if isinstance(tool, tools.ReadLighting):
            ending = Ending.OK if trace.report.protocol else Ending.FAILED
            return Result(ending, f"{trace.report.summary}.", state=as_data(await self.overview(layout=True)))
        earlier = len(trace.deeds), len(trace.remarks)
        if isinstance(tool, tools.UndoTurn):
            if tool.id not in self.undoable:
                raise unknown("turn", tool.id, self.undoable)
            result = await self._undo(self.undoable[tool.id])
        else:
            if self.typed is not None:
                tool = in_the_owners_words(tool, self.typed, trace.situation)
            result = await self._act(request_for(tool, trace.situation, self.author, tool in self._ran))
            self._ran.append(tool)
        return replace(result, state=self._state(*earlier))

    def _state(self, deeds_told: int, remarks_told: int) -> str:
        trace = self.trace
        pairs = trace.own.pairs(trace.owed)
        news = {
            "also": [*(deed.sentence for deed in trace.deeds[deeds_told:]), *trace.remarks[remarks_told:]],
            "moved_this_turn": [way for way in DIRECTIONS if went(way, pairs) > 0],
        }
        zones = (new for _, new in trace.own.pairs(trace.addressed))
        told = [zone for zone in zones if zone.ref in trace.owed or not zone.layout.ignored]
        return as_data({key: each for key, each in news.items() if each} | view(trace.report, told))

    async def _undo(self, reversal: Reversal) -> Result:
        result = Result(Ending.UNCHANGED, "nothing of that turn is left to take back.")
        if reversal.id in self.trace.undid:
            return result
        earlier_errors = len(self.trace.errors)
        for request in self._steps_back(reversal):
            try:
                result = await self._act(request, named=False)
            except BadInput as problem:  # what it made may be gone already, and the rest can still be undone
                self.trace.errors.append(plain(str(problem), 500))
        self.trace.undid.append(reversal.id)
        if errors := self.trace.errors[earlier_errors:]:
            return Result(Ending.PARTIAL, "some of it could not be taken back.", " ".join(errors))
        return result

    def _steps_back(self, reversal: Reversal) -> Iterator[Request]:
        """Lazy, as each retreat is judged by how the one before it left things."""
        if reversal.revisions or reversal.rules_set_aside:
            yield requests.Revert(reversal.revisions, reversal.rules_set_aside, self.author)
        for retreat in reversal.retreats:
            if retreat.is_open(self.trace.situation):
                yield from retreat.steps

    async def _act(self, request: Request, named: bool = True) -> Result:
        trace = self.trace
        trace.catch_up()
        earlier, acted = trace.situation, trace.acted
        trace.acted = True
        try:
            reply = await self.door.ask(request)
        except BadInput:
            trace.acted = acted
            raise
        except (asyncio.CancelledError, HoldlightError):
            await self._salvage(request, earlier)
            raise
        trace.done.append(request)
        outcome = reply if isinstance(reply, Outcome) else None
        if outcome and isinstance(request, ON_THE_LOOK):
            trace.situation = replace(earlier, report=await _settled(self.door, outcome.report))
            owed = self._note_the_look(request, outcome, earlier.report, named)
            return self._judged(owed, outcome.superseded)

        await self.read()
        deeds = deeds_between(earlier, trace.situation)
        trace.deeds += deeds
        owed = trace.note(_retargeted(earlier.report, trace.report), named=False)
        if outcome and isinstance(request, requests.Identify):
            trace.remarks.append(outcome.message)
            return Result(Ending.OK, outcome.message)
        if owed:
            return self._judged(owed)
        return Result(Ending.OK if deeds else Ending.UNCHANGED, "the lights are as they were.")

    def _note_the_look(
        self, request: Request, outcome: Outcome, earlier: Report, named: bool
    ) -> list[ZoneReport]:
        trace = self.trace
        report, rule = trace.report, earlier.overlays.rule
        # Zones can share a device's one colour or mode, so a request can reach past those that it names.
        refs = {zone.ref for zone in (*outcome.scoped.zones, *_retargeted(earlier, report))}
        owed = trace.note(
            [zone for zone in report.zones if zone.ref in refs], named and bool(outcome.selected)
        )
        trace.reached.update(outcome.selected or refs)
        trace.remarks += filter(None, [outcome.message])
        trace.revisions += filter(None, [outcome.declared])
        if rule and (report.overlays.rule is None or report.overlays.rule.key != rule.key):
            trace.rules_set_aside.append(rule.key)
        if (report.revision or 0) > (earlier.revision or 0) + bool(outcome.declared):
            trace.mixed |= refs
        if outcome.superseded and isinstance(request, requests.Apply):
            trace.lost.add("palette")
        return owed

    async def _salvage(self, request: Request, earlier: Situation) -> None:
        """There is no telling how far it got, so all that differs now is put down to it."""
        trace = self.trace
        await self.read()
        trace.deeds += deeds_between(earlier, trace.situation)
        if isinstance(request, ON_THE_LOOK):
            trace.note(trace.report.zones, named=False)
            if (revision := trace.report.revision) and revision != earlier.report.revision:
                trace.revisions.append(revision)

    def _judged(self, owed: Sequence[ZoneReport], superseded: bool = False) -> Result:
        trace, confirmed = self.trace, len(owed) - len(unconfirmed(owed))
        count = f"OpenRGB reports {confirmed} of {counted(len(owed), 'zone')} as declared."
        if trace.report.protocol is None:
            return Result(
                Ending.FAILED, "OpenRGB cannot be reached. The scene is kept, but it is not applied."
            )
        if superseded:
            return Result(Ending.FAILED, "someone declared a newer scene before this one was confirmed.")
        if trace.only_unconfirmable:
            return Result(
                Ending.PARTIAL, f"{count} The rest was sent, but cannot be confirmed. Do not retry."
            )
        if not confirmed:
            return Result(Ending.FAILED, f"{count} It did not work.")
        if confirmed < len(owed):
            return Result(Ending.PARTIAL, f"{count} The rest did not work.")
        if trace.stands_still:
            return Result(Ending.PARTIAL, f"{count} But nothing moves.")
        same_motion = trace.before.shown.motion is trace.left.shown.motion
        if same_motion and not any(differs(*pair) for pair in trace.own.pairs(zone.ref for zone in owed)):
            return Result(Ending.UNCHANGED, f"{count} They look as they did before this turn.")
        return Result(Ending.OK, count)


def _retargeted(old: Report, new: Report) -> list[ZoneReport]:
    targets = {zone.ref: (zone.target, zone.target_effect) for zone in old.zones}
    return [zone for zone in new.zones if targets.get(zone.ref) != (zone.target, zone.target_effect)]


async def _survey(door: Door) -> Situation:
    situation = await door.ask(requests.Survey())
    return replace(situation, report=await _settled(door, situation.report))


async def _settled(door: Door, report: Report) -> Report:
    """Gives a fade or a write that is under way a moment to end."""
    deadline = time.monotonic() + SETTLE_SECONDS
    while report.in_state(State.APPLYING) and time.monotonic() < deadline:
        await asyncio.sleep(0.03)
        report = (await door.ask(requests.Status())).report
    return report.held_still()
