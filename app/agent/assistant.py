"""The assistant as the panel and the command line see it: text in, a finished turn out."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial

from msgspec.structs import replace

from app.agent.history import Memory
from app.agent.language.understanding import suggestions, understand
from app.agent.language.wishes import Question, Refusal, Understood
from app.agent.model.endpoint import has_model, turn_seconds
from app.agent.model.model_turn import ModelTurn
from app.agent.model.stops import NO_KEY, Interrupted, Offline, Unavailable
from app.agent.phrases.built_in import BuiltIn, known_in
from app.agent.phrases.plan import AUTHOR
from app.agent.phrases.planner import plain_meaning
from app.agent.text import plain
from app.agent.tools.toolbox import Toolbox
from app.agent.verify.turn import Turn, Verdict
from app.agent.verify.verdict import remedy
from app.errors import BadInput, HoldlightError
from app.redaction import KEY_PATTERN
from app.service.facade import Door
from app.service.requests import Spending, Survey

LONGEST_REQUEST = 2000
OFFLINE_SECONDS = 30


class Assistant:
    def __init__(self, door: Door, seconds: float | None = None) -> None:
        """`seconds` is a limit on a turn in place of the endpoint's own."""
        self._door, self._seconds = door, seconds
        self.entered_key = ""  # for this run, where no keyring would take it
        self._work: asyncio.Task[None] | None = None
        self._stopped = False
        self._offline_until = 0.0

    async def turn(
        self, text: str, on_text: Callable[[str], None] = lambda text: None, to_model: bool = False
    ) -> Turn:
        """`on_text` gets the model's words so far, which nothing has checked.

        What is understood without a model is done without one, unless `to_model`.
        """
        request = self._checked(text)

        async def answer(box: Toolbox, memory: Memory) -> Turn:
            heard = understand(request, known_in(box.trace.situation))
            understood = isinstance(heard, Understood)
            offline = time.monotonic() < self._offline_until
            if box.trace.report.protocol is None or (understood and (offline or not to_model)):
                return await self._built_in(request, heard, box, memory)
            if not has_model((await self._door.ask(Spending())).settings, self.entered_key):
                return await self._built_in(request, heard, box, memory, no_model=NO_KEY if to_model else "")
            return await self._by_model(request, heard, box, memory, on_text)

        return await self._journalled(request, answer)

    async def turn_if_understood(self, text: str) -> Turn | None:
        """None, with nothing done or kept, for a request that only a model could follow."""
        request, box = self._checked(text), await Toolbox.open(self._door, AUTHOR)
        heard = understand(request, known_in(box.trace.situation))
        if isinstance(heard, Refusal):
            return None
        return await self._journalled(request, partial(self._built_in, request, heard), box)

    async def undo(self, turn: Turn) -> Turn:
        """For a receipt's button. The turn may be an earlier one, restored from the journal."""
        if turn.reversal is None:
            raise BadInput("That turn left nothing to take back.")
        return await self._journalled("Undo", lambda box, _: BuiltIn("Undo", box).undo(turn.reversal))

    async def suggestions(self) -> tuple[str, ...]:
        """Sentences that would work on this rig, for an empty panel."""
        return suggestions(known_in(await self._door.ask(Survey())))

    def stop(self) -> None:
        """The turn that is running still returns, with an account of what had changed."""
        self._stopped = True
        if self._work:
            self._work.cancel()

    def _checked(self, text: str) -> str:
        if len(text) > LONGEST_REQUEST:
            raise BadInput(f"A request is at most {LONGEST_REQUEST} characters, and this has {len(text)}.")
        if KEY_PATTERN.search(text) or (self.entered_key and self.entered_key in text):
            raise BadInput("That looks like an API key, so it was neither sent nor kept. Use the key field.")
        if not (request := plain(text)):
            raise BadInput("Say what you would like, such as “a bit warmer”.")
        return request

    async def _journalled(
        self, request: str, answer: Callable[[Toolbox, Memory], Awaitable[Turn]], box: Toolbox | None = None
    ) -> Turn:
        self._stopped = False
        box, memory = box or await Toolbox.open(self._door, AUTHOR), Memory(self._door, request)
        try:
            turn = await answer(box, memory)
        except BadInput as problem:  # such as a file that was saved with a mistake meanwhile
            if box.trace.acted:
                raise HoldlightError(
                    f"The turn was cut short, and what it changed stands. {problem}"
                ) from problem
            raise
        try:
            await memory.keep(turn)
        except HoldlightError as problem:
            return replace(turn, notes=(*turn.notes, f"This turn is not in the journal. {problem}"))
        return turn

    async def _built_in(
        self, request: str, heard: Understood | Refusal, box: Toolbox, memory: Memory, no_model: str = ""
    ) -> Turn:
        """`no_model` says why a model, which should have had this request, did not."""
        built_in, report = BuiltIn(request, box), box.trace.report
        if isinstance(heard, Understood) and (report.protocol or report.zones or _only_asks(heard)):
            turn = await built_in.run(heard.wishes, memory)
            return replace(turn, notes=(no_model,)) if no_model else turn
        if isinstance(heard, Understood) or report.protocol is None:
            return built_in.untouched(Verdict.FAILED, f"Nothing changed. {remedy(box.trace)}")
        return built_in.untouched(
            Verdict.REFUSED, f"{no_model or heard.reason} Nothing changed.", heard.nearest
        )

    async def _by_model(
        self,
        request: str,
        heard: Understood | Refusal,
        box: Toolbox,
        memory: Memory,
        on_text: Callable[[str], None],
    ) -> Turn:
        expected = plain_meaning(heard.wishes) if isinstance(heard, Understood) else []
        model = ModelTurn(request, box, await memory.earlier(), on_text, expected)
        problem = await self._run(model)
        if isinstance(problem, Offline):
            self._offline_until = time.monotonic() + OFFLINE_SECONDS
        if problem is None or isinstance(problem, Interrupted) or model.has_a_record:
            turn = await model.conclude(str(problem or ""))
        else:
            box = await Toolbox.open(self._door, AUTHOR)
            turn = replace(await self._built_in(request, heard, box, memory, str(problem)), cost=model.cost)
        if turn.cost and (warning := await self._budget_warning()):
            return replace(turn, notes=(*turn.notes, warning))
        return turn

    async def _budget_warning(self) -> str:
        try:
            return (await self._door.ask(Spending())).spend.warning
        except HoldlightError as problem:  # the turn has happened, so it must still be reported
            return f"What is left of today's budget is unknown. {problem}"

    async def _run(self, model: ModelTurn) -> HoldlightError | None:
        """Returns what ended it early."""
        seconds = self._seconds or turn_seconds((await self._door.ask(Spending())).settings)
        if self._stopped:
            return Interrupted("You stopped it.")
        self._work = asyncio.create_task(model.run(self.entered_key))
        try:
            await asyncio.wait_for(self._work, seconds)
        except TimeoutError:
            return Unavailable(f"The model had not finished after {seconds:g} seconds.")
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            return Interrupted("You stopped it.")
        except HoldlightError as problem:
            return problem
        finally:
            self._work = None
        return None


def _only_asks(heard: Understood) -> bool:
    return all(isinstance(wish, Question) for wish in heard.wishes)
