"""`deburr doctor`: what is set up, and whether the models answer."""

from argparse import Namespace

from deburr.cli.text import plain
from deburr.fix.doctor import diagnose
from deburr.fix.stopping import Stopper
from deburr.workspace.config import find_root


def run(arguments: Namespace) -> int:
    faults = 0
    for topic, text, is_fault in diagnose(find_root(arguments.folder), Stopper()):
        print(plain(f"{topic:<13}{'FAILS: ' * is_fault}{text}"))
        faults += is_fault
    return int(faults > 0)
