"""Both clients and the prompt keep up with the language registry."""

import json
import re
import subprocess
import sys

import pytest

from deburr.languages.registry import LANGUAGES
from deburr.model.fixer import code_in
from support.projects import REPOSITORY

NAMES = {language.name for language in LANGUAGES} | {"javascriptreact", "typescriptreact"}


def test_both_clients_serve_every_language():
    events = json.loads((REPOSITORY / "vscode-client/package.json").read_text())["activationEvents"]
    assert {f"onLanguage:{name.replace('bash', 'shellscript')}" for name in NAMES} <= set(events)
    config = (REPOSITORY / "lsp/deburr.lua").read_text()
    filetypes = re.findall(r"\w+", re.search(r"filetypes = \{(.*?)\}", config, re.DOTALL)[1])
    assert {name.replace("csharp", "cs") for name in NAMES} <= set(filetypes)


@pytest.mark.parametrize(
    ("name", "label"),
    [("typescript", "tsx"), ("vue", "ts"), ("go", "golang"), ("rust", "rs"), ("python", "")],
)
def test_a_reply_may_label_its_code_in_any_usual_way(name, label):
    language = next(language for language in LANGUAGES if language.name == name)
    assert code_in(f"```sh\nmake\n```\n```{label}\ncode\n```", language) == "code\n"


def test_no_grammar_loads_before_its_first_use():
    code = "import sys, deburr.languages.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tree_sitter" in loaded
    assert [name for name in loaded if name.startswith("tree_sitter_")] == []
