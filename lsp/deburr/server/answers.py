"""What the user has answered, once for each workspace, when asked about the model."""

from pathlib import Path

from msgspec.structs import replace

from deburr.core.source import content_hash
from deburr.goal.goal import Goal
from deburr.system.storage import Stored, load_or_set_aside, save
from deburr.system.user_state import user_folder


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
    return load_or_set_aside(_file(root), Answer)


def remember(root: Path, answer: Answer) -> None:
    save(_file(root), answer)


def _file(root: Path) -> Path:
    return user_folder("answers") / f"{content_hash(bytes(root))}.json"
