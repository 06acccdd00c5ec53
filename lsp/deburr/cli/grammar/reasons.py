"""The commands that say how deburr sees the code."""

from deburr.cli.grammar.options import AddCommand


def add_commands(command: AddCommand) -> None:
    explain = command("explain", "describe a detector, or list all", "deburr.cli.explain:explain")
    explain.add_argument("name", nargs="?", metavar="NAME")
    explain.add_argument("--all", action="store_true", help="print the whole catalogue")
    why = command("why", "say why a piece of code is alive, in doubt or dead", "deburr.cli.why:why")
    why.add_argument("target", metavar="FILE:LINE|FILE|SYMBOL|FILE:SYMBOL")
    why.add_argument("--format", choices=["text", "json"], default="text")
    overview = command(
        "map",
        "list the projects, entry points, zones and blind spots",
        "deburr.cli.overview:show_map",
    )
    overview.add_argument("--format", choices=["text", "json"], default="text")
    overview.add_argument("--write-config", action="store_true", help="write a first deburr.toml")
