"""A scan that is shared out, with its prints made later, equals one in a single process."""

from contextlib import nullcontext

import pytest

from deburr.core.settings import Settings
from deburr.languages.bodies import fingerprints_of
from deburr.workspace.disk import Disk

STEPS = "".join(f"    total += item[{step}] * rate({step})\n" for step in range(12))
PART = (
    "#- {0}.py\nimport os\ndef _spare(): ...\n"
    f"def sum_up(item, rate):\n    total = 0\n{STEPS}    return total\n# {{0}}\n"
)
MAIN = """#- main.py
import one, two, three
if __name__ == "__main__":
    print(one.sum_up, two.sum_up, three.sum_up)
#- Procfile
web: python main.py
#- Sum.java
class Sum {
    int up(int[] item) {
        int total = 0;
STEPS
        return total;
    }
}
""".replace("STEPS", STEPS.replace("\n", ";\n"))


@pytest.fixture
def root(project):
    return project.write(MAIN + "".join(map(PART.format, ("one", "two", "three")))).root


def share_out(monkeypatch):
    monkeypatch.setattr("deburr.workspace.bulk.cores", lambda: 2)
    monkeypatch.setattr("deburr.workspace.bulk._BYTES_PER_WORKER", 1)
    monkeypatch.setattr("deburr.workspace.bulk._BYTES_PER_BATCH", 1500)


def seen(disk):
    snapshot = disk.refresh()
    return snapshot.facts, snapshot.graph.verdicts, snapshot.findings


def disk_of(root):
    return Disk(root, Settings(), use_cache=False)


def files_with(detector, findings):
    return {finding.file for finding in findings if finding.detector == detector}


def test_a_first_scan_and_a_later_one(root, monkeypatch):
    alone, shared = disk_of(root), disk_of(root)
    for copies in ({"one.py", "two.py", "three.py"}, {"one.py", "two.py"}):
        expected = seen(alone)
        assert files_with("duplicate-code", expected[2]) == copies
        assert expected[0]["Sum.java"].fingerprints.bodies
        with monkeypatch.context() as patch:
            share_out(patch)
            assert seen(shared) == expected
        (root / "three.py").write_text("def sum_up(): ...\n")
        (root / "two.py").write_text((root / "one.py").read_text())


def test_a_file_whose_prints_fail_keeps_its_words_alive(root, monkeypatch):
    def failing(source, facts, language):
        assert b"# three" not in source.data
        return fingerprints_of(source, facts, language)

    monkeypatch.setattr("deburr.workspace.extraction.fingerprints_of", failing)
    facts, _, findings = expected = seen(disk_of(root))
    assert facts["three.py"].problem.startswith("could not be analysed")
    assert files_with("unused-import", findings) == {"one.py", "two.py"}
    share_out(monkeypatch)
    # A spawned worker would not have the failing function.
    monkeypatch.setattr("deburr.workspace.bulk.pool_of", lambda workers: nullcontext(map))
    assert seen(disk_of(root)) == expected
