"""Whatever is edited, the incremental result equals a cold scan's."""

import random
from pathlib import Path

import pytest

from deburr.languages.registry import source_language
from deburr.syntax.source import Source
from deburr.workspace.extraction import Content, facts_of
from support.annotated import snapshot_of

CASES = sorted(path for path in (Path(__file__).parents[1] / "cases").iterdir())


def edited(rng, text, all_lines):
    lines = text.splitlines(keepends=True)
    at, choice = rng.randrange(len(lines) + 1), rng.random()
    if choice < 0.35:
        return "".join(lines[:at] + lines[at + 1 :])
    if choice < 0.7:
        return "".join([*lines[:at], rng.choice(all_lines), *lines[at:]])
    at = rng.randrange(len(text) + 1)
    return text[:at] + rng.choice(["", "_", "x", " ", "(", "é", "#", "\n"]) + text[at + 1 :]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_random_edits(case):
    rng = random.Random(case.name)
    found = (path for path in sorted(case.rglob("*")) if path.suffix in (".py", ".toml"))
    original = {path.relative_to(case).as_posix(): path.read_text() for path in found}
    files = dict(original)
    paths = [path for path in files if path.endswith(".py")]
    all_lines = [line for path in paths for line in files[path].splitlines(keepends=True)]
    extractors = {path: source_language(path).extractor() for path in paths}
    snapshot = snapshot_of(files)
    for _ in range(80):
        path = rng.choice(paths)
        restore = path not in files or rng.random() < 0.3
        files[path] = original[path] if restore else edited(rng, files[path], all_lines)
        source = Source(files[path].encode())
        change = Content(source, facts_of(path, source, extractors[path]))
        if rng.random() < 0.05:
            del files[path]
            change = None
        snapshot, cold = snapshot.changed({path: change}), snapshot_of(files)
        assert not any("analysed" in facts.problem for facts in cold.facts.values())
        assert snapshot.facts == cold.facts
        assert snapshot.findings == cold.findings


def test_an_edit_that_changes_no_reference_causes_no_graph_work():
    before = snapshot_of({"a.py": "def _f():\n    return 1\n"})
    source = Source(b"\n\ndef _f():\n    return 2 + 2\n")
    after = before.changed({"a.py": Content(source, facts_of("a.py", source))})
    assert after.graph is before.graph
    assert [finding.line for finding in after.findings if finding.shown] == [3]
