"""The owner's rules. Of those whose conditions hold, the one that began last is in force."""

import asyncio

from msgspec.structs import replace

from app.automations.base import Kind, Means
from app.automations.clockwork import Clockwork
from app.automations.job import Job
from app.desktop.session import Session
from app.engine.policy import Cause
from app.errors import BadInput
from app.lighting.captured import captured
from app.lighting.named_scenes import Listing, NamedScene
from app.lighting.overlays import RuleInForce
from app.lighting.rules import NamedRule, Rule
from app.storage.rules import bad_rule, read_rules

PROGRAM_SECONDS = 2
FIX = "Mend it on the Rules tab, or in settings.toml."


class RuleKeeper(Clockwork):
    kind = Kind.RULES

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._read: tuple[object, tuple[NamedRule, ...]] = (None, ())
        self._running: dict[str, float] = {}  # since when each program has run without a break
        self._rules_changed = asyncio.Event()
        self._considered: object = None

    @property
    def rules(self) -> tuple[NamedRule, ...]:
        if not (tables := self.settings.rules):
            return ()
        listing = self.means.library.known()
        if self._read[0] != (tables, listing):
            self._read = (tables, listing), tuple(_checked(each, listing) for each in read_rules(tables))
        return self._read[1]

    @property
    def problems(self) -> list[str]:
        return [each.problem for each in self.rules if each.problem]

    @property
    def in_use(self) -> bool:
        return any(rule.timed for rule in self._working().values())

    async def run(self, session: Session) -> None:
        self.means.news.subscribe(self._look_again)
        async with asyncio.TaskGroup() as group:
            group.create_task(super().run(session))
            group.create_task(self._watch_programs())

    def reconsider(self) -> None:
        self._rules_changed.set()
        super().reconsider()

    def jobs(self) -> list[Job]:
        return [self._job(each) for each in self.rules]

    def catch_up(self, cause: Cause = Cause.AUTOMATIC) -> None:
        engine, scenes = self.means.engine, self.means.scenes
        if not engine.resident:  # nothing would end a rule that a single command began
            return
        holding, before = self._holding(), scenes.overlays.rule
        begins = before is None and scenes.top_of(holding)
        if begins and not scenes.scene.palette and not self._declare_what_is_there(cause):
            return
        if scenes.lay_rules(holding, cause):
            now = scenes.overlays.rule
            if before and not (now and now.key == before.key):
                self.tell(_job_key(before.name), "Ended")
            if now and not (before and now.key == before.key):
                self.tell(_job_key(now.name), "Began")

    def _working(self) -> dict[str, Rule]:
        usable = ((each.name, each.rule) for each in self.rules if not each.problem)
        return {name: rule for name, rule in usable if rule and rule.enabled}

    def _holding(self) -> tuple[RuleInForce, ...]:
        clock, found = self.means.engine.clock, []
        if self.in_use:
            clock.check_time_zone()
        for name, rule in self._working().items():
            starts = [self._running.get(rule.program)] if rule.program else []
            if rule.timed:
                starts.append(hour.timestamp() if (hour := rule.began(clock.now())) else None)
            if None not in starts:
                began = max(start for start in starts if start is not None)
                found.append((began, RuleInForce(f"{name} {began:.0f}", name, rule.lasts, self._look(rule))))
        return tuple(rule for _, rule in sorted(found, key=lambda each: each[0]))

    def _look(self, rule: Rule) -> NamedScene | None:
        if rule.off:
            return None
        look = self.means.library.known().named(rule.scene)
        return replace(look, scene=self.means.scenes.fed(look.scene))

    def _declare_what_is_there(self, cause: Cause) -> bool:
        """So that the rule has something to end in."""
        engine, own = self.means.engine, self.means.scenes.scene
        if not (engine.lanes and engine.admits(cause)):
            return False
        known = {key: lane.device for key, lane in engine.lanes.items() if not lane.device.is_blank}
        there = captured(known, engine.rig.value)
        scene = replace(own, palette=there.palette, zones=there.zones | own.zones)
        with engine.journal.best_effort():
            self.means.scenes.declare(scene, "a rule", cause=cause)
            return True
        return False

    def _look_again(self) -> None:
        """At what a rule's scene is made of."""
        means = self.means
        if not self.settings.rules:
            return
        now = (self.rules, means.library.known(), dict(means.scenes.feeds), bool(means.engine.lanes))
        if now != self._considered:
            self._considered = now
            self.reconsider()

    async def _watch_programs(self) -> None:
        programs = None
        while True:
            if names := {rule.program for rule in self._working().values() if rule.program}:
                from app.desktop.processes import Programs

                programs = programs or Programs()
                if self._running or programs.may_have_changed(names):
                    self._note_running(await asyncio.to_thread(programs.running, names))
                await self.means.engine.clock.wait(self._rules_changed, PROGRAM_SECONDS)
            else:
                programs, self._running = None, {}
                await self._rules_changed.wait()
                self._rules_changed.clear()

    def _note_running(self, running: dict[str, float]) -> None:
        if running.keys() != self._running.keys():
            self._running = {name: self._running.get(name, since) for name, since in running.items()}
            self.catch_up()
            self.means.news.changed()

    def _job(self, named: NamedRule) -> Job:
        key, title, scenes = _job_key(named.name), f"Rule: {named.title}", self.means.scenes
        if named.problem or named.rule is None:
            return Job(key, title, live=False, detail=named.problem, fix=FIX, needs_app=False)
        holding, top = (
            next((each for each in scenes.rules if each.name == named.name), None),
            scenes.overlays.rule,
        )
        if holding is None:
            state = "Not in force now"
        elif holding.key in scenes.set_aside:
            state = "Set aside until it next begins"
        elif top and top.key == holding.key:
            state = "In force"
        else:
            state = f"Under the rule {top.name}" if top else "Waiting for the pause to end"
        return Job(key, title, on=named.rule.enabled, detail=f"{named.rule.describe()}. {state}.")


def _job_key(name: str) -> str:
    return f"rule {name}"


def _checked(named: NamedRule, listing: Listing) -> NamedRule:
    if not ((rule := named.rule) and rule.scene and rule.enabled):
        return named
    try:
        return replace(named, rule=replace(rule, scene=listing.named(rule.scene).name))
    except BadInput as problem:
        return bad_rule(named.name, str(problem), rule)
