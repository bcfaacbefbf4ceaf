"""Where a model's requests go, and which key may go with them."""

import os
import re
from urllib.parse import urlsplit

from msgspec import Struct

from app.addresses import is_loopback, parse_endpoint
from app.desktop import api_key
from app.errors import BadInput
from app.storage.settings import AgentSettings

ANTHROPIC = "https://api.anthropic.com"
URL_VARIABLE = "ANTHROPIC_BASE_URL"
TURN_SECONDS, LOCAL_TURN_SECONDS = 120, 900
# The first version of each family that takes `effort`. From version 5, all do.
FIRST_WITH_EFFORT = {"opus": (4, 5), "sonnet": (4, 6)}


class Endpoint(Struct, frozen=True):
    url: str
    for_anthropic: bool  # Anthropic itself, or the gateway that is named beside its key

    @property
    def name(self) -> str:
        return "Anthropic" if self.url == ANTHROPIC else urlsplit(self.url).netloc

    @property
    def loopback(self) -> bool:
        return is_loopback(urlsplit(self.url).hostname or "")

    @property
    def private(self) -> bool:
        """Whether a key can travel there unseen."""
        return self.loopback or self.url.startswith("https://")

    @property
    def free(self) -> bool:
        return self.loopback and not self.for_anthropic


def endpoint_of(settings: AgentSettings) -> Endpoint:
    if url := parse_endpoint(settings.endpoint):
        return Endpoint(url, for_anthropic=url == ANTHROPIC)
    try:
        return Endpoint(parse_endpoint(os.environ.get(URL_VARIABLE, "")) or ANTHROPIC, for_anthropic=True)
    except BadInput as problem:
        raise BadInput(f"{URL_VARIABLE}: {problem}") from None


def needs_key(settings: AgentSettings) -> bool:
    return parse_endpoint(settings.endpoint) in ("", ANTHROPIC)


def is_free(settings: AgentSettings) -> bool:
    return not needs_key(settings) and endpoint_of(settings).free


def has_model(settings: AgentSettings, entered_key: str) -> bool:
    """Answers at once: it asks neither a keyring nor the endpoint."""
    return not needs_key(settings) or bool(entered_key) or api_key.key_is_set()


def turn_seconds(settings: AgentSettings) -> float:
    """On a CPU, a local model can take minutes just to read the prompt."""
    return LOCAL_TURN_SECONDS if is_free(settings) else TURN_SECONDS


def takes_effort(model: str) -> bool:
    """Leaving it out is never an error, so a model that is not known to take it goes without."""
    named = re.search(r"claude-([a-z]+)-(\d+)(?:[-.](\d{1,2})(?!\d))?", model)
    if not named:
        return False
    family, major, minor = named.groups("0")
    return (int(major), int(minor)) >= FIRST_WITH_EFFORT.get(family, (5, 0))
