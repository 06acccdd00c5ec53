"""The options of a goal, which `deburr goal`, `loop` and `schedule` share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec
from msgspec.structs import fields

from deburr.cli.options import (
    UNTESTED_HELP,
    add_check_option,
    add_filter_options,
    add_format_option,
    bounded_number,
    shell_command,
)
from deburr.core.errors import DeburrError
from deburr.goal.goal import Goal
from deburr.goal.schedule.timing import is_timing


def add_goal_options(parser: ArgumentParser) -> None:
    """An option that is not given stays None, so that `Goal` supplies its default."""
    add = parser.add_argument
    add_filter_options(parser)
    add(
        "--max-tier", type=bounded_number(int, 1, 4), metavar="N", help="only findings up to tier N"
    )
    add(
        "--min-score",
        type=bounded_number(float, 0, 100),
        metavar="N",
        help="stop at this strict score",
    )
    add_check_option(parser)
    add(
        "--until",
        action="append",
        type=shell_command,
        metavar="CMD",
        help="work until CMD exits 0 (repeatable)",
    )
    add("--protect", action="append", metavar="GLOB", help="never edit these files (repeatable)")
    add("--max-turns", type=bounded_number(int, 0), metavar="N", help="turn limit; default: 50")
    add("--max-minutes", type=bounded_number(float, 0), metavar="X", help="time limit; default: 30")
    add(
        "--max-tokens",
        type=bounded_number(int, 0),
        metavar="N",
        help="token limit; default: 1,000,000",
    )
    add(
        "--no-model",
        action="store_true",
        help="make mechanical fixes only; the default if there is no API key",
    )
    add("--allow-untested", action="store_true", help=UNTESTED_HELP)
    add("--dry-run", action="store_true", help="show the diff; write no file and run no command")
    add("--commit", action="store_true", help="commit each kind of fix, and each model fix")
    add("--worktree", action="store_true", help="work in a git worktree, and leave a branch")
    add(
        "--jobs",
        type=bounded_number(int, 1, 16),
        metavar="N",
        help="clusters that the model fixes at once; default: 4",
    )
    add_format_option(parser, "stream-json")


def add_timing_arguments(parser: ArgumentParser, summary: str) -> None:
    parser.add_argument("words", nargs="*", metavar="[INTERVAL] [CONDITION]", help=summary)


def take_timing(arguments: Namespace, by_option: str | None) -> str:
    """Returns the interval in the words, and stores the rest in `arguments.condition`."""
    words: list[str] = arguments.words
    timing = by_option or ""
    if words and is_timing(words[0]):
        if by_option:
            raise DeburrError(f"{words[0]} and {by_option} both set the schedule; give only one")
        timing, *words = words
    arguments.condition = " ".join(words)
    return timing


def goal_from(arguments: Namespace, root: Path) -> Goal:
    values = ((field, getattr(arguments, field.name, None)) for field in fields(Goal))
    typed = [(field, value) for field, value in values if value or type(value) in (int, float)]
    given = {field.encode_name: value for field, value in typed}
    given["paths"] = _scope(root, arguments.folder, arguments.paths or ["."])
    given["explicit"] = [field.name for field, _ in typed]
    goal = msgspec.convert(given, Goal)
    try:
        msgspec.json.encode(goal)
    except UnicodeEncodeError as error:
        raise DeburrError("an argument is not valid UTF-8") from error
    return goal


def _scope(root: Path, folder: Path, given: list[str]) -> list[str]:
    paths = [(folder / name).resolve() for name in given]
    for name, path in zip(given, paths, strict=True):
        if not path.exists():
            raise DeburrError(f"--path {name}: there is no such file or folder")
        if not path.is_relative_to(root):
            raise DeburrError(f"--path {name}: it is outside the workspace {root}")
    return [] if root in paths else [path.relative_to(root).as_posix() for path in paths]
