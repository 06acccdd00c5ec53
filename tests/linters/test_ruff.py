"""Real ruff feeds the ledger."""

import pytest

from deburr.core.linters import is_linted
from deburr.linters.runner import lint_failure, run_linters
from deburr.tracking.scan import open_disk, scan
from deburr.workspace import trust
from support.annotated import content
from support.model_server import code

RUFF = "ruff check --no-cache --output-format sarif"
PROGRAM = f"""
    #- deburr.toml
    [linters.ruff]
    command = "{RUFF} {{files}}"
    files = ["*.py"]
    tiers = {{ "B*" = 3, B006 = 4 }}
    #- ruff.toml
    lint.select = ["B", "E711", "F"]
    #- main.py
    import os


    def add(item, items=[]):
        return [*items, item]


    if __name__ == "__main__":
        print("😀", add(1) == None)
"""


def report_of(project):
    disk = open_disk(project.root)
    trust.grant(project.root, trust.configured(disk.snapshot.settings))
    return scan(disk, lint=True)


def statuses(project):
    return {f.detector: f.status for f in report_of(project).findings if is_linted(f)}


def change(project, path, old, new):
    assert old in project.read(path)
    (project.root / path).write_text(project.read(path).replace(old, new))


def test_nothing_runs_until_it_is_trusted(project):
    project.write(PROGRAM)
    change(project, "deburr.toml", RUFF, f"touch ran && {RUFF}")
    before = project.scan()
    assert "deburr trust" in before["skipped"][0]["reason"] and "ran" not in project.files()
    assert "touch ran" in project.run("trust").stdout
    found = [(f["detector"], f["tier"], f["line"], f["column"]) for f in project.scan()["findings"]]
    # F401 is the same fault as deburr's own finding.
    assert found == [("unused-import", 1, 1, 8), ("ruff:E711", 2, 9, 26), ("ruff:B006", 4, 4, 21)]
    (project.root / "ran").unlink()
    assert "3 open findings" in project.run("status").stdout and "ran" not in project.files()


@pytest.mark.parametrize(
    ("path", "old", "new", "status"),
    [
        ("main.py", "items=[]", "items=()", "resolved"),
        ("main.py", "import os\n", "\n\n", "open"),
        ("main.py", "[]):", "[]):  # noqa: B006", "stale"),
        ("main.py", "import os", "# ruff: noqa", "stale"),
        ("main.py", "[]):", "[]):  # deburr: ignore[ruff] meant", "wontfix"),
        ("main.py", "def add", "def (add", "stale"),
        ("ruff.toml", '"B", ', "", "stale"),
        ("ruff.toml", "lint.select", "no.such.key", "stale"),
        ("deburr.toml", "ruff check", "no-such-program", "stale"),
        ("deburr.toml", "*.py", "src/*.py", "stale"),
        ("deburr.toml", "linters.ruff", "linters.other", "stale"),
    ],
)
def test_only_a_fix_resolves_a_finding(project, path, old, new, status):
    assert statuses(project.write(PROGRAM))["ruff:B006"] == "open"
    change(project, path, old, new)
    assert statuses(project)["ruff:B006"] == statuses(project)["ruff:B006"] == status
    project.write(PROGRAM.replace("items=[]", "items=()"))
    assert statuses(project)["ruff:B006"] == "resolved"


@pytest.mark.parametrize(("start", "newline"), [("\ufeff", "\r\n"), ("", "\r")])
def test_a_file_as_people_save_it(project, start, newline):
    def places():
        return [(f.id, f.symbol, f.line, f.column, f.status) for f in report_of(project).findings]

    project.write(PROGRAM)
    clean = places()
    text = start + project.read("main.py").replace("\n", newline)
    (project.root / "main.py").write_bytes(text.encode())
    assert places() == clean and len(clean) == 3


def test_two_linters_tell_a_fault_once(project):
    project.write(PROGRAM).append("deburr.toml", f'[linters.again]\ncommand = "{RUFF} ."\n')
    assert set(statuses(project)) == {"ruff:B006", "ruff:E711"}


def test_findings_follow_their_lines_through_unsaved_edits(project):
    snapshot = report_of(project.write(PROGRAM)).snapshot
    typed = "\n\n" + project.read("main.py").replace("== None", "is None")
    edited = snapshot.changed({"main.py": content("main.py", typed)})
    assert [(f.detector, f.line) for f in edited.findings if is_linted(f)] == [("ruff:B006", 6)]


@pytest.mark.posix
def test_only_changed_files_are_checked_again(project):
    project.write(PROGRAM).write("#- -odd $(name).py\nx = id == None\n")
    change(project, "deburr.toml", RUFF, f"echo {{files}} >> given; {RUFF}")
    report_of(project)
    project.append("main.py", "\n")
    for _ in range(2):
        lint = run_linters(project.root, open_disk(project.root).refresh(), changed_only=True)
    assert project.read("given") == "./-odd $(name).py ./main.py\n./main.py\n"
    assert lint.paths() == {"-odd $(name).py", "main.py"}


@pytest.mark.parametrize(
    ("new", "refusal"),
    [
        ("items=()):", ""),
        ("items={}):", "ruff:B006 at main.py:4"),
        ("items=[]):  # noqa", "silenced"),
        ("items=id == None):", "ruff:E711"),
    ],
)
def test_a_fix_is_rechecked_by_the_linter(project, new, refusal):
    report = report_of(project.write(PROGRAM))
    targets = [f for f in report.findings if f.detector == "ruff:B006"]
    change(project, "main.py", "items=[]):", new)
    after = open_disk(project.root).refresh()
    failure = lint_failure(project.root, report.snapshot, after, targets, None)
    assert refusal in failure and bool(failure) == bool(refusal)


def test_a_goal_keeps_only_the_fix_that_the_linter_accepts(project, model):
    program = PROGRAM.replace("=[]", "=()").replace("[*items, item]", "item != None or items")
    project.write(program.replace("== None", "is None")).run("trust")
    mended = "def add(item, items=()):\n    return item is not None or items\n"
    model.replies = [code(mended.replace("item is not None", "not item == None")), code(mended)]
    assert project.goal("--check", "python main.py")["outcome"] == "met"
    assert mended in project.read("main.py") and "import os" not in project.read("main.py")
    assert len(model.requests) == 2 and "lint: ruff:E711" in model.prompt(1)
