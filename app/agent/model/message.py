"""A model's answer. The SDK's own types stay in the child process, with the SDK."""

from typing import Annotated, Any

from msgspec import Meta, Struct

Tokens = Annotated[int, Meta(ge=0)]


class Block(Struct, frozen=True):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None
    thinking: str = ""
    signature: str = ""
    data: str = ""

    def to_dict(self) -> dict[str, Any]:
        """A block of thinking, as the API wants it back."""
        kept = ("type", "thinking", "signature") if self.type == "thinking" else ("type", "data")
        return {name: getattr(self, name) for name in kept}


class Usage(Struct, frozen=True):
    input_tokens: Tokens
    output_tokens: Tokens
    cache_creation_input_tokens: Tokens = 0
    cache_read_input_tokens: Tokens = 0


class Message(Struct, frozen=True):
    content: tuple[Block, ...]
    stop_reason: str
    usage: Usage
