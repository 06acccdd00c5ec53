import os
import shutil
import subprocess

import pytest

from deburr.system.locks import run_lock
from deburr.tracking.scan import open_disk, scan
from deburr.workspace.config import find_root
from deburr.workspace.discovery import discover
from deburr.workspace.listing import is_ignored
from deburr.workspace.processes import cores
from support.editor import open_editor
from support.processes import kill, processes
from support.projects import CHAIN, wait_for

IGNORED = """
    #- .gitignore
    build/
    local_*.py
    !local_kept.py
    #- pkg/.gitignore
    /scratch.py
    #- pkg/scratch.py
    #- pkg/deep/scratch.py
    #- local_a.py
    #- local_kept.py
    #- build/forced.py
    #- build/output.py
    #- env/pyvenv.cfg
    #- env/lib/x.py
    #- node_modules/x.py
"""


def sources(root):
    return [path for path in discover(root) if path.endswith(".py")]


@pytest.mark.posix
def test_ignored_files_and_environments_are_not_in_the_workspace(project):
    root = project.write(IGNORED).root
    os.mkfifo(root / "pipe.py")
    (root / "loop").symlink_to(root)
    assert sources(root) == ["local_kept.py", "pipe.py", "pkg/deep/scratch.py"]
    kept = root.glob("[!l]*/**/*.py")
    assert [path for path in kept if not is_ignored(root, path)] == [root / "pkg/deep/scratch.py"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("version", ["2", "3", "4"])
def test_an_ignore_rule_does_not_hide_a_tracked_file(project, version):
    root = project.write(IGNORED).root
    for command in (
        "init -q",
        "add -f build/forced.py local_a.py",
        "add -N pkg/deep/scratch.py" if version != "2" else "status",
        f"update-index --index-version {version}",
    ):
        subprocess.run(["git", *command.split()], cwd=root, check=True, capture_output=True)
    assert sources(root)[:2] == ["build/forced.py", "local_a.py"]
    assert "build/output.py" not in discover(root)


def test_the_root_is_the_project_around_the_folder(project):
    root = project.write("#- deburr.toml\n#- .gitignore\ntmp/\n#- a/b/c.py\n#- tmp/d.py\n").root
    assert find_root(root / "a/b") == root
    assert find_root(root / "tmp") == root / "tmp"


def test_a_file_that_can_not_be_decoded_is_named_and_keeps_its_words_alive(project):
    project.write(CHAIN)
    (project.root / "legacy.py").write_bytes(b"# \xff\nfrom tools import shout\n")
    result = project.scan()
    assert [finding["symbol"] for finding in result["findings"]] == ["unused"]
    assert [(s["file"], s["reason"][:16]) for s in result["skipped"]] == [
        ("legacy.py", "can't be decoded")
    ]


def test_while_a_file_can_not_be_read_nothing_that_it_might_use_is_deleted(project):
    before = project.write(CHAIN).files()
    with (project.root / "huge.py").open("wb") as huge:
        huge.truncate(201_000_000)
    findings = project.scan()["findings"]
    assert len(findings) == 3 and all("huge.py" in f["applicability_reason"] for f in findings)
    project.goal(status=1)
    assert before.items() <= project.files().items()


@pytest.mark.posix
def test_no_fix_goes_through_a_link(project, tmp_path):
    outside = tmp_path / "outside.py"
    outside.write_text("import os\n")
    (project.write("import linked\nlinked.x\nprint()\n").root / "linked.py").symlink_to(outside)
    project.goal()
    assert outside.read_text() == "import os\n" and (project.root / "linked.py").is_symlink()


def test_warm_cold_and_damaged_caches_give_the_same_bytes(project):
    def output(*flags):
        return project.run("scan", "--format", "json", "--all", *flags).stdout

    project.write(CHAIN)
    cold = output("--no-cache")
    cache = project.root / ".deburr/cache/facts"
    assert not cache.exists()
    assert output() == output() == cold
    cache.write_bytes(cache.read_bytes().replace(b"capitals", b"CAPITALS"))
    assert output() == cold


def test_the_cache_is_written_only_when_a_file_has_changed(project):
    cache = project.root / ".deburr/cache/facts"
    project.write("#- tests/test_1.py\n#- tests/test_2.py\n")
    assert project.symbols() == []
    first = cache.read_bytes()
    project.append("tests/test_1.py", "import os\n")
    assert project.symbols() == ["os"]
    second = cache.read_bytes()
    assert project.symbols() == ["os"]
    assert cache.read_bytes() == second != first
    (project.root / "tests/test_1.py").rename(project.root / "tests/test_moved.py")
    assert project.symbols() == project.symbols() == ["os"]
    assert cache.read_bytes() != second


def test_a_small_edit_is_seen_although_the_cache_stays_as_it_is(project):
    cache = project.root / ".deburr/cache/facts"
    project.write("#- tests/test_1.py\n#- tests/test_2.py\n" + "print()\n" * 200)
    assert project.symbols() == []
    first = cache.read_bytes()
    project.append("tests/test_1.py", "import os\n")
    assert project.symbols() == project.symbols() == ["os"]
    assert cache.read_bytes() == first


@pytest.mark.posix
def test_a_scan_from_the_cache_equals_a_cold_one_with_odd_files(project):
    def output(*flags):
        done = project.run("scan", "--format", "json", "--all", *flags)
        return done.stdout, done.stderr

    project.write("".join(f"#- tests/test_{number}.py\n" for number in range(5)))
    os.mkfifo(project.root / "pipe.py")
    assert project.symbols() == []
    project.append("tests/test_1.py", "import os\n")
    (project.root / "tests/test_2.py").write_bytes(b"# coding: latin-1\nimport re  # \xe9\n")
    (project.root / "tests/test_3.py").write_bytes(b"import sys  # \xe9\n")
    assert output() == output("--no-cache")
    assert project.symbols() == ["os", "re"]


def test_a_rewrite_of_the_same_size_is_seen(project):
    disk = open_disk(project.write("import os\nprint()\n").root)
    scan(disk)
    project.write("import re\nprint()\n")
    assert [finding.symbol for finding in scan(disk).actionable] == ["re"]


def large_enough_to_share(project, *names):
    filler = "print(1, 2, 3)  # " + "x" * 200 + "\n"
    for name in names:
        project.write(f"#- {name}.py\nimport os\nopen('../ran', 'w')\n" + filler * 1000)
    return project


@pytest.mark.skipif(cores() < 2, reason="one core gets no workers")
def test_the_workers_of_a_killed_goal_die_and_leave_no_lock(project):
    large_enough_to_share(project, *(f"part{number}" for number in range(30)))
    with project.start("goal", "--no-model", "--dry-run") as goal:
        wait_for(lambda: len(processes()) > 2)
        kill(goal)
    wait_for(lambda: not processes())
    with run_lock(project.root) as locked:
        assert locked


async def test_a_parallel_scan_imports_nothing_from_the_workspace(project):
    """The server spawns its workers, and a command forks them."""
    large_enough_to_share(project, "signal", "multiprocessing", "msgspec", "pickle", "threading")
    async with open_editor(project) as editor:
        await editor.shows("signal.py", "os")
    shutil.rmtree(project.root / ".deburr")
    assert project.symbols() == ["os"] * 5
    assert not (project.root.parent / "ran").exists()
