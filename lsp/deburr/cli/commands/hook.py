"""`deburr hook`."""

import json
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from deburr.agents import install, turns
from deburr.agents.new_findings import Edited
from deburr.agents.project import project_root
from deburr.agents.protocol import SHELL_TOOLS, HookCall, read_call
from deburr.agents.session import AgentSession, locked_session, other_roots
from deburr.cli.exit_status import ExitStatus
from deburr.cli.terminal import is_terminal, printable
from deburr.core.errors import DeburrError
from deburr.core.finding import Finding
from deburr.core.wording import counted
from deburr.workspace.config import find_root

DESCRIPTION = """\
Connects deburr to Claude Code. Once installed, the hook tells the agent about
each finding that its edits introduce, and asks it to fix them before it stops.

Without an action it answers one hook call on standard input. Its own errors
then exit 1, which does not block the agent.
"""
EXAMPLES = """\
deburr hook install
deburr hook uninstall
"""

# Claude Code accepts at most 10,000 characters.
_MAX_LISTED, _LONGEST_LINE = 25, 300


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", choices=["install", "uninstall"], help="edit .claude/settings.json"
    )


def run(arguments: Namespace) -> int:
    if arguments.action:
        return _set_up(find_root(arguments.folder), wanted=arguments.action == "install")
    if is_terminal(sys.stdin):
        raise DeburrError(
            "this command is meant to be called by Claude Code; run `deburr hook install`"
        )
    try:
        call = read_call(sys.stdin.buffer.read())
        answer = _answer(project_root(arguments.folder / call.cwd, call.tool_input.file_path), call)
    except (DeburrError, OSError, ValueError, RecursionError) as error:
        # The usual status 2 would block the agent because of deburr's own error.
        print(f"deburr hook: {printable(str(error))}", file=sys.stderr)
        return ExitStatus.FAILED
    if answer:
        print(json.dumps(answer))
    return ExitStatus.OK


def _answer(root: Path, call: HookCall) -> dict[str, object]:
    if call.tool_name == "Read":
        return {}
    others = other_roots(root, call.session_id)
    match call.hook_event_name:
        case "UserPromptSubmit":
            for one in (root, *others):
                with locked_session(one, call.session_id) as session:
                    turns.begin_turn(one, session)
            return {}
        case "Stop":
            return _at_stop([root, *others], call.session_id)
        case "SubagentStop":
            return _at_stop([root], call.session_id)
    with locked_session(root, call.session_id) as session:
        return _during_turn(root, session, call, has_moved=bool(others))


def _during_turn(
    root: Path, session: AgentSession, call: HookCall, *, has_moved: bool
) -> dict[str, object]:
    is_new = session.inherited is None and not session.edited
    match call.hook_event_name:
        case "SessionStart" | "PreToolUse" if is_new:
            turns.begin_turn(root, session)
        case "PostToolUse" if call.tool_input.file_path:
            return _after_edit(root, session, call)
        case "PostToolUse" | "PostToolUseFailure" if call.tool_name in SHELL_TOOLS:
            # What the agent finds in a worktree that it has just entered is not its work.
            if is_new and has_moved:
                turns.begin_turn(root, session)
            session.used_shell = True
    return {}


def _after_edit(root: Path, session: AgentSession, call: HookCall) -> dict[str, object]:
    file = Path(call.cwd, call.tool_input.file_path).resolve()
    if root not in file.parents:
        return {}
    path = file.relative_to(root).as_posix()
    edit = Edited(path, *call.earlier_text(file), is_whole=call.tool_name == "Write")
    if not (findings := turns.after_edit(root, session, edit)):
        return {}
    context = f"deburr: your edits have introduced {_listing(findings)}\nFix these before you stop."
    return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": context}}


def _at_stop(roots: Sequence[Path], session_id: str) -> dict[str, object]:
    """The agent is in the first root. Files in the others are named by their absolute paths."""
    findings: list[Finding] = []
    blocks = False
    for root in roots:
        with locked_session(root, session_id) as session:
            owed, should_block = turns.at_stop(root, session)
        findings += (f if root == roots[0] else replace(f, file=str(root / f.file)) for f in owed)
        blocks |= should_block
    if blocks:
        reason = (
            f"deburr: your work has introduced {_listing(findings)}\nFix these; an ignore comment "
            "does not count. If one is wrong or intended, leave it and tell the user why."
        )
        return {"decision": "block", "reason": reason}
    return {"systemMessage": f"deburr: the agent has left {_listing(findings)}"} if findings else {}


def _listing(findings: Sequence[Finding]) -> str:
    lines = [
        printable(f"- {finding.file}:{finding.line} {finding.detector}: {finding.message}")
        for finding in sorted(findings, key=lambda f: (-f.tier, f.file, f.line))[:_MAX_LISTED]
    ]
    if more := len(findings) - len(lines):
        lines.append(f"- and {more:,} more, which `deburr scan` lists")
    shortened = (line[:_LONGEST_LINE] for line in lines)
    return "\n".join([f"{counted(len(findings), 'finding')}:", *shortened])


def _set_up(root: Path, *, wanted: bool) -> int:
    name = install.SETTINGS
    if not wanted:
        changed = install.uninstall(root)
        print(f"removed deburr's hooks from {name}" if changed else f"{name} has no deburr hooks")
        return ExitStatus.OK
    changed = install.install(root)
    print(f"added deburr's hooks to {name}" if changed else f"{name} already has deburr's hooks")
    if not shutil.which("deburr"):
        print("deburr is not on the PATH, where Claude Code will look for it", file=sys.stderr)
    return ExitStatus.OK
