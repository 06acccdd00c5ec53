"""The commands that another program starts: an editor, an agent, a clock."""

import argparse

from deburr.cli.grammar.goals import add_goal_options
from deburr.cli.grammar.options import AddCommand, command_line, number


def add_commands(command: AddCommand) -> None:
    server = command(
        "server",
        "speak the Language Server Protocol on standard input and output",
        "deburr.cli.serve:serve_stdio",
    )
    server.add_argument("--stdio", action="store_true", help="accepted, for clients that pass it")
    hook = command("hook", "tell Claude Code of the findings that it adds", "deburr.cli.hook:hook")
    hook.add_argument(
        "action",
        nargs="?",
        choices=["install", "uninstall"],
        help="change .claude/settings.json; without this, answer one call on standard input",
    )
    _add_loop(command("loop", "repeat a goal by the clock", "deburr.cli.loop:loop"))
    _add_schedule(
        command(
            "schedule", "print a nightly goal for GitHub or cron", "deburr.cli.schedule:schedule"
        )
    )


def _add_words(command: argparse.ArgumentParser, help_text: str) -> None:
    command.add_argument("words", nargs="*", metavar="[INTERVAL] [CONDITION]", help=help_text)


def _add_loop(loop: argparse.ArgumentParser) -> None:
    _add_words(loop, "such as 15m; by default it paces itself, and reads .deburr/loop.md")
    add = loop.add_mutually_exclusive_group().add_argument
    add("--cron", metavar="'M H D M W'", help="in place of an interval")
    add("--at", metavar="TIME", help="run once: at 15:30, at 2030-01-31T09:00, or 45m from now")
    add("--list", action="store_true", help="list this workspace's tasks")
    add("--cancel", metavar="ID", help="end a task, wherever it runs")
    add("--resume", dest="resume_tasks", action="store_true", help="go on with the paused tasks")
    loop.add_argument(
        "--max-rounds", type=number(int, 1), metavar="N", help="default: 7 days' worth"
    )
    add_goal_options(loop)


def _add_schedule(schedule: argparse.ArgumentParser) -> None:
    add = schedule.add_argument
    add("scheduler", choices=["github", "cron"])
    _add_words(schedule, "by default each night, until the code is clean")
    add("--cron", metavar="'M H D M W'", help="in place of an interval")
    add("--source", default="", metavar="SPEC", help="github: what pipx installs deburr from")
    add(
        "--setup",
        action="append",
        default=[],
        type=command_line,
        metavar="CMD",
        help="github: installs what the checks need",
    )
    add_goal_options(schedule)
