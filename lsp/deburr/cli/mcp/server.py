"""Declares the tools to the SDK. Their docstrings are what the agent reads."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field

from deburr.cli.mcp.tools import Tools
from deburr.core.errors import DeburrError, RefusedError
from deburr.core.stop import Stop
from deburr.fix.submission import SubmittedEdit
from deburr.system.stopping import Stopper
from deburr.workspace.redaction import redacted

_INSTRUCTIONS = """\
deburr finds dead, duplicated and tangled code, and verifies fixes. To clean up, call `run_goal` \
once, and then `next` and `propose_fix` in turn. If a finding is wrong, leave the code and tell \
the user why."""
_LONGEST_ANSWER = 30_000
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_WRITES = ToolAnnotations(read_only_hint=False, open_world_hint=False)

_Name = Annotated[str, Field(max_length=1000)]
_Path = Annotated[_Name, Field(description="Only this file or folder.")]
_Detector = Annotated[_Name, Field(description="Only this detector, such as `complexity`.")]
_Code = Annotated[str, Field(max_length=200_000)]


class Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    path: _Name = Field(description="From the project's root.")
    old: _Code = Field(
        description="Whole lines that occur only once. A line `[...]` between them skips ahead. "
        "Empty to create the file."
    )
    new: _Code = Field(description="The lines that replace them.")


class _StrictServer(MCPServer):
    """The SDK ignores an unknown argument, so a misspelt `dry_run` would lead to real edits."""

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := min(arguments.keys() - known, default=None)):
                message = f"`{name}` takes {', '.join(known)}, and has no argument `{unknown}`"
                raise ToolError(_shortened(message))
        return await super().call_tool(name, arguments, context)


class _Worker:
    """Runs one call at a time, off the event loop, so that a cancel can reach it."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)

    async def answer(self, call: Callable[[Stop], str]) -> str:
        stop = Stopper()
        try:
            text = await asyncio.wrap_future(self._thread.submit(call, stop))
        except (DeburrError, RefusedError, OSError) as error:
            raise ToolError(_shortened(redacted(str(error)))) from error
        finally:
            # If the client has cancelled or left, the run rolls its unverified edit back.
            stop.cancel()
        return _shortened(text)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_ANSWER else f"{text[:_LONGEST_ANSWER]}\n[cut off]"


def build_server(tools: Tools) -> MCPServer:
    server = _StrictServer(
        "deburr", instructions=_INSTRUCTIONS, version=version("deburr"), log_level=None
    )
    worker = _Worker()
    _add_reading_tools(server, tools, worker)
    _add_writing_tools(server, tools, worker)
    return server


def _add_reading_tools(server: MCPServer, tools: Tools, worker: _Worker) -> None:
    @server.tool(annotations=_READS, structured_output=False)
    async def findings(
        path: _Path = "",
        detector: _Detector = "",
        offset: Annotated[int, Field(ge=0)] = 0,
        limit: Annotated[int, Field(ge=1, le=50)] = 20,
    ) -> str:
        """Lists the open findings, probable bugs first, and who can fix each."""
        return await worker.answer(lambda _: tools.findings(path, detector, offset, limit))

    @server.tool(name="next", annotations=_READS, structured_output=False)
    async def next_brief(
        path: _Path = "",
        detector: _Detector = "",
        skip: Annotated[int, Field(ge=0, description="How many briefs to pass over.")] = 0,
    ) -> str:
        """Gives the brief for your next fix: its findings, the rules and the code."""
        return await worker.answer(lambda _: tools.next_brief(path, detector, skip))

    @server.tool(annotations=_READS, structured_output=False)
    async def why(
        target: Annotated[_Name, Field(description="FILE, FILE:LINE, SYMBOL or FILE:SYMBOL.")],
    ) -> str:
        """Explains why some code counts as used or dead."""
        return await worker.answer(lambda _: tools.why(target))


def _add_writing_tools(server: MCPServer, tools: Tools, worker: _Worker) -> None:
    @server.tool(annotations=_WRITES, structured_output=False)
    async def propose_fix(
        findings: Annotated[list[_Name], Field(min_length=1, max_length=50, description="Ids.")],
        edits: Annotated[list[Edit], Field(min_length=1, max_length=100)],
    ) -> str:
        """Verifies your fix, and writes it if it passes. If not, says why and changes nothing."""
        submitted = [SubmittedEdit(edit.path, edit.old, edit.new) for edit in edits]
        return await worker.answer(lambda stop: tools.propose_fix(findings, submitted, stop))

    @server.tool(annotations=_WRITES, structured_output=False)
    async def run_goal(
        path: _Path = "",
        detector: _Detector = "",
        dry_run: bool = False,
        max_minutes: Annotated[float, Field(gt=0, le=30)] = 5,
    ) -> str:
        """Makes the safe mechanical fixes, such as deleting dead code, and verifies them."""
        return await worker.answer(
            lambda stop: tools.run_goal(path, detector, max_minutes, stop, dry_run=dry_run)
        )

    @server.tool(annotations=_WRITES, structured_output=False)
    async def undo(
        run: Annotated[_Name, Field(description="The id from `propose_fix` or `run_goal`.")],
    ) -> str:
        """Reverts the edits of one run, and keeps later ones."""
        return await worker.answer(lambda _: tools.undo(run))
