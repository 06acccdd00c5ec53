import os
import random
import shlex
import shutil
import subprocess

import pytest

from deburr.workspace.discovery import discover
from deburr.workspace.listing import Listing, ignored_among, is_ignored, list_repository
from support.commands import command
from support.ledgers import commit, git
from support.platforms import require_git, set_home
from support.projects import CHAIN, Project

FILES = """
    #- .gitignore
    build/
    local_*.py
    #- app/main.py
    #- app/data.bin
    #- app/local_settings.py
    #- app/new/local_notes.py
    #- app/new/job.py
    #- build/deep/output.py
    #- tools/job.sh
    #- env/pyvenv.cfg
    #- env/lib/x.py
    #- node_modules/x/index.js
    #- old/__pycache__/gone.pyc
    #- .deburr/decisions.json
"""
LISTED = (".gitignore", "app/data.bin", "app/main.py", "app/new/job.py", "tools/job.sh")
IGNORED = ("app/local_settings.py", "app/new/local_notes.py", "build/")


def started(project, *options):
    require_git()
    git(project, "init", "-q", *options)
    return project


@pytest.mark.parametrize("in_git", [True, False])
def test_files_of_any_suffix_are_listed_and_ignored_ones_named(project, in_git):
    project.write(FILES)
    if in_git:
        started(project)
    assert list_repository(project.root) == Listing(LISTED, IGNORED)


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        (["--object-format=sha256"], []),
        (["-b", "fix-sha256-digest"], ["config branch.fix-sha256-digest.remote origin"]),
        ([], ["config core.splitIndex true", "update-index --split-index"]),
        ([], ["update-index --index-version 4"]),
    ],
)
def test_any_index_is_read_and_a_tracked_file_is_never_ignored(project, options, steps):
    started(project.write(FILES), *options)
    for step in ["add app/main.py tools", *steps, "add -f app/local_settings.py"]:
        git(project, *step.split())
    (project.root / "tools/job.sh").unlink()
    listing = list_repository(project.root)
    assert listing.tracked == {"app/main.py", "app/local_settings.py", "tools/job.sh"}
    assert {*listing.files} ^ {*LISTED} == {"app/local_settings.py", "tools/job.sh"}
    assert not is_ignored(project.root, project.root / "app/local_settings.py")


def test_a_root_below_the_top_sees_the_whole_repository_and_scans_its_own_part(project):
    git(started(project.write(FILES)), "add", "tools")
    listing = list_repository(root := project.root / "app/new")
    assert listing == Listing(
        files=("../../.gitignore", "../../tools/job.sh", "../data.bin", "../main.py", "job.py"),
        ignored=("../../build/", "../local_settings.py", "local_notes.py"),
        tracked=frozenset({"../../tools/job.sh"}),
    )
    assert list(discover(root)) == ["job.py"]
    assert is_ignored(root, root / "local_notes.py") and is_ignored(root, root / "local_next.py")


def test_a_root_that_the_repository_around_it_ignores_is_a_workspace_of_its_own(project):
    assert list_repository(started(project.write(FILES)).root / "build") == Listing(
        ("deep/output.py",)
    )


def test_a_home_folder_in_git_is_not_the_repository_of_an_untracked_project(project, monkeypatch):
    set_home(monkeypatch, started(project.write(FILES)).root)
    assert list_repository(project.root / "tools") == Listing(("job.sh",))


def test_a_linked_worktree_obeys_the_global_and_the_clones_ignore_files(project, tmp_path):
    commit(started(project.write("#- main.py\n")))
    (tmp_path / "global").write_text("mine.py\n")
    git(project, "config", "--global", "core.excludesFile", str(tmp_path / "global"))
    (project.root / ".git/info/exclude").write_text("ours.py\n")
    git(project, "worktree", "add", str(tmp_path / "linked"))
    linked = Project(tmp_path / "linked").write("#- mine.py\n#- ours.py\n")
    assert list_repository(linked.root) == Listing(
        ("main.py",), ("mine.py", "ours.py"), tracked=frozenset({"main.py"})
    )


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_what_a_sparse_checkout_leaves_out_is_absent(project, index):
    commit(started(project.write("#- a/one.py\n#- b/two.py\n")))
    git(project, "sparse-checkout", "set", index, "a")
    listing = list_repository(project.root)
    assert (listing.files, listing.absent) == (("a/one.py",), ("b/two.py",))


def test_submodules_and_nested_repositories_are_listed_by_their_own_rules(project, tmp_path):
    shared = Project(tmp_path / "shared").write("#- util.py\n#- .gitignore\nlocal.py\n")
    commit(started(shared))
    started(project.write("#- main.py\n"))
    for name in ("common", "unused"):
        git(project, "-c", "protocol.file.allow=always", "submodule", "add", str(shared.root), name)
    git(commit(project), "submodule", "deinit", "unused")
    started(Project(project.root / "nested").write("#- inner.py\n"))
    project.write("#- common/local.py\n#- common/new.py\n")
    listing = list_repository(project.root)
    assert [path for path in listing.files if path.endswith(".py")] == [
        *("common/new.py", "common/util.py", "main.py", "nested/inner.py")
    ]
    assert listing[1:4] == (("common/local.py",), ("unused/",), ("common/", "nested/", "unused/"))
    asked = [project.root / "common/local.py", project.root / "common/new.py"]
    assert ignored_among(project.root, asked) == {asked[0]}


def test_the_index_of_a_hook_is_read_in_its_own_repository_alone(project, tmp_path, monkeypatch):
    started(project.write("#- app/staged.py\n"))
    git(other := started(Project(tmp_path / "other").write("#- own.py\n")), "add", ".")
    monkeypatch.setenv("GIT_INDEX_FILE", str(project.root / ".git/next-index.lock"))
    subprocess.run(["git", "add", "."], cwd=project.root, check=True)
    assert list_repository(other.root).tracked == {"own.py"}
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index.lock")
    assert list_repository(project.root / "app").tracked == {"staged.py"}


def test_nothing_outside_the_working_tree_is_listed(project, tmp_path):
    commit(started(project.write("#- lib/private.py\n")))
    shutil.move(project.root / "lib", tmp_path / "outside")
    (project.root / "lib").symlink_to(tmp_path / "outside")
    git(project, "config", "core.worktree", str(tmp_path / "outside"))
    assert list_repository(project.root).files == ("lib",)


@pytest.mark.parametrize("fault", ["missing", "refuses"])
def test_a_repository_that_git_can_not_read_is_named_and_nothing_is_sure(
    project, monkeypatch, fault
):
    commit(started(project.write(CHAIN).write("#- .gitignore\nlocal.py\n#- local.py\nimport os\n")))
    if fault == "missing":
        monkeypatch.setenv("PATH", os.environ["PATH"].split(os.pathsep)[0])
    else:
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert list_repository(project.root)[1:3] == (("local.py",), (".git/",))
    done = project.run("scan")
    assert ("not installed" if fault == "missing" else "dubious ownership") in done.stderr
    result = project.scan()
    assert [skipped["file"] for skipped in result["skipped"]] == [".git/"]
    assert len(result["findings"]) == 3
    before = project.files()
    project.goal("--no-model", status=1)
    assert project.files() == before


def test_git_is_never_the_workspaces_own_and_never_gets_the_key(project, tmp_path, monkeypatch):
    commit(started(project.write(CHAIN)))
    real, seen = shutil.which("git"), tmp_path / "seen"
    for folder, script in {
        project.root: f": > {tmp_path}/ran",
        project.root / "bin": f": > {tmp_path}/ran",
        tmp_path / "bin": f'env >> {seen}; exec {shlex.quote(real)} "$@"',
    }.items():
        folder.mkdir(exist_ok=True)
        (folder / "git").write_text(f"#!/bin/sh\n{script}\n")
        (folder / "git").chmod(0o755)
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", f".:bin:{project.root}/bin:{tmp_path}/bin:{os.environ['PATH']}")
    for name in ("ANTHROPIC_API_KEY", "COPY"):
        monkeypatch.setenv(name, "a-dummy-key")
    command(project, "scan", "--since", "HEAD")
    assert not (tmp_path / "ran").exists() and "a-dummy-key" not in seen.read_text()


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.posix
def test_a_file_whose_name_is_not_utf8_is_named_and_keeps_its_words_alive(project, in_git):
    name = os.fsdecode(b"gr\xf6sse.py")
    (project.write(CHAIN).root / name).write_text("from tools import shout\n")
    if in_git:
        commit(started(project))
        command(project, "gate", "--since", "HEAD", "--tracked")
    assert name in list_repository(project.root).files
    result = project.scan()
    assert [finding["symbol"] for finding in result["findings"]] == ["unused"]
    assert result["skipped"] == [{"file": "gr\\xf6sse.py", "reason": "its name is not UTF-8"}]


@pytest.mark.parametrize("seed", range(40))
def test_outside_git_the_ignore_files_mean_what_they_mean_to_git(project, seed):
    chance = random.Random(seed)
    patterns = ["*", "*/", "*.py", "a", "a/", "/a", "a/*", "a/**", "**/b", "b/", "a/b", "x.*", "/*"]
    rules = [chance.choice(["", "!"]) + chance.choice(patterns) for _ in range(4)]
    rules = rules if seed else ["*", "!*/", "!*.py"]
    paths = [f + name for f in ("", "a/", "b/", "a/b/", "b/a/") for name in ("x.py", "y.txt")]
    project.write("".join(f"#- {path}\n" for path in paths))
    (project.root / ".gitignore").write_text("\n".join(rules))
    files = [project.root / path for path in paths]
    alone = list_repository(project.root).files, ignored_among(project.root, files)
    started(project)
    assert alone == (list_repository(project.root).files, ignored_among(project.root, files)), rules
