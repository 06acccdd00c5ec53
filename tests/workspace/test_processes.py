"""A scan in a process pool equals one in a single process."""

import pytest

from deburr.core.settings import Settings
from deburr.languages.common.fingerprinting import Fingerprinter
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


def use_pool(monkeypatch):
    monkeypatch.setattr("deburr.workspace.processes.cores", lambda: 2)
    monkeypatch.setattr("deburr.workspace.processes._BYTES_PER_WORKER", 1)
    monkeypatch.setattr("deburr.workspace.processes._BYTES_PER_BATCH", 1500)


def seen(disk):
    snapshot = disk.refresh()
    return snapshot.facts, snapshot.graph.file_analyses, snapshot.findings


def disk_of(root):
    return Disk(root, Settings(), use_cache=False)


def files_with(detector, findings):
    return {finding.file for finding in findings if finding.detector == detector}


def test_a_first_scan_and_a_later_one(root, monkeypatch):
    alone, pooled = disk_of(root), disk_of(root)
    for copies in ({"one.py", "two.py", "three.py"}, {"one.py", "two.py"}):
        expected = seen(alone)
        assert files_with("duplicate-code", expected[2]) == copies
        assert expected[0]["Sum.java"].fingerprints.bodies
        with monkeypatch.context() as patch:
            use_pool(patch)
            assert seen(pooled) == expected
        (root / "three.py").write_text("def sum_up(): ...\n")


def test_a_file_whose_fingerprints_fail_keeps_its_words_alive(root, monkeypatch):
    fingerprint = Fingerprinter.__call__

    def failing(self, file, facts):
        assert b"# three" not in file.data
        return fingerprint(self, file, facts)

    monkeypatch.setattr(Fingerprinter, "__call__", failing)
    facts, _, findings = seen(disk_of(root))
    assert facts["three.py"].problem.startswith("could not be analysed")
    assert files_with("unused-import", findings) == {"one.py", "two.py"}
