"""Both clients keep up with the language registry."""

import json
import re
import subprocess
import sys

from deburr.languages.registry import LANGUAGES
from support.projects import REPOSITORY

NAMES = {language.name for language in LANGUAGES} | {"javascriptreact", "typescriptreact"}


def test_both_clients_serve_every_language():
    events = json.loads((REPOSITORY / "vscode-client/package.json").read_text())["activationEvents"]
    assert {f"onLanguage:{name.replace('bash', 'shellscript')}" for name in NAMES} <= set(events)
    config = (REPOSITORY / "lsp/deburr.lua").read_text()
    filetypes = re.findall(r"\w+", re.search(r"filetypes = \{(.*?)\}", config, re.DOTALL)[1])
    assert {name.replace("csharp", "cs") for name in NAMES} <= set(filetypes)


def test_no_grammar_loads_before_its_first_use():
    code = "import sys, deburr.languages.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tree_sitter" in loaded
    assert [name for name in loaded if name.startswith("tree_sitter_")] == []
