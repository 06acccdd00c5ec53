"""`deburr trust`."""

from argparse import Namespace

from deburr.cli.text import plain_lines
from deburr.workspace import trust
from deburr.workspace.config import find_root, read_settings


def trust_config(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    runnables = trust.everything(root, read_settings(root))
    if not arguments.list:
        trust.grant(root, runnables)
    waiting = trust.untrusted(root, runnables)
    for found in runnables:
        print(plain_lines(f"{'not ' * (found in waiting)}trusted: {found.describe()}"))
    if not runnables:
        print("nothing to trust: the config has no checks, formatter, linters or hooks")
    return 0
