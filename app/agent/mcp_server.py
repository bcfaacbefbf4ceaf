"""The lighting tools over the Model Context Protocol, for other assistants."""

import asyncio
from typing import Any

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from app import __version__
from app.agent.model.prompts import prompt
from app.agent.tools.definitions import (
    LIGHTING_TOOLS,
    DeleteRule,
    DeleteScene,
    ReadLighting,
    SaveScene,
    definition,
)
from app.agent.tools.results import Ending, Result
from app.agent.tools.toolbox import Toolbox
from app.errors import HoldlightError
from app.service.facade import Door

AUTHOR = "an assistant over MCP"


async def serve(door: Door) -> None:
    one_at_a_time = asyncio.Lock()

    async def list_tools(context: Any, parameters: Any) -> types.ListToolsResult:
        offered = []
        for name, kind in LIGHTING_TOOLS.items():
            description, schema = definition(kind)
            hints = types.ToolAnnotations(
                read_only_hint=kind is ReadLighting,
                destructive_hint=kind in (SaveScene, DeleteScene, DeleteRule),
                idempotent_hint=True,
                open_world_hint=False,
            )
            offered.append(
                types.Tool(name=name, description=description, input_schema=schema, annotations=hints)
            )
        return types.ListToolsResult(tools=offered)

    async def call_tool(context: Any, parameters: types.CallToolRequestParams) -> types.CallToolResult:
        async with one_at_a_time:
            try:
                box = await Toolbox.open(door, AUTHOR)
            except HoldlightError as problem:
                result = Result.refusal(problem)
            else:
                result = (await box.call(parameters.name, parameters.arguments or {})).result
        content = types.TextContent(type="text", text=result.text)
        return types.CallToolResult(content=[content], is_error=result.ending is Ending.FAILED)

    server = Server(
        "holdlight",
        version=__version__,
        instructions=prompt("mcp"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
