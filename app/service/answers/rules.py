"""The owner's rules, which live in settings.toml."""

from typing import Any, assert_never

from msgspec.structs import replace

from app.automations.rules import RuleKeeper
from app.engine.engine import OWNER
from app.engine.library import Library
from app.engine.policy import Cause
from app.engine.scenes import SceneKeeper
from app.errors import BadInput, unknown
from app.lighting.rig import folded
from app.lighting.rules import MOST_RULES, Rule
from app.lighting.scene import checked_name
from app.service import requests
from app.service.answers.readback import Readback
from app.service.files import Files
from app.service.replies import Outcome, RuleList
from app.storage.rules import as_table

NEEDS_THE_APP = "Rules work while Holdlight runs. Start `holdlight`."


class RulesAnswers:
    def __init__(
        self, *, keeper: RuleKeeper, scenes: SceneKeeper, library: Library, files: Files, readback: Readback
    ) -> None:
        self._keeper, self._scenes, self._library = keeper, scenes, library
        self._engine, self._files, self._readback = keeper.means.engine, files, readback

    async def answer(self, request: requests.RulesRequest) -> RuleList | Outcome:
        if isinstance(request, requests.Rules):
            in_force = self._scenes.overlays.rule
            return RuleList(self._keeper.rules, in_force=in_force.name if in_force else "")
        await self._readback.find()
        self._files.reload()
        match request:
            case requests.SaveRule(name, rule, replacing):
                message = self._save(checked_name("rule", name), rule, replacing)
            case requests.DeleteRule(name):
                name = self._spelling_of(name)
                was = next((each.rule for each in self._keeper.rules if each.name == name), None)
                self._write({other: table for other, table in self._tables.items() if other != name})
                if was:  # so that it can be made again
                    self._engine.journal.add_event("rule deleted", OWNER, f"{name}: {was.describe()}")
                message = f"Deleted the rule {name}."
            case requests.NotNow():
                if (in_force := self._scenes.overlays.rule) is None:
                    raise BadInput("No rule is in force.")
                self._scenes.set_rules_aside([in_force])
                message = f"The rule {in_force.name} is set aside until it next begins."
            case _:
                assert_never(request)
        return replace(await self._readback.confirmed(), message=message)

    def follow_renamed_scene(self, old: str, new: str) -> None:
        self._files.reload()
        rules = {each.name: each.rule for each in self._keeper.rules if each.rule}
        renamed = {
            name: self._tables[name] | {"scene": new}
            for name, rule in rules.items()
            if folded(rule.scene) == folded(old)
        }
        if renamed:
            self._write(self._tables | renamed)

    @property
    def _tables(self) -> dict[str, Any]:
        return self._keeper.settings.rules

    def _spelling_of(self, typed: str) -> str:
        alike = [name for name in self._tables if folded(name) == folded(typed)]
        if not alike:
            raise unknown("rule", typed, self._tables)
        return typed if typed in alike else alike[0]

    def _save(self, name: str, rule: Rule, replacing: str) -> str:
        replacing = replacing and self._spelling_of(replacing)
        others = {other: table for other, table in self._tables.items() if other != replacing}
        if taken := next((other for other in others if folded(other) == folded(name)), None):
            raise BadInput(f"A rule is already called {taken}.")
        if len(others) >= MOST_RULES:
            raise BadInput(f"There can be at most {MOST_RULES} rules.")
        if rule.scene and rule.enabled:
            rule = replace(rule, scene=self._library.listing().named(rule.scene).name)
        self._write((self._tables if replacing == name else others) | {name: as_table(rule)})
        saved = f"Saved the rule {name}: {rule.describe()}{'' if rule.enabled else ', turned off'}."
        return saved if self._engine.resident else f"{saved} {NEEDS_THE_APP}"

    def _write(self, tables: dict[str, Any]) -> None:
        self._files.change_rules(tables)
        self._keeper.catch_up(Cause.REQUEST)
