"""A turn by the model, from the first request to its verdict."""

from collections.abc import Callable, Sequence

from app.agent.history import Earlier
from app.agent.model import prompts
from app.agent.model.api import Api
from app.agent.model.auditor import audit, audit_body
from app.agent.model.loop import AgentLoop
from app.agent.phrases.readings import plain_meaning
from app.agent.text import plain
from app.agent.tools.definitions import Audit, BlinkZone, Reapply
from app.agent.tools.toolbox import Toolbox
from app.agent.verify.claims import in_force
from app.agent.verify.turn import Turn, Verdict, failure, receipt, remedy
from app.service.requests import Spending

# The audit's request grows by the state after the change and by the reply.
AUDIT_GROWTH = 10_000


class ModelTurn:
    def __init__(
        self, request: str, box: Toolbox, earlier: Sequence[Earlier], on_text: Callable[[str], None]
    ) -> None:
        self._request, self._box, self._earlier = request, box, prompts.remembered(earlier)
        self._loop = AgentLoop(box, on_text, plain_meaning(request))
        self._api: Api | None = None
        self._finished = False
        self._audit: Audit | None = None

    @property
    def cost(self) -> int:
        return self._api.cost if self._api else 0

    @property
    def has_a_record(self) -> bool:
        """Whether anything was done or claimed that the owner must be told of."""
        return self._box.acted or self._finished or bool(self._loop.facts)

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
                audit=audit_body(settings, box, earlier=self._earlier, request=self._request, reply=""),
                audit_growth=AUDIT_GROWTH,
            )
            await self._loop.run(api, settings, opening)
            self._finished = True
            if self._by_readback().good:
                body = audit_body(
                    settings, box, earlier=self._earlier, request=self._request, reply=self._loop.prose
                )
                self._audit = await audit(api, body)
        finally:
            await api.close()

    async def conclude(self, stopped_by: str) -> Turn:
        """`stopped_by` says why `run` did not get to its end, if it did not."""
        box, loop = self._box, self._loop
        if not self._finished:
            await box.read()
        verdict, drawn = self._by_readback(), receipt(box)
        answer, unaudited, said, notes = drawn.sentence, "", "", [stopped_by]
        objection = ""
        if verdict.good and self._audit:
            unaudited = loop.prose
            said = "Auditor agrees"
            if not self._audit.agrees:
                verdict, said = Verdict.DISPUTED, "Auditor disagrees"
                objection = plain(self._audit.reason, 500)
        elif verdict.good:
            unaudited, said, notes = loop.prose, f"Not audited. {stopped_by}", []
        elif verdict is Verdict.CONTRADICTED:
            answer = " ".join(
                ["The assistant's answer was withheld: readback contradicts it.", *loop.facts[:6]]
            )
        elif verdict is Verdict.FAILED:
            cause = remedy(box) or (box.errors[-1] if box.errors else "")
            opening = failure(box, partly=bool(box.altered and box.report.protocol))
            answer = f"{opening} {cause or in_force(box.report)}".strip()
            unaudited = loop.prose if box.report.protocol else ""
        elif verdict is Verdict.INCOMPLETE:
            answer, notes = f"{stopped_by or 'The assistant did not say what it had done.'} {answer}", []
        else:
            answer, notes = f"{stopped_by} Nothing changed.", []
        return Turn(
            request=self._request,
            verdict=verdict,
            reply=answer,
            receipt=drawn,
            report=box.report,
            words=unaudited,
            objection=objection,
            audit=said,
            notes=tuple(filter(None, notes)),
            calls=tuple(box.calls),
            claims=loop.claims,
            mismatches=tuple(loop.mismatches),
            cost=self.cost,
        )

    def _by_readback(self) -> Verdict:
        """The verdict before the audit, which can only turn a good one into `disputed`."""
        box, loop = self._box, self._loop
        kinds = {claim.kind for claim in loop.claims}
        if box.report.protocol is None:
            return Verdict.FAILED
        if loop.facts:
            return Verdict.CONTRADICTED
        if not self._finished or not kinds:
            if box.changed:
                return Verdict.INCOMPLETE
            if box.failures or (self._finished and box.errors and not box.done):
                return Verdict.FAILED
            return Verdict.NO_CHANGE if self._finished else Verdict.REFUSED
        if box.failures or ("failed" in kinds and (box.done or box.errors)):
            return Verdict.FAILED
        deeds = {type(tool) for tool, _ in box.done}
        passing = ("blinked" in kinds and BlinkZone in deeds) or ("in_sync" in kinds and Reapply in deeds)
        if passing or box.altered or (box.changed and kinds - {"unchanged", "in_sync", "on"}):
            return Verdict.VERIFIED
        if box.changed:
            return Verdict.INCOMPLETE  # the scene changed, though no light did
        return Verdict.FAILED if box.errors and not box.done else Verdict.NO_CHANGE
