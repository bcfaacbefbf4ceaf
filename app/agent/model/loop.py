"""The agent's loop: it asks the model, runs its tools and checks its claims, within limits."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from app.agent.model import prompts
from app.agent.model.prompts import Body
from app.agent.model.stops import Interrupted
from app.agent.text import as_data, listed, plain
from app.agent.tools.definitions import Claim, Finish, read_arguments
from app.agent.tools.results import Ending, Result
from app.agent.tools.toolbox import Toolbox
from app.agent.verify.claims import ClaimCheck
from app.agent.verify.prose import boasts, wrong_subject
from app.errors import BadInput
from app.lighting.report import State
from app.storage.settings import AgentSettings

if TYPE_CHECKING:
    from app.agent.model.api import Api
    from app.agent.model.message import Message

MOST_STEPS = 8
MOST_CALLS = 16
MOST_REPEATS = 4
STOPS = {
    "max_tokens": "The model ran out of room before it finished.",
    "refusal": "The model declined this request.",
    "model_context_window_exceeded": "The conversation is too long for the model.",
    "schema_enforcement_failed": "The model could not write a valid tool call.",
}


class AgentLoop:
    def __init__(self, box: Toolbox, on_text: Callable[[str], None], asked_for: Sequence[Claim]) -> None:
        """`asked_for` is what the request plainly means, where code can tell. A success must bear it out."""
        self._box, self._on_text, self._asked_for = box, on_text, asked_for
        self.prose = ""
        self.claims: tuple[Claim, ...] = ()
        self.facts: list[str] = []  # what the latest check held against the agent
        self.mismatches: list[str] = []  # what any check did
        self._tried_again = False

    async def run(self, api: "Api", settings: AgentSettings, opening: Body) -> None:
        messages = [opening]  # only ever appended to: thinking is bound to what came before it
        for _ in range(MOST_STEPS):
            body = prompts.body(settings.model, settings.effort, messages)
            message = await api.send(body, lambda text: self._on_text(plain(text)))
            reason = str(message.stop_reason)
            if reason not in ("tool_use", "end_turn", "stop_sequence", "pause_turn"):
                raise Interrupted(STOPS.get(reason, f"The model stopped early ({plain(reason, 40)})."))
            if content := _to_send_back(message):
                messages.append({"role": "assistant", "content": content})
            if reason == "pause_turn":
                continue
            if not (answer := await self._respond(message)):
                return
            messages.append({"role": "user", "content": answer})
        raise Interrupted(f"The model had not finished after {MOST_STEPS} steps.")

    async def _check(self) -> list[str]:
        box = self._box
        await box.read()
        check = ClaimCheck(box)
        self.facts = await check.false_claims(self.claims)
        if self.claims:
            self.facts += [fact for fact in check.omissions() if fact not in self.facts]
            if box.changed and not self.facts and all(claim.kind != "failed" for claim in self.claims):
                self.facts = await ClaimCheck(box).false_claims(self._asked_for)
        if not self.facts and not box.changed and boasts(self.prose) and (box.failures or not box.done):
            self.facts = ["The reply speaks of a change, but OpenRGB reports none."]
        partial = len(box.altered) < len(box.report.in_state(State.IN_SYNC))
        if not self.facts and partial and (thing := wrong_subject(self.prose, box.altered, box.report.zones)):
            changed = listed([zone.layout.title for zone in box.altered])
            self.facts = [f"The reply speaks of {listed([thing])}, but what changed is {changed}."]
        self.mismatches += [fact for fact in self.facts if fact not in self.mismatches]
        return self.facts

    async def _respond(self, message: "Message") -> list[Body]:
        """What to tell the model next. Nothing ends the turn."""
        text = plain("".join(block.text for block in message.content if block.type == "text"))
        uses = [b for b in message.content if b.type == "tool_use" and message.stop_reason == "tool_use"]
        if not uses:
            self.prose = text or self.prose
            feedback = await self._feedback(finished=False)
            return [{"type": "text", "text": feedback}] if feedback else []

        results: list[Body] = []
        for use in uses:
            if use.name != "finish":
                if len(self._box.calls) >= MOST_CALLS:
                    raise Interrupted(f"The model had not finished after {MOST_CALLS} tool calls.")
                self.prose, self.facts = "", []  # both were about the lights as they were
                call = await self._box.call(use.name, use.input)
                if self._box.calls[-MOST_REPEATS:].count(call) == MOST_REPEATS:
                    raise Interrupted("The model kept repeating one call.")
                results.append(_tool_result(use.id, call.result.text, call.result.ending is Ending.FAILED))
        if endings := [use for use in uses if use.name == "finish"]:
            self.prose = text or self.prose
            try:
                finishes = [read_arguments(Finish, use.input) for use in endings]
            except BadInput as problem:
                feedback = Result(Ending.FAILED, "call finish again.", reason=plain(str(problem), 300)).text
            else:
                self.claims = tuple(claim for finish in finishes for claim in finish.claims)
                if not (feedback := await self._feedback(finished=True)):
                    return []
            results += [_tool_result(use.id, feedback, failed=True) for use in endings]
        return results

    async def _feedback(self, finished: bool) -> str:
        """The agent gets one more try, whether its claims were wrong or missing."""
        facts = await self._check()
        if self._tried_again and self.mismatches and not self.claims:
            self.prose = ""  # with its claims dropped, nothing checks a reply that says the same again
        unclaimed = not self.claims and (self._box.changed or (bool(self._box.calls) and not finished))
        if self._tried_again or not (facts or unclaimed) or self._box.report.protocol is None:
            return ""
        self._tried_again = True
        if not facts:
            return prompts.prompt("no_claims")
        self.prose = ""
        self._on_text("")
        return (
            f"{prompts.prompt('mismatch')}\n{as_data({'facts': [plain(fact, 400) for fact in facts[:20]]})}"
        )


def _tool_result(use_id: str, text: str, failed: bool) -> Body:
    return {"type": "tool_result", "tool_use_id": use_id, "content": text, "is_error": failed}


def _to_send_back(message: "Message") -> list[Body]:
    """The API refuses empty text, and a tool call that no result follows."""
    blocks: list[Body] = []
    for block in message.content:
        if block.type == "text" and block.text.strip():
            blocks.append({"type": "text", "text": plain(block.text, 20_000)})
        elif block.type == "tool_use" and message.stop_reason == "tool_use":
            blocks.append({"type": "tool_use", "id": block.id, "name": block.name, "input": block.input})
        elif block.type in ("thinking", "redacted_thinking"):
            blocks.append(block.to_dict())
    return blocks
