"""What Claude Code sends to a hook."""

from pathlib import Path

import msgspec
from msgspec import Struct, field

from deburr.system.storage import read_if_there

EDIT_TOOLS = ("Edit", "MultiEdit", "Write")
SHELL_TOOLS = ("Bash", "PowerShell")


class _Replacement(Struct):
    old_string: str | None = None
    new_string: str | None = None
    replace_all: bool = False


class _ToolInput(_Replacement):
    file_path: str = ""
    edits: list[_Replacement] = []


class HookCall(Struct):
    hook_event_name: str
    cwd: str = "."
    session_id: str = ""
    tool_name: str = ""
    tool_input: _ToolInput = field(default_factory=_ToolInput)
    # Its shape depends on the tool.
    tool_response: object = None

    def earlier_text(self, file: Path) -> tuple[bool, bytes | None]:
        """Whether the file's text before this call is known, and that text. None means no file."""
        response = self.tool_response if isinstance(self.tool_response, dict) else {}
        if response.get("type") == "create":
            return True, None
        if isinstance(original := response.get("originalFile"), str):
            return True, original.encode()
        # The tool's strings use LF, even if the file has CRLF.
        text = (read_if_there(file) or b"").replace(b"\r\n", b"\n")
        for edit in reversed(self.tool_input.edits or [self.tool_input]):
            old, new = edit.old_string, edit.new_string
            if old is None or not new or not (count := text.count(new.encode())):
                return False, None
            if count > 1 and not edit.replace_all:
                return False, None
            text = text.replace(new.encode(), old.encode())
        return True, text


def read_call(data: bytes) -> HookCall:
    return msgspec.json.decode(data.decode("utf-8-sig"), type=HookCall)
