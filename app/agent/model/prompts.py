"""The requests to a model. The agent's and the auditor's share one prefix, which the API caches."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from app.agent.history import Earlier
from app.agent.text import as_data, plain
from app.agent.tools.definitions import MODEL_TOOLS, definition
from app.bundled import resource

Body = dict[str, Any]
# Thinking counts toward these.
AGENT_TOKENS = {"low": 2048, "medium": 4096, "high": 8192}
CACHED = {"cache_control": {"type": "ephemeral"}}


@cache
def prompt(name: str) -> str:
    return resource(f"prompts/{name}.md").read_text(encoding="utf-8").strip()


@cache
def _prefix() -> Body:
    tools = []
    for name, kind in MODEL_TOOLS.items():
        description, schema = definition(kind)
        tools.append({"name": name, "description": description, "input_schema": schema, "strict": True})
    return {"tools": tools, "system": [{"type": "text", "text": prompt("system"), **CACHED}]}


def body(model: str, effort: str, messages: Sequence[Body]) -> Body:
    settings = {"model": model, "max_tokens": AGENT_TOKENS[effort], "output_config": {"effort": effort}}
    return _prefix() | settings | {"messages": list(messages)}


def opening(role: str, **data: object) -> Body:
    """A first message: the role, then each piece of data in a tag of its own."""
    tagged = [f"<{tag}>{as_data(value)}</{tag}>" for tag, value in data.items() if value]
    blocks: list[Body] = [{"type": "text", "text": prompt(role)}, {"type": "text", "text": "\n".join(tagged)}]
    if role == "agent":  # its later requests start with this one
        blocks[-1] |= CACHED
    return {"role": "user", "content": blocks}


def remembered(turns: Sequence[Earlier]) -> list[Body]:
    """What the owner was shown, never prose that the check threw out."""
    return [
        {
            "request": plain(turn.request, 300),
            "answer": plain(turn.answer, 300),
            "verdict": turn.verdict,
            "changes": plain(turn.detail.changes, 200),
            "revision_before": turn.detail.undo_to,
        }
        for turn in turns
    ]
