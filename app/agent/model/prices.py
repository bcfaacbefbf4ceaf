"""What a request costs, and the most that it can cost, in millionths of a dollar."""

import json
from collections.abc import Mapping
from decimal import Decimal
from math import ceil

from app.agent.model.message import Usage
from app.errors import BadInput
from app.money import DOLLAR
from app.storage.settings import Price

# The API adds instructions of its own to a request that has tools.
ADDED_TOKENS = 1500
CACHE_WRITE = Decimal("1.25")


class Prices:
    def __init__(self, given: Mapping[str, Price]) -> None:
        """`given` is the owner's, for models that genai-prices does not know."""
        self._given = given

    def cost(self, model: str, usage: Usage) -> int:
        import genai_prices  # 14 MiB, so the app calls this in a child process

        fresh, output = usage.input_tokens, usage.output_tokens
        written, read = usage.cache_creation_input_tokens, usage.cache_read_input_tokens
        counted = genai_prices.Usage(
            input_tokens=fresh + written + read,
            cache_write_tokens=written,
            cache_read_tokens=read,
            output_tokens=output,
        )
        try:
            return ceil(genai_prices.calc_price(counted, model, provider_id="anthropic").total_price * DOLLAR)
        except LookupError:
            if (price := self._given.get(model)) is None:
                raise BadInput(
                    f"The price of the model {model!r} is not known, so the budget cannot cover it. "
                    f'Give input and output, in dollars per million tokens, under [agent.prices."{model}"] '
                    "in settings.toml."
                ) from None
        taken_in = (fresh + read + written * CACHE_WRITE) * Decimal(str(price.input))
        return ceil(taken_in + output * Decimal(str(price.output)))

    def worst_case(self, body: Mapping[str, object], more_tokens: int = 0) -> int:
        """No token is shorter than a byte, and no input is dearer than a write to the cache."""
        size = len(json.dumps(body, ensure_ascii=False).encode()) + ADDED_TOKENS + more_tokens
        most = int(str(body["max_tokens"]))
        usage = Usage(input_tokens=0, cache_creation_input_tokens=size, output_tokens=most)
        return self.cost(str(body["model"]), usage)
