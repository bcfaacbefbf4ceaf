"""Carries out what the grammar understands, through the same requests and the same checks as a model."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from app.agent.history import Memory, to_undo
from app.agent.language import wishes
from app.agent.language.known import Known
from app.agent.language.wishes import Topic, Wish
from app.agent.phrases.answers import answer
from app.agent.phrases.plan import AUTHOR, InTheWay, Plan
from app.agent.phrases.planner import planned
from app.agent.tools.deeds import Reversal
from app.agent.tools.toolbox import Toolbox
from app.agent.verify.turn import Turn, Verdict
from app.agent.verify.verdict import Ending, concluded, remedy
from app.errors import BadInput
from app.service import requests
from app.service.replies import Situation

UNDO = wishes.Do(wishes.Action.UNDO)
WITHOUT_READBACK = (Topic.SCENES, Topic.RULES, Topic.HELP)


def known_in(situation: Situation) -> Known:
    layouts = [zone.layout for zone in situation.report.zones if not zone.layout.ignored]
    return Known.of(
        situation.rig,
        scenes=situation.scenes.scenes,
        rules=(each.name for each in situation.rules),
        keys=(key for layout in layouts for key in layout.keys),
        effects=(effect for layout in layouts for effect in layout.effects),
    )


class BuiltIn:
    def __init__(self, request: str, box: Toolbox) -> None:
        self._request, self._box, self._trace = request, box, box.trace
        box.author = AUTHOR

    async def run(self, sentence: Sequence[Wish], memory: Memory) -> Turn:
        if list(sentence) == [UNDO]:
            return await self.undo(to_undo(await memory.earlier(), self._trace.report))
        earlier = await memory.earlier() if any(isinstance(wish, wishes.Again) for wish in sentence) else ()
        try:
            plan = planned(sentence, self._trace.situation, earlier[-1].detail.claims if earlier else ())
        except InTheWay as problem:
            return self.untouched(Verdict.FAILED, str(problem), filter(None, [problem.instead]))
        except BadInput as problem:
            return self.untouched(Verdict.REFUSED, f"Nothing changed. {problem}")
        questions = [wish for wish in sentence if isinstance(wish, wishes.Question)]
        if plan.requests:
            turn = await self._carry_out(plan)
        elif self._trace.report.protocol is None and any(
            each.topic not in WITHOUT_READBACK for each in questions
        ):
            return self.untouched(Verdict.FAILED, remedy(self._trace))
        else:
            turn = self.untouched(Verdict.NO_CHANGE, "" if questions else "Nothing changed.")
        answers = (answer(each, plan.refs(each.target), self._trace.situation) for each in questions)
        return replace(turn, reply=" ".join(filter(None, (turn.reply, *plan.remarks, *answers))))

    async def undo(self, reversal: Reversal | None) -> Turn:
        """With no turn to take back, it is the last revision that goes."""
        if reversal:
            await self._box.undo(reversal)
        else:
            await self._box.send(requests.Undo(AUTHOR))
        turn = replace(concluded(self._request, self._box, Ending(by_model=False)), reversal=None)
        if turn.verdict is Verdict.NO_CHANGE:
            return replace(turn, reply="Nothing changed: nothing of that request is left to take back.")
        return replace(turn, reply=f"Undone. {turn.reply}") if turn.verdict.good else turn

    def untouched(self, verdict: Verdict, reply: str, suggestions: Iterable[str] = ()) -> Turn:
        """For a turn that has sent nothing."""
        turn = concluded(self._request, self._box, Ending(by_model=False))
        return replace(turn, verdict=verdict, reply=reply, suggestions=tuple(suggestions))

    async def _carry_out(self, plan: Plan) -> Turn:
        box, trace = self._box, self._trace
        for request in plan.requests:
            await box.send(request, named=not plan.sweeping)
            if trace.errors:
                break
        if not trace.errors:
            return concluded(self._request, box, Ending(by_model=False, claims=plan.claims))
        if reversal := trace.reversal:  # a sentence is done whole or not at all
            await box.undo(reversal)
            if len(trace.errors) == 1 and not trace.failures:
                reply = f"{trace.errors[0]} The rest was taken back."
                return Turn(
                    self._request,
                    Verdict.FAILED,
                    reply,
                    report=trace.report,
                    built_in=True,
                    calls=tuple(box.calls),
                )
        return concluded(self._request, box, Ending(by_model=False))
