"""A model's code goes through the real rewrite and the real gates."""

import textwrap

import pytest

from deburr.core.errors import RefusedError
from deburr.core.source import Source
from deburr.fix.fixer import Fixer
from deburr.fix.gates import pass_gates
from deburr.fix.gates.scope import protected_globs
from deburr.fix.proposals import Proposal
from deburr.model.client import Model
from deburr.system.stopping import Stopper
from support.annotated import settle, snapshot_of, split_files
from support.model_server import code
from support.projects import CHAIN, TANGLE, UNTANGLED

PROGRAM = split_files(TANGLE)["main.py"]
TANGLED = PROGRAM.partition("\n\n\n")[0] + "\n"


@pytest.fixture
def refactor(model, project):
    def refactor(reply, program=PROGRAM, **settings):
        snapshot = snapshot_of({"main.py": program}, **settings)
        [finding] = [found for found in snapshot.findings if found.detector == "complexity"]
        model.replies = [code(reply)]
        proposal = Fixer(Model.configured(10**6), project.root).propose(
            snapshot, [finding], "", Stopper()
        )
        pass_gates(proposal, protected_globs(snapshot))
        return proposal.texts["main.py"].data.decode()

    return refactor


def test_an_honest_fix_replaces_the_function_alone(refactor):
    assert refactor(UNTANGLED) == PROGRAM.replace(TANGLED, UNTANGLED)
    crlf = PROGRAM.replace("\n", "\r\n")
    assert refactor(UNTANGLED, crlf) == PROGRAM.replace(TANGLED, UNTANGLED).replace("\n", "\r\n")


def test_a_method_gets_its_helpers_and_imports(refactor):
    method = textwrap.indent(TANGLED.replace("(a,", "(self, a,"), "    ")
    program = f"import os\n\n\n# About K.\nclass K:\n{method}\n\nprint(os, K().grade)\n"
    reply = (
        "import operator\n"
        "def _falls(*v):\n    return all(v) and all(map(operator.gt, v, v[1:]))\n"
        "def grade(self, a, b, c):\n    return self._name(_falls(a, b, c, 1))\n"
        'def _name(self, top):\n    return """top\n"""[:3] if top else "plain"\n'
    )
    assert refactor(reply, program) == (
        "import os\nimport operator\n\n\n"
        "def _falls(*v):\n    return all(v) and all(map(operator.gt, v, v[1:]))\n\n\n"
        "# About K.\nclass K:\n"
        "    def grade(self, a, b, c):\n        return self._name(_falls(a, b, c, 1))\n\n"
        '    def _name(self, top):\n        return """top\n"""[:3] if top else "plain"\n'
        "\n\nprint(os, K().grade)\n"
    )


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("def grade(a, b, c:\n", "syntax"),
        ("def grade(a, b, c):\n    break\n", "syntax"),
        ("def other(): ...\n", "does not define `grade`"),
        ("def grade(a, b, c):\n    return _rank(a, b, c)\n", "references: `_rank`"),
        (UNTANGLED.replace("(a, b, c)", "(a, b, c=0)"), "references: the signature"),
        ("import ranks\ndef grade(a, b, c):\n    return ranks.of(a)\n", "references: `ranks`"),
        ("from main import of\ndef grade(a, b, c):\n    return of(a)\n", "references: `main:of`"),
        (TANGLED, "progress: the fix changes nothing"),
        (TANGLED.replace("c):", "c):  # deburr: ignore[complexity] fine", 1), "progress"),
        (
            "def grade(a, b, c):\n    return _grade(a, b, c)\n" + TANGLED.replace("gr", "_gr"),
            "progress: the fix adds as much debt",
        ),
        (TANGLED.replace("c):", "c):  # generated: do not edit", 1), "scope"),
    ],
)
def test_a_bad_fix_is_refused_with_its_reason(refactor, reply, reason):
    with pytest.raises(RefusedError, match=reason):
        refactor(reply)


def test_no_other_definition_may_change(refactor):
    with pytest.raises(RefusedError, match="scope: `LIMIT`"):
        refactor("LIMIT = 2\n" + UNTANGLED, f"LIMIT = 1\n{PROGRAM}print(LIMIT)\n")


def test_a_protected_file_is_out_of_scope(refactor):
    with pytest.raises(RefusedError, match=r"scope: main\.py is protected"):
        refactor(UNTANGLED, protect=("main.py",))


def test_a_deletion_that_leaves_another_file_dangling_is_refused():
    snapshot = snapshot_of(split_files(CHAIN))
    targets = tuple(finding for finding in snapshot.findings if finding.symbol == "shout")
    texts = {"tools.py": Source(b"def greet(name): ...\n")}
    with pytest.raises(RefusedError, match=r"references: `tools:shout` .* in main\.py"):
        pass_gates(Proposal(snapshot, texts, targets, True), protected_globs(snapshot))


def test_a_deletion_may_uncover_a_namesake_of_its_finding():
    first = "def f():\n    breakpoint()\n    spare = 1\n    print(2)\n"
    second = "def g():\n    spare = 3\n    print(4)\nf(g)\n"
    settled = settle(snapshot_of({"main.py": first + second}, also=["debug-leftover"]))
    assert b"spare" not in settled.sources["main.py"].data
