"""Real Helix and Emacs, each set up with the text of its documentation."""

import re
from pathlib import Path

import pytest

from support.model_server import code
from support.projects import REPOSITORY, TANGLE, UNTANGLED, wait_for
from support.terminal import open_terminal

pytestmark = pytest.mark.long

PREVIEWED = "+    if a and b and c"


def documented(language):
    page = (REPOSITORY / "docs/other-editors.md").read_text()
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


@pytest.fixture
def tangled(project, model):
    model.replies = [code(UNTANGLED)]
    return project.write(TANGLE + "    #- tests/test_a.py\n    import os\n\n    print()\n")


def test_helix(tangled, tmp_path):
    config = Path.home() / ".config/helix"
    config.mkdir(parents=True)
    (config / "languages.toml").write_text(documented("toml"))
    command = [REPOSITORY / ".tools/helix/bin/hx", "main.py"]
    with open_terminal(command, tangled.root, tmp_path / "tmux") as helix:
        helix.shows("● 1")
        helix.press("Space", "a")
        helix.shows("Fix complexity: grade, with Claude")
        helix.press("Enter")
        helix.shows(PREVIEWED)
        helix.shows("answer with a code action")
        helix.press("Space", "a")
        helix.shows("Discard · apply Claude's fix")
        helix.press("Enter")
        helix.shows("fixed 1 finding in main.py")
        helix.press(":write-all", "Enter")
        wait_for(lambda: UNTANGLED in tangled.read("main.py"))

        helix.press(":lsp-workspace-command deburr.runGoal", "Enter")
        helix.shows("Run without it")
        helix.shows("answer with a code action: test each fix")
        helix.press(':lsp-workspace-command deburr.reply "Run without it"', "Enter")
        helix.shows("deburr: met · clean: fixed 1")
        assert "import" not in tangled.read("tests/test_a.py")

        # Helix reports only its own saves.
        tangled.write("#- other.py\ndef _spare():\n    return 1\n\n\nprint()\n")
        wait_for(lambda: "other.py" in tangled.read(".deburr/state.json"))


def test_emacs(tangled, tmp_path):
    (tmp_path / "init.el").write_text(documented("elisp"))
    emacs = [REPOSITORY / ".tools/emacs/bin/emacs", "-Q", "-nw", "-l", tmp_path / "init.el"]
    with open_terminal([*emacs, "main.py"], tangled.root, tmp_path / "tmux") as emacs:
        emacs.shows("Flymake[0 1")
        emacs.press("M-f", "C-f", "C-f", "M-x", "eglot-code-actions", "Enter")
        emacs.shows("Pick an action")
        emacs.press("Fix com", "Tab", "Enter")
        emacs.shows(PREVIEWED)
        emacs.shows("apply Claude's fix")
        emacs.shows("Choose an option: Apply")
        emacs.press("Enter")
        emacs.shows("fixed 1 finding in main.py")
        emacs.press("C-x", "b", "main.py", "Enter", "C-x", "C-s")
        wait_for(lambda: UNTANGLED in tangled.read("main.py"))

        emacs.press("M-x", "deburr", "Enter", "runGoal", "Enter")
        emacs.shows("test each fix")
        emacs.press("C-a", "C-k", "Run without it", "Enter")
        emacs.shows("met · clean: fixed 1")
        emacs.shows("Choose an option: Show summary")
        emacs.press("Enter")
        emacs.shows("# Fixed 1 finding")
        assert "import" not in tangled.read("tests/test_a.py")
