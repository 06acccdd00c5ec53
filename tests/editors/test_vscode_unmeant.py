"""Real VS Code makes no edit that its user did not mean."""

import pytest
from playwright.sync_api import expect

from support.projects import wait_for
from support.scenario import LATIN, prepare_unmeant
from support.vscode import open_vscode

FIX_ON_SAVE = {"editor.codeActionsOnSave": {"source.fixAll.deburr": "explicit"}}
PREVIEW = "fix of 1 finding (verified by comparing behaviour)"


def save(code):
    code.page.keyboard.press("Control+S")
    expect(code.page.locator(".tab.active.dirty")).to_have_count(0)


def save_what_was_just_typed(code, project):
    code.open("main.py")
    expect(code.status).to_contain_text("strict")
    code.page.keyboard.type("import glob\n")
    expect(code.editor.locator(".squiggly-inline-unnecessary")).to_have_count(2)
    save(code)
    wait_for(lambda: "import csv" not in project.read("main.py"))
    assert "import glob" in project.read("main.py")


def ignore_on_a_continued_line(code, project):
    code.open("joined.py", 2, 6)
    code.act("Ignore unused-import")
    expect(code.find(".quick-input-widget")).to_contain_text("Why is it ignored")
    code.find(".quick-input-widget input").fill("wanted")
    code.page.keyboard.press("Enter")
    code.shows("deburr: ignore")
    save(code)
    assert project.read("joined.py").startswith("# deburr: ignore[unused-import] wanted\nfrom os")


def answer_two_previews(code, project):
    for name in ("first.py", "second.py"):
        code.open(name, 1, 6)
        code.act("Fix complexity")
        expect(code.find(".tab.active")).to_contain_text(f"{PREVIEW} ({name})")
    questions = code.page.locator(".notification-toast", has_text="Claude's fix")
    expect(questions).to_have_count(2)
    code.snap("two-previews")
    code.find(".tab", f"{PREVIEW} (first.py)").click()
    code.find(".editor-actions .codicon-check").click()
    expect(code.find(".tab.dirty")).to_contain_text("first.py")
    expect(questions).to_have_count(1)
    code.open("first.py")
    expect(code.page.locator(".editor-actions .codicon-check")).to_have_count(0)
    save(code)
    code.find(".tab", f"{PREVIEW} (second.py)").click(button="middle")
    expect(questions).to_have_count(0)
    expect(code.page.locator(".tab.dirty")).to_have_count(0)
    assert "a and b" in project.read("first.py") and "a and b" not in project.read("second.py")


def start_goal(code):
    code.palette("Notifications: Clear All Notifications")
    code.palette("deburr: Run goal…")
    code.pick("A condition in words")
    expect(code.find(".quick-input-widget")).to_contain_text("What must be true")
    code.find(".quick-input-widget input").fill("no unused imports and no dead code in api/")
    code.page.keyboard.press("Enter")


def type_during_a_check_and_cancel(code, project):
    (project.root.parent / "hang").touch()
    code.open("slow.py")
    start_goal(code)
    code.press(code.find(".monaco-dialog-box"), "Trust and run")
    reading = code.toast("in api (proof: a scan)")
    reading.hover()
    code.snap("reading")
    wait_for((project.root.parent / "hung").exists, 120)
    code.shows("import json", shown=False)
    code.open("slow.py", 6)
    code.page.keyboard.type("pass")
    code.palette("deburr: Cancel goal")
    expect(code.toast("taken out of your unsaved api/slow.py")).to_be_visible()
    code.shows("import json")
    code.shows("pass")
    code.palette("File: Revert File")
    code.shows("pass", shown=False)
    (project.root.parent / "hang").unlink()


def undo_after_an_idle_goal(code, project):
    start_goal(code)
    expect(code.tab_page("summary")).to_contain_text("Fixed 1 finding")
    assert "json" not in project.read("api/slow.py") and "glob" in project.read("main.py")
    start_goal(code)
    expect(code.toast("deburr: met")).to_be_visible()
    code.palette("deburr: Undo last goal")
    question = code.find(".monaco-dialog-box")
    expect(question).to_contain_text("no dead code in api/; 1 file")
    assert "json" not in project.read("api/slow.py")
    code.press(question, "Undo")
    wait_for(lambda: "json" in project.read("api/slow.py"))


def fix_a_cluster_with_a_latin_1_file(code):
    code.open("main.py", 1, 9)
    code.act("Fix cluster")
    expect(code.toast("latin.py")).to_be_visible()
    code.shows("import glob", shown=False)
    code.palette("File: Save All Files")
    expect(code.page.locator(".tab.dirty")).to_have_count(0)


@pytest.mark.editors
@pytest.mark.timeout(900)
def test_no_edit_is_made_that_was_not_meant(project, model, tmp_path):
    prepare_unmeant(project, model)
    with open_vscode(project.root, tmp_path / "vscode", settings=FIX_ON_SAVE) as code:
        save_what_was_just_typed(code, project)
        ignore_on_a_continued_line(code, project)
        answer_two_previews(code, project)
        type_during_a_check_and_cancel(code, project)
        undo_after_an_idle_goal(code, project)
        fix_a_cluster_with_a_latin_1_file(code)
    assert (project.root / "latin.py").read_bytes() == LATIN
