"""Shows questions, and asks them on a terminal."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from deburr.cli.terminal import is_terminal, printable, printable_lines
from deburr.core.wording import counted
from deburr.goal.answers import record_no, record_yes
from deburr.goal.goal import Goal, Outcome, Result
from deburr.goal.questions import Question, questions_for
from deburr.tracking.scan import open_disk, scan

EVIDENCE_IN_BRIEF = 5
GOES_ON = "After a yes, the goal also removes what is safe to remove, as it always does."
_CHOICES = "[y]es, [n]o and never, [s]kip, [l]ist all, [p]review, [q]uit: "

# Runs a goal in which the findings with these ids may be fixed.
Apply = Callable[[tuple[str, ...]], Result]


def can_ask() -> bool:
    return is_terminal(sys.stdin) and is_terminal(sys.stdout)


def question_lines(question: Question, most: int | None) -> Iterator[str]:
    size = f"{counted(question.lines, 'line')} in {counted(len(question.files), 'file')}"
    yield f"{question.id}: {question.text} ({size})"
    for finding, reason in question.evidence[:most]:
        yield f"  {finding.file}:{finding.line} {finding.message}"
        yield f"    {reason}"
    if more := len(question.evidence[most:] if most else ()):
        yield f"  and {more:,} more"
    if most is None:
        yield from (f"  removes {path}" for path in question.removed_files)
    yield from (f"  Careful with {path}: {note}." for path, note in question.warnings.items())
    if stale := question.stale_lockfiles:
        yield f"  Afterwards, run your package manager to update {', '.join(stale)}."


def show_question(question: Question, most: int | None = EVIDENCE_IN_BRIEF) -> None:
    print("\n".join(map(printable, question_lines(question, most))))


def ask_all(root: Path, goal: Goal, apply: Apply) -> Result | None:
    """Returns the result of the last goal that an answer started, if any did."""
    skipped: set[str] = set()
    answered: set[tuple[str, ...]] = set()
    result = None
    while result is None or result.outcome in (Outcome.MET, Outcome.NO_PROGRESS):
        for question in questions_for(scan(open_disk(root)), goal):
            # A fix that could not be made is still there.
            if question.id in skipped or tuple(one.id for one in question.findings) in answered:
                continue
            print()
            answer = _answer_to(question)
            if answer == "q":
                return result
            if answer == "y":
                record_yes(root, question)
                ids = tuple(one.id for one in question.findings)
                answered.add(ids)
                result = apply(ids)
                break
            skipped.add(question.id)
            if answer == "n":
                record_no(root, question, _read("Why? ") or "answered no")
                break
        else:
            break
    return result


def _answer_to(question: Question) -> str:
    show_question(question)
    print(GOES_ON)
    while True:
        answer = (_read(_CHOICES, at_end="q") or "s")[0].lower()
        if answer in "ynsq":
            return answer
        if answer == "l":
            show_question(question, None)
        elif answer == "p":
            print(printable_lines(question.preview))


def _read(prompt: str, at_end: str = "") -> str:
    print(prompt, end="", flush=True)
    line = sys.stdin.buffer.readline()
    return line.decode(errors="replace").strip() if line else at_end
