"""`deburr trust`."""

from argparse import Namespace

from deburr.cli.text import plain
from deburr.workspace import trust
from deburr.workspace.config import find_root, read_settings


def trust_config(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    checks = read_settings(root).checks
    trust.trust(root, checks)
    for command in checks:
        print(f"trusted: {plain(command)}")
    if not checks:
        print("nothing to trust: the config has no checks")
    return 0
