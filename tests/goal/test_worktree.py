import os
import venv

import pytest

from deburr.goal.goal import Notice
from deburr.goal.history import past_runs, run_diff
from deburr.system.locks import run_lock
from support.goals import PYTHON, committed, git, run
from support.projects import CHAIN, CHAIN_REMOVED

PACKAGE = """
    #- pyproject.toml
    [project]
    name = "kiln"
    #- src/kiln/__init__.py
    #- src/kiln/_fire.py
    import os
    import re

    HEAT, FILE = 3, __file__
    #- tests/test_fire.py
    import unittest

    from kiln._fire import FILE, HEAT


    class Fire(unittest.TestCase):
        def test_heat(self):
            self.assertTrue(HEAT == 3 and "import re" in open(FILE).read())
"""
FIXED = "import re\n\nHEAT, FILE = 3, __file__\n"
TESTS = f"{PYTHON} -m unittest discover -q tests"


def everything_in(folder):
    files = (path for path in folder.rglob("*") if ".git" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in files}


def test_it_leaves_a_branch_and_the_users_tree_as_it_was(project, monkeypatch):
    committed(project.write(PACKAGE)).append("pyproject.toml", "# typed\n")
    # An editable install names the user's tree in the same way.
    monkeypatch.setenv("PYTHONPATH", str(project.root / "src"))
    before = everything_in(project.root)
    ran = run(project, worktree=True, checks=(TESTS,))
    assert everything_in(project.root) == before
    assert git(project, "show", f"{ran.result.branch}:src/kiln/_fire.py") == FIXED
    assert (ran.result.resolved, ran.result.run) == (1, None)
    assert "uncommitted" in ran.of(Notice)[0].text
    assert len(git(project, "worktree", "list").splitlines()) == 1
    [listed] = past_runs(project.root)
    assert listed.branch == ran.result.branch and "-import os" in run_diff(project.root, listed.id)


@pytest.mark.parametrize(
    "check",
    [
        "PYTHONPATH={root}/src " + TESTS,
        f"{PYTHON} -m py_compile src/kiln/_fire.py && " + "PYTHONPATH={root}/src " + TESTS,
        "cd {root}/src && " + f"{PYTHON} -c 'import kiln._fire'",
    ],
)
def test_checks_that_see_the_users_tree_block_it(project, check):
    committed(project.write(PACKAGE))
    ran = run(project, worktree=True, checks=(check.format(root=project.root),))
    assert ran.outcome == "blocked" and "editable install" in ran.reason
    assert ran.result.branch is None and "deburr" not in git(project, "branch")


def test_a_path_file_of_an_editable_install_is_overruled(project, tmp_path, monkeypatch):
    committed(project.write(PACKAGE.replace("src/", "lib/")))
    environment = tmp_path / "env"
    venv.create(environment, symlinks=True)
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "kiln.pth").write_text(f"{project.root}/lib\n")
    monkeypatch.setenv("PATH", f"{environment}/bin{os.pathsep}{os.environ['PATH']}")
    ran = run(project, worktree=True, checks=("python -m unittest discover -q tests",))
    assert git(project, "show", f"{ran.result.branch}:lib/kiln/_fire.py") == FIXED


def test_installed_packages_are_lent_and_the_repositorys_own_lead_to_the_worktree(project):
    project.write("#- .gitignore\nnode_modules/\n#- own/main.py\nimport os\nprint(1)\n")
    committed(project).write("#- node_modules/left-pad/index.js\n1\n#- node_modules/@us/.keep\n")
    (project.root / "node_modules/@us/own").symlink_to("../../own")
    check = f"test -f node_modules/left-pad/index.js && {PYTHON} node_modules/@us/own/main.py"
    before = project.files()
    assert run(project, worktree=True, checks=(check,)).outcome == "met"
    assert project.files() == before


def test_a_bound_run_goes_on_along_its_branch(project):
    first = run(committed(project.write(CHAIN)), worktree=True, max_turns=1)
    second = run(project, resume="latest", max_turns=5)
    assert (first.outcome, second.outcome, second.result.resolved) == ("bound", "met", 4)
    assert first.result.branch == second.result.branch
    for path, text in CHAIN_REMOVED.items():
        assert git(project, "show", f"{second.result.branch}:{path}") == text.decode()


def test_it_does_not_wait_for_a_run_in_the_users_tree(project):
    with run_lock(committed(project.write(CHAIN)).root):
        assert run(project, worktree=True).outcome == "met"
