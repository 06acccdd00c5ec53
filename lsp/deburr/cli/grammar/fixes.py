"""The commands that make one change, verify one, or say what is set up for that."""

from deburr.cli.grammar.options import AddCommand, add_check_option


def add_commands(command: AddCommand) -> None:
    remove = command(
        "remove", "remove a dead feature, file or script, after asking", "deburr.cli.remove:remove"
    )
    remove.add_argument("target", metavar="ID|CLUSTER|FILE")
    remove.add_argument("--yes", action="store_true", help="do not ask")
    remove.add_argument("--dry-run", action="store_true", help="list the files; remove none")
    add_check_option(remove)

    verify = command(
        "verify",
        "put the working tree's diff through the gates and checks",
        "deburr.cli.verify:run",
    )
    verify.add_argument("--since", default="HEAD", metavar="REF", help="default: HEAD")
    verify.add_argument(
        "--new-behaviour", action="store_true", help="the change is meant to alter behaviour"
    )
    add_check_option(verify)
    verify.add_argument("--format", choices=["text", "json"], default="text")

    command("doctor", "say what is set up, and test the model", "deburr.cli.doctor:run")
