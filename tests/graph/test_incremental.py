"""Whatever is edited, the incremental result equals a cold scan's."""

import gc
import random
import shutil
import weakref
from pathlib import Path

import pytest

from deburr.core.settings import Settings
from deburr.core.source import Source
from deburr.languages.registry import language_of, source_language
from deburr.rules.extractor import new_extractor
from deburr.rules.registry import DETECTORS
from deburr.workspace.disk import Disk
from deburr.workspace.extraction import Content, facts_of
from support.annotated import content, snapshot_of

FOLDER = Path(__file__).parents[1] / "cases"
CASES = sorted(path.parent for path in FOLDER.glob("*/expect.json"))
ALL_CASES = sorted(path.parent for path in FOLDER.rglob("expect.json"))


def edited(rng, text, all_lines):
    lines = text.splitlines(keepends=True)
    at, choice = rng.randrange(len(lines) + 1), rng.random()
    if choice < 0.35:
        return "".join(lines[:at] + lines[at + 1 :])
    if choice < 0.7:
        return "".join([*lines[:at], rng.choice(all_lines), *lines[at:]])
    at = rng.randrange(len(text) + 1)
    return text[:at] + rng.choice(["", "_", "x", " ", "(", "é", "#", "\n"]) + text[at + 1 :]


def files_of(case):
    found = (
        path for path in sorted(case.rglob("*")) if path.is_file() and path.name != "expect.json"
    )
    return {path.relative_to(case).as_posix(): path.read_text() for path in found}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_scan_from_the_cache_equals_a_cold_one(case, tmp_path):
    rng, original = random.Random(case.name), files_of(case)
    all_lines = [line for text in original.values() for line in text.splitlines(keepends=True)]
    root = shutil.copytree(case, tmp_path / "project")
    configs = [Settings(), Settings(entry_points=(rng.choice([*original]),))]
    for _ in range(12):
        warm = Disk(root, configs[0]).refresh()
        cold = Disk(root, configs[0], use_cache=False).refresh()
        assert (warm.graph.file_analyses, warm.findings) == (
            cold.graph.file_analyses,
            cold.findings,
        )
        assert (root / ".deburr/cache/facts").exists()
        for path in rng.choices([*original], k=rng.randrange(4)):
            file, choice = root / path, rng.random()
            if choice < 0.3 or not file.exists():
                file.write_text(original[path])
            elif choice < 0.85:
                file.write_text(edited(rng, file.read_text(), all_lines))
            elif choice < 0.9:
                file.with_stem(f"{file.stem}_v2").write_text(original[path])
            elif choice < 0.95:
                file.unlink()
            else:
                configs.reverse()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_random_edits(case):
    rng, original = random.Random(case.name), files_of(case)
    files = dict(original)
    paths = [path for path in files if language_of(path)]
    all_lines = [line for path in paths for line in files[path].splitlines(keepends=True)]
    extractors = {path: new_extractor(source_language(path)) for path in paths}
    snapshot = snapshot_of(files, DETECTORS)
    for _ in range(25):
        path = rng.choice(paths)
        restore = path not in files or rng.random() < 0.3
        files[path] = original[path] if restore else edited(rng, files[path], all_lines)
        source = Source(files[path].encode())
        broken = extractors[path].is_broken(source)
        change = Content(source, facts_of(path, source, extractors[path]))
        assert change.facts.problem or not broken
        if rng.random() < 0.05:
            del files[path]
            change = None
        snapshot, cold = snapshot.changed({path: change}), snapshot_of(files, DETECTORS)
        assert not any("analysed" in facts.problem for facts in cold.facts.values())
        assert snapshot.facts == cold.facts
        assert tables_of(snapshot) == tables_of(cold)
        assert snapshot.findings == cold.findings


def nearby_path(rng, paths):
    """A path that another file might import, list or be shadowed by."""
    folder, named_like = (Path(rng.choice(paths)) for _ in range(2))
    stem = rng.choice([named_like.stem, named_like.parent.name, "index", "__init__", "os", "new"])
    inner = rng.choice(["", "", named_like.stem])
    return (folder.parent / inner / f"{stem or 'main'}{named_like.suffix}").as_posix()


@pytest.mark.parametrize("case", ALL_CASES, ids=lambda case: case.name)
def test_random_files_are_created_renamed_and_deleted(case):
    rng, original = random.Random(case.name), files_of(case)
    files, paths = dict(original), [*original]
    snapshot = snapshot_of(files, DETECTORS)
    for _ in range(15):
        before, choice = dict(files), rng.random()
        if choice < 0.2 or not files:
            files = dict(original)
        elif choice < 0.5:
            files[nearby_path(rng, paths)] = original[rng.choice(paths)]
        elif choice < 0.75:
            files[nearby_path(rng, paths)] = files.pop(rng.choice([*files]))
        else:
            del files[rng.choice([*files])]
        changes = {path: content(path, text) for path, text in files.items() - before.items()}
        snapshot = snapshot.changed(changes | dict.fromkeys(before.keys() - files.keys()))
        cold = snapshot_of(files, DETECTORS)
        assert edges_of(snapshot) == edges_of(cold)
        assert tables_of(snapshot) == tables_of(cold)
        assert snapshot.graph.file_analyses == cold.graph.file_analyses
        assert snapshot.findings == cold.findings


def tables_of(snapshot):
    """Every step's result, but for the inputs. Of the marks only the keys are determined."""
    inputs = ("links", "modules", "resolver", "dependencies")
    return {
        (name, step): set(data) if step in ("alive", "without tests") else dict(data)
        for name, family in snapshot.graph.families.items()
        for step, (data, *_) in family.results.liveness.graph.steps._results.items()
        if step not in inputs
    }


def edges_of(snapshot):
    return {path: (one.edges, one.dynamic_uses) for path, one in snapshot.graph.links.items()}


def test_a_new_file_relinks_only_the_files_that_can_see_it():
    before = snapshot_of({"a.py": "import extra\n", "b.py": "import a\n", "c.js": "f();\n"})
    after = before.changed({"extra.py": content("extra.py", "")})
    kept = {path for path, links in before.graph.links.items() if after.graph.links[path] is links}
    assert kept == {"b.py", "c.js"}


PROGRAM = """
import os, re
import lib
from lib import K, helper, spare
class Base:
    def go(self, x):
        pass
    def _step(self, x):
        pass
    def other(self, x):
        pass
def make(x):
    pass
def a(x):
    pass
def b(x):
    pass
def _c(x):
    pass
if __name__ == "__main__":
    pass
"""
LIB = """
import json
class K:
    def run(self): ...
    def _x(self): ...
def helper(): ...
def spare(): ...
"""
USES = [
    *("os", "re.x", "K()", "helper", "lib.spare", "lib", "lib.json", "a", "b", "_c", "Base", "x.y"),
    *("x.go", "x.run", "x._x", "x.other", "self._step", "self.other", "self.z", "x.spare", "'run'"),
    *("'b'", "'lib'", "'lib.K'", "x.take(make())", "getattr(x, x)", "# spare()", "1", "x.json"),
    *("'celery.app'", "unbound"),
]


OTHERS = {
    "lib.py": LIB,
    "requirements.txt": "celery\n",
    "test_main.py": "import lib, main\ndef test_it():\n    assert main.b(lib.K()._x.other)",
}


@pytest.mark.parametrize("seed", range(6))
def test_random_typing_inside_functions(seed):
    """These edits leave the definitions alone, so many of them reuse the last verdicts."""
    rng, pieces = random.Random(seed), PROGRAM.split("pass")
    bodies = [["a", "Base().go"] for _ in pieces[1:]]
    snapshot, reused = snapshot_of({"main.py": PROGRAM, **OTHERS}, DETECTORS), 0
    for _ in range(150):
        body = rng.choice(bodies)
        if len(body) > rng.randrange(6):
            body.remove(rng.choice(body))
        else:
            body.append(rng.choice(USES))
        lines = ["; ".join(["pass", *sorted(uses, key=lambda use: "#" in use)]) for uses in bodies]
        text = pieces[0] + "".join(map(str.__add__, lines, pieces[1:]))
        before, snapshot = snapshot, snapshot.changed({"main.py": content("main.py", text)})
        reused += snapshot.graph.file_analyses is before.graph.file_analyses
        cold = snapshot_of({"main.py": text, **OTHERS}, DETECTORS)
        assert (snapshot.graph.file_analyses, snapshot.findings) == (
            cold.graph.file_analyses,
            cold.findings,
        )
    assert 12 < reused < 135


def test_an_edit_that_changes_no_reference_causes_no_graph_work():
    before = snapshot_of({"a.py": "def _f():\n    return 1\n"})
    source = Source(b"\n\ndef _f():\n    return 2 + 2\n")
    after = before.changed({"a.py": Content(source, facts_of("a.py", source))})
    assert after.graph is before.graph
    assert [finding.line for finding in after.findings if finding.shown] == [3]


def test_an_outdated_analysis_is_freed_without_the_garbage_collector():
    snapshot = snapshot_of({"main.py": "def spare(): ...\n"})
    liveness = weakref.ref(snapshot.graph.families["python"].results.liveness)
    gc.disable()
    try:
        del snapshot
        assert liveness() is None
    finally:
        gc.enable()


def test_so_is_a_graph_whose_fixes_were_judged_for_safety():
    script = "import os\nfrom lib import used\nused()\nif __name__ == '__main__': ...\n"
    files = {
        "main.py": script,
        "lib.py": "def used(): ...\ndef spare(): ...\n",
        "old/unused.py": "class Spare: ...\n",
        "package.json": '{"private": true, "scripts": {"start": "node main.js"}}',
        "main.js": "import { a } from './a.js';\nfunction spare() {}\n",
        "a.js": "export const a = 1;\n",
    }
    gc.disable()
    try:
        snapshot = snapshot_of(files)
        assert snapshot.assessed(snapshot.findings)
        families = snapshot.graph.families.values()
        parts = [weakref.ref(part) for one in families for part in (one.resolver, one.results.run)]
        del snapshot, families
        assert [part() for part in parts] == [None] * 4
    finally:
        gc.enable()
