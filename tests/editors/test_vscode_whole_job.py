"""From one command to a reviewed result in real VS Code, with no terminal."""

import re

import pytest
from playwright.sync_api import expect

from support.projects import wait_for
from support.scenario import SAVES, prepare_whole_job
from support.vscode import open_vscode, press_in_sheet


def run_a_goal(code, model):
    code.palette("deburr: Run goal until clean")
    question = code.find(".monaco-dialog-box")
    expect(question).to_contain_text(re.compile(r"estimate for 1 finding: [\d,]+ tokens"))
    code.press(question, "Run without Claude")
    code.press(code.find(".monaco-dialog-box", "own check"), "Run with this check")
    summary = code.tab_page("summary")
    for words in ("Score: from", "Checks that passed: pytest -q", "What is left"):
        expect(summary).to_contain_text(words)
    code.snap("summary")
    assert model.requests == []
    return summary


def drop_a_change_and_answer(code, summary, project):
    press_in_sheet(summary, "spare", "Drop")
    expect(summary).to_contain_text("Dropped 1 fix")
    assert "def spare" in project.read("main.py") and "json" not in project.read("main.py")
    press_in_sheet(summary, "commented-out block?", "Yes")
    expect(summary).to_contain_text("Verified by your decision and the checks")
    assert "compute" not in project.read("main.py") and "def spare" in project.read("main.py")
    press_in_sheet(summary, "json", "Open")
    code.is_editing("main.py")


def fix_the_bug(code, project):
    code.palette("deburr: Focus on Queue View")
    expect(code.row("Probable bugs")).to_have_attribute("data-index", "0")
    expect(code.row("1 swallowed-error")).to_contain_text("Claude")
    code.press_in_row("1 swallowed-error", "wrench")
    expect(code.toast("Claude's fix")).to_contain_text("Apply · Discard · ")
    code.toast("Claude's fix").locator("a", has_text="Apply").click()
    expect(code.toast("fixed 1 finding in store.py")).to_be_visible()
    # VS Code opens an edited file's tab a moment later, and saves only what has a tab.
    expect(code.find(".tab.dirty")).to_contain_text("store.py")
    code.palette("File: Save All Files")
    wait_for(lambda: project.read("store.py") == SAVES)
    expect(code.row("Probable bugs")).to_have_count(0)


def reopen_and_undo(code):
    code.row("Declined").click()
    code.press_in_row("spare", "issue-reopened")
    expect(code.row("1 dead-code")).to_be_visible()
    code.row("Fixed").click()
    summary = code.tab_page("summary")
    summary.get_by_role("button", name="Undo the run").click()
    expect(summary.locator("h1")).to_contain_text("Undone")
    expect(code.row("Undone")).to_be_visible()


def use_the_report(code):
    code.palette("View: Close All Editors")
    code.palette("deburr: Show report")
    report = code.tab_page("report")
    report.get_by_label("search", exact=True).fill("requirements")
    report.locator("button.place", has_text="requirements.txt").last.click()
    code.is_editing("requirements.txt")
    code.palette("Show or Focus Hover")
    expect(code.find(".monaco-hover", "Why it matters")).to_contain_text("unused-dependency")
    code.palette("deburr: Show report")
    expect(code.tab_page("report").get_by_label("search", exact=True)).to_have_value("requirements")


@pytest.mark.editors
@pytest.mark.timeout(900)
def test_the_whole_job(project, model, tmp_path):
    before = prepare_whole_job(project, model).files()
    with open_vscode(project.root, tmp_path / "vscode") as code:
        # No file is open, and the project has no `pyproject.toml`.
        expect(code.status).to_contain_text("strict")
        summary = run_a_goal(code, model)
        drop_a_change_and_answer(code, summary, project)
        fix_the_bug(code, project)
        reopen_and_undo(code)
        use_the_report(code)
    assert project.files() == before | {"store.py": SAVES.encode()}
