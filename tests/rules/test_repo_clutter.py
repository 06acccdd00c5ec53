import subprocess

import pytest

from support.annotated import snapshot_of
from support.copies import ACROSS, found_in


def clutter(paths, **settings):
    return found_in(dict.fromkeys(paths.split(), ""), "repo-clutter", **settings)


def built(paths):
    paths = [".gitignore", *paths.split()]
    folders = {path[: at + 1] for path in paths for at, sign in enumerate(path) if sign == "/"}
    snapshot = snapshot_of({".gitignore": ""}, ACROSS).with_committed(frozenset({*paths, *folders}))
    return [(f.file, f.message.partition(": ")[2]) for f in snapshot.findings]


def test_one_finding_for_each_kind():
    reports = " ".join(f"PHASE_{n}_COMPLETE.md" for n in range(63))
    found = clutter(
        f"{reports} docs/fix-summary.md a.py.bak b/c.ts~ x.log y.log.1 test_output_v2.txt"
    )
    assert {f.symbol: f.count for f in found} == {
        "status reports": 64,
        "backup copies": 2,
        "saved output": 3,
    }
    assert found[0].message.endswith("PHASE_11_COMPLETE.md and 61 more")
    assert len(found[0].related) == 63


@pytest.mark.parametrize(
    "paths",
    [
        "README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md CODE_OF_CONDUCT.md QUICK_START.md",
        "STATUS_CODES.md COMPLETE_SETUP.md REPORT_FORMAT.md",
        "STATUS.md FIX_SUMMARY.md",
        "docs/status.md docs/report.md docs/summary.md docs/progress-bars.md docs/SUMMARY.md",
        ".github/BUG_REPORT.md templates/STATUS.md templates/FINAL_REPORT.md templates/DONE.md",
        "tests/fixtures/a.orig tests/a.log tests/b.log tests/c.log Cargo.toml.orig",
        "scripts/backup.sh scripts/db-backup bin/run_backup docs/backup.md a.log",
        "requirements.txt change_log.txt docs/error_log.txt",
    ],
)
def test_what_is_no_clutter(paths):
    assert not clutter(paths)


def test_excluded_files_do_not_count():
    assert not clutter("notes/a.bak", exclude=("notes/",))


@pytest.mark.parametrize(
    ("paths", "told"),
    [
        ("a/__pycache__/x.pyc a/__pycache__/y.pyc b.pyc", "a/__pycache__/, b.pyc"),
        ("node_modules/a/dist/x.js node_modules/b/y.js", "node_modules/"),
        ("web/dist/assets/index-4f9a1c2e.js .DS_Store", ".DS_Store, web/dist/"),
        ("env/pyvenv.cfg env/lib/a.py build/lib/shop/a.py", "build/, env/"),
        ("build/webpack.config.js build/release.sh src/out/writer.js", ""),
        ("action.yml dist/index.js", ""),
        ("tests/fixtures/node_modules/a/index.js static/lib/dist/a.js", ""),
    ],
)
def test_committed_build_output(paths, told):
    assert built(paths) == [(".gitignore", told)] * bool(told)


def test_a_repository_on_disk(project):
    project.write(
        "#- main.py\nprint(1)\n#- main.py.orig\n#- .gitignore\n*.bak\n#- x.bak\n"
        "#- __pycache__/m.pyc\n"
    )

    def git(*arguments):
        subprocess.run(["git", *arguments], cwd=project.root, check=True, capture_output=True)

    git("init")
    git("add", ".")
    found = project.scan()["findings"]
    assert {(f["file"], f["symbol"], f["count"]) for f in found} == {
        ("main.py.orig", "backup copies", 1),
        (".gitignore", "build output", 1),
    }
    git("rm", "-rf", "main.py.orig", "__pycache__")
    assert [f["status"] for f in project.scan("--all")["findings"]] == ["resolved"] * 2
