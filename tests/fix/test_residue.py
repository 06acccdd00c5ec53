"""A fix leaves what a person would leave."""

import pytest

from deburr.core.errors import RefusedError
from support.annotated import fixed, snapshot_of, split_files
from support.fixes import gated
from support.model_server import code
from support.projects import TANGLE, UNTANGLED

BANNER = "# ======\n# {}\n# ======\n"
USED = "def x():\n    return 1\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f"print()\n\n{BANNER.format('Old')}\ndef _a(): ...\n\ndef _b(): ...\n\n"
            f"{BANNER.format('New')}\n{USED}",
            f"print()\n\n{BANNER.format('New')}\n{USED}",
        ),
        (
            f"print()\n\n{BANNER.format('Both')}\ndef _a(): ...\n\n{USED}",
            f"print()\n\n{BANNER.format('Both')}\n{USED}",
        ),
        (
            "print()\n\n# Settings\n_A = 1\n\n# How far to pan\nprint(3)\n",
            "print()\n\n# Settings\n\n# How far to pan\nprint(3)\n",
        ),
        ("def x():\n    # The limits.\n    a = 1\n    b = 2\n\n    return 1\n", USED),
        (
            "def x():\n    # The limits.\n    a = 1\n    b = 1\n\n    return b\n",
            "def x():\n    # The limits.\n    b = 1\n\n    return b\n",
        ),
        (
            "def x():\n    # TODO: use it\n    a = 1\n\n    return 1\n",
            "def x():\n    # TODO: use it\n\n    return 1\n",
        ),
    ],
)
def test_comments_go_with_the_last_of_their_code(before, after):
    assert fixed(before).decode() == after


@pytest.mark.parametrize("left", ["    len(str(a))\n", "    if c:\n        pass\n"])
def test_the_gate_holds_for_the_model(project, model, left):
    reply = code(UNTANGLED.replace("    if a and", f"{left}    if a and"))
    with pytest.raises(RefusedError, match=r"residue: it would leave .* at main.py:[23]"):
        gated(project.root, model, snapshot_of(split_files(TANGLE)), "complexity", reply)
