"""Records the answer to a question. Only a person gives one, never a loop or a hook."""

from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from deburr.goal.questions import Question
from deburr.ledger.decisions import Answer
from deburr.ledger.ledger import change_decisions
from deburr.tracking.scan import decline_all, open_disk, user_name


def record_yes(root: Path, question: Question) -> None:
    """It allows these fixes once. Later findings of the same kind are asked about again."""
    _record(root, question, allowed=True)


def record_no(root: Path, question: Question, reason: str) -> None:
    decline_all(open_disk(root), [finding.id for finding in question.findings], reason)
    _record(root, question, allowed=False)


def _record(root: Path, question: Question, *, allowed: bool) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    answer = Answer(question.id, question.text, allowed, user_name(), now, tuple(question.files))
    change_decisions(root, lambda old: replace(old, answers=(*old.answers, answer)))
