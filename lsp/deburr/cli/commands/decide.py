"""`deburr decide`."""

import json
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from deburr.cli.exit_status import ExitStatus
from deburr.cli.goal_options import goal_from
from deburr.cli.options import add_check_option, add_filter_options, add_format_option
from deburr.cli.questions import GOES_ON, ask_all, can_ask, show_question
from deburr.cli.runs import event_printer, exit_status, run_interruptibly
from deburr.cli.terminal import printable_lines
from deburr.core.errors import DeburrError
from deburr.goal.answers import record_no, record_yes
from deburr.goal.goal import Goal, Outcome, Result
from deburr.goal.questions import QUESTIONS, Question, questions_for
from deburr.tracking.scan import open_disk, scan
from deburr.workspace.config import check_detector_names, find_root

DESCRIPTION = """\
Asks about the fixes that a goal may not make by itself, in groups that share a
reason, the largest first. A yes applies the group, and then every safe fix. It
calls no model. A no marks the findings as won't fix. Both are recorded in
`.deburr/decisions.json`.

It asks only on a terminal. Otherwise it lists the questions, and a script
answers them with `--yes` and `--no`. The JSON is a list of `{"id", "version",
"question", "warnings", "lines", "files", "removed_files", "findings",
"preview"}`. `--yes ID@VERSION` is refused if the question has changed since.
After a yes, the JSON is the result of a goal.

It exits 0 unless a yes fixed nothing (1), or its goal is blocked (3).
"""
EXAMPLES = """\
deburr decide
deburr decide scripts
deburr decide --yes scripts --check "pytest -q" --commit
deburr decide --no published-code --reason "the billing service uses them"
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("question", nargs="?", metavar="QUESTION", help="an id such as `scripts`: show its diff")
    answer = partial(add, action="append", default=[], metavar="QUESTION")
    answer("--yes", help="apply the fixes of this question (repeatable)")
    answer("--no", help="mark the findings of this question as won't fix (repeatable)")
    add("--reason", metavar="TEXT", help="why not; required with --no")
    add("--commit", action="store_true", help="make one commit for each kind of fix")
    add_filter_options(parser)
    add_check_option(parser)
    add_format_option(parser)


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    goal = replace(goal_from(arguments, root), no_model=True)
    check_detector_names(goal.detectors)
    if arguments.yes or arguments.no:
        return _answer(root, goal, arguments)
    if can_ask() and arguments.format == "text" and not arguments.question:
        result = ask_all(root, goal, partial(_apply, root, goal, "text"))
        print("No more questions.")
        return _status(result)
    questions = questions_for(scan(open_disk(root)), goal)
    _show(_named(questions, [arguments.question]) if arguments.question else questions, arguments)
    return ExitStatus.OK


def _named(questions: list[Question], names: list[str]) -> list[Question]:
    by_id = {question.id: question for question in questions}
    for name, _, version in (one.partition("@") for one in names):
        if version and name in by_id and version != by_id[name].version:
            raise DeburrError(f"the question {name} has changed since you saw it")
    names = [name.partition("@")[0] for name in names]
    for name in sorted(set(names) - by_id.keys()):
        cause = "has no findings now" if name in QUESTIONS else "does not exist"
        raise DeburrError(f"the question {name} {cause}; `deburr decide` lists them")
    return [by_id[name] for name in dict.fromkeys(names)]


def _answer(root: Path, goal: Goal, arguments: Namespace) -> int:
    if arguments.no and not arguments.reason:
        raise DeburrError("--no needs a --reason")
    questions = questions_for(scan(open_disk(root)), goal)
    allowed, declined = _named(questions, arguments.yes), _named(questions, arguments.no)
    if any(question in declined for question in allowed):
        raise DeburrError("a question takes either --yes or --no")
    for question in declined:
        record_no(root, question, arguments.reason)
    if not allowed:
        count = sum(len(question.evidence) for question in declined)
        print(
            json.dumps({"declined": count}) if arguments.format == "json" else f"declined {count}"
        )
        return ExitStatus.OK
    for question in allowed:
        record_yes(root, question)
    ids = tuple(finding.id for question in allowed for finding in question.findings)
    return _status(_apply(root, goal, arguments.format, ids))


def _apply(root: Path, goal: Goal, output_format: str, ids: tuple[str, ...]) -> Result:
    show = event_printer(output_format, show_diffs=False)
    return run_interruptibly(root, replace(goal, approved=ids), show)


def _status(result: Result | None) -> int:
    if result is None or (result.outcome is Outcome.NO_PROGRESS and result.resolved):
        return ExitStatus.OK
    return exit_status(result)


def _show(questions: list[Question], arguments: Namespace) -> None:
    if arguments.format == "json":
        print(json.dumps(list(map(_as_json, questions))))
    elif arguments.question:
        show_question(questions[0], None)
        print(printable_lines(questions[0].preview))
    else:
        for question in questions:
            show_question(question)
            print()
        hint = "`deburr decide QUESTION` previews one, and `--yes QUESTION` applies it."
        print(f"{hint}\n{GOES_ON}" if questions else "No questions.")


def _as_json(question: Question) -> dict[str, object]:
    return {
        "id": question.id,
        "version": question.version,
        "question": question.text,
        "warnings": question.warnings,
        "lines": question.lines,
        "files": question.files,
        "removed_files": question.removed_files,
        "findings": [
            {"id": one.id, "file": one.file, "line": one.line, "symbol": one.symbol, "reason": why}
            for one, why in question.evidence
        ],
        "preview": question.preview,
    }
