import json

import pytest

from deburr.core.errors import DeburrError
from deburr.tracking import plan as planning
from deburr.tracking.scan import decline, open_disk, reopen
from support.ledgers import TANGLED, as_a_clone, commit, edit, git, ids, move, report, statuses

SHOP = (
    "#- main.py\nfrom shop import orders\nprint(orders.route)\n#- shop/orders.py\nimport os\n\n"
    + TANGLED.format(name="route")
)
TWINS = """
    def first():
        spare = 1
        return "one"
    def second():
        spare = 1
        return "two"
    print(first, second)
"""


def declined(project):
    return [(f.file, f.line) for f in report(project).findings if f.status == "wontfix"]


def test_an_id_survives_a_rename_with_an_edit_and_a_move_at_once(project):
    before = ids(project.write(SHOP))
    edit(project, "route", "dispatch", "shop/orders.py")
    edit(project, "limits > 1", "limits > 2", "shop/orders.py")
    move(project, "shop/orders.py", "core/sales.py")
    project.write("from core import sales\nprint(sales.dispatch)\n")
    assert ids(project) == {"os": before["os"], "dispatch": before["route"]}


def test_an_id_follows_its_function_to_another_file(project):
    before = ids(project.write(SHOP))
    project.write("#- shop/orders.py\nimport os\nfrom shop.routing import route\n")
    assert ids(project.write("#- shop/routing.py\n" + TANGLED.format(name="route"))) == before


def test_another_fault_of_the_same_kind_gets_another_id(project):
    before = ids(project.write(SHOP))
    edit(project, "import os", "import sys", "shop/orders.py")
    project.append("main.py", "import os\n")
    assert {ids(project)["sys"], ids(project)["os"]}.isdisjoint(before.values())


def test_identical_twins_are_told_apart_by_their_functions(project):
    second = max(report(project.write(TWINS)).actionable, key=lambda finding: finding.line)
    edit(project, '    spare = 1\n    return "one"', '    return "one"')
    assert ids(edit(project, "second", "other")) == {"spare": second.id}


def test_a_decision_covers_one_twin_and_dies_with_it(project):
    first = min(report(project.write(TWINS)).actionable, key=lambda finding: finding.line)
    decline(open_disk(project.root), first.id, "on purpose")
    assert declined(project) == declined(as_a_clone(project)) == [("main.py", 2)]
    edit(project, 'def first():\n    spare = 1\n    return "one"\n', "")
    assert declined(edit(project, "first, ", "")) == declined(as_a_clone(project)) == []


@pytest.mark.parametrize("change", ["rename", "move", "edit"])
def test_a_clone_honours_a_decision_whose_code_changed_with_no_scan(project, change):
    decline(open_disk(project.write(SHOP).root), ids(project)["route"], "the spec says so")
    decisions = project.read(".deburr/decisions.json")
    if change == "rename":
        edit(edit(project, "route", "send"), "route", "send", "shop/orders.py")
    elif change == "move":
        edit(move(project, "shop", "store"), "shop", "store")
    else:
        edit(project, '"shipped"', "compute(order, a, b, c, d, e)", "shop/orders.py")
    assert [line for _, line in declined(as_a_clone(project))] == [3]
    assert project.read(".deburr/decisions.json") == decisions


def test_a_decision_that_no_clone_could_follow_is_rewritten(project):
    decline(open_disk(project.write(SHOP).root), ids(project)["os"], "for its effect")
    edit(move(project, "shop/orders.py", "shop/sales.py"), "orders", "sales")
    edit(project, "import os\n", '"""Sales, and all about them."""\nimport os\n', "shop/sales.py")
    assert declined(project) == declined(as_a_clone(project)) == [("shop/sales.py", 2)]
    [decision] = json.loads(project.read(".deburr/decisions.json"))["wontfix"]
    assert (decision["path"], decision["reason"]) == ("shop/sales.py", "for its effect")


def test_a_decision_about_a_deleted_file_declines_nothing_else(project):
    decline(open_disk(project.write(SHOP).root), ids(project)["os"], "for its effect")
    (project.root / "shop/orders.py").unlink()
    assert declined(project.write("import os\nprint('all new')\n")) == []


def test_a_visit_to_other_branches_loses_no_decision_or_place(project):
    before = ids(commit(project.write(SHOP)))
    planning.reorder(open_disk(project.root), before["route"])
    decline(open_disk(project.root), before["os"], "for its effect")
    commit(project)
    git(project, "checkout", "-b", "moved", "HEAD~1")
    edit(move(project, "shop/orders.py", "shop/sales.py"), "orders.route", "sales.send")
    edit(edit(project, "orders", "sales"), "route", "send", "shop/sales.py")
    assert statuses(project) == {"send": "open", "os": "open"}
    commit(project)
    git(project, "checkout", "-b", "gone")
    (project.root / "shop/sales.py").unlink()
    assert set(statuses(commit(project.write("print()\n"))).values()) == {"resolved"}
    git(project, "checkout", "main")
    back = report(project)
    assert [(f.id, f.status) for f in back.findings] == [
        (before["route"], "open"),
        (before["os"], "wontfix"),
    ]
    assert back.ledger.plan.item(before["route"]).plan_pos == 1


def test_reopen_withdraws_a_decision_and_leaves_a_comment_to_its_author(project):
    project.write("import os\nimport re  # deburr: ignore[unused-import] soon\nprint()\n")
    found = {finding.symbol: finding.id for finding in report(project).findings}
    decline(open_disk(project.root), found["os"], "first")
    decline(open_disk(project.root), found["os"][:6], "second")
    assert [d.reason for d in report(project).ledger.decisions.wontfix] == ["second"]
    assert reopen(open_disk(project.root), found["os"]).status == "open"
    with pytest.raises(DeburrError, match=r"remove it from main\.py:2"):
        reopen(open_disk(project.root), found["re"])


def test_the_first_format_still_opens(project):
    found = project.write(SHOP).scan()["findings"]
    old = [finding | {"id": f"old-{finding['symbol']}", "narrative": None} for finding in found]
    item = {"id": "old-route", "cluster": "", "status": "blocked", "plan_pos": 1, "reason": "no"}
    decision = {"path": "shop/orders.py", "detector": "unused-import", "symbol": "os"}
    records = {
        "state": {"entries": [{"finding": finding, "config": "x"} for finding in old]},
        "plan": {"items": [item]},
        "decisions": {"wontfix": [decision | {"fingerprint": "f", "reason": "why not"}]},
    }
    for name, record in records.items():
        (project.root / f".deburr/{name}.json").write_text(json.dumps({"format": 1} | record))
    now = report(edit(project, '"shipped"', '"sent"', "shop/orders.py"))
    assert [(f.id, f.status) for f in now.findings] == [
        ("old-route", "open"),
        ("old-os", "wontfix"),
    ]
    assert now.ledger.plan.blocked == {"old-route": "no"}


def test_a_scan_that_changes_nothing_writes_nothing(project):
    def stamps():
        files = (project.root / ".deburr").glob("*.json")
        return {file.name: (file.stat().st_mtime_ns, file.stat().st_ino) for file in files}

    decline(open_disk(project.write(SHOP).root), ids(project)["os"], "for its effect")
    before = stamps()
    report(project)
    assert stamps() == before and len(before) == 5
