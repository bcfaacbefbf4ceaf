"""The Messages API behind the spend gate. Importing this is slow, so do it off the window's thread."""

from collections.abc import Callable
from typing import Any

import anthropic
import httpx2
from anthropic.types import Message

from app.agent.model.prices import Prices
from app.agent.model.prompts import Body
from app.agent.model.stops import Offline, Unavailable
from app.agent.text import plain
from app.service.facade import Door
from app.service.requests import HoldSpend, SettleSpend

CONNECT_SECONDS = 4
RETRIES = 2
LONGEST_RETRY_WAIT = 10
CUT_OFF = "The model's answer was cut off."
STATUSES = {
    401: "Anthropic rejected the API key. Enter another.",
    402: "The Anthropic account has a billing problem.",
    403: "This API key is not allowed to use the model.",
    404: "Anthropic does not know the model. Check the models in the settings.",
    429: "Anthropic is limiting this key's requests. Try again in a minute.",
    529: "Anthropic is overloaded. Try again in a minute.",
}


class Api:
    """Serves one turn."""

    def __init__(self, key: str, door: Door, prices: Prices, seconds: float) -> None:
        self._key, self._door, self._prices = key, door, prices
        self._client = anthropic.AsyncAnthropic(
            api_key=key,
            timeout=httpx2.Timeout(seconds, connect=CONNECT_SECONDS),
            max_retries=RETRIES,
            middleware=[self._gate],
            open_telemetry=False,
        )
        self._messages = self._client.messages  # loads more of the SDK
        self._costs: dict[int, int] = {}  # by hold
        self._hold = 0
        self._set_aside: int | None = None
        self._spending_set_aside = False
        self._written = 0  # tokens; thinking comes back as input, in a form that hides its length

    @property
    def cost(self) -> int:
        """Attempts that never gave their usage count at their worst case."""
        return sum(self._costs.values())

    async def set_aside(self, model: str, amount: int) -> None:
        self._set_aside = (await self._door.ask(HoldSpend(model, amount))).hold

    async def close(self) -> None:
        try:
            if self._set_aside is not None:
                await self._door.ask(SettleSpend(self._set_aside, 0))
        finally:
            await self._client.close()

    async def send(self, body: Body, on_text: Callable[[str], None], audit: bool = False) -> Message:
        """A whole message. `on_text` gets all its text so far. Raises Unavailable or OverBudget."""
        self._spending_set_aside, text, whole = audit, "", False
        try:
            async with self._messages.stream(**body) as stream:
                async for event in stream:
                    if event.type == "text":
                        text += event.text
                        on_text(text)
                    whole = whole or event.type == "message_stop"
                if not whole or (message := stream.current_message_snapshot).stop_reason is None:
                    raise Unavailable(CUT_OFF)
            usage = message.usage
            cost = self._prices.cost(
                body["model"],
                fresh=usage.input_tokens,
                written=usage.cache_creation_input_tokens or 0,
                read=usage.cache_read_input_tokens or 0,
                output=usage.output_tokens,
            )
            await self._settle(cost)
        except anthropic.APIStatusError as problem:
            raise Unavailable(self._explain(problem)) from None
        except (anthropic.APITimeoutError, httpx2.TimeoutException):
            raise Unavailable("Anthropic did not answer in time.") from None
        except (anthropic.APIConnectionError, httpx2.HTTPError):
            raise Unavailable(f"The connection to Anthropic broke. {CUT_OFF}") from None
        # The SDK does not validate a stream, so a malformed one fails in any of these ways.
        except (anthropic.AnthropicError, ValueError, TypeError, LookupError, AttributeError, AssertionError):
            raise Unavailable("The model's answer was malformed.") from None
        self._written += usage.output_tokens
        return message

    async def _gate(self, request: anthropic.APIRequest, send: anthropic.AsyncCallNext) -> Any:
        """The SDK runs this around every attempt, retries included."""
        body: Any = request.json
        audit = self._spending_set_aside
        amount = self._prices.worst_case(body, 0 if audit else self._written)
        holding = HoldSpend(body["model"], amount, instead_of=self._set_aside if audit else None)
        self._hold = (await self._door.ask(holding)).hold
        self._costs[self._hold] = amount
        try:
            response = await send(request)
        except anthropic.APIConnectionError as problem:
            unsent = (
                httpx2.ConnectError,
                httpx2.ConnectTimeout,
                httpx2.ProxyError,
                httpx2.UnsupportedProtocol,
            )
            if not isinstance(problem.__cause__, unsent):
                raise
            await self._settle(0)
            raise Offline("Cannot reach Anthropic. Check the network.") from None
        status = response.status_code
        if status in (503, 529) or (400 <= status < 499 and status != 408):  # refused, so not billed
            await self._settle(0)
        wait = response.headers.get("retry-after", "")
        if status >= 400 and wait.isdecimal() and int(wait) > LONGEST_RETRY_WAIT:
            await response.close()
            raise Unavailable(f"Anthropic is busy (HTTP {status}) and asks for a wait of {wait} seconds.")
        return response

    async def _settle(self, amount: int) -> None:
        await self._door.ask(SettleSpend(self._hold, amount))
        self._costs[self._hold] = amount

    def _explain(self, problem: anthropic.APIStatusError) -> str:
        error = problem.body.get("error") if isinstance(problem.body, dict) else None
        details = error if isinstance(error, dict) else {}
        status = 529 if details.get("type") == "overloaded_error" else problem.status_code
        said = plain(str(details.get("message", "")).replace(self._key, "[key]"), 300)
        return STATUSES.get(status) or f"Anthropic answered with an error (HTTP {status}). {said}".strip()
