"""`deburr accept-scope`."""

from argparse import ArgumentParser, Namespace

from deburr.cli.exit_status import ExitStatus
from deburr.cli.scanning import opened
from deburr.cli.terminal import show
from deburr.core.wording import counted
from deburr.tracking import scan as scanning

DESCRIPTION = """\
Findings that you hide, for example by excluding a folder, become stale and
still count in the strict score. This command drops them, and accepts the
current config for `deburr gate`. Commit `.deburr/decisions.json` afterwards.
"""
EXAMPLES = """\
deburr accept-scope --reason "third_party/ is copied from upstream"
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--reason", required=True, metavar="TEXT", help="why the scope changed")


def run(arguments: Namespace) -> int:
    with opened(arguments) as disk:
        change = scanning.accept_scope(disk, arguments.reason)
    if change is None:
        show(["Nothing is stale, and this config was accepted before."])
        return ExitStatus.OK
    dropped = f"{counted(len(change.dropped), 'stale finding')} (strict debt {change.debt:.1f})"
    show([f"Dropped {dropped}, and accepted the config. Commit .deburr/decisions.json."])
    return ExitStatus.OK
