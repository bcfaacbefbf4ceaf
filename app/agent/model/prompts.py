"""The requests to a model."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from app.agent.history import Earlier, undoable
from app.agent.text import as_data, plain
from app.agent.tools.definitions import TURN_TOOLS, Audit, Finish, Tool, definition, name_of
from app.bundled import resource

Body = dict[str, Any]
# Thinking counts toward these.
AGENT_TOKENS = {"low": 2048, "medium": 4096, "high": 8192}
CACHED = {"cache_control": {"type": "ephemeral"}}
# The API allows 24 optional parameters in all strict tools together, and the acting tools have more.
# A bad call to one of those is refused here, and the model can try again.
STRICT = (Finish, Audit)


@cache
def prompt(name: str) -> str:
    return resource(f"prompts/{name}.md").read_text(encoding="utf-8").strip()


@cache
def _prefix(auditor_alone: bool) -> Body:
    """One model in both roles gets the same bytes for both. Another model could not share that cache."""
    kinds = [Audit] if auditor_alone else [*TURN_TOOLS.values(), Finish, Audit]
    system = {"type": "text", "text": prompt("system")}
    return {"tools": list(map(_tool, kinds)), "system": [system if auditor_alone else system | CACHED]}


def _tool(kind: type[Tool]) -> Body:
    description, schema = definition(kind)
    tool = {"name": name_of(kind), "description": description, "input_schema": schema}
    return tool | {"strict": True} if kind in STRICT else tool


def body(model: str, effort: str, messages: Sequence[Body], auditor_alone: bool = False) -> Body:
    settings = {"model": model, "max_tokens": AGENT_TOKENS[effort], "output_config": {"effort": effort}}
    return _prefix(auditor_alone) | settings | {"messages": list(messages)}


def opening(role: str, **data: object) -> Body:
    """A first message: the role, then each piece of data in a tag of its own."""
    tagged = [f"<{tag}>{as_data(value)}</{tag}>" for tag, value in data.items() if value]
    blocks: list[Body] = [{"type": "text", "text": prompt(role)}, {"type": "text", "text": "\n".join(tagged)}]
    if role == "agent":  # its later requests start with this one
        blocks[-1] |= CACHED
    return {"role": "user", "content": blocks}


def remembered(turns: Sequence[Earlier]) -> list[Body]:
    """What the owner was shown, never words that the check threw out."""
    standing = undoable(turns)
    return [
        {
            "request": plain(turn.request, 300),
            "answer": plain(turn.answer, 300),
            "verdict": turn.verdict,
        }
        | ({"your_words": plain(turn.detail.words, 300)} if turn.detail.words else {})
        | ({"id": reversal.id} if (reversal := turn.detail.reversal) and reversal.id in standing else {})
        for turn in turns
    ]
