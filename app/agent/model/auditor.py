"""The auditor: a second model with a fresh context. Nothing that it calls is ever run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from app.agent.model import prompts
from app.agent.model.prompts import Body
from app.agent.model.stops import Unavailable
from app.agent.tools.definitions import Audit, read_arguments
from app.agent.tools.toolbox import Toolbox
from app.agent.tools.view import view
from app.agent.verify.account import account
from app.errors import BadInput
from app.storage.settings import AgentSettings

if TYPE_CHECKING:
    from app.agent.model.api import Api


def audit_body(
    settings: AgentSettings, box: Toolbox, earlier: Sequence[Body], request: str, words: str
) -> Body:
    trace = box.trace
    opening = prompts.opening(
        "auditor",
        earlier_requests=[turn["request"] for turn in earlier],
        before=view(trace.before),
        after=view(trace.report) if trace.changed else "the same as before",
        readback=account(trace) or "Nothing changed.",
        request=request,
        words=words,
    )
    alone = settings.auditor_model != settings.model
    return prompts.body(settings.auditor_model, settings.effort, [opening], auditor_alone=alone)


async def audit(api: "Api", body: Body) -> Audit:
    message = await api.send(body, lambda text: None, audit=True)
    uses = [block for block in message.content if block.type == "tool_use"]
    if message.stop_reason != "tool_use" or [use.name for use in uses] != ["audit"]:
        raise Unavailable("The auditor gave no verdict.")
    try:
        return read_arguments(Audit, uses[0].input)
    except BadInput:
        raise Unavailable("The auditor's verdict was malformed.") from None
