"""Finds the run to resume, and applies the user's new limits to its goal."""

from pathlib import Path

from msgspec.structs import replace

from deburr.core.errors import DeburrError
from deburr.goal.goal import LATEST_RUN, Goal
from deburr.goal.records import RunRecord
from deburr.goal.store import GoalStore, goal_stores

_CHANGEABLE = ("max_turns", "max_minutes", "max_tokens", "jobs", "no_model", "allow_untested")
# The command line sets `paths` to the folder that it starts in.
_IGNORED = ("resume", "explicit", "paths", "approved")


def find_run(root: Path, run: str) -> GoalStore:
    found = [folder for folder in goal_stores(root) if run in (LATEST_RUN, folder.id)]
    if not found:
        which = "to resume" if run == LATEST_RUN else f"{run}; `deburr runs` lists them"
        raise DeburrError(f"this workspace has no run {which}")
    return found[-1]


def resumed(folder: GoalStore, given: Goal) -> RunRecord:
    stated = [name for name in Goal.__struct_fields__ if given.states(name)]
    if set(stated) - {*_CHANGEABLE, *_IGNORED} or "paths" in given.explicit:
        options = ", ".join(f"--{name.replace('_', '-')}" for name in _CHANGEABLE)
        raise DeburrError(f"a resumed run keeps its goal, and takes only {options}")
    if folder.is_live:
        raise DeburrError(f"the run {folder.id} is still running")
    if (record := folder.record()) is None:
        raise DeburrError(f"the record of the run {folder.id} is damaged; start a new goal")
    changed = {name: getattr(given, name) for name in stated if name in _CHANGEABLE}
    record.goal = replace(record.goal, explicit=(*record.goal.explicit, *changed), **changed)
    record.goal = replace(record.goal, approved=given.approved or record.goal.approved)
    if given.approved:
        # An answer gets turns of its own.
        turns = record.loop_state.turns + Goal().max_turns
        record.goal = replace(record.goal, max_turns=max(record.goal.max_turns, turns))
    if record.result is not None:
        record.loop_state.idle_turns = 0
        record.loop_state.demands = []
        record.loop_state.attempts.reset_exhausted()
    return record
