"""A new user's way in real VS Code: the walkthrough, the key, and goals from the picker."""

import pytest
from playwright.sync_api import expect

from support.model_server import answer
from support.projects import CHAIN
from support.vscode import open_vscode

KEY = "a-dummy-typed-into-the-editor"


def read_the_walkthrough(code):
    code.palette("Welcome: Open Walkthrough")
    code.find(".quick-input-widget input").fill("deburr")
    code.pick("Get started with deburr")
    code.find(".getting-started-step", "Let Claude take the rest").click()
    media = code.page.frame_locator("iframe.webview").frame_locator("#active-frame")
    expect(media.locator("h1")).to_have_text("Claude is optional")
    code.snap("walkthrough")


def clean_one_file(code, project):
    code.open("extra.py")
    expect(code.status).to_contain_text("strict")
    code.palette("deburr: Run goal…")
    code.pick("This file")
    expect(code.tab_page("summary")).to_contain_text("Fixed 1 finding")
    assert "import" not in project.read("extra.py") and "unused" in project.read("main.py")


def say_it_in_words(code, project):
    code.palette("deburr: Run goal…")
    code.pick("A condition in words")
    code.enter("What must be true", "drop what nobody calls")
    code.press(code.find(".monaco-dialog-box", "send code to Claude"), "Use Claude")
    expect(code.tab_page("summary")).to_contain_text("Fixed 3 findings")
    code.snap("words")
    assert "unused" not in project.read("main.py") and "import string" in project.read("tools.py")


@pytest.mark.long
@pytest.mark.timeout(900)
def test_the_walkthrough_a_stored_key_and_the_goal_picker(project, model, tmp_path, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    model.small_replies = [answer(provable=True, findings=[{"detectors": ["dead-code"]}])]
    project.write(
        CHAIN
        + '    #- extra.py\n    import os\n\n    if __name__ == "__main__":\n        print()\n'
    )
    with open_vscode(project.root, tmp_path / "vscode") as code:
        read_the_walkthrough(code)
        clean_one_file(code, project)
        code.palette("deburr: Set Anthropic API key")
        code.enter("secret storage", KEY)
        expect(code.toast("the key was stored")).to_be_visible()
        say_it_in_words(code, project)
    assert set(model.keys) == {KEY}
