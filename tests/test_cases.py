"""Small workspaces with known, model-labelled answers, held against the real command."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "cases"
CASES = sorted(path.parent for path in FOLDER.glob("*/expect.json"))
FINDINGS = sorted(path.parent for path in FOLDER.glob("findings/*/expect.json"))
REMOVABLE = {"unused-import", "unused-variable", "unreachable-code", "dead-code", "unused-export"}


def reported(wanted, findings):
    files = wanted["file"] if isinstance(wanted["file"], list) else [wanted["file"]]
    return [
        found
        for found in findings
        if (wanted.get("detector") in (None, found["detector"]) and found["file"] in files)
        and wanted.get("symbol") in (None, found["symbol"].rpartition(".")[2])
    ]


def check_findings(case, project):
    expect = json.loads((case / "expect.json").read_text())
    ignore = shutil.ignore_patterns("expect.json")
    shutil.copytree(case, project.root, ignore=ignore, dirs_exist_ok=True)
    findings = project.scan()["findings"]
    assert [wanted for wanted in expect.get("must", ()) if not reported(wanted, findings)] == []
    assert [wanted for wanted in expect.get("must_not", ()) if reported(wanted, findings)] == []
    return expect


@pytest.mark.parametrize("case", FINDINGS, ids=lambda case: case.name)
def test_findings(case, project):
    check_findings(case, project)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, project):
    expect = check_findings(case, project)
    programs = [expect["run"]] if "run" in expect and shutil.which(expect["run"][0]) else []
    before = [subprocess.check_output(program, cwd=project.root) for program in programs]
    assert project.goal("--no-model", status=None)["outcome"] in ("met", "no-progress")
    assert [subprocess.check_output(program, cwd=project.root) for program in programs] == before
    left = project.scan()["findings"]
    assert [m for m in expect["must"] if m["detector"] in REMOVABLE and reported(m, left)] == []
