"""Runs tools through the service's door, and keeps account of what they touched."""

import asyncio
import time
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from app.agent.looks import DIRECTIONS, Pair, differs, pieces_of, went
from app.agent.text import as_data, plain
from app.agent.tools import definitions as tools
from app.agent.tools.actions import request_for
from app.agent.tools.results import Ending, Result, ToolCall
from app.agent.tools.view import name, view
from app.errors import BadInput, HoldlightError, unknown
from app.lighting.refs import Ref
from app.lighting.report import Report, State, Why, ZoneReport, counted
from app.service import requests
from app.service.facade import Door
from app.service.replies import Outcome

SETTLE_SECONDS = 3
MOST_SCENES, MOST_REVISIONS = 40, 4


def answerable(zones: Iterable[ZoneReport], named: bool) -> list[ZoneReport]:
    """The zones that must be in sync for a change to these to count as done."""
    zones = list(zones)
    excused = (State.UNMANAGED, State.EMPTY) if named else (State.UNMANAGED, State.EMPTY, State.AWAY)
    return [zone for zone in zones if zone.state not in excused] or zones


def unconfirmed(zones: Iterable[ZoneReport]) -> list[ZoneReport]:
    return [zone for zone in zones if zone.state is not State.IN_SYNC]


class Toolbox:
    """Serves one turn."""

    def __init__(self, door: Door, author: str) -> None:
        self.door, self.author = door, author
        self.before = self.report = Report()
        self.calls: list[ToolCall] = []
        self.done: list[tuple[tools.Tool, Outcome]] = []  # the actions that the service took on
        self.errors: list[str] = []  # why it refused the others
        self.acted = False
        self.addressed: set[Ref] = set()  # the zones that those actions named or altered
        self.owed: set[Ref] = set()  # the ones among them that readback must confirm

    async def begin(self) -> None:
        self.before = await self.read()

    async def read(self) -> Report:
        return await self._settled((await self.door.ask(requests.Status())).report)

    async def find(self, names: Sequence[str]) -> tuple[Ref, ...]:
        """The zones and parts that these names mean. No names mean every zone."""
        if not names:
            return tuple(zone.ref for zone in self.report.zones)
        return (await self.door.ask(requests.Status(tuple(names)))).selected or ()

    async def overview(self) -> dict[str, Any]:
        scenes = (await self.door.ask(requests.Scenes())).scenes
        history = (await self.door.ask(requests.History(100))).history
        earlier = [entry for entry in history if entry.revision not in (None, self.report.revision)]
        return view(self.report) | {
            "scenes": [name(scene) for scene in scenes][:MOST_SCENES],
            "earlier_revisions": {entry.revision: name(entry.text) for entry in earlier[:MOST_REVISIONS]},
        }

    def pairs(self, refs: Iterable[Ref]) -> list[Pair]:
        """Zones as they were when the turn began, and as they are."""
        old, wanted = {zone.ref: zone for zone in self.before.zones}, set(refs)
        return [(old.get(zone.ref, zone), zone) for zone in self.report.zones if zone.ref in wanted]

    def pieces(self, refs: Collection[Ref]) -> dict[Ref, Pair]:
        """The same, part by part."""
        old = pieces_of(self.before, refs)
        return {ref: (old.get(ref, new), new) for ref, new in pieces_of(self.report, refs).items()}

    @property
    def altered(self) -> list[ZoneReport]:
        """The zones that look different because of this turn."""
        return [new for old, new in self.pairs(self.addressed) if differs(old, new)]

    @property
    def changed(self) -> bool:
        saved = any(isinstance(tool, tools.SaveScene) for tool, _ in self.done)
        return saved or bool(self.altered) or (self.acted and self.report.scene != self.before.scene)

    @property
    def failures(self) -> list[ZoneReport]:
        return unconfirmed(zone for zone in self.report.zones if zone.ref in self.owed)

    @property
    def only_unconfirmable(self) -> bool:
        """Whether nothing is wrong but a readback that proves nothing."""
        return {zone.why for zone in self.failures} == {Why.UNCONFIRMABLE}

    async def call(self, tool_name: str, arguments: object) -> ToolCall:
        """For a model, whose names and arguments may be anything."""
        try:
            if tool_name not in tools.LIGHTING_TOOLS:
                raise unknown("tool", tool_name, tools.LIGHTING_TOOLS)
            tool = tools.read_arguments(tools.LIGHTING_TOOLS[tool_name], arguments)
            await self.read()  # so that what others did meanwhile is not put down to this call
        except HoldlightError as problem:
            self.calls.append(ToolCall(name(tool_name), plain(as_data(arguments)), self._refusal(problem)))
            return self.calls[-1]
        return await self.run(tool)

    async def run(self, tool: tools.LightingTool | tools.Undo) -> ToolCall:
        self.calls.append(ToolCall(tools.name_of(type(tool)), plain(as_data(msgspec.to_builtins(tool)))))
        try:
            result = await self._look() if isinstance(tool, tools.ReadLighting) else await self._act(tool)
        except HoldlightError as problem:
            result = self._refusal(problem)
        self.calls[-1] = replace(self.calls[-1], result=result)
        return self.calls[-1]

    def _refusal(self, problem: HoldlightError) -> Result:
        result = Result.refusal(problem)
        self.errors.append(result.reason)
        return result

    async def _look(self) -> Result:
        ending = Ending.OK if self.report.protocol else Ending.FAILED
        return Result(ending, f"{self.report.summary}.", state=as_data(await self.overview()))

    async def _act(self, tool: tools.Action | tools.Undo) -> Result:
        request = request_for(tool, self.author, repeated=any(tool == earlier for earlier, _ in self.done))
        earlier, acted = self.report, self.acted
        self.acted = True
        try:
            reply = await self.door.ask(request)
        except BadInput:
            self.acted = acted
            raise
        except asyncio.CancelledError:
            self._note(self.report.zones, named=False)  # there is no telling how far it got
            raise
        if not isinstance(reply, Outcome):
            self.done.append((tool, Outcome(self.report)))
            return Result(
                Ending.OK, "the lights are as they were.", state=as_data({"done": plain(reply.message)})
            )
        report = await self._settled(reply.report)
        self.done.append((tool, reply))
        if isinstance(tool, tools.BlinkZone):
            return Result(Ending.OK, reply.message, state=as_data(view(report, reply.scoped.zones)["rig"]))

        # Zones can share a device's one colour or mode, so a call can reach past those that it names.
        targets = {zone.ref: (zone.target, zone.target_effect) for zone in earlier.zones}
        named = {zone.ref for zone in reply.scoped.zones}
        reached = [
            zone
            for zone in report.zones
            if reply.selected is None
            or zone.ref in named
            or targets.get(zone.ref) != (zone.target, zone.target_effect)
        ]
        owed = self._note(reached, named=reply.selected is not None)
        pairs = self.pairs(zone.ref for zone in owed)
        moved = {"moved_this_turn": [way for way in DIRECTIONS if went(way, pairs) > 0]}
        told = [zone for zone in reached if zone in owed or not zone.layout.ignored]
        return replace(self._judged(reply, owed), state=as_data(moved | view(report, told)))

    def _note(self, zones: Sequence[ZoneReport], named: bool) -> list[ZoneReport]:
        owed = answerable(zones, named)
        self.addressed.update(zone.ref for zone in zones)
        self.owed.update(zone.ref for zone in owed)
        return owed

    def _judged(self, reply: Outcome, owed: Sequence[ZoneReport]) -> Result:
        confirmed = len(owed) - len(unconfirmed(owed))
        count = f"OpenRGB reports {confirmed} of {counted(len(owed), 'zone')} as declared."
        if self.report.protocol is None:
            return Result(
                Ending.FAILED, "OpenRGB cannot be reached. The scene is kept, but it is not applied."
            )
        if reply.superseded:
            return Result(Ending.FAILED, "someone declared a newer scene before this one was confirmed.")
        if self.only_unconfirmable:
            return Result(
                Ending.PARTIAL, f"{count} The rest was sent, but cannot be confirmed. Do not retry."
            )
        if not confirmed:
            return Result(Ending.FAILED, f"{count} It did not work.")
        if confirmed < len(owed):
            return Result(Ending.PARTIAL, f"{count} The rest did not work.")
        if not any(differs(old, new) for old, new in self.pairs(zone.ref for zone in owed)):
            return Result(Ending.UNCHANGED, f"{count} They look as they did before this turn.")
        return Result(Ending.OK, count)

    async def _settled(self, report: Report) -> Report:
        """Gives a fade or a write that is under way a moment to end."""
        deadline = time.monotonic() + SETTLE_SECONDS
        while report.in_state(State.APPLYING) and time.monotonic() < deadline:
            await asyncio.sleep(0.03)
            report = (await self.door.ask(requests.Status())).report
        self.report = report.held_still()
        return self.report
