"""The agent's loop: it asks the model, runs its tools and checks its claims, within limits."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from app.agent.model import prompts
from app.agent.model.prompts import Body
from app.agent.model.stops import Interrupted
from app.agent.text import as_data, plain
from app.agent.tools.definitions import Claim, Finish, read_arguments
from app.agent.tools.results import Ending, Result
from app.agent.tools.toolbox import Toolbox
from app.agent.verify import verdict
from app.errors import BadInput
from app.storage.settings import AgentSettings

if TYPE_CHECKING:
    from app.agent.model.api import Api
    from app.agent.model.message import Message

MOST_STEPS = 8
MOST_CALLS = 16
MOST_REPEATS = 4
THINKING = ("thinking", "redacted_thinking")
STOPS = {
    "max_tokens": "The model ran out of room before it finished.",
    "refusal": "The model declined this request.",
    "model_context_window_exceeded": "The conversation is too long for the model.",
    "schema_enforcement_failed": "The model could not write a valid tool call.",
}


class AgentLoop:
    def __init__(self, box: Toolbox, on_text: Callable[[str], None], expected: Sequence[Claim]) -> None:
        self._box, self._on_text = box, on_text
        self.words = ""
        self.ending = verdict.Ending(by_model=True, expected=expected)
        self.mismatches: list[str] = []  # what any check held against the model
        self._tried_again = False

    async def run(self, api: "Api", settings: AgentSettings, opening: Body) -> None:
        messages = [opening]  # only ever appended to: thinking is bound to what came before it
        for _ in range(MOST_STEPS):
            body = prompts.body(settings.model, settings.effort, messages)
            message = await api.send(body, lambda text: self._on_text(plain(text)))
            reason = str(message.stop_reason)
            if reason not in ("tool_use", "end_turn", "stop_sequence", "pause_turn"):
                raise Interrupted(STOPS.get(reason, "The model stopped early."))
            if content := _to_send_back(message):
                messages.append({"role": "assistant", "content": content})
            if reason == "pause_turn":
                continue
            if not (answer := await self._respond(message)):
                return
            messages.append({"role": "user", "content": answer})
        raise Interrupted(f"The model had not finished after {MOST_STEPS} steps.")

    async def _respond(self, message: "Message") -> list[Body]:
        """What to tell the model next. Nothing ends the turn."""
        text = plain("".join(block.text for block in message.content if block.type == "text"))
        uses = [b for b in message.content if b.type == "tool_use" and message.stop_reason == "tool_use"]
        if not uses:
            self.words = text or self.words
            feedback = await self._feedback(finished=False)
            return [{"type": "text", "text": feedback}] if feedback else []

        results: list[Body] = []
        for use in uses:
            if use.name != "finish":
                if len(self._box.calls) >= MOST_CALLS:
                    raise Interrupted(f"The model had not finished after {MOST_CALLS} tool calls.")
                self.words, self.ending = (
                    "",
                    replace(self.ending, claims=()),
                )  # both were about the lights as they were
                call = await self._box.call(use.name, use.input)
                if self._box.calls[-MOST_REPEATS:].count(call) == MOST_REPEATS:
                    raise Interrupted("The model kept repeating one call.")
                results.append(_tool_result(use.id, call.result.text, call.result.ending is Ending.FAILED))
        if endings := [use for use in uses if use.name == "finish"]:
            try:
                finishes = [read_arguments(Finish, use.input) for use in endings]
            except BadInput as problem:
                feedback = Result(Ending.FAILED, "call finish again.", reason=plain(str(problem), 300)).text
            else:
                self.ending = replace(
                    self.ending, claims=[claim for each in finishes for claim in each.claims]
                )
                self.words = plain(" ".join(each.words for each in finishes)) or text or self.words
                self._on_text(self.words)
                if not (feedback := await self._feedback(finished=True)):
                    return []
            results += [_tool_result(use.id, feedback, failed=True) for use in endings]
        return results

    async def _feedback(self, finished: bool) -> str:
        """The agent gets one more try, whether its claims were wrong or missing."""
        await self._box.read()
        trace, claims = self._box.trace, self.ending.claims
        facts = verdict.facts_of(trace, self.ending)
        self.mismatches += [fact for fact in facts if fact not in self.mismatches]
        if self.mismatches and not claims:
            self.words = ""  # with its claims dropped, nothing checks words that say the same again
        unclaimed = not claims and (trace.changed or (bool(self._box.calls) and not finished))
        if self._tried_again or not (facts or unclaimed) or trace.report.protocol is None:
            return ""
        self._tried_again = True
        if not facts:
            return prompts.prompt("no_claims")
        self.words = ""
        self._on_text("")
        return (
            f"{prompts.prompt('mismatch')}\n{as_data({'facts': [plain(fact, 400) for fact in facts[:20]]})}"
        )


def _tool_result(use_id: str, text: str, failed: bool) -> Body:
    return {"type": "tool_result", "tool_use_id": use_id, "content": text, "is_error": failed}


def _to_send_back(message: "Message") -> list[Body]:
    """The API refuses empty text, a tool call that no result follows, and a message that ends in thinking."""
    blocks: list[Body] = []
    for block in message.content:
        if block.type == "text" and block.text.strip():
            blocks.append({"type": "text", "text": plain(block.text, 20_000)})
        elif block.type == "tool_use" and message.stop_reason == "tool_use":
            blocks.append({"type": "tool_use", "id": block.id, "name": block.name, "input": block.input})
        elif block.type in THINKING:
            blocks.append(block.to_dict())
    while blocks and blocks[-1]["type"] in THINKING:
        blocks.pop()
    return blocks
