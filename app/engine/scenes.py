"""Keeps the owner's scene as numbered revisions, and gives the engine that scene under its overlays."""

import time
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from app.engine.engine import OWNER, Engine
from app.engine.policy import Cause
from app.errors import BadInput
from app.lighting.merge import carried, differences, sparing
from app.lighting.overlays import Night, Overlays, RuleInForce
from app.lighting.scene import Feed, Palette, Scene
from app.storage.journal import Revision

PRUNE_EVERY = 100
UNDONE_KEY, ASIDE_KEY = "undone", "rules_set_aside"


class Undone(Struct, frozen=True):
    """What Redo can bring back. Any later revision makes it void."""

    as_of: int = 0
    revisions: tuple[int, ...] = ()  # the next to come back is last


class SceneKeeper:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._journal = engine, engine.journal
        self.current: Revision | None = None
        self._undone = Undone()
        self.overlays = Overlays()  # without any absence, which is the engine's
        self.night: Night | None = None  # by the clock, which a pause may keep the overlays behind
        self.rules: tuple[RuleInForce, ...] = ()  # all whose conditions hold, the top one last
        self.set_aside = self._journal.recall(ASIDE_KEY, frozenset[str], frozenset())  # their keys
        self.feeds: dict[Feed, Palette] = {}  # the latest of each that is known
        self.reload()

    @property
    def scene(self) -> Scene:
        return self.current.scene if self.current else Scene()

    @property
    def number(self) -> int:
        return self.current.number if self.current else 0

    @property
    def redoable(self) -> tuple[int, ...]:
        return self._undone.revisions if self.current and self.current.number == self._undone.as_of else ()

    def reload(self) -> None:
        """For when the journal's revisions have been rewritten."""
        self.current = self._journal.latest()
        self._undone = self._journal.recall(UNDONE_KEY, Undone, Undone())
        self._show()

    def declare(
        self,
        scene: Scene,
        author: str,
        keys: Sequence[str] | None = None,
        cause: Cause = Cause.REQUEST,
        returning_to: Revision | None = None,
        redoable: tuple[int, ...] = (),
    ) -> None:
        """Saves it, then reconciles the devices with these keys, or all, and any other that it changes."""
        self._journal.database.follow_file()  # a backup in its place may have used the next number
        scene = self.overlays.tidied(scene)
        if returning_to or not scene.same_look(self.overlays.tidied(self.scene)):
            self._add_revision(scene, author, returning_to, redoable)
        else:
            self.relabel(scene)
        if keys is None:
            self._show(preview=None)
        else:
            with self._engine.retargeting(cause):
                self._show(preview=None)
        self._engine.enqueue(cause, keys)

    def relabel(self, scene: Scene) -> None:
        """The same look under another name is no step for Undo."""
        if self.current and scene.chosen != self.scene.chosen:
            revision = replace(self.current, scene=scene)
            self._journal.put(revision)
            self.current = revision
            self._show()

    def lay_night(self, night: Night | None, cause: Cause = Cause.AUTOMATIC) -> bool:
        """These two say whether that changed what is in force. During a pause only a request does."""
        self.night = night
        return self._lay(replace(self.overlays, night=night), cause)

    def lay_rules(self, rules: tuple[RuleInForce, ...], cause: Cause = Cause.AUTOMATIC) -> bool:
        self.rules, before = rules, self.overlays.rule
        if before and before.darkens and cause is Cause.AUTOMATIC and not self._engine.paused:
            cause = Cause.RETURN  # our own darkness always ends
        return self._lay(replace(self.overlays, rule=self.top_of(rules)), cause)

    def top_of(self, rules: Sequence[RuleInForce]) -> RuleInForce | None:
        return next((rule for rule in reversed(rules) if rule.key not in self.set_aside), None)

    def set_rules_aside(self, rules: Sequence[RuleInForce]) -> None:
        """Until each next begins."""
        still = frozenset(rule.key for rule in self.rules if rule.key in self.set_aside)
        self._keep_aside(still | {rule.key for rule in rules})

    def fed(self, scene: Scene) -> Scene:
        """With the latest palette of what it follows."""
        palette = self.feeds.get(scene.follows) if scene.follows else None
        return scene.with_palette(*palette) if palette else scene

    def drop_choices(self, ids: Sequence[str]) -> None:
        """Of forgotten zones, so that a later device with the same id does not inherit them."""
        kept = {id: choice for id, choice in self.scene.zones.items() if id not in ids}
        self.declare(replace(self.scene, zones=kept), OWNER, keys=())

    def revision(self, number: int) -> Revision:
        if revision := self._journal.revision(number):
            return revision
        if number == 0:
            raise BadInput("The lighting from before Holdlight is not known: OpenRGB reported none.")
        latest = f"The latest is {self.current.number}." if self.current else "Nothing is declared yet."
        raise BadInput(f"The history holds no revision {number}. {latest}")

    def brought_back(self, revision: Revision) -> Scene:
        """What it follows may have moved on while another scene held."""
        return revision.scene if revision.scene.follows == self.scene.follows else self.fed(revision.scene)

    def undo(self, author: str) -> None:
        earlier = self.current and self._before(self.current)
        if self.current is None or earlier is None:
            raise BadInput("There is nothing earlier to go back to.")
        redoable = (*self.redoable, self.current.number)
        self.declare(self.brought_back(earlier), f"{author} (undo)", returning_to=earlier, redoable=redoable)

    def redo(self, author: str) -> None:
        undone = self._journal.revision(self.redoable[-1]) if self.redoable else None
        if undone is None:
            raise BadInput("There is nothing to redo. Redo brings back what Undo has just taken away.")
        scene = self.brought_back(undone)
        self.declare(scene, f"{author} (redo)", returning_to=undone, redoable=self.redoable[:-1])

    def _before(self, revision: Revision) -> Revision | None:
        """Passes over edits that have ended with their overlay, as undoing those would show nothing."""
        now = self.overlays.tidied(revision.scene)
        while revision.undo_to is not None and (earlier := self._journal.revision(revision.undo_to)):
            was_passing = earlier.scene.meanwhile or revision.scene.meanwhile
            if not (was_passing and self.overlays.tidied(earlier.scene).same_look(now)):
                return earlier
            revision = earlier
        return None

    def revert(self, numbers: Sequence[int], rules: Sequence[str], author: str) -> None:
        """Takes back these revisions alone, and lets the rules with these keys apply again."""
        scene, earlier = self.scene, None
        for number in sorted(numbers, reverse=True):
            earlier = self.revision(number - 1)
            scene = carried(scene, old=self.revision(number).scene, new=earlier.scene)
        if numbers:
            scene = sparing(scene, self.scene, self._chosen_again(since=max(numbers)))
        if scene.follows != self.scene.follows:
            scene = self.fed(scene)
        if self.set_aside.intersection(rules):
            self._keep_aside(self.set_aside.difference(rules))
        if self.current and not scene.same_look(self.scene):
            redoable = (*self.redoable, self.current.number)
            self.declare(scene, f"{author} (undo)", returning_to=earlier, redoable=redoable)

    def _chosen_again(self, since: int) -> set[str]:
        """What later steps changed and then chose once more, so that its value alone does not tell."""
        changed, step = set[str](), self.current
        while step and step.number > since and step.undo_to is not None:
            before = self._journal.revision(step.undo_to)
            if before and step.undo_to == step.number - 1:  # or else it is an undo, and no choice
                changed |= differences(before.scene, step.scene)
            step = before
        return changed - differences(self.revision(since).scene, self.scene)

    def _keep_aside(self, keys: frozenset[str]) -> None:
        self.set_aside = keys
        with self._journal.best_effort():
            self._journal.remember(ASIDE_KEY, keys)
        self.lay_rules(self.rules, Cause.REQUEST)

    def _add_revision(
        self, scene: Scene, author: str, returning_to: Revision | None, redoable: tuple[int, ...]
    ) -> None:
        last = self.number
        undo_to = returning_to.undo_to if returning_to else last
        revision = Revision(number=last + 1, at=time.time(), author=author, undo_to=undo_to, scene=scene)
        self._journal.put(revision)
        self.current, self._undone = revision, Undone(revision.number, redoable)
        if redoable:
            with self._journal.best_effort():
                self._journal.remember(UNDONE_KEY, self._undone)
        if revision.number % PRUNE_EVERY == 0:
            self._journal.prune()

    def _lay(self, overlays: Overlays, cause: Cause) -> bool:
        engine = self._engine
        if overlays == self.overlays or (engine.roster.listed and not engine.admits(cause)):
            return False
        with engine.retargeting(cause):  # a device that is not listed yet gets it as it arrives
            self.overlays = overlays
            self._show()
        return True

    def _show(self, **more: object) -> None:
        self._engine.set_look(scene=self.overlays.over(self.scene), **more)
