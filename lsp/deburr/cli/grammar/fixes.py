"""The commands that make one change."""

from deburr.cli.grammar.options import AddCommand, add_check_option


def add_commands(command: AddCommand) -> None:
    remove = command(
        "remove", "remove a dead feature, file or script, after asking", "deburr.cli.remove:remove"
    )
    remove.add_argument("target", metavar="ID|CLUSTER|FILE")
    remove.add_argument("--yes", action="store_true", help="do not ask")
    remove.add_argument("--dry-run", action="store_true", help="list the files; remove none")
    add_check_option(remove)
