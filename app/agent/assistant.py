"""The assistant as the panel and the command line see it: text in, a finished turn out."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from app.agent.history import Earlier, begin_turn, end_turn
from app.agent.model.endpoint import has_model, turn_seconds
from app.agent.model.model_turn import ModelTurn
from app.agent.model.stops import NO_KEY, Interrupted, Offline, Unavailable
from app.agent.phrases.built_in import BuiltIn, understand
from app.agent.phrases.readings import WHAT_WORKS
from app.agent.text import plain
from app.agent.tools.definitions import GoToRevision
from app.agent.tools.toolbox import Toolbox
from app.agent.verify.turn import Turn, Verdict, remedy
from app.errors import BadInput, HoldlightError
from app.lighting.report import State
from app.redaction import KEY_PATTERN
from app.service.facade import Door
from app.service.requests import Spending, Status

LONGEST_REQUEST = 2000
OFFLINE_SECONDS = 30
MODEL_AUTHOR, BUILT_IN_AUTHOR = "the assistant", "a built-in phrase"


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
        if len(text) > LONGEST_REQUEST:
            raise BadInput(f"A request is at most {LONGEST_REQUEST} characters, and this has {len(text)}.")
        if KEY_PATTERN.search(text) or (self.entered_key and self.entered_key in text):
            raise BadInput("That looks like an API key, so it was neither sent nor kept. Use the key field.")
        if not (request := plain(text)):
            raise BadInput(f"Say what you would like. {WHAT_WORKS}")

        async def answer(box: Toolbox, earlier: Sequence[Earlier]) -> Turn:
            if box.report.protocol is None:
                return await self._built_in(request, box, earlier)
            if not has_model((await self._door.ask(Spending())).settings, self.entered_key):
                return await self._built_in(request, box, earlier, if_refused=NO_KEY)
            if (not to_model or time.monotonic() < self._offline_until) and await understand(
                request, box, earlier
            ):
                return await self._built_in(request, box, earlier)
            return await self._by_model(request, box, earlier, on_text)

        return await self._journalled(request, answer)

    async def undo(self, turn: Turn) -> Turn:
        """For a receipt's button. The turn may be an earlier one, restored from the journal."""
        if (revision := turn.receipt.undo_to) is None:
            raise BadInput("That turn changed nothing.")
        return await self._journalled(
            "Undo", lambda box, _: BuiltIn("Undo", box).act([GoToRevision(revision)], "Undone")
        )

    async def suggestions(self) -> tuple[str, ...]:
        """Sentences that would work on this rig, for an empty panel."""
        zones = (await self._door.ask(Status())).report.in_state(State.IN_SYNC)
        return ("A bit warmer", "Match the wallpaper", *(f"{zone.layout.title} red" for zone in zones[:1]))

    def stop(self) -> None:
        """The turn that is running still returns, with an account of what had changed."""
        self._stopped = True
        if self._work:
            self._work.cancel()

    async def _journalled(
        self, request: str, answer: Callable[[Toolbox, Sequence[Earlier]], Awaitable[Turn]]
    ) -> Turn:
        self._stopped = False
        id, earlier = await begin_turn(self._door, request)
        box = Toolbox(self._door, BUILT_IN_AUTHOR)
        await box.begin()
        try:
            turn = await answer(box, earlier)
        except BadInput as problem:  # such as a file that was saved with a mistake meanwhile
            if box.acted:
                raise HoldlightError(
                    f"The turn was cut short, and what it changed stands. {problem}"
                ) from problem
            raise
        try:
            await end_turn(self._door, id, turn)
        except HoldlightError as problem:
            return replace(turn, notes=(*turn.notes, f"This turn is not in the journal. {problem}"))
        return turn

    async def _built_in(
        self, request: str, box: Toolbox, earlier: Sequence[Earlier], if_refused: str = ""
    ) -> Turn:
        box.author, built_in = BUILT_IN_AUTHOR, BuiltIn(request, box)
        reachable = box.report.protocol is not None
        if (reachable or box.report.zones) and (phrase := await understand(request, box, earlier)):
            return await built_in.run(phrase, earlier)
        if not reachable:
            return built_in.ending(Verdict.FAILED, f"Nothing changed. {remedy(box)}")
        words = (if_refused, "Nothing changed: that is not a built-in phrase.", WHAT_WORKS)
        refusal = built_in.ending(Verdict.REFUSED, " ".join(filter(None, words)))
        return replace(refusal, suggestions=await self.suggestions())

    async def _by_model(
        self, request: str, box: Toolbox, earlier: Sequence[Earlier], on_text: Callable[[str], None]
    ) -> Turn:
        box.author = MODEL_AUTHOR
        model = ModelTurn(request, box, earlier, on_text)
        problem = await self._run(model)
        if isinstance(problem, Offline):
            self._offline_until = time.monotonic() + OFFLINE_SECONDS
        if problem is None or isinstance(problem, Interrupted) or model.has_a_record:
            turn = await model.conclude(str(problem or ""))
        else:
            box.errors.clear()
            await box.read()
            turn = await self._built_in(request, box, earlier, if_refused=str(problem))
            notes = () if turn.verdict is Verdict.REFUSED else (str(problem),)
            turn = replace(turn, notes=notes, cost=model.cost)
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
