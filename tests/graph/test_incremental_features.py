"""Typing that wires files in and out leaves the features and scripts as a cold scan has them."""

import random

import pytest

from support.annotated import GUARD, content, snapshot_of

MODULES = ["one", "two", "three", "four", "job"]
USES = [form.format(name) for name in MODULES for form in ("{}.f()", "{}", "'{}.f'", "'{}.py'")]


def text_of(path, uses):
    """A name that the package passes on reaches a file with no change to any import."""
    body = "; ".join(["pass", *(use if "'" in use else f"app.{use}" for use in uses)])
    guard = GUARD.replace("pass", "f()") * (path in ("main.py", "app/job.py"))
    return f"import app\ndef {'test_' * ('test' in path)}f():\n    {body}\n{guard}"


@pytest.mark.parametrize("seed", range(6))
def test_random_wiring(seed):
    rng = random.Random(seed)
    paths = ["main.py", "test_one.py", "test_two.py", *(f"app/{name}.py" for name in MODULES)]
    uses = {path: [] for path in paths}
    files = {"app/__init__.py": "", **{path: text_of(path, []) for path in paths}}
    snapshot, seen, reused = snapshot_of(files), set(), 0
    for _ in range(250):
        path = rng.choice(paths)
        if len(uses[path]) > rng.randrange(2):
            uses[path].remove(rng.choice(uses[path]))
        else:
            own = [f"{path[5:-3]}.f()"] * 30 * ("test" in path)
            uses[path].append(rng.choice([*USES, *USES[::4] * 4, *own]))
        files[path] = text_of(path, uses[path])
        before, snapshot = snapshot, snapshot.changed({path: content(path, files[path])})
        assert snapshot.findings == snapshot_of(files).findings
        seen.update(finding.detector for finding in snapshot.findings)
        reused += snapshot.graph.file_analyses is before.graph.file_analyses
    assert seen >= {"orphan-file", "test-only-file", "unreferenced-script"} and reused
