"""Asks the small model to parse a condition into a record. The caller validates every field."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from deburr.core.stop import Stop
from deburr.model.client import Model

_SYSTEM = """\
You put a goal for a code-fixing loop into a form. Add nothing that the user did not ask for, and \
drop nothing that they did.

- findings: what a scan must no longer report. Each entry has paths (empty for everywhere), \
detectors from the list below (empty for all) and the highest tier, from 1 to 4. "Clean" is one \
entry with no detectors. Where the words can be read in two ways, take the narrower: a folder \
that is named once holds for every entry.
- excepted: files and folders that the user leaves out of the goal.
- min_score: a score from 0 to 100 to reach, if the user names one.
- commands: shell commands that must exit 0, each copied letter for letter from the user's words. \
Never compose one, and never list one that the user forbids or merely mentions.
- judged: any part of the end state that neither a scan nor those commands decide, as one \
statement that a reader of the source files could confirm or refute. evidence: the files or \
folders to read for that.
- protect: gitignore-style globs for files that must not change.
- constraints: other rules on how to work, in the user's words. A limit on which files may \
change is never one of these.
- max_turns, max_minutes, max_tokens: only if the user states them.
- provable: false if the end is a matter of taste or feeling, or needs something to be run for \
which the user gives no command. Then put in better_wording a goal of the same intent that can be \
proven.

The detectors:
{detectors}"""


class FindingSpec(Struct, frozen=True):
    paths: tuple[str, ...] = ()
    detectors: tuple[str, ...] = ()
    max_tier: int = 4


class ConditionSpec(Struct, frozen=True, kw_only=True):
    findings: tuple[FindingSpec, ...] = ()
    excepted: tuple[str, ...] = ()
    min_score: float | None = None
    commands: tuple[str, ...] = ()
    judged: str = ""
    evidence: tuple[str, ...] = ()
    protect: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    max_turns: int | None = None
    max_minutes: float | None = None
    max_tokens: int | None = None
    provable: bool
    better_wording: str = ""


def read_by_model(
    model: Model,
    words: str,
    detectors: Mapping[str, str],
    folders: Iterable[str],
    last_refusal: str,
    stop: Stop,
) -> ConditionSpec:
    listed = "\n".join(f"- {name}: {about}" for name, about in detectors.items())
    sections = [f"The project's folders: {', '.join(folders)}", f"The goal:\n{words}"]
    if last_refusal:
        sections.append(f"Your last answer was refused: {last_refusal}")
    system = _SYSTEM.format(detectors=listed)
    return model.ask_for(ConditionSpec, system, "\n\n".join(sections), stop, small=True)
