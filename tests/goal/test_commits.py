import re

import pytest

from deburr.core.errors import DeburrError
from deburr.fix.merge import Mode, merge
from deburr.goal.git.commits import Commit
from deburr.goal.git.head_check import held_back
from deburr.goal.goal import Checking, Committed, Notice
from deburr.goal.undo import undo
from deburr.system.git import GitRepository
from support.goals import committed, git, run
from support.projects import CHAIN, CHAIN_REMOVED, TANGLE, UNTANGLED

BODY = "".join(f"print({number})\n" for number in range(6))
FOLDERS = """
    #- main.py
    import os

    from a.one import one
    from b.two import two

    print(one, two)
    #- a/one.py
    import re

    one = 1
    #- b/two.py
    import json
    import sys

    two = 2
"""


def changed_lines(diff):
    return re.findall(r"^[-+](?!--|\+\+)[^\r\n]*", diff, re.MULTILINE)


def test_a_kind_is_one_commit_and_the_batch_is_checked_once(project):
    ran = run(committed(project.write(FOLDERS)), commit=True, checks=("true",))
    logged = git(project, "log", "--format=%s", "--name-only", "-1")
    assert logged.split("\n")[:5] == [
        "Remove 4 unused imports",
        "",
        "a/one.py",
        "b/two.py",
        "main.py",
    ]
    assert (len(ran.of(Committed)), len(ran.of(Checking))) == (1, 2)
    assert git(project, "status", "--porcelain", "-uno") == ""


def test_a_halved_cluster_is_still_one_commit(project):
    committed(project.write("import json\nimport os\nimport re\nimport sys\nprint(1)\n"))
    ran = run(project, commit=True, checks=("grep 'import os' main.py",))
    assert len(ran.of(Committed)) == 1
    assert git(project, "show", "HEAD:main.py") == "import os\nprint(1)\n"


def test_what_the_user_has_changed_or_staged_stays_theirs(project):
    committed(project.write(f"#- main.py\nimport os\n{BODY}#- notes.txt\nold\n"))
    project.write(f"#- main.py\nimport os\nprint('staged')\n{BODY}#- notes.txt\nnew\n")
    git(project, "add", "-A")
    project.append("main.py", "print('typed')\n")
    run(project, commit=True)
    assert changed_lines(git(project, "show", "--format=")) == ["-import os"]
    staged = changed_lines(git(project, "diff", "--cached"))
    assert staged == ["+print('staged')", "-old", "+new"]
    assert changed_lines(git(project, "diff")) == ["+print('typed')"]


@pytest.mark.parametrize("body", [BODY, f"{BODY}# We import no os here.\n"])
def test_a_fix_that_rests_on_uncommitted_work_is_kept_and_not_committed(project, body):
    committed(project.write(f"import os\n{body}print(os.sep)\n")).write(f"import os\n{body}")
    ran = run(project, commit=True)
    assert project.read("main.py") == body
    assert "uncommitted changes in main.py" in ran.of(Notice)[0].text
    assert "1 cluster left uncommitted" in ran.reason
    assert git(project, "log", "--format=%s") == "Start\n"


UTIL = "def one():\n    return 1\n\n\ndef two():\n    return 2\n"
USES_ONE = 'import util\n\nif __name__ == "__main__":\n    print(util.one())\n'


@pytest.mark.parametrize(
    ("path", "in_head", "now"),
    [
        ("main.py", f"{USES_ONE}    print(util.two())\n", USES_ONE),
        ("main.py", f"{USES_ONE}    print(getattr(util, input())())\n", USES_ONE),
        ("job.py", USES_ONE.replace("one", "two"), None),
        ("panel.py", "from util import two\n\n\ndef panel():\n    return two()\n", None),
        ("deburr.toml", 'entry-points = ["util.py:two"]\n', ""),
    ],
)
@pytest.mark.parametrize("staged", [False, True])
def test_what_head_still_needs_is_not_committed_and_the_rest_is(
    project, path, in_head, now, staged
):
    project.write(f"#- main.py\n{USES_ONE}#- util.py\n{UTIL}#- a/b.py\nimport os\nprint(1)\n")
    committed(project.write(f"#- {path}\n{in_head}"))
    if now is None:
        (project.root / path).unlink()
    else:
        (project.root / path).write_text(now)
    if staged:
        git(project, "add", "-A")
    ran = run(project, commit=True)
    assert "def two" not in project.read("util.py")
    assert git(project, "show", "HEAD:util.py") == UTIL
    assert git(project, "show", "HEAD:a/b.py") == "print(1)\n"
    assert f"uncommitted changes in {path}" in ran.of(Notice)[0].text


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_uncommitted_too(project, flag):
    committed(project.write(f"#- main.py\n{USES_ONE}    print(util.two())\n#- util.py\n{UTIL}"))
    git(project, "update-index", flag, "main.py")
    run(project.write(f"#- main.py\n{USES_ONE}"), commit=True)
    assert "def two" not in project.read("util.py")
    assert git(project, "show", "HEAD:util.py") == UTIL


def test_a_submodule_counts_as_it_is_committed(project):
    project.write(f"#- main.py\n{USES_ONE}#- util.py\n{UTIL}#- a/b.py\nimport os\nprint(1)\n")
    project.write(f"#- sub/job.py\n{USES_ONE.replace('one', 'two')}")
    committed(type(project)(project.root / "sub"))
    run(committed(project).write("#- sub/job.py\nprint(1)\n"), commit=True)
    assert "def two" not in project.read("util.py")
    assert git(project, "show", "HEAD:util.py") == UTIL
    assert git(project, "show", "HEAD:a/b.py") == "print(1)\n"


def test_unrelated_uncommitted_work_holds_nothing_back(project):
    committed(project.write(CHAIN)).write("#- notes.txt\nnew\n#- job.py\nprint(1)\n")
    assert run(project, commit=True).of(Notice) == []
    assert git(project, "status", "--porcelain", "-uno") == ""
    assert project.read("tools.py").encode() == CHAIN_REMOVED["tools.py"]


def test_a_rewrite_that_calls_an_untracked_helper_is_not_committed(project):
    committed(project.write(TANGLE)).write("#- rules.py\ndef rank(a):\n    return a\n\n\nrank(1)\n")
    rewrite = UNTANGLED.replace("    if a and", "    from rules import rank\n\n    if rank(a) and")
    commit = Commit("Use it\n", {"main.py": _with(project, rewrite)})
    [reason] = held_back(GitRepository(project.root), [commit]).values()
    assert "uncommitted changes in rules.py" in reason
    git(project, "add", "rules.py")
    git(project, "commit", "-m", "Rules")
    assert held_back(GitRepository(project.root), [commit]) == {}


def _with(project, function):
    old = project.read("main.py")
    return old.encode(), (function + old[old.index("\n\nif __name__") :]).encode()


def test_an_untracked_file_stays_untracked(project):
    committed(project.write("import new\nprint(new.x)\n")).write("#- new.py\nimport os\nx = 1\n")
    assert "does not track" in run(project, commit=True).of(Notice)[0].text
    assert git(project, "ls-files") == "main.py\n"


@pytest.mark.parametrize("autocrlf", ["true", "false"])
def test_line_ends_modes_and_a_bom_are_as_git_would_store_them(project, autocrlf):
    git(project, "init", "-q")
    git(project, "config", "core.autocrlf", autocrlf)
    file = project.root / "main.py"
    file.write_bytes(b"\xef\xbb\xbfprint(0)\r\nimport os\r\nprint(1)\r\nprint(2)\r\n")
    file.chmod(0o755)
    committed(project)
    file.write_bytes(file.read_bytes() + b"print(3)\r\n")
    run(project, commit=True)
    assert changed_lines(git(project, "show", "--format=")) == ["-import os"]
    assert changed_lines(git(project, "diff")) == ["+print(3)"]
    assert "mode change" not in git(project, "show", "--summary")


@pytest.mark.posix
def test_names_stay_text_and_the_repositorys_hooks_do_not_run(project):
    name = "$(touch x) *é\nSigned-off-by: b.py"
    (project.root / name).write_text("import os\nprint(1)\n")
    committed(project)
    for hook in ("pre-commit", "post-commit", "reference-transaction", "post-index-change"):
        (project.root / ".git/hooks" / hook).write_text("#!/bin/sh\ntouch x\n")
        (project.root / ".git/hooks" / hook).chmod(0o755)
    run(project, commit=True)
    assert list(project.files()) == [name]
    assert "$(touch x) *é\\nSigned-off-by" in git(project, "log", "-1", "--format=%b")


def test_a_workspace_below_the_top_of_its_repository(project):
    committed(project.write("#- app/deburr.toml\n#- app/main.py\nimport os\nprint(1)\n"))
    inner = type(project)(project.root / "app")
    run(inner, commit=True)
    assert git(project, "show", "HEAD:app/main.py") == "print(1)\n"
    undo(inner.root)
    assert changed_lines(git(project, "diff")) == ["+import os"]


def test_it_needs_a_repository_that_is_not_in_mid_merge(project):
    before = project.write(FOLDERS).files()
    with pytest.raises(DeburrError, match="needs a git repository"):
        run(project, commit=True)
    (committed(project).root / ".git/MERGE_HEAD").touch()
    with pytest.raises(DeburrError, match="middle of a merge"):
        run(project, commit=True)
    assert project.files() == before


@pytest.mark.parametrize(
    ("old", "new", "onto", "carried"),
    [
        ("abc", "ac", "xabcy", "xacy"),
        ("abXc", "aXc", "abc", "ac"),
        ("abXcd", "ad", "abcd", "ad"),
        ("abXde", "ae", "abcde", "ae"),
        ("abcd", "aBcd", "abcYd", "aBcYd"),
        ("ab", "aNb", "xab", "xaNb"),
        ("abXcd", "aBXCd", "abcd", "aBCd"),
        ("abXYc", "aYc", "abc", "ac"),
        ("abcde", "acde", "acd", "acd"),
        ("ab", "aNb", "axb", "axNb"),
        ("aXc", "aZc", "abc", None),
        ("aXYc", "aYc", "abc", None),
    ],
)
def test_carrying_an_edit_to_other_lines(old, new, onto, carried):
    texts = [b"".join(f"{line}\n".encode() for line in text) for text in (old, new, onto)]
    merged = merge(*texts, Mode.COMMIT)
    result = None if merged.has_conflict else merged.text.decode().replace("\n", "")
    assert result == carried
