"""Fixes that reach beyond one function: new files, renames, giant functions, and their edits."""

import re

import pytest

from deburr.core.errors import RefusedError
from deburr.core.source import Source
from deburr.fix.gates.progress import progress
from deburr.fix.proposals import OutdatedError, Proposal, rebased
from deburr.rules.registry import DETECTORS
from support.annotated import content, snapshot_of, split_files
from support.fixes import gated
from support.goals import run
from support.model_server import Reply, code, create, edit, rewrite
from support.projects import TANGLE, UNTANGLED

CYCLE = """
    #- main.py
    from app.orders import total

    if __name__ == "__main__":
        print(total(2))
    #- app/__init__.py
    #- app/orders.py
    from app.tax import taxed

    RATE = 1.2


    def total(price):
        return taxed(price) + 1
    #- app/tax.py
    from app import orders


    def taxed(price):
        return price * orders.RATE
"""
RENAME = """
    #- main.py
    from cart import Cart

    if __name__ == "__main__":
        print(Cart().addItem("pear"), Cart().item_count(), Cart().is_empty())
    #- cart.py
    class Cart:
        def addItem(self, item):
            return [item]

        def item_count(self):
            return 0

        def is_empty(self):
            return True
    #- tests/test_cart.py
    from cart import Cart


    def test_add():
        assert Cart().addItem("fig") == ["fig"]
"""


@pytest.fixture
def fix(project, model):
    def fix(text, detector, reply):
        snapshot = snapshot_of(split_files(text), also=(detector,))
        return gated(project.root, model, snapshot, detector, reply)

    return fix


def test_a_cycle_is_broken_with_a_new_file_which_undo_takes_away(project, model):
    before = project.write(CYCLE).files()
    model.replies = [
        create("app/rates.py", "RATE = 1.2")
        + edit("app/orders.py", "\nRATE = 1.2", "")
        + edit("app/tax.py", "from app import orders", "from app import rates")
        + edit("app/tax.py", "    return price * orders.RATE", "    return price * rates.RATE")
    ]
    assert run(project, detectors=("import-cycle",), checks=("python -S main.py",)).outcome == "met"
    assert project.read("app/rates.py") == "RATE = 1.2\n"
    project.run("undo")
    assert project.files() == before


def test_a_new_file_may_not_hide_a_module_that_is_in_use(fix):
    program = f"{TANGLE}    #- other.py\n    import json\n"
    reply = rewrite("main.py", UNTANGLED) + create("json.py", "")
    with pytest.raises(RefusedError, match=r"json\.py would take the place"):
        fix(program, "complexity", reply)


def renaming(*, test='    assert Cart().add_item("fig") == ["fig"]'):
    call = '    print(Cart().addItem("pear"), Cart().item_count(), Cart().is_empty())'
    return (
        edit("cart.py", "    def addItem(self, item):", "    def add_item(self, item):")
        + edit("main.py", call, call.replace("addItem", "add_item"))
        + edit("tests/test_cart.py", '    assert Cart().addItem("fig") == ["fig"]', test)
    )


def test_a_rename_reaches_the_tests_and_may_change_nothing_else_there(fix):
    assert fix(RENAME, "naming", renaming()).touched == ["cart.py", "main.py", "tests/test_cart.py"]
    for test, reason in [
        (
            '    assert Cart().addItem("fig") == ["fig"]',
            "`addItem` was removed, but tests/test_cart",
        ),
        ('    assert Cart().add_item("fig")', "changes a test"),
        ('    assert Cart().add_item("fig") == ["fig"] or 1', "changes a test"),
    ]:
        with pytest.raises(RefusedError, match=reason):
            fix(RENAME, "naming", renaming(test=test))


def giant(steps):
    body = "".join(f"    if x > {n}:\n        total += {n}\n" for n in range(steps))
    return f"def giant(x):\n    total = 0\n{body}    return total\n"


def extractor(prompt):
    """It moves the first twelve branches that it is shown into a helper."""
    numbers = re.findall(r"if x > (\d+):", prompt.partition("def giant")[2])[:12]
    first, last = numbers[0], numbers[-1]
    moved = "".join(f"    if x > {n}:\n        total += {n}\n" for n in numbers)
    helper = f"def _from_{first}(x, total):\n{moved}    return total\n\n\ndef giant(x):"
    old = f"    if x > {first}:\n[...]\n        total += {last}"
    call = f"    total = _from_{first}(x, total)"
    return edit("main.py", old, call) + edit("main.py", "def giant(x):", helper)


def test_a_giant_function_shrinks_by_steps_that_use_up_no_attempts(project, model):
    test = f'\n\nif __name__ == "__main__":\n    assert giant(999) == {sum(range(881))}\n'
    project.write(giant(881) + test).write("#- deburr.toml\ndisable = ['duplicate-code']\n")
    model.replies = [extractor]
    ran = run(project, detectors=("complexity",), checks=("python -S main.py",), max_turns=4)
    assert ran.outcome == "bound" and project.read("main.py").count("def _from_") == 4
    assert "too long to rewrite at once" in model.prompt(0)


def test_a_long_function_may_not_just_move(fix):
    moved = giant(80).replace("giant", "_giant")
    with pytest.raises(RefusedError, match="progress: the fix adds as much debt"):
        fix(
            f"{giant(80)}giant(1)\n",
            "complexity",
            code(f"def giant(x):\n    return _giant(x)\n{moved}"),
        )


def test_an_import_that_a_fix_leaves_unused_goes_with_it(fix):
    program = "import operator\n" + split_files(TANGLE)["main.py"].replace(
        "    if a:", "    limit: operator.gt\n    if a:"
    )
    assert (
        b"operator"
        not in fix(program.replace("if b:", "if a and b:"), "complexity", code(UNTANGLED))
        .texts["main.py"]
        .data
    )


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (edit("main.py", 'return "top"', "pass") + edit("main.py", 'return "top"', "1"), "overlap"),
        (edit("main.py", "[...]\n    if a:", ""), "must quote its first and last line"),
        (Reply("EDIT main.py\n```\n    if a:\n```\n"), "has 1 fenced blocks, and needs 2"),
        (edit("main.py", 'if __name__ == "__main__":', "if True:"), "outside the code"),
        (edit("main.py", "if absent:", "if True:"), "occurs in main.py nowhere"),
        (code(UNTANGLED.replace("top", "<withheld-7>")), "not a known placeholder"),
    ],
)
def test_a_faulty_edit_is_told_what_is_wrong(fix, reply, reason):
    with pytest.raises(RefusedError, match=reason):
        fix(TANGLE, "complexity", reply)


def test_a_fix_moves_with_the_code_around_it():
    snapshot = snapshot_of({"main.py": "a = 1\n\nb = 2\n"}, disable=tuple(DETECTORS))
    proposal = Proposal(snapshot, {"main.py": Source(b"a = 1\n\nb = 3\n")}, (), only_deletes=False)

    def onto(text):
        return rebased(proposal, snapshot.changed({"main.py": content("main.py", text)}))

    assert onto("a = 0\nc = 0\n\nb = 2\n").texts["main.py"].data == b"a = 0\nc = 0\n\nb = 3\n"
    with pytest.raises(OutdatedError):
        onto("a = 1\n\nb = 4\n")


def test_a_hidden_finding_can_be_fixed():
    values = "".join(f"        rows[{number}],\n" for number in range(160))
    text = "def first(rows):\n    return %s\n\n\nif __name__ == '__main__':\n    print(first([]))\n"
    snapshot = snapshot_of({"main.py": text % f"[\n{values}    ]"})
    [target] = snapshot.findings
    assert (target.detector, target.shown) == ("complexity", False)

    def refusals(body):
        texts = {"main.py": Source((text % body).encode())}
        return list(progress(Proposal(snapshot, texts, (target,), only_deletes=False)))

    assert refusals("rows[:160]") == []
    assert "is still there" in refusals(f"[\n{values}        0,\n    ]")[0]
