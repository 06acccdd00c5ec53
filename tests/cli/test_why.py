import json
from pathlib import Path

import pytest

from deburr.graph.nodes import GROUP_NODES, split
from deburr.ledger.ledger import Ledger
from deburr.report.subjects import subject_of
from deburr.report.why import explain
from deburr.workspace.report import Report
from support.annotated import snapshot_of

CASES = sorted((Path(__file__).parents[1] / "cases").iterdir())
SHOP = """
    #- Dockerfile
    CMD ["python", "web.py"]
    #- web.py
    import os
    from cart import Cart
    def page():
        return Cart().total()
    #- cart.py
    class Cart:
        def total(self):
            return tax()
    def tax():
        return 1
    def old():
        return older()
    def older(): ...
    def nightly():
        return sweep()
    def sweep(): ...
    def only_tested(): ...
    #- jobs.yaml
    run: cart.nightly
    #- test_cart.py
    import cart
    def test_cart():
        cart.tax(), cart.only_tested()
    #- attic.py
    def box(): ...
"""


def answer(project, target):
    done = project.run("why", target, "--format", "json")
    [found] = json.loads(done.stdout)["answers"]
    return found | {"chain": [step["symbol"] or step["file"] for step in found["chain"]]}


def test_the_chain_starts_at_the_program_and_not_at_a_nearer_test(project):
    assert project.write(SHOP).run("why", "cart.py:5").stdout == (
        "cart.py:4 function `tax` is alive\n"
        "  web.py:3 function `page` is an entry point: Dockerfile starts or loads it\n"
        "  → cart.py:2 method `Cart.total` (matched by its name)\n"
        "  → cart.py:4 function `tax`\n"
    )
    found = answer(project, "only_tested")
    assert (found["reason"], found["chain"]) == ("it is test code", ["test_cart", "only_tested"])


def test_a_doubt_is_traced_to_the_file_that_raises_it(project):
    found = answer(project.write(SHOP), "cart.py:sweep")
    assert (found["state"], found["chain"]) == ("doubted", ["nightly", "sweep"])
    assert (found["reason"], list(found["signs"])) == ("a string names it", ["jobs.yaml"])


def test_dead_code_comes_with_its_users_its_finding_and_what_was_searched(project):
    found = answer(project.write(SHOP + "    #- broken.py\n    def (:\n"), "older")
    assert (found["state"], [user["symbol"] for user in found["users"]]) == ("dead", ["old"])
    assert [finding["detector"] for finding in found["findings"]] == ["dead-code"]
    assert found["searched"] == {
        "entry_points": 1,
        "source_files": 5,
        "other_files": 2,
        "unparsed": ["broken.py"],
    }
    assert [answer(project, at)["state"] for at in ("web.py:1:8", "web.py:2", "attic.py")] == [
        "dead",
        "alive",
        "held",
    ]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("cart.py:99", "its last is 12"),
        ("cart.py:0", "no line 0"),
        ("kart.py:1", "no file kart.py"),
        ("Dockerfile:1", "not a source file"),
        ("swep", "did you mean `sweep`?"),
        ("", "no file or definition"),
    ],
)
def test_bad_targets(project, target, message):
    assert message in project.write(SHOP).run("why", target, status=2).stderr


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_every_answer_agrees_with_the_scan(case):
    files = (path for path in case.rglob("*") if path.is_file() and path.name != "expect.json")
    snapshot = snapshot_of({path.relative_to(case).as_posix(): path.read_bytes() for path in files})
    for family in snapshot.graph.families.values():
        liveness = family.results.liveness
        nodes = [node for node in liveness.graph.edges if split(node)[1] not in GROUP_NODES]
        subjects = [subject_of(snapshot, node) for node in nodes]
        answers = explain(Report(snapshot, Ledger(), snapshot.findings), subjects)
        for subject, found in zip(subjects, answers, strict=True):
            assert found.reason and bool(found.chain) == (found.state != "dead")
            if subject.import_index is None:
                assert (found.state == "alive") == (subject.node in liveness.alive)
                assert (found.state == "dead") == (subject.node in liveness.dead)
                assert all(step.symbol == subject.symbol for step in found.chain[-1:])


def test_each_import_of_a_line_comes_with_its_own_finding(project):
    project.write("from sys import argv, exit\nprint(argv)\n")
    answers = json.loads(project.run("why", "main.py:1", "--format", "json").stdout)["answers"]
    assert [[finding["symbol"] for finding in one["findings"]] for one in answers] == [[], ["exit"]]
