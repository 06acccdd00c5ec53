"""Validates a parsed condition against the user's words, and merges it into the goal."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from deburr.core.errors import DeburrError, RefusedError
from deburr.core.finding import FindingFilter
from deburr.core.stop import Stop
from deburr.fix.attempts import ATTEMPTS
from deburr.goal.goal import Goal, ParsedCondition
from deburr.goal.parsing.exclusions import Exclusions
from deburr.goal.parsing.literal import EVERYWHERE, amounts_in, read_literally
from deburr.model.client import Model
from deburr.model.errors import ModelBlockedError, UnavailableError
from deburr.model.goal.reader import ConditionSpec, FindingSpec, read_by_model
from deburr.rules.registry import DETECTORS
from deburr.workspace.listing import list_repository
from deburr.workspace.snapshot import Snapshot

LONGEST_CONDITION = 25_000
EXAMPLE = "no dead code under src/ and `pytest -q` exits 0"

_BOUNDS = ("max_turns", "max_minutes", "max_tokens")
_MAX_FOLDERS = 200
_MAX_SUGGESTED = 5
_PATH_LIKE = re.compile(r"(?<![\w./-])[\w.-]+/[\w./-]*|(?:(?<=\bin )|(?<=\bunder ))[\w.-]+")
_FORBIDDING = re.compile(
    r"\b(?:never|not|don.t|without) (?:run|running|use|using|call|calling) (?:`[^`]*`|[^,;\n]*)",
    re.IGNORECASE,
)


def parse_condition(root: Path, goal: Goal, linters: Iterable[str]) -> Goal:
    """The goal with `terms` set. It is unchanged if parsing the condition needs a model."""
    if len(goal.condition) > LONGEST_CONDITION:
        raise DeburrError(f"the condition is longer than {LONGEST_CONDITION:,} characters")
    if not goal.condition or goal.terms or not (spec := _literally(root, goal, linters)):
        return goal
    try:
        return _merged_into_goal(root, goal, spec, linters)
    except RefusedError as refusal:
        raise DeburrError(f"the condition: {refusal}") from refusal


def with_resolved_protections(root: Path, goal: Goal) -> Goal:
    """A `--protect` that matches nothing stays as it is: a fix may yet create such a file."""
    exclusions = Exclusions(root, goal.paths)
    placed = []
    for glob in goal.protect:
        placed += [glob] if glob.startswith("!") else exclusions.globs(glob) or [glob]
    return replace(goal, protect=tuple(placed))


def unmatched_protections(root: Path, goal: Goal) -> list[str]:
    exclusions = Exclusions(root, ())
    return [glob for glob in goal.protect if not (glob.startswith("!") or exclusions.globs(glob))]


def _literally(root: Path, goal: Goal, linters: Iterable[str]) -> ConditionSpec | None:
    def exists(name: str) -> bool:
        return os.path.exists(root / _from_root(root, goal, name))

    return read_literally(goal.condition, list(linters), exists)


def parse_with_model(root: Path, goal: Goal, snapshot: Snapshot, model: Model, stop: Stop) -> Goal:
    linters = snapshot.settings.linters
    detectors = {d.name: f"tier {d.tier}, {d.category}. {d.why}" for d in DETECTORS.values()}
    detectors |= dict.fromkeys(linters, "tier 3, one of the project's linters.")
    folders = {"/".join(path.split("/")[:-1][:2]) + "/" for path in snapshot.detections}
    shown = sorted(folders - {"/"}, key=lambda folder: (folder.count("/"), folder))[:_MAX_FOLDERS]
    reason = ""
    for _ in range(ATTEMPTS):
        try:
            spec = read_by_model(model, goal.condition, detectors, shown, reason, stop)
            return _merged_into_goal(root, goal, _narrowed(root, goal, spec), linters)
        except UnavailableError as error:
            raise ModelBlockedError(f"the condition could not be read: {error}") from error
        except RefusedError as refusal:
            reason = str(refusal)
    raise DeburrError(f'the condition was not understood: {reason}; word it like "{EXAMPLE}"')


def _narrowed(root: Path, goal: Goal, spec: ConditionSpec) -> ConditionSpec:
    """Checks that the model used every folder of the condition, and scopes all findings by them."""
    named = tuple(dict.fromkeys(p for one in spec.findings for p in one.paths if p != "."))
    # A folder in `constraints` does not count, since mechanical fixes ignore them.
    used = [*named, *spec.excepted, *spec.protect, *spec.evidence, *spec.commands]
    paths_in_condition = _PATH_LIKE.findall(goal.condition) if spec.findings else []
    for path in paths_in_condition:
        name = path.removeprefix("./").rstrip("./")
        is_used = re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", " ".join(used))
        if not is_used and os.path.exists(root / _from_root(root, goal, name)):
            raise RefusedError(
                f"the condition names {path}, which is missing from the parsed paths"
            )
    if re.search(EVERYWHERE, goal.condition, re.IGNORECASE):
        return spec
    findings = (
        one if set(one.paths) - {"."} else replace(one, paths=named) for one in spec.findings
    )
    return replace(spec, findings=tuple(findings))


def _merged_into_goal(root: Path, goal: Goal, spec: ConditionSpec, linters: Iterable[str]) -> Goal:
    """Raises `RefusedError` if the parse is wrong, and `DeburrError` if the condition itself is."""
    _check_provable(goal, spec)
    if not 0 <= (spec.min_score or 0) <= 100:
        raise RefusedError("a score must be from 0 to 100")
    aims = tuple(_aim(root, goal, one, {*DETECTORS, *linters}) for one in spec.findings)
    exclusions = Exclusions(root, [*goal.paths, *(path for aim in aims for path in aim.paths)])
    protected = [found for glob in spec.protect for found in _protected(exclusions, glob)]
    terms = ParsedCondition(
        aims=aims,
        excepted=tuple(path for name in spec.excepted for path in _excepted(exclusions, name)),
        judged=spec.judged.strip(),
        evidence=_paths(root, goal, spec.evidence),
        constraints=spec.constraints,
    )
    commands = (_own_command(command.strip(), goal.condition) for command in spec.commands)
    return replace(
        goal,
        terms=terms,
        min_score=spec.min_score if goal.min_score is None else goal.min_score,
        until=tuple(dict.fromkeys([*goal.until, *commands])),
        protect=(*goal.protect, *protected),
        **{name: _bound(goal, name, getattr(spec, name)) for name in _BOUNDS},
    )


def _check_provable(goal: Goal, spec: ConditionSpec) -> None:
    ends = spec.findings or spec.commands or spec.judged.strip()
    scored = spec.min_score is not None or goal.min_score is not None
    if not spec.provable or not (ends or scored or goal.until or goal.detectors):
        better = spec.better_wording.strip() or EXAMPLE
        raise DeburrError(f'nothing could prove that this condition holds; try "{better}"')


def _aim(root: Path, goal: Goal, unwanted: FindingSpec, known: set[str]) -> FindingFilter:
    if unknown := sorted(set(unwanted.detectors) - known):
        raise RefusedError(f"there is no detector `{unknown[0]}`")
    if not 1 <= unwanted.max_tier <= 4:
        raise RefusedError("a tier must be from 1 to 4")
    aim = FindingFilter(_paths(root, goal, unwanted.paths), unwanted.detectors, unwanted.max_tier)
    # The options narrow the condition. If nothing were left, the goal would be met trivially.
    for path in aim.paths:
        if not goal.reaches(path) and not any(map(FindingFilter((path,)).reaches, goal.paths)):
            raise DeburrError(f"the condition names {path}, outside {', '.join(goal.paths)}")
    asked = {name.partition(":")[0] for name in goal.detectors}
    if asked and aim.detectors and asked.isdisjoint(aim.detectors):
        raise DeburrError("the condition and --detector name different detectors")
    return aim


def _from_root(root: Path, goal: Goal, name: str) -> str:
    """Tries the name relative to the goal's folders first, as a user in a subfolder means it."""
    below = (f"{folder}/{name.removeprefix('./')}" for folder in goal.paths)
    return next((path for path in below if os.path.exists(root / path)), name)


def _paths(root: Path, goal: Goal, names: Iterable[str]) -> tuple[str, ...]:
    """Refuses a path that does not exist, for which any condition would hold trivially."""
    paths = []
    for name in (_from_root(root, goal, name) for name in names):
        if not os.path.exists(root / name) or not (root / name).resolve().is_relative_to(root):
            raise RefusedError(_not_found(root, name))
        paths.append((root / name).resolve().relative_to(root).as_posix())
    return () if "." in paths else tuple(paths)


def _not_found(root: Path, name: str) -> str:
    """Names the deeper folders that the user may mean."""
    inner = f"/{name.strip('/')}/"
    files = (path for path in list_repository(root).files if inner in path)
    deeper = sorted({path.partition(inner)[0] + inner for path in files})[:_MAX_SUGGESTED]
    hint = f"; did you mean {' or '.join(deeper)}?" if deeper else ""
    return f"the workspace has no file or folder {name}{hint}"


def _own_command(command: str, words: str) -> str:
    whole = rf"(?<![^\s`\"'(;:,]){re.escape(command)}(?=[`\"');,]|[.:!?]?(\s|$))"
    if not command or not re.search(whole, _FORBIDDING.sub(" ", words)):
        raise RefusedError(f"the command `{command}` does not appear in the user's own words")
    return command


def _excepted(exclusions: Exclusions, name: str) -> list[str]:
    if not (paths := exclusions.paths(name)):
        raise RefusedError(f"the workspace has no file or folder {name}")
    if "." in paths:
        raise RefusedError("the whole workspace is left out")
    return paths


def _protected(exclusions: Exclusions, glob: str) -> list[str]:
    """A misspelt protection would protect nothing."""
    if glob.startswith("!"):
        raise RefusedError(f"{glob} would remove a protection")
    try:
        found = exclusions.globs(glob)
    except DeburrError as error:
        raise RefusedError(str(error)) from error
    if not found:
        raise RefusedError(f"nothing in the workspace matches {glob}")
    return found


def _bound(goal: Goal, name: str, read: float | None) -> float:
    """The lower of the option and the parsed limit.

    Only a number in the user's text raises a default.
    """
    given: float = getattr(goal, name)
    if read is None:
        return given
    if read < 0:
        raise RefusedError("a limit can't be negative")
    stated = amounts_in(goal.condition)
    in_words = read in stated or (name == "max_minutes" and read / 60 in stated)
    return read if in_words and not goal.states(name) else min(given, read)


def end_states(goal: Goal) -> list[tuple[str, str]]:
    """Each part of the condition, with how it is proved."""
    ends = [(_unwanted(goal, aim), "a scan") for aim in goal.aims if goal.wants_clean]
    if goal.findings:
        ends = [(f"{', '.join(goal.findings)} fixed", "a scan")]
    if goal.min_score is not None:
        ends.append((f"a strict score of at least {goal.min_score:g}", "a scan"))
    ends += [(f"`{command}` exits 0", "running it") for command in goal.until]
    if goal.terms and goal.terms.judged:
        read = ", ".join(goal.terms.evidence or goal.paths) or "the source"
        ends.append((goal.terms.judged, f"a model's reading of {read}"))
    return ends


def describe_goal(goal: Goal, checks: Iterable[str]) -> tuple[str, ...]:
    """The end state, its proof, the constraints and the bounds."""
    terms = goal.terms or ParsedCondition()
    ends = [f"{end} (proof: {proof})" for end, proof in end_states(goal)]
    rules = [
        *(f"only {', '.join(goal.paths)} may change" for _ in goal.paths[:1]),
        *(f"{glob} does not change" for glob in (*terms.excepted, *goal.protect)),
        *(f"`{command}` keeps passing" for command in checks),
        *(f"{rule} (the fixer is told)" for rule in terms.constraints),
    ]
    bounds = f"{goal.max_turns} turns, {goal.max_minutes:g} minutes, {goal.max_tokens:,} tokens"
    lines = [*(f"goal: {end}" for end in ends), *(f"constraint: {rule}" for rule in rules)]
    return *lines, f"bounds: {bounds}"


def _unwanted(goal: Goal, aim: FindingFilter) -> str:
    tier = min(aim.max_tier, goal.max_tier)
    aim = FindingFilter(aim.paths or goal.paths, aim.detectors or goal.detectors, tier)
    tiers = f" up to T{aim.max_tier}" if aim.max_tier < 4 else ""
    kinds = f" of {', '.join(aim.detectors)}" if aim.detectors else ""
    places = f" in {', '.join(aim.paths)}" if aim.paths else ""
    return f"no findings{kinds}{tiers}{places}"
