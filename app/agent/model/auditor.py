"""The auditor: a second model with a fresh context. Nothing that it calls is ever run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from app.agent.looks import DIRECTIONS, went
from app.agent.model import prompts
from app.agent.model.prompts import Body
from app.agent.model.stops import Unavailable
from app.agent.tools.definitions import Audit, read_arguments
from app.agent.tools.toolbox import Toolbox
from app.agent.tools.view import view
from app.errors import BadInput
from app.storage.settings import AgentSettings

if TYPE_CHECKING:
    from app.agent.model.api import Api


def audit_body(
    settings: AgentSettings, box: Toolbox, earlier: Sequence[Body], request: str, reply: str
) -> Body:
    pairs = box.pairs(zone.ref for zone in box.altered)
    measured = {
        "zones_that_changed": len(pairs),
        "moved": [way for way in DIRECTIONS if went(way, pairs) > 0],
        "tools_that_ran": [f"{call.name}: {call.result.ending}" for call in box.calls],
    }
    opening = prompts.opening(
        "auditor",
        earlier_requests=[turn["request"] for turn in earlier],
        before=view(box.before),
        after=view(box.report) if box.changed else "the same as before",
        measured=measured,
        request=request,
        reply=reply,
    )
    return prompts.body(settings.auditor_model, settings.effort, [opening])


async def audit(api: "Api", body: Body) -> Audit:
    message = await api.send(body, lambda text: None, audit=True)
    uses = [block for block in message.content if block.type == "tool_use"]
    if message.stop_reason != "tool_use" or [use.name for use in uses] != ["audit"]:
        raise Unavailable("The auditor gave no verdict.")
    try:
        return read_arguments(Audit, uses[0].input)
    except BadInput:
        raise Unavailable("The auditor's verdict was malformed.") from None
