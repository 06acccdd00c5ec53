"""The commands that run a goal, and take one back."""

import argparse

from deburr.cli.grammar.options import AddCommand, add_check_option, command_line, number


def add_commands(command: AddCommand) -> None:
    goal = command("goal", "fix, verify and rescan until a condition holds", "deburr.cli.goal:goal")
    goal.add_argument(
        "words", nargs="*", metavar="CONDITION", help="in plain words; default: clean"
    )
    add_goal_options(goal)
    control = goal.add_mutually_exclusive_group().add_argument
    control("--status", action="store_true", help="show the running goal, or else the last")
    control("--cancel", action="store_true", help="stop the running goal, whoever started it")
    control("--resume", nargs="?", const="latest", metavar="RUN", help="go on with a run")
    runs = command("runs", "list past runs, with their diffs", "deburr.cli.history:runs")
    runs.add_argument("run", nargs="?", metavar="RUN", help="show this one, with its diff")
    runs.add_argument("--diff", action="store_true", help="show the diff of each")
    runs.add_argument("--format", choices=["text", "json"], default="text")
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
    add("--until", action="append", type=command_line, metavar="CMD", help="work until CMD exits 0")
    add("--protect", action="append", metavar="GLOB", help="never edit these files")
    add("--max-turns", type=number(int, 0), metavar="N", help="default: 50")
    add("--max-minutes", type=number(float, 0), metavar="X", help="default: 30")
    add("--max-tokens", type=number(int, 0), metavar="N", help="default: 1,000,000")
    add("--no-model", action="store_true", help="make mechanical fixes only")
    add("--allow-untested", action="store_true", help="let the model work with no check")
    add("--dry-run", action="store_true", help="show the diff; write and run nothing")
    add("--commit", action="store_true", help="make one commit for each kept cluster")
    add("--worktree", action="store_true", help="work in a git worktree, and leave a branch")
    add("--jobs", type=number(int, 1, 16), metavar="N", help="clusters at once; default: 1")
    add("--format", choices=["text", "json", "stream-json"], default="text")
