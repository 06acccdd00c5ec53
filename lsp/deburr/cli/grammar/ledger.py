"""The commands that read the findings and decide about them."""

from deburr.cli.grammar.options import AddCommand


def add_commands(command: AddCommand) -> None:
    scan = command("scan", "list the findings and the score", "deburr.cli.scan:scan")
    scan.add_argument("--format", choices=["text", "json"], default="text")
    scan.add_argument("--all", action="store_true", help="add doubtful, declined and past findings")
    scan.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    wontfix = command("wontfix", "decline a finding", "deburr.cli.scan:wontfix")
    wontfix.add_argument("id", metavar="ID")
    wontfix.add_argument("--reason", required=True, metavar="TEXT")
