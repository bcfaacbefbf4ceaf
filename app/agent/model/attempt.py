"""One HTTP attempt at the Messages API. These run in a child process, as the SDK is slow and large."""

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from app.agent.model.endpoint import Endpoint
from app.agent.model.message import Message
from app.agent.text import plain
from app.redaction import ENDPOINT_KEY_VARIABLE, remember_key

if TYPE_CHECKING:
    import anthropic
    import httpx2

CONNECT_SECONDS = 4
CUT_OFF = "The model's answer was cut off."
STATUSES = {
    401: "{} rejected the API key. Enter another.",
    402: "The account with {} has a billing problem.",
    403: "{} does not allow this API key to use the model.",
    404: "{} does not know the model. Check the models and the endpoint in the settings.",
    429: "{} is limiting this key's requests. Try again in a minute.",
    529: "{} is overloaded. Try again in a minute.",
}


class Refused(Struct, frozen=True):
    """An error before any output, which is not billed."""

    reason: str
    status: int
    wait: float | None = None  # seconds, if it named any


class Unsent(Struct, frozen=True):
    reason: str


class Broken(Struct, frozen=True):
    """What it cost is unknown."""

    reason: str


Outcome = Message | Refused | Unsent | Broken


def load_sdk() -> None:
    """Before anything is booked, so that Stop in this second costs nothing."""
    import anthropic.resources.messages  # noqa: F401


async def attempt(
    endpoint: Endpoint, key: str, body: dict[str, Any], on_text: Callable[[str], None]
) -> Outcome:
    """`on_text` gets all the text so far."""
    import anthropic
    import httpx2

    remember_key(key)
    responses: list[httpx2.Response] = []
    text, begun, whole = "", False, False
    try:
        async with _client(endpoint, key, responses) as client, client.messages.stream(**body) as stream:
            async for event in stream:
                begun = begun or event.type == "content_block_start"
                whole = whole or event.type == "message_stop"
                if event.type == "text":
                    text += event.text
                    on_text(text)
            if not whole or (message := stream.current_message_snapshot).stop_reason is None:
                return Broken(CUT_OFF)
        return msgspec.convert(message.to_dict(exclude_none=True, warnings=False), Message)
    except anthropic.APIStatusError as problem:
        refused = _refused(endpoint, problem.response, problem.body)
        return Broken(refused.reason) if begun else refused
    except (anthropic.APIConnectionError, httpx2.HTTPError) as problem:
        if responses and not responses[0].is_success:  # only the error's own text was lost
            return _refused(endpoint, responses[0], None)
        unsent = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.UnsupportedProtocol)
        if isinstance(problem.__cause__, unsent):
            advice = "Is the model's server running?" if endpoint.loopback else "Check the network."
            return Unsent(f"Cannot reach {endpoint.name}. {advice}")
        return Broken(f"The connection to {endpoint.name} broke. {CUT_OFF}")
    # The SDK does not validate a stream, so a malformed one fails in any of these ways.
    except (
        anthropic.AnthropicError,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        AssertionError,
    ) as problem:
        if not responses:  # such as a proxy variable that makes no sense
            return Unsent(f"Nothing was sent to {endpoint.name}: {plain(str(problem), 300)}")
        return Broken("The model's answer was malformed.")


def _client(endpoint: Endpoint, key: str, responses: "list[httpx2.Response]") -> "anthropic.AsyncAnthropic":
    import anthropic
    import httpx2

    async def note(response: httpx2.Response) -> None:
        responses.append(response)

    if not (endpoint.for_anthropic and endpoint.private):
        os.environ.pop("ANTHROPIC_CUSTOM_HEADERS", None)  # the SDK would send these, and they can hold a key
    return anthropic.AsyncAnthropic(
        base_url=endpoint.url,
        api_key=key or "none",  # given none, the SDK would look for Anthropic's
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),  # the turn has a limit of its own
        max_retries=0,  # each attempt must be booked first
        open_telemetry=False,
        http_client=httpx2.AsyncClient(
            follow_redirects=False, trust_env=not endpoint.loopback, event_hooks={"response": [note]}
        ),
    )


def _refused(endpoint: Endpoint, response: "httpx2.Response", body: object) -> Refused:
    error = body.get("error", body) if isinstance(body, dict) else None
    details = error if isinstance(error, dict) else {"message": error or ""}
    status = 529 if details.get("type") == "overloaded_error" else response.status_code
    if 300 <= status < 400:
        reason = f"{endpoint.name} redirects elsewhere, and a redirect is not followed. Check the endpoint."
    elif status in (401, 403) and not endpoint.private:
        reason = f"{endpoint.name} wants a key, and none is sent over plain HTTP. Use https."
    elif status == 401 and not endpoint.for_anthropic:
        reason = f"{endpoint.name} wants a key of its own. Set it in {ENDPOINT_KEY_VARIABLE}."
    elif status in STATUSES:
        reason = STATUSES[status].format(endpoint.name)
    else:
        said = plain(str(details.get("message", "")), 300)
        code = "" if response.is_success else f" (HTTP {status})"
        quoted = f" Its own words: “{said}”" if said else ""  # they can repeat a model's
        reason = f"{endpoint.name} answered with an error{code}.{quoted}"
    return Refused(reason, status, _wait(response.headers))


def _wait(headers: Mapping[str, str]) -> float | None:
    for name, in_a_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if (value := headers.get(name, "")).isdecimal():
            return float(value) / in_a_second
    return None
