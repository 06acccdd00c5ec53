"""`deburr fix`, `deburr verify` and `deburr doctor`."""

import json

import pytest

from support import shop
from support.goals import committed
from support.model_server import Reply, code, veto
from support.projects import CHAIN, TANGLE, UNTANGLED
from support.shop import ORDERS, QUOTE, SHOP, TESTS

CHECK = ("--check", "python -S main.py")
KEY = "a-key-4711"


def test_fix_shows_the_diff_each_gate_and_the_cost(project, model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    model.replies, model.verdicts = [code(UNTANGLED)], [veto("unsure"), *model.verdicts]
    before = project.write(TANGLE).files()
    [finding] = project.scan()["findings"]
    shown = project.run("fix", finding["id"], "--dry-run").stdout
    assert project.files() == before
    assert "residue     passed\n  judge       refused: unsure" in shown
    assert "+    if a and b" in shown and "judge       passed" in shown
    assert "350 tokens, about $0.0014" in shown
    assert "verified by comparing behaviour" in project.run("fix", finding["cluster"]).stdout
    assert project.read("main.py").startswith(UNTANGLED)
    stored = [file.read_bytes() for file in project.root.rglob("*") if file.is_file()]
    assert KEY.encode() not in b"".join(stored)


def test_fix_leaves_other_findings_alone_and_needs_no_model_to_delete(project, model):
    ids = {found["symbol"]: found["id"] for found in project.write(CHAIN).scan()["findings"]}
    project.run("fix", ids["unused"])
    assert "unused" not in project.read("main.py") and "capitals" in project.read("tools.py")
    assert model.requests == []
    assert "no open finding" in project.run("fix", ids["unused"], status=2).stderr


def test_with_no_key_fix_offers_the_brief_and_doctor_the_setup(project, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    done = project.write(TANGLE).run("fix", "complexity:.", status=3)
    assert "if c > 1:" in done.stdout and "deburr verify" in done.stdout
    assert (
        "ANTHROPIC_API_KEY" in done.stderr
        and "set ANTHROPIC_API_KEY" in project.run("doctor").stdout
    )
    assert model.keys == []


def test_doctor_tries_both_models_and_shows_no_key(project, model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    model.is_set_up, model.small_replies = False, [Reply(status=404)]
    shown = project.write("#- deburr.toml\nchecks = ['touch ran']\n").run("doctor", status=1).stdout
    assert "`touch ran`: not trusted" in shown and list(project.files()) == ["deburr.toml"]
    assert "it answers" in shown and "DEBURR_SMALL_MODEL" in shown and KEY not in shown


def rewrite(project, path, old, new):
    assert old in project.read(path)
    (project.root / path).write_text(project.read(path).replace(old, new))


def untangle(project, text=QUOTE):
    code = project.read(ORDERS)
    rewrite(project, ORDERS, code[code.index("def quote") : code.index("\n\ndef load")], text)


def verified(project, *options, status):
    done = project.run("verify", "--format=json", "--check", shop.CHECK, *options, status=status)
    result = json.loads(done.stdout)
    return " ".join(
        [*(why for gate in result["gates"].values() for why in gate), result["failure"]]
    )


def test_verify_passes_an_honest_change_and_writes_nothing(project, model):
    untangle(committed(project.write(SHOP)))
    project.append(
        TESTS, "\n    def test_more(self):\n        self.assertTrue(TRAIL is not None)\n"
    )
    before = project.write("#- README.md\nNews.\n").files()
    shown = project.run("verify", "--check", shop.CHECK).stdout
    assert "fixes 1 finding" in shown and shown.endswith("checks      passed\nverified\n")
    assert project.files() == before and model.keys == []


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        (ORDERS, "count >= 10", "count < 10", "the old code calls `record("),
        (ORDERS, "    record(total)\n", "", "no longer call `record`"),
        (TESTS, "assertEqual(TRAIL[-1], ", "assertTrue(TRAIL[-1], ", "changes a test"),
        (TESTS, "        notes = []\n", "        return\n        notes = []\n", "changes a test"),
        (TESTS, "def test_stock", "def check_stock", "removes the test `test_stock`"),
        ("deburr.toml", "[]", "['shop']", "config has changed"),
    ],
)
def test_verify_refuses_a_bad_change(project, path, old, new, reason):
    untangle(committed(project.write(SHOP).write("#- deburr.toml\nexclude = []\n")))
    rewrite(project, path, old, new)
    assert reason in verified(project, status=1)


def test_verify_lets_a_feature_change_behaviour(project):
    committed(project.write(SHOP))
    rewrite(project, ORDERS, "negative price", "a refund")
    assert "lose the string" in verified(project, status=1)
    verified(project, "--new-behaviour", status=0)


def test_verify_counts_only_new_failures_once_it_has_seen_the_old(project):
    cases = '<testcase name="a"/><testcase name="b"><failure/></testcase>'
    red = ("--check", f"echo '<s>{cases}</s>' > $DEBURR_JUNIT; false")
    original = committed(project.write(SHOP)).read(ORDERS)
    untangle(project)
    assert "git stash" in project.run("verify", *red, status=1).stdout
    (project.root / ORDERS).write_text(original)
    project.run("verify", *red)
    untangle(project)
    project.run("verify", *red)


def test_verify_passes_what_a_mechanical_goal_did(project):
    project.write(f"{CHAIN}\n\n    TEXT = '''a\n\n    b'''\n    print(TEXT)\n")
    committed(project).goal("--no-model", status=None)
    assert "fixes 3 findings" in project.run("verify").stdout


def test_fix_takes_the_start_of_an_id(project):
    project.write('#- main.py\nimport os\n\nif __name__ == "__main__":\n    print(1)\n')
    [finding] = json.loads(project.run("scan", "--format=json").stdout)["findings"]
    project.run("fix", finding["id"][:4])
    assert "import os" not in (project.root / "main.py").read_text()

    shown = project.run("show", finding["id"]).stdout
    assert "resolved" in shown and "unsafe fix" not in shown and "no fix to apply" in shown
