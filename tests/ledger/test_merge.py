import json

import pytest

from deburr.core.errors import DeburrError
from deburr.ledger.score import LenientStrict, score_of
from deburr.tracking.scan import decline, open_disk
from support.annotated import split_files
from support.ledgers import ids, report, statuses
from support.projects import CHAIN, TANGLE


def test_ids_survive_line_shifts_reformatting_and_moves(project):
    before = ids(project.write(CHAIN))
    tools = project.read("tools.py")
    project.write("#- tools.py\n# A new line.\n" + tools.replace('"', "'").replace("    ", "\t"))
    assert ids(project) == before
    (project.root / "lib").mkdir()
    (project.root / "tools.py").rename(project.root / "lib/words.py")
    project.write(project.read("main.py").replace("tools", "lib.words"))
    assert ids(project) == before
    project.write("#- tools.py\ndef shout(): ...\n")
    project.append("main.py", "    import tools\n    tools.x\n")
    findings = report(project).actionable
    assert len({finding.id for finding in findings}) == len(findings) == 4


def test_twins_keep_their_ids_when_one_goes(project):
    second = "def g():\n    v = 2\nprint(g)\n"
    project.write("def f():\n    v = 1\nprint(f)\n" + second)
    before = {finding.line: finding.id for finding in report(project).actionable}
    assert ids(project.write(second)) == {"v": before[5]}


def test_a_finding_is_resolved_and_reopens_under_its_id(project):
    before = ids(project.write("import os\nprint(1)\n"))
    assert statuses(project.write("print(1)\n")) == {"os": "resolved"}
    assert report(project).debt == (0, 0) and report(project).score == (100, 100)
    assert ids(project.write("import os\nprint(1)\n")) == before


def test_a_deleted_file_resolves_its_findings(project):
    report(project.write("import os\nprint(1)\n"))
    (project.root / "main.py").unlink()
    assert statuses(project) == {"os": "resolved"}


@pytest.mark.parametrize(
    ("path", "addition", "status"),
    [
        ("main.py", "%load_ext autoreload\n", "stale"),
        ("deburr.toml", 'exclude = ["main.py"]', "stale"),
        (".gitignore", "main.py", "stale"),
        ("deburr.toml", 'disable = ["complexity"]', "stale"),
        ("deburr.toml", "[thresholds]\ncognitive = 99\nnesting = 99", "stale"),
        ("main.py", "# deburr: ignore[complexity] it mirrors the spec\n", "wontfix"),
    ],
)
def test_hiding_a_finding_leaves_strict_debt_as_it_was(project, path, addition, status):
    before = report(project.write(TANGLE)).debt
    file = project.root / path
    file.write_text(addition + (file.read_text() if file.exists() else ""))
    assert statuses(project) == {"grade": status}
    assert report(project).debt == (0, before.strict) != (0, 0)


def test_a_mention_in_a_quiet_file_is_no_fix_but_a_real_caller_is(project):
    before = report(project.write(CHAIN)).debt
    project.write("#- vendor/x.py\nimport main\nmain.unused()\n")
    assert set(statuses(project).values()) == {"stale"}
    assert report(project).debt == (0, before.strict)
    project.append("main.py", "    unused()\n")
    assert set(statuses(project).values()) == {"resolved"}


def test_a_decision_holds_in_a_fresh_clone(project):
    decline(open_disk(project.write(CHAIN).root), ids(project)["shout"], "soon")
    for name in ("state.json", "plan.json"):
        (project.root / ".deburr" / name).unlink()
    assert statuses(project) == {"unused": "open", "shout": "wontfix", "capitals": "open"}


def test_order_and_clusters(project):
    project.write(TANGLE).append("main.py", "import os\nfrom a import b\ndef _c(): b.d()\n")
    project.write("#- a/b.py\ndef d():\n" + "    print()\n" * 9)
    findings = report(project).actionable
    assert [finding.symbol for finding in findings] == ["os", "d", "_c", "grade"]
    assert [f.cluster for f in findings[:3]] == ["unused-import:.", "dead-code:a", "dead-code:a"]

    plan = json.loads(project.read(".deburr/plan.json"))
    plan["items"][-1]["plan_pos"] = 1
    (project.root / ".deburr/plan.json").write_text(json.dumps(plan))
    assert report(project).actionable[0].symbol == "grade"


def test_the_score_falls_with_debt_per_thousand_lines():
    assert score_of(LenientStrict(0, 50), 2000) == (100, 50)
    assert score_of(LenientStrict(0.001, 25), 10) == (99.9, 50)


def test_damaged_state_is_set_aside_and_newer_state_is_refused(project):
    before = ids(project.write(CHAIN))
    state = project.root / ".deburr/state.json"
    assert json.loads(state.read_text())["format"] == 1
    state.write_text("{oops")
    assert ids(project) == before
    assert [f.read_text() for f in state.parent.glob("state.json.damaged-*")] == ["{oops"]
    state.write_text('{"format": 2}')
    with pytest.raises(DeburrError, match="newer deburr"):
        report(project)
    assert state.read_text() == '{"format": 2}'


@pytest.mark.parametrize(
    "config",
    [
        "languages.python.thresholds = { cognitive = 99, nesting = 99 }",
        'overrides = [{ paths = ["*.py"], disable = ["complexity", "dead-code"] }]',
        "tiers = { complexity = 1, unused-import = 1 }",
        'zones.test = ["main.py"]',
        'zones.example = ["tools.py"]',
        'zones.vendored = ["main.py"]',
        'entry-points = ["*.py"]',
        'conventions = [{ names = ["unused"] }]',
        'kind = "library"',
    ],
)
def test_no_config_lowers_strict_debt_and_a_fix_under_it_does(project, config):
    project.write(CHAIN).append("main.py", "import os\n" + split_files(TANGLE)["main.py"])
    before = report(project)
    project.write(f"#- deburr.toml\n{config}\n")
    for after in (report(project), report(project)):
        assert after.debt.lenient < after.debt.strict == before.debt.strict
        assert after.score.strict <= before.score.strict
    for path in ("main.py", "tools.py"):
        (project.root / path).unlink()
    assert report(project).debt == (0, 0)


def test_a_lowered_tier_owes_its_usual_weight_with_no_history(project):
    found = report(project.write(TANGLE).write("#- deburr.toml\ntiers.complexity = 1\n"))
    [finding] = found.actionable
    assert found.debt == pytest.approx((finding.impact, 3 * finding.impact))


def test_a_finding_that_config_hid_is_resolved_once_its_code_is_gone(project):
    report(project.write("def hook(): ...\nprint(1)\n"))
    assert statuses(project.write('#- deburr.toml\nentry-points = ["main:hook"]\n')) == {
        "hook": "stale"
    }
    assert statuses(project.write("print(1)\n")) == {"hook": "resolved"}
    assert json.loads(project.read(".deburr/state.json"))["configs"] == {}


def test_config_adds_no_lines_to_dilute_the_debt(project):
    project.write(TANGLE).write("#- vendor/big.py\n" + "print(1)\n" * 3000)
    before = report(project).score
    assert report(project.write('#- deburr.toml\nzones.production = ["vendor/"]\n')).score == before
