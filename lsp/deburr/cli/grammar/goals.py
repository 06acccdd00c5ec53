"""The commands that run a goal, and take one back."""

import argparse

from deburr.cli.grammar.options import AddCommand, add_check_option, number


def add_commands(command: AddCommand) -> None:
    add_goal_options(
        command("goal", "fix, verify and rescan until the code is clean", "deburr.cli.goal:goal")
    )
    undo = command("undo", "take back the edits of a goal or a removal", "deburr.cli.goal:undo")
    undo.add_argument("run", nargs="?", metavar="RUN", help="by default the latest that stands")
    trust = command(
        "trust", "allow this workspace's own commands to run", "deburr.cli.trust:trust_config"
    )
    trust.add_argument("--list", action="store_true", help="only show what would be trusted")


def add_goal_options(goal: argparse.ArgumentParser) -> None:
    """An option that is not given is None, and `Goal` has its default."""
    add = goal.add_argument
    add("--path", dest="paths", action="append", metavar="P", help="only this file or folder")
    add("--detector", dest="detectors", action="append", metavar="D", help="only this detector")
    add("--max-tier", type=number(int, 1, 4), metavar="N", help="only tiers up to N")
    add("--min-score", type=number(float, 0, 100), metavar="N", help="stop at this strict score")
    add_check_option(goal)
    add("--protect", action="append", metavar="GLOB", help="never edit these files")
    add("--max-turns", type=number(int, 0), metavar="N", help="default: 50")
    add("--max-minutes", type=number(float, 0), metavar="X", help="default: 30")
    add("--max-tokens", type=number(int, 0), metavar="N", help="default: 1,000,000")
    add("--no-model", action="store_true", help="make mechanical fixes only")
    add("--allow-untested", action="store_true", help="let the model work with no check")
    add("--dry-run", action="store_true", help="show the diff; write and run nothing")
    add("--format", choices=["text", "json", "stream-json"], default="text")
