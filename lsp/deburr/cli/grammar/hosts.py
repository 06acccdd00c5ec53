"""The commands that another program starts: an editor, an agent, a clock."""

from deburr.cli.grammar.options import AddCommand


def add_commands(command: AddCommand) -> None:
    server = command(
        "server",
        "speak the Language Server Protocol on standard input and output",
        "deburr.cli.serve:serve_stdio",
    )
    server.add_argument("--stdio", action="store_true", help="accepted, for clients that pass it")
    hook = command("hook", "tell Claude Code of the findings that it adds", "deburr.cli.hook:hook")
    hook.add_argument(
        "action",
        nargs="?",
        choices=["install", "uninstall"],
        help="change .claude/settings.json; without this, answer one call on standard input",
    )
