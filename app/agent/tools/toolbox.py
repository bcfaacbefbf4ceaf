"""Runs tools through the service's door, and keeps account of what they touched."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from app.agent.looks import DIRECTIONS, Pair, differs, pieces_of, went
from app.agent.text import as_data, plain
from app.agent.tools import definitions as tools
from app.agent.tools.view import name, view
from app.colour.typed import parse_colour
from app.errors import BadInput, HoldlightError, unknown
from app.lighting.change import Change
from app.lighting.report import Report, State, Why, ZoneReport, counted
from app.lighting.rig import folded
from app.service import requests
from app.service.requests import Door, Reply

SETTLE_SECONDS = 3
MOST_SCENES, MOST_REVISIONS = 40, 4


class Call(Struct, frozen=True):
    name: str
    arguments: str
    result: str = "STOPPED before it returned."

    @property
    def outcome(self) -> str:
        """The result without the state of the rig."""
        return self.result if '\n{"reason"' in self.result else self.result.partition("\n")[0]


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
        self.calls: list[Call] = []
        self.done: list[tuple[tools.Tool, Reply]] = []  # the actions that the service took on
        self.errors: list[str] = []  # why it refused the others
        self.acted = False
        self.addressed: set[str] = set()  # the zones that those actions named or altered
        self.owed: set[str] = set()  # the ones among them that readback must confirm

    async def begin(self) -> None:
        self.before = await self.read()

    async def read(self) -> Report:
        return await self._settled((await self.door.ask(requests.Status())).report)

    async def find(self, names: Sequence[str]) -> tuple[str, ...]:
        """The ids of the zones and parts that these names mean. No names mean every zone."""
        if not names:
            return tuple(zone.id for zone in self.report.zones)
        return (await self.door.ask(requests.Status(tuple(names)))).selected

    async def overview(self) -> dict[str, Any]:
        scenes = (await self.door.ask(requests.Scenes())).scenes
        history = (await self.door.ask(requests.History(100))).history
        earlier = [entry for entry in history if entry.revision not in (None, self.report.revision)]
        return view(self.report) | {
            "scenes": [name(scene) for scene in scenes][:MOST_SCENES],
            "earlier_revisions": {entry.revision: name(entry.text) for entry in earlier[:MOST_REVISIONS]},
        }

    def pairs(self, ids: Iterable[str]) -> list[Pair]:
        """Zones as they were when the turn began, and as they are."""
        old, wanted = {zone.id: zone for zone in self.before.zones}, set(ids)
        return [(old.get(zone.id, zone), zone) for zone in self.report.zones if zone.id in wanted]

    def pieces(self, ids: Sequence[str]) -> dict[str, Pair]:
        """The same, part by part."""
        old = pieces_of(self.before, ids)
        return {id: (old.get(id, new), new) for id, new in pieces_of(self.report, ids).items()}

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
        return unconfirmed(zone for zone in self.report.zones if zone.id in self.owed)

    @property
    def only_unconfirmable(self) -> bool:
        """Whether nothing is wrong but a readback that proves nothing."""
        return {zone.why for zone in self.failures} == {Why.UNCONFIRMABLE}

    async def call(self, tool_name: str, arguments: object) -> Call:
        """For a model, whose names and arguments may be anything."""
        try:
            if tool_name not in tools.LIGHTING_TOOLS:
                raise unknown("tool", tool_name, tools.LIGHTING_TOOLS)
            tool = tools.read_arguments(tools.LIGHTING_TOOLS[tool_name], arguments)
            await self.read()  # so that what others did meanwhile is not put down to this call
        except HoldlightError as problem:
            self.calls.append(Call(name(tool_name), plain(as_data(arguments)), self.refusal(problem)))
            return self.calls[-1]
        return await self.run(tool)

    async def run(self, tool: tools.Tool) -> Call:
        self.calls.append(Call(tools.NAMES[type(tool)], plain(as_data(msgspec.to_builtins(tool)))))
        try:
            result = await self._run(tool)
        except HoldlightError as problem:
            result = self.refusal(problem)
        self.calls[-1] = replace(self.calls[-1], result=result)
        return self.calls[-1]

    def refusal(self, problem: HoldlightError) -> str:
        self.errors.append(plain(str(problem), 500))
        outcome = "this call changed nothing" if isinstance(problem, BadInput) else "nothing is confirmed"
        return f"FAILED: {outcome}.\n{as_data({'reason': self.errors[-1]})}"

    async def _run(self, tool: tools.Tool) -> str:
        if isinstance(tool, tools.ReadLighting):
            opening = "OK" if self.report.protocol else "FAILED"
            return f"{opening}: {self.report.summary}.\n{as_data(await self.overview())}"
        request, earlier, acted = await self._request(tool), self.report, self.acted
        self.acted = True
        try:
            reply = await self.door.ask(request)
        except BadInput:
            self.acted = acted
            raise
        except asyncio.CancelledError:
            self._note(self.report.zones, named=False)  # there is no telling how far it got
            raise
        report = await self._settled(reply.report)
        self.done.append((tool, reply))
        if isinstance(tool, tools.SaveScene):
            return f"OK: saved. The lights are as they were.\n{as_data({'scene': name(tool.name)})}"
        if isinstance(tool, tools.BlinkZone):
            return f"OK: {reply.message}\n{as_data(view(report, reply.scoped.zones)['rig'])}"

        # Zones can share a device's one colour or mode, so a call can reach past those that it names.
        targets = {zone.id: (zone.target, zone.target_effect) for zone in earlier.zones}
        reached = [
            zone
            for zone in report.zones
            if reply.addressed is None
            or zone.id in reply.addressed
            or targets.get(zone.id) != (zone.target, zone.target_effect)
        ]
        owed = self._note(reached, named=reply.addressed is not None)
        pairs = self.pairs(zone.id for zone in owed)
        moved = {"moved_this_turn": [way for way in DIRECTIONS if went(way, pairs) > 0]}
        told = [zone for zone in reached if zone in owed or not zone.layout.ignored]
        return f"{self._headline(reply, owed)}\n{as_data(moved | view(report, told))}"

    def _note(self, zones: Sequence[ZoneReport], named: bool) -> list[ZoneReport]:
        owed = answerable(zones, named)
        self.addressed.update(zone.id for zone in zones)
        self.owed.update(zone.id for zone in owed)
        return owed

    def _headline(self, reply: Reply, owed: Sequence[ZoneReport]) -> str:
        confirmed = len(owed) - len(unconfirmed(owed))
        count = f"OpenRGB reports {confirmed} of {counted(len(owed), 'zone')} as declared."
        if self.report.protocol is None:
            return "FAILED: OpenRGB cannot be reached. The scene is kept, but it is not applied."
        if reply.superseded:
            return "FAILED: someone declared a newer scene before this one was confirmed."
        if self.only_unconfirmable:
            return f"PARTIAL: {count} The rest was sent, but cannot be confirmed. Do not retry."
        if not confirmed:
            return f"FAILED: {count} It did not work."
        if confirmed < len(owed):
            return f"PARTIAL: {count} The rest did not work."
        if not any(differs(old, new) for old, new in self.pairs(zone.id for zone in owed)):
            return f"UNCHANGED: {count} They look as they did before this turn."
        return f"OK: {count}"

    async def _request(self, tool: tools.Tool) -> requests.Request:
        match tool:
            case tools.SetLighting():
                values = msgspec.to_builtins(tool) | {"colours": tuple(map(parse_colour, tool.colours))}
                change = msgspec.convert(values, Change)
                if change == Change(change.zones):
                    raise BadInput("Give at least one value to set.")
                return requests.Apply(change, author=self.author)
            case tools.UseWallpaper():
                return requests.Apply(Change(follow=tool.follow), wallpaper=True, author=self.author)
            case tools.UseScene() | tools.SaveScene() if not tool.name.strip():
                raise BadInput("Give the scene's name.")
            case tools.UseScene():
                return requests.Apply(scene=tool.name, author=self.author)
            case tools.SaveScene():
                for taken, scene in (await self.door.ask(requests.Scenes())).scenes.items():
                    same = replace(scene, source=self.report.scene.source) == self.report.scene
                    if folded(taken) == folded(tool.name) and not (same or tool.overwrite):
                        raise BadInput(f"A different scene is already called {taken}.")
                return requests.Scenes(save=tool.name)
            case tools.GoToRevision() if abs(tool.revision) >= 2**63:
                raise BadInput("The history holds no such revision.")
            case tools.GoToRevision():
                return requests.Apply(revision=tool.revision, author=self.author)
            case tools.Reapply():
                # A repeat does not force the write again, which would wear flash memory.
                repeat = any(tool == earlier for earlier, _ in self.done)
                return requests.Restore(tool.zones, resend=not repeat)
            case tools.BlinkZone():
                return requests.Identify((tool.zone,))
            case tools.StepBack():
                return requests.Undo(self.author)
        raise TypeError(f"{tool!r} does nothing to the lights")

    async def _settled(self, report: Report) -> Report:
        """Gives a fade or a write that is under way a moment to end."""
        deadline = time.monotonic() + SETTLE_SECONDS
        while report.in_state(State.APPLYING) and time.monotonic() < deadline:
            await asyncio.sleep(0.03)
            report = (await self.door.ask(requests.Status())).report
        self.report = report
        return report
