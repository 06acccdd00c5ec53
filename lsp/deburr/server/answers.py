"""What the user has answered, once for each workspace, when asked about the model."""

from pathlib import Path

from msgspec.structs import replace

from deburr.core.source import content_hash
from deburr.goal.goal import Goal
from deburr.system.records import RecordFile, Stored
from deburr.system.storage import user_folder


class Answer(Stored):
    # None until the user has been asked.
    model: bool | None = None
    # For a project whose config has no check: the commands, one a line, or leave to use none.
    check: str = ""
    untested: bool = False

    def applied_to(self, goal: Goal, *, unchecked: bool) -> Goal:
        """No code is sent without a yes."""
        if not self.model:
            return replace(goal, no_model=True)
        if unchecked and self.check:
            return replace(goal, checks=tuple(self.check.splitlines()))
        return replace(goal, allow_untested=goal.allow_untested or self.untested)


def recall(root: Path) -> Answer:
    return _file(root).read_or_set_aside() or Answer()


def remember(root: Path, answer: Answer) -> None:
    _file(root).write(answer)


def _file(root: Path) -> RecordFile[Answer]:
    return RecordFile(user_folder("answers") / f"{content_hash(bytes(root))}.json", Answer)
