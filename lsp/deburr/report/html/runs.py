"""The goal runs, each with its diffs. Old code may hold a secret that has since been removed."""

import re
from collections.abc import Iterator
from pathlib import Path

from deburr.core.wording import counted
from deburr.fix.diff import diff
from deburr.goal.goal import Outcome
from deburr.goal.history import RunSummary, past_runs, run_changes, run_diff
from deburr.model.secrets import Secrets
from deburr.report.html.markup import Markup, prose, tag
from deburr.workspace.excerpts import Excerpts, secrets_in
from deburr.workspace.extraction import decode, facts_of
from deburr.workspace.redaction import MASK, masked
from deburr.workspace.snapshot import Snapshot

_MAX_RUNS = 50
# The limits for one file's diff, and for all diffs together.
_MAX_LINES, _MAX_IN_ALL = 400, 40_000
_FILE_HEADER = re.compile(r"(?m)^--- (?:a/(.*)|.*)\n\+\+\+ (?:b/(.*)|.*)\n")
_COULD_BE_SECRET = re.compile(r"""(?<=["'`])[^"'`\n]{4,}(?=["'`])|\w[\w+/=-]{31,}""")
_KINDS = {"+": "span.added", "-": "span.removed", "@": "span.hunk"}


def runs(root: Path, snapshot: Snapshot) -> Iterator[Markup]:
    found = past_runs(root)
    secrets = Secrets(snapshot)
    room = _MAX_IN_ALL
    for run in found[:_MAX_RUNS]:
        files = []
        for path, hunks in _diffs(root, run, Excerpts(snapshot)):
            lines = secrets.hidden(hunks).split("\n")[:-1]
            files.append(_file(path, lines, min(room, _MAX_LINES)))
            room -= min(room, _MAX_LINES, len(lines))
        yield tag("div.card.run", _heading(run), tag("p", prose(secrets.hidden(run.reason))), files)
    if not found:
        yield tag(
            "p.empty", "There is none yet.", tag("span.shell", prose(" `deburr goal` starts one."))
        )
    elif len(found) > _MAX_RUNS:
        yield tag("p.empty", f"{len(found) - _MAX_RUNS} older runs are left out.")


def _heading(run: RunSummary) -> Markup:
    facts = [run.started[:16].replace("T", " "), counted(run.turns, "turn")]
    if run.tokens:
        facts.append(counted(run.tokens, "token"))
    if run.files and not run.undoable:
        facts.append(run.branch or "undone")
    undo = [tag("small.shell", f" · deburr undo {run.id}")] if run.undoable else []
    label = "finished" if run.state == Outcome.NO_PROGRESS and run.files else run.state
    state = tag(f"span.badge.{'t1' if label in ('met', 'done', 'finished') else 't3'}", label)
    goal = prose(f" Goal: {run.condition}")
    return tag("h3", state, goal, tag("small", f" {' · '.join(facts)}"), undo)


def _file(path: str, lines: list[str], room: int) -> Markup:
    added, removed = (sum(line.startswith(sign) for line in lines) for sign in "+-")
    shown = [tag(_KINDS.get(line[:1], "span"), line) for line in lines[:room]]
    if len(lines) > room:
        shown.append(tag("span.hunk", f"and {counted(len(lines) - room, 'more line')}"))
    summary = tag("summary", tag("span.place", path), tag("small", f" +{added} -{removed}"))
    return tag("details", summary, tag("pre", shown))


def _diffs(root: Path, run: RunSummary, today: Excerpts) -> Iterator[tuple[str, str]]:
    if changes := run_changes(root, run.id):
        for path, sides in sorted(changes.items()):
            old, new = (_without_secrets(path, side or b"") for side in sides)
            yield path, _FILE_HEADER.sub("", diff(path, old, new), 1)
        return
    # Only hunks remain, which can't be parsed. So mask any string that the current file lacks.
    parts = _FILE_HEADER.split(run_diff(root, run.id))[1:]
    for old_path, new_path, hunks in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path = new_path or old_path
        yield path, _masked_unless_known(today.mask(path, hunks), today.text(path))


def _without_secrets(path: str, raw: bytes) -> bytes:
    source, problem = decode(path, raw)
    facts = facts_of(path, source)
    text = source.data.decode()
    if problem or facts.problem:
        return _masked_unless_known(text, "").encode()
    return masked(text, secrets_in(path, source, facts)).encode()


def _masked_unless_known(text: str, known: str) -> str:
    return _COULD_BE_SECRET.sub(lambda at: at[0] if at[0] in known else MASK * len(at[0]), text)
