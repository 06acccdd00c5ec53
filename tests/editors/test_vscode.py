"""The built extension in real VS Code."""

import os
import re
import signal
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.processes import serving
from support.projects import CHAIN, wait_for
from support.scenario import UNSAVED, prepare
from support.vscode import open_vscode

CALL = 'print(shout("hey"))'


def type_and_see_squiggles(code):
    code.open("notes.py")
    code.page.keyboard.type(UNSAVED)
    code.page.keyboard.press("Enter")
    expect(code.editor.locator(".squiggly-inline-unnecessary")).to_have_count(1)

    code.open("main.py", 7)
    code.page.keyboard.press("Control+Shift+K")
    code.shows(CALL, shown=False)
    code.open("tools.py", 9, 6)
    expect(code.editor.locator(".squiggly-info")).to_have_count(2)
    code.palette("Show or Focus Hover")
    expect(code.find(".monaco-hover", "Why it matters")).to_contain_text("T2 · impact")
    code.snap("hover")
    code.page.keyboard.press("Escape")


def fix_mechanically(code):
    code.act("Fix cluster: 2 dead-code findings in this file, no model")
    code.shows("def shout", shown=False)
    code.shows("def capitals", shown=False)
    code.open("main.py")
    code.shows("shout", shown=False)


def fix_with_the_model(code, model):
    code.open("grades.py", 1, 6)
    expect(code.editor.locator(".squiggly-warning")).to_have_count(1)
    code.act("Fix cluster: 1 complexity finding in this file, with Claude")
    expect(code.find(".monaco-diff-editor")).to_contain_text(re.compile(r"a\sand\sb"))
    code.snap("preview")
    assert len(model.requests) == 1
    code.toast("Claude's fix").locator("a", has_text="Apply").click()
    expect(code.find(".tab.active.dirty")).to_contain_text("grades.py")
    code.shows("if a and b")
    code.open("grades.py")
    code.page.keyboard.press("Control+Z")
    code.shows("if b > c:")
    expect(code.page.locator(".tab.dirty", has_text="grades.py")).to_have_count(0)


def save(code, *names):
    for name in names:
        code.open(name)
        code.page.keyboard.press("Control+S")
        expect(code.page.locator(".tab.dirty", has_text=name)).to_have_count(0)


def cancel_a_goal(code, project):
    before = project.files()
    code.palette("deburr: Run goal until clean")
    question = code.find(".monaco-dialog-box")
    expect(question).to_contain_text("sleep 300")
    expect(question).to_contain_text("Claude")
    code.snap("question")
    code.press(question, "Trust and run")
    wait_for((project.root.parent / "hung").exists, 120)
    expect(code.status).to_contain_text(re.compile(r"turn 1, \d+ left, 0 tokens"))
    code.snap("running")
    code.press(code.toast("turn 1"), "Cancel")
    expect(code.toast("cancelled")).to_be_visible()
    assert project.files() == before
    (project.root.parent / "hang").unlink()


def run_a_goal_and_undo_it(code, project):
    before = project.files()
    code.palette("deburr: Run goal until clean")
    summary = code.tab_page("summary")
    expect(summary).to_contain_text("Fixed 3 findings")
    assert "import" not in project.read("tools.py") and "a and b" in project.read("grades.py")
    summary.get_by_role("button", name="Compare side by side").click()
    expect(code.find(".multiDiffEditor")).to_contain_text("grades.py")
    code.snap("review")
    code.open("tools.py")
    code.shows("import json", shown=False)
    code.palette("deburr: Undo last goal")
    code.shows("import json")
    wait_for(lambda: project.files() == before, 120)


def decline_from_the_queue(code, project):
    code.palette("deburr: Focus on Queue View")
    code.find(".pane-body .monaco-list-row", "complexity").click()
    row = code.find(".pane-body .monaco-list-row", "grades.py:1")
    row.hover()
    code.snap("queue")
    row.locator(".codicon-eye-closed").click()
    expect(code.find(".quick-input-widget")).to_contain_text("Why will")
    code.find(".quick-input-widget input").fill("it mirrors the rules")
    code.page.keyboard.press("Enter")
    expect(row).to_have_count(0)
    assert "it mirrors the rules" in project.read(".deburr/decisions.json")


def survive_a_crash(code):
    [server] = serving()
    os.kill(server, signal.SIGKILL)
    wait_for(lambda: serving() not in ([], [server]), 120)
    code.open("notes.py")
    code.shows(UNSAVED)
    expect(code.find(".tab.active.dirty")).to_contain_text("notes.py")
    expect(code.editor.locator(".squiggly-inline-unnecessary")).to_have_count(1)


@pytest.mark.editors
@pytest.mark.timeout(900)
def test_the_scenario(project, model, tmp_path):
    notes = prepare(project, model).read("notes.py")
    with open_vscode(project.root, tmp_path / "vscode") as code:
        type_and_see_squiggles(code)
        expect(code.status).to_contain_text(re.compile(r"deburr [\d.]+ · strict [\d.]+"))
        fix_mechanically(code)
        fix_with_the_model(code, model)
        save(code, "main.py", "tools.py")
        cancel_a_goal(code, project)
        run_a_goal_and_undo_it(code, project)
        decline_from_the_queue(code, project)
        survive_a_crash(code)
    assert project.read("notes.py") == notes


@pytest.mark.long
@pytest.mark.timeout(900)
def test_restricted_mode_runs_nothing_of_the_workspace_and_a_missing_server_is_installed(
    project, tmp_path
):
    project.write(CHAIN + '    #- .vscode/settings.json\n    {"deburr.serverPath": "./own"}\n')
    project.write("#- .venv/pyvenv.cfg\n#- .venv/bin/deburr\n#- own\n")
    for path in ("own", ".venv/bin/deburr"):
        (project.root / path).write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
        (project.root / path).chmod(0o755)
    (tmp_path / "bin").mkdir()
    variables = {"PATH": os.pathsep.join([f"{project.root}/.venv/bin", f"{tmp_path}/bin"])}
    with open_vscode(project.root, tmp_path / "vscode", trusted=False, variables=variables) as code:
        code.open("main.py")
        code.press(code.toast("needs its server"), "Install")
        expect(code.toast("Python 3.11 or later")).to_be_visible()
        (tmp_path / "bin/python3").symlink_to(Path(sys.executable).resolve())
        code.palette("deburr: Install server")
        expect(code.editor.locator(".squiggly-info")).to_have_count(1, timeout=600_000)
        code.snap("restricted")
    assert not (tmp_path / "ran").exists()


@pytest.mark.long
@pytest.mark.timeout(900)
def test_a_dismissed_offer_and_a_failed_download_say_what_to_do(project, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(Path(sys.executable).resolve())
    variables = {"PATH": str(tmp_path / "bin"), "PIP_NO_INDEX": "1"}
    with open_vscode(project.write(CHAIN).root, tmp_path / "vscode", variables=variables) as code:
        code.toast("needs its server").locator(".codicon-notifications-clear").click()
        expect(code.toast("is off until")).to_contain_text("deburr: Install server")
        code.palette("deburr: Install server")
        expect(code.toast("could not be downloaded")).to_contain_text("Try again")
        code.snap("download")
