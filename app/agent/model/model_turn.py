"""A turn by the model, from the first request to its verdict."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from app.agent.history import Earlier, undoable
from app.agent.model import prompts
from app.agent.model.api import Api
from app.agent.model.auditor import audit, audit_body
from app.agent.model.loop import AgentLoop
from app.agent.text import plain
from app.agent.tools.definitions import Audit, Claim
from app.agent.tools.toolbox import Toolbox
from app.agent.verify.turn import Turn, Verdict
from app.agent.verify.verdict import concluded, facts_of, verdict_of
from app.service.requests import Spending

AUTHOR = "the assistant"
# The audit's request grows by the state after the change and by the model's words.
AUDIT_GROWTH = 10_000


class ModelTurn:
    def __init__(
        self,
        request: str,
        box: Toolbox,
        earlier: Sequence[Earlier],
        on_text: Callable[[str], None],
        expected: Sequence[Claim],
    ) -> None:
        box.author, box.undoable = AUTHOR, undoable(earlier)
        box.typed = [request, *(turn.request for turn in earlier)]
        self._request, self._box, self._earlier = request, box, prompts.remembered(earlier)
        self._loop = AgentLoop(box, on_text, expected)
        self._api: Api | None = None
        self._finished = False
        self._audit: Audit | None = None

    @property
    def cost(self) -> int:
        return self._api.cost if self._api else 0

    @property
    def has_a_record(self) -> bool:
        """Whether anything was done or claimed that the owner must be told of."""
        return self._box.trace.acted or self._finished or bool(self._loop.mismatches)

    async def run(self, entered_key: str) -> None:
        box = self._box
        budget = await box.door.ask(Spending())
        settings = budget.settings
        opening = prompts.opening(
            "agent", earlier_turns=self._earlier, lighting=await box.overview(), request=self._request
        )
        self._api = api = Api(box.door, budget, entered_key)
        try:
            await api.open(
                first=prompts.body(settings.model, settings.effort, [opening]),
                audit=audit_body(settings, box, earlier=self._earlier, request=self._request, words=""),
                audit_growth=AUDIT_GROWTH,
            )
            await self._loop.run(api, settings, opening)
            self._finished = True
            trace, ending = box.trace, self._loop.ending
            if verdict_of(trace, ending, facts_of(trace, ending)).good:
                body = audit_body(
                    settings, box, earlier=self._earlier, request=self._request, words=self._loop.words
                )
                self._audit = await audit(api, body)
        finally:
            await api.close()

    async def conclude(self, stopped_by: str) -> Turn:
        """`stopped_by` says why `run` did not get to its end, if it did not."""
        loop, heard = self._loop, self._audit
        await self._box.read()  # the audit has taken time
        ending = loop.ending if self._finished else replace(loop.ending, stopped_by=stopped_by)
        turn = concluded(self._request, self._box, ending)
        turn = replace(turn, mismatches=tuple(loop.mismatches), cost=self.cost)
        if self._finished and turn.verdict is not Verdict.CONTRADICTED:
            turn = replace(turn, words=loop.words)
        if not turn.verdict.good:
            return replace(turn, notes=(stopped_by,)) if stopped_by not in turn.reply else turn
        if heard is None:
            return replace(turn, audit=f"Not audited. {stopped_by}".strip())
        if heard.agrees:
            return replace(turn, audit="Auditor agrees")
        return replace(
            turn, verdict=Verdict.DISPUTED, audit="Auditor disagrees", objection=plain(heard.reason, 500)
        )
