"""`deburr mcp`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from deburr.cli.exit_status import ExitStatus
from deburr.cli.options import add_check_option
from deburr.core.errors import DeburrError
from deburr.workspace.config import find_root

DESCRIPTION = """\
Runs an MCP server on standard input and output. Your coding agent starts this
command. The agent writes the fixes, and deburr keeps those that pass the gates
and your checks. It needs no API key, and calls no model.
"""
EXAMPLES = """\
deburr mcp
deburr mcp --check "pytest -q"
"""


def add_arguments(parser: ArgumentParser) -> None:
    add_check_option(parser)
    parser.add_argument(
        "--allow-untested",
        action="store_true",
        help="keep the agent's edits even if nothing can verify them",
    )


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    # Some clients start their servers there, whatever project is open.
    if Path.home().resolve().is_relative_to(root):
        raise DeburrError(f"{root} is not a project; name one with `deburr mcp -C DIR`")
    # Imported here, so that `--help` does not load the SDK.
    from deburr.cli.mcp.server import build_server
    from deburr.cli.mcp.tools import Tools

    build_server(Tools(root, tuple(arguments.checks or ()), arguments.allow_untested)).run()
    return ExitStatus.OK
