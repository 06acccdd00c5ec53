"""Small workspaces with known, model-labelled answers, held against the real command."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

CASES = sorted(path.parent for path in (Path(__file__).parent / "cases").glob("*/expect.json"))
REMOVABLE = {"unused-import", "unused-variable", "unreachable-code", "dead-code", "unused-export"}


def reported(wanted, findings):
    files = wanted["file"] if isinstance(wanted["file"], list) else [wanted["file"]]
    return [
        found
        for found in findings
        if (found["detector"] == wanted["detector"] and found["file"] in files)
        and wanted.get("symbol") in (None, found["symbol"].rpartition(".")[2])
    ]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, project):
    expect = json.loads((case / "expect.json").read_text())
    ignore = shutil.ignore_patterns("expect.json")
    shutil.copytree(case, project.root, ignore=ignore, dirs_exist_ok=True)
    findings = project.scan()["findings"]
    assert [wanted for wanted in expect["must"] if not reported(wanted, findings)] == []
    assert [wanted for wanted in expect["must_not"] if reported(wanted, findings)] == []

    programs = [expect["run"]] if "run" in expect and shutil.which(expect["run"][0]) else []
    before = [subprocess.check_output(program, cwd=project.root) for program in programs]
    assert project.goal("--no-model", status=None)["outcome"] in ("met", "no-progress")
    assert [subprocess.check_output(program, cwd=project.root) for program in programs] == before
    left = project.scan()["findings"]
    assert [m for m in expect["must"] if m["detector"] in REMOVABLE and reported(m, left)] == []
