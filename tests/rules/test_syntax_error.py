import pytest

from deburr.core.errors import RefusedError
from deburr.core.source import Source
from deburr.fix.gates import pass_gates
from deburr.fix.gates.scope import protected_globs
from deburr.fix.proposals import Proposal
from support.annotated import GUARD, check_only, snapshot_of

INVALID = {
    "main.py": [
        "for row in range(3):\nprint(row)  # <- syntax-error main.py",
        "print(1)\nreturn 2  # <- syntax-error main.py",
        "def f(a, a): ...  # <- syntax-error main.py",
        "<<<<<<< HEAD  # <- syntax-error main.py\na = 1\n=======\na = 2\n>>>>>>> other",
    ],
    "main.ts": [
        "export const a = 1;\nconst a = 2;  // <- syntax-error main.ts",
        "export function f() {\n  await f();  // <- syntax-error main.ts\n}",
    ],
    "main.jsx": ["export const a = <b>1</i>;  // <- syntax-error main.jsx"],
}
VALID = [
    ("main.py", 'row = {}\nprint(f"{row["name"]}")'),
    ("main.py", "type Rows[T] = list[T]"),
    ("main.py", "try:\n    pass\nexcept KeyError, OSError:\n    pass"),
    ("main.ts", "export const a = await Promise.resolve(1);\n{\n  const a = 2;\n}"),
    ("tests/data/broken.py", "def f(:"),
    ("templates/module.py", "def {{ name }}():"),
]


@pytest.mark.parametrize(("path", "code"), [(p, c) for p, codes in INVALID.items() for c in codes])
def test_what_the_compiler_refuses(path, code):
    check_only("syntax-error", f"#- {path}\n{code}\n")


@pytest.mark.parametrize(("path", "code"), VALID)
def test_newer_syntax_templates_and_test_data_are_spared(path, code):
    check_only("syntax-error", f"#- {path}\n{code}\n")


def test_nothing_else_is_reported_or_fixed_in_such_a_file():
    snapshot = snapshot_of(
        {"main.py": f"import os\nfor a in ():\nprint(a){GUARD}"}, ["syntax-error"]
    )
    assert [finding.detector for finding in snapshot.findings] == ["syntax-error"]


def test_a_fix_that_the_compiler_fails_on_in_any_way_is_refused():
    snapshot = snapshot_of({"main.py": f"print(1){GUARD}"})
    deep = Source(f"print(1{'+1' * 20_000}){GUARD}".encode())
    with pytest.raises(RefusedError, match="syntax"):
        pass_gates(
            Proposal(snapshot, {"main.py": deep}, (), only_deletes=False), protected_globs(snapshot)
        )
