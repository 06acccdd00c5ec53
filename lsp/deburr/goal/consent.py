"""What the user has allowed the goals that an editor starts. It is kept for each project."""

from pathlib import Path

from msgspec.structs import replace

from deburr.core.source import content_hash
from deburr.goal.goal import Goal
from deburr.goal.start import Requirements
from deburr.system.records import RecordFile, Stored
from deburr.system.storage import user_folder


class Consent(Stored):
    # None until the user has been asked.
    model: bool | None = None
    # For a project without checks: the commands to use, one per line, or permission to use none.
    check: str = ""
    untested: bool = False
    # Or that the model makes only the refactorings that deburr can verify by itself.
    verified_only: bool = False
    # The user has turned down the suggested check for mechanical fixes.
    no_check: bool = False

    @property
    def covers_tests(self) -> bool:
        """Whether it says what verifies the model's edits."""
        return bool(self.check or self.untested or self.verified_only)

    def applied_to(self, goal: Goal, need: Requirements) -> Goal:
        """The goal, restricted to what the user has allowed. A resumed run keeps its checks."""
        if self.check and (need.untested or need.suggested_checks) and not goal.resume:
            goal = replace(goal, checks=tuple(self.check.splitlines()))
        if not need.model:
            return goal
        if not self.model:
            return replace(goal, no_model=True)
        return replace(goal, allow_untested=goal.allow_untested or self.untested)


def read_consent(root: Path) -> Consent:
    return _file(root).read_or_set_aside() or Consent()


def save_consent(root: Path, answer: Consent) -> None:
    _file(root).write(answer)


def _file(root: Path) -> RecordFile[Consent]:
    return RecordFile(user_folder("answers") / f"{content_hash(bytes(root))}.json", Consent)
