"""`deburr explain`."""

import sys
from argparse import Namespace

from deburr.rules.explain import by_tier, catalogue, explanation
from deburr.workspace.config import check_detector_names


def explain(arguments: Namespace) -> int:
    if arguments.name:
        check_detector_names([arguments.name])
        _show(f"# {arguments.name}\n\n{explanation(arguments.name)}")
    elif arguments.all:
        _show(catalogue())
    else:
        for detector in by_tier():
            print(f"T{detector.tier} {detector.name:20} {detector.finds}")
    return 0


def _show(markdown: str) -> None:
    if not sys.stdout.isatty():
        print(markdown, end="")
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(markdown))
