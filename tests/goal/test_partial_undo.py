"""Taking back a part of a run."""

import shutil
from pathlib import Path

import pytest

from deburr.goal.store import goal_stores, prune_journals
from goal.test_files import APP, AXIS, CHART, lock
from support.goals import committed, run, tangles, untangler
from support.projects import CHAIN

FILES = """
    #- main.py
    import json
    import os

    from tools import greet, shout


    def first():
        return json.dumps(shout("a"))


    def second():
        return 2


    if __name__ == "__main__":
        greet()
    #- tools.py
    import re


    def greet():
        print(1)


    def shout(text):
        return text.upper()
"""


def ids(project):
    return {one["symbol"]: one["id"] for one in project.scan()["findings"]}


def test_a_finding_comes_back_with_what_it_uses_and_nothing_else(project):
    found, before = ids(project.write(FILES)), project.files()
    run(project)
    shown = project.run("undo", "--finding", found["first"][:6]).stdout
    main = (
        before["main.py"]
        .replace(b"import os\n", b"")
        .replace(b"def second():\n    return 2\n\n\n", b"")
    )
    assert project.files() == {
        "main.py": main,
        "tools.py": before["tools.py"].partition(b"\n\n\n")[2],
    }
    assert "deburr wontfix" in shown
    project.run("undo")
    assert project.files() == before


def test_a_path_comes_back_and_a_wontfix_keeps_it(project):
    before = project.write(FILES).files()
    run(project)
    project.run("undo", "--path", "tools.py", "--wontfix", "another team uses it")
    after = project.files()
    assert after["tools.py"] == before["tools.py"] and b"first" not in after["main.py"]
    run(project)
    assert project.files() == after


def test_a_removed_file_comes_back_with_its_imports_and_its_dependency(project):
    before = committed(project.write(APP).write(lock())).files()
    run(project, commit=True)
    project.run("undo", "--path", AXIS)
    assert CHART not in project.files() and "tiny-chart" not in project.read("package.json")
    assert "git still has its 2 commits" in project.run("undo", "--path", CHART).stdout
    assert project.files() == before


def test_a_file_comes_back_with_what_it_imports_through_a_barrel(project):
    barrel = '#- src/lib/index.js\nexport * from "./impl.js";\n'
    impl = "#- src/lib/impl.js\nexport const one = 1;\nexport const spareHelper = 2;\n"
    user = f'#- {CHART}\nimport {{ spareHelper }} from "../lib/index.js";\n'
    user += "export const salesChart = spareHelper;\n"
    project.write(APP).write(barrel + impl + user)
    project.append("src/main.js", 'import { one } from "./lib/index.js";\nconsole.log(one);\n')
    run(committed(project))
    assert "spareHelper" not in project.read("src/lib/impl.js")
    project.run("undo", "--path", CHART)
    assert "export const spareHelper" in project.read("src/lib/impl.js")


def test_only_the_dependencies_that_restored_code_imports_come_back(project):
    main = "import yaml\n\nimport other\n\nif __name__ == '__main__':\n    print(other)\n"
    project.write(f"#- main.py\n{main}#- other.py\nimport rich\nprint(1)\n")
    run(project.write("#- requirements.txt\nPyYAML\nrich\n"))
    assert project.read("requirements.txt") == ""
    project.run("undo", "--path", "main.py")
    assert project.read("requirements.txt") == "PyYAML\n"


def test_one_of_the_models_fixes_is_taken_back(project, model):
    names = {"alpha": "m", "beta": "m"}
    model.replies = [untangler(names)]
    found = ids(tangles(project, names))
    run(project)
    project.run("undo", "--finding", found["beta"])
    assert project.symbols() == ["beta"]


def test_later_edits_are_kept_or_refuse_it(project):
    found = ids(project.write(FILES))
    run(project)
    project.append("main.py", "    print(3)\n")
    project.run("undo", "--finding", found["second"])
    assert "def second" in project.read("main.py") and "print(3)" in project.read("main.py")
    before = project.write("#- tools.py\nprint(0)\n").files()
    project.run("undo", "--finding", found["first"], status=1)
    assert project.files() == before


@pytest.mark.parametrize("option", [("--path", "nowhere"), ("--finding", "abcdef")])
def test_an_unknown_part_is_an_error(project, option):
    run(project.write(FILES))
    project.run("undo", *option, status=2)


def test_a_run_that_cannot_be_undone_is_a_failure(project):
    run(committed(project.write(CHAIN)), worktree=True)
    assert "only the branch deburr/" in project.run("undo", status=1).stderr
    run(project)
    shutil.rmtree(Path.home() / ".local/state/deburr")
    assert "can't be undone" in project.run("undo", status=1).stderr


def test_a_journal_goes_once_it_is_old_and_many_have_followed(project, monkeypatch):
    for day in range(1, 24):
        monkeypatch.setattr("deburr.goal.store.new_run_id", lambda d=day: f"202001{d:02}-000000-0")
        run(project.write("import os\nprint(1)\n"))
    prune_journals(project.root)
    assert [store.id[6:8] for store in goal_stores(project.root)] == [
        f"{d:02}" for d in range(4, 24)
    ]
