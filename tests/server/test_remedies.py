"""In an editor, no advice names an environment variable or a shell command."""

import ast
import re

import pytest

from deburr.server.remedies import Names, reworded
from support.projects import REPOSITORY

FOR_A_SHELL = re.compile(r"`deburr [a-z]|\w (ANTHROPIC|DEBURR)_[A-Z]|^ANTHROPIC_\w+ \w")
# Their text reaches only a terminal, a coding agent or a page that hides it in an editor.
NOT_IN_EDITORS = ("cli/", "agents/", "report/", "server/remedies", "goal/schedule/external")
NOT_IN_EDITORS += ("goal/event_text", "fix/fixer", "fix/verify")


def messages(file):
    """The strings of a module, with a word in place of each field. Docstrings are left out."""
    nodes = list(ast.walk(ast.parse(file.read_text())))
    inner = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    inner |= {id(part) for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            yield "".join(p.value if isinstance(p, ast.Constant) else "x" for p in node.values)
        elif isinstance(node, ast.Constant) and id(node) not in inner:
            yield str(node.value)


def test_all_advice_for_a_shell_is_reworded():
    root = REPOSITORY / "lsp/deburr"
    files = [
        f
        for f in root.rglob("*.py")
        if not f.relative_to(root).as_posix().startswith(NOT_IN_EDITORS)
    ]
    advice = [text for file in files for text in messages(file) if FOR_A_SHELL.search(text)]
    assert advice and [one for one in advice if FOR_A_SHELL.search(reworded(one, Names()))] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the API refused the key; check ANTHROPIC_API_KEY", r"enter it again with :Key\1"),
        ('so they need a check such as --check "make", or --allow-untested)', "forgetAnswers)"),
        ("`echo $ANTHROPIC_API_KEY` exits 1", "`echo $ANTHROPIC_API_KEY` exits 1"),
    ],
)
def test_the_editors_names_are_used_and_the_users_words_stay(text, expected):
    assert reworded(text, Names(set_key=r":Key\1")).endswith(expected)
