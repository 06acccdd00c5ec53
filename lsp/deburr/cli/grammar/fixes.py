"""The commands that make one change, verify one, or say what is set up for that."""

from deburr.cli.grammar.options import AddCommand, add_check_option, number


def add_commands(command: AddCommand) -> None:
    fix = command("fix", "fix one finding or cluster, and verify it", "deburr.cli.fix:run")
    add = fix.add_argument
    add("target", metavar="ID|CLUSTER")
    add("--dry-run", action="store_true", help="show the diff; write nothing, run no check")
    add("--prompt", action="store_true", help="only print the brief, for your own agent")
    add_check_option(fix)
    add("--allow-untested", action="store_true", help="let the model work with no check")
    add("--max-minutes", type=number(float, 0), default=30, metavar="X", help="default: 30")
    add("--max-tokens", type=number(int, 0), default=10**6, metavar="N", help="default: 1,000,000")
    add("--format", choices=["text", "json", "stream-json"], default="text")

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
