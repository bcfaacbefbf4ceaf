"""The Messages API behind the spend gate. The SDK, the prices and the keyring load in a child process."""

import asyncio
import os
from collections.abc import Callable
from functools import partial

from app.agent.model.attempt import Broken, Outcome, Refused, Unsent, attempt, load_sdk
from app.agent.model.endpoint import endpoint_of, takes_effort
from app.agent.model.message import Message
from app.agent.model.prices import Prices
from app.agent.model.prompts import Body
from app.agent.model.stops import NO_KEY, Offline, Unavailable
from app.desktop import api_key
from app.desktop.child import Child
from app.redaction import ENDPOINT_KEY_VARIABLE
from app.service.facade import Door
from app.service.replies import Budget
from app.service.requests import HoldSpend, SettleSpend

RETRIES = 2
FIRST_RETRY_WAIT = 0.5
LONGEST_RETRY_WAIT = 10


class Api:
    """Serves one turn: `open`, any number of `send`, and always `close`."""

    def __init__(self, door: Door, budget: Budget, entered_key: str) -> None:
        self._door, self._spend, self._entered_key = door, budget.spend, entered_key
        self._endpoint = endpoint_of(budget.settings)
        self._prices = Prices(budget.settings.prices)
        self._child = Child()
        self._key = ""
        self._costs: dict[int, int] = {}  # by hold
        self._set_aside: int | None = None
        self._written = 0  # tokens; thinking comes back as input, in a form that hides its length

    @property
    def cost(self) -> int:
        """Attempts that never gave their usage count at their worst case."""
        return sum(self._costs.values())

    async def open(self, first: Body, audit: Body, audit_growth: int) -> None:
        """Sets aside the cost of `audit`, grown by so many tokens, if there is room for `first` as well."""
        if not self._endpoint.free:
            for_audit = await self._worst_case(audit, audit_growth)
            self._spend.require(await self._worst_case(first, 0) + for_audit)
        self._key = await self._find_key()
        await self._child.call(load_sdk)
        if not self._endpoint.free:
            self._set_aside = (await self._door.ask(HoldSpend(audit["model"], for_audit))).hold

    async def close(self) -> None:
        try:
            await self._child.aclose()
        finally:
            if self._set_aside is not None:
                await self._door.ask(SettleSpend(self._set_aside, 0))

    async def send(self, body: Body, on_text: Callable[[str], None], audit: bool = False) -> Message:
        """A whole message. `on_text` gets all its text so far. Raises Unavailable or OverBudget."""
        if not takes_effort(body["model"]):
            body = {name: value for name, value in body.items() if name != "output_config"}
        retries = 0
        while isinstance(outcome := await self._booked_attempt(body, on_text, audit), Refused):
            await asyncio.sleep(self._wait_before_retry(outcome, retries))
            retries += 1
        if isinstance(outcome, Unsent):
            raise Offline(outcome.reason)
        if isinstance(outcome, Broken):  # not tried again: each try would keep a hold of its own
            raise Unavailable(outcome.reason)
        self._written += outcome.usage.output_tokens
        return outcome

    async def _booked_attempt(self, body: Body, on_text: Callable[[str], None], audit: bool) -> Outcome:
        sending = partial(attempt, self._endpoint, self._key, body)
        if self._endpoint.free:
            return await self._child.stream(sending, on_text)
        amount = await self._worst_case(body, 0 if audit else self._written)
        holding = HoldSpend(body["model"], amount, instead_of=self._set_aside if audit else None)
        hold = (await self._door.ask(holding)).hold
        self._costs[hold] = amount
        outcome = await self._child.stream(sending, on_text)
        if not isinstance(outcome, Broken):
            cost = 0
            if isinstance(outcome, Message):
                cost = await self._child.call(partial(self._prices.cost, body["model"], outcome.usage))
            await self._door.ask(SettleSpend(hold, cost))
            self._costs[hold] = cost
        return outcome

    def _wait_before_retry(self, refused: Refused, retries: int) -> float:
        """Raises Unavailable if there is to be none."""
        if refused.wait and refused.wait > LONGEST_RETRY_WAIT:
            raise Unavailable(
                f"{self._endpoint.name} is busy (HTTP {refused.status}) "
                f"and asks for a wait of {refused.wait:.0f} seconds."
            )
        if retries == RETRIES or not (refused.status in (408, 409, 429) or refused.status >= 500):
            raise Unavailable(refused.reason)
        return refused.wait or FIRST_RETRY_WAIT * 2.0**retries

    async def _worst_case(self, body: Body, more_tokens: int) -> int:
        return await self._child.call(partial(self._prices.worst_case, body, more_tokens))

    async def _find_key(self) -> str:
        if not self._endpoint.private:
            return ""
        if not self._endpoint.for_anthropic:
            own = os.environ.get(ENDPOINT_KEY_VARIABLE, "").strip()
            return own and api_key.checked(own)
        if key := self._entered_key or await self._child.call(api_key.find_key):
            return api_key.checked(key)
        raise Unavailable(NO_KEY)
