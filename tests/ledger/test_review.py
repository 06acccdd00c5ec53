import json
import re

import pytest

from deburr.review.run import review
from deburr.system.stopping import Stopper
from deburr.tracking.scan import decline, open_disk
from support.ledgers import edit, report
from support.model_server import Reply, answer

SHOP = """
    #- main.py
    import os


    def get_total(cart):
        cart.clear()
        return 0


    def other():
        return 1


    print(get_total([]), other())
"""


def remark(**fields):
    usual = {"kind": "misleading-name", "line": 5, "quote": "    cart.clear()"}
    return usual | {"message": "a getter empties the cart", "why": "W", "how": "H"} | fields


def reviewed(project, model, *remarks, paths=(), tokens=100_000, **fields):
    model.replies = [answer(remarks=list(remarks), **fields)]
    return review(open_disk(project.root), paths, Stopper(), tokens)


def notes(project):
    return [finding for finding in report(project).findings if finding.detector == "review"]


def test_a_review_tells_the_story_of_a_finding_and_adds_its_own(project, model):
    before = report(project.write(SHOP))
    told = [{"id": before.actionable[0].id, "why": "Nothing here needs os.", "how": "Drop it."}]
    model.replies = [answer(narratives=told, remarks=[remark()])]
    shown = project.run("review").stdout
    assert "Why: Nothing here needs os." in shown and "a getter empties the cart" in shown
    after = project.scan()
    assert [f["narrative"]["why"] for f in after["findings"]] == ["Nothing here needs os.", "W"]
    assert (after["findings"][1]["line"], after["findings"][1]["column"]) == (5, 5)
    assert after["score"]["strict"] < before.score.strict
    assert "5|    cart.clear()" in model.prompt(0)


@pytest.mark.parametrize(
    "fault",
    [
        {"quote": "cart.reset()"},
        {"quote": "cart.clear"[:4]},
        {"quote": 'cart.clear("")'},
        {"line": 13},
        {"line": -5},
        {"quote": ""},
        {"message": " "},
    ],
)
def test_a_remark_that_does_not_quote_its_place_is_dropped(project, model, fault):
    tally = reviewed(project.write(SHOP), model, remark(**fault))
    assert (tally.added, tally.dropped, notes(project)) == (0, 1, [])


def test_a_quote_of_several_lines_holds_in_a_file_with_other_line_ends(project, model):
    text = project.write(SHOP).read("main.py").replace("cart", "käse")
    (project.root / "main.py").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    reviewed(project, model, remark(line=6, quote="käse.clear()\n    return 0"))
    assert [(found.line, found.end_line) for found in notes(project)] == [(5, 6)]


def test_unchanged_code_is_not_asked_about_again(project, model):
    reviewed(project.write(SHOP), model, remark())
    debt, [found] = report(project).debt, notes(project)
    edit(project, "    ", "\t")
    (project.root / "main.py").rename(project.root / "app.py")
    assert reviewed(project, model, mended=[found.id]).cached == 1 == len(model.requests)
    assert [(f.id, f.file, f.status) for f in notes(project)] == [(found.id, "app.py", "open")]
    assert report(project).debt == debt


def test_an_edit_elsewhere_lets_no_review_take_a_finding_back(project, model):
    reviewed(project.write(SHOP), model, remark(severity="high"))
    debt, [found] = report(project).debt, notes(project)
    edit(project, "return 1", "return 2")
    again = remark(severity="low", quote="cart.clear()\n    return 0", earlier=found.id)
    assert reviewed(project, model, again, mended=[found.id]).asked == 1
    assert report(project).debt == debt and len(notes(project)) == 1


def test_nor_does_a_move_of_the_function_to_another_file(project, model):
    reviewed(project.write(SHOP), model, remark())
    debt, [found] = report(project).debt, notes(project)
    function = "def get_total(cart):\n    cart.clear()\n    return 0\n"
    edit(project, function, "from carts import get_total\n").write(f"#- carts.py\n{function}")
    reviewed(project, model, mended=[found.id])
    assert [(f.id, f.file, f.status) for f in notes(project)] == [(found.id, "carts.py", "open")]
    assert report(project).debt == debt


def test_losing_the_reviews_resolves_nothing(project, model):
    reviewed(project.write(SHOP), model, remark())
    strict = report(project).debt.strict
    (project.root / ".deburr/reviews.json").unlink()
    reviewed(project, model)
    assert report(project).debt.strict == strict


def test_only_a_review_of_changed_code_resolves_a_finding(project, model):
    reviewed(project.write(SHOP), model, remark())
    strict, [found] = report(project).debt.strict, notes(project)
    edit(project, "return 0", "return -0")
    assert [f.status for f in notes(project)] == ["stale"]
    assert report(project).debt.strict == strict
    reviewed(project, model)
    assert found.id in model.prompt(1) and [f.status for f in notes(project)] == ["open"]

    edit(project, "get_total", "empty_cart")
    assert reviewed(project, model, mended=[found.id]).cleared == 1
    assert [f.status for f in notes(project)] == ["resolved"]
    assert report(project).debt.strict < strict

    # Back on the other branch, and then an edit that no review has seen.
    project.write(SHOP)
    assert [(f.id, f.status) for f in notes(project)] == [(found.id, "open")]
    edit(project, "return 0", "return +0")
    assert [f.status for f in notes(project)] == ["stale"]


def test_a_finding_of_the_review_can_be_declined(project, model):
    reviewed(project.write(SHOP), model, remark())
    decline(open_disk(project.root), notes(project)[0].id, "callers expect it")
    edit(project, "import os\n", "")
    assert [(f.line, f.status) for f in notes(project)] == [(4, "wontfix")]


def test_tokens_bound_a_review_and_the_next_goes_on(project, model):
    for name in "abcd":
        project.write(f"#- {name}.py\nprint('{name}')\n")
    model.replies = [Reply("{}", tokens=(1700, 200))]
    first = review(open_disk(project.root), (), Stopper(), 4000)
    assert 0 < first.asked < 4 and first.tokens <= 4000 and "tokens ran out" in first.describe()
    second = review(open_disk(project.root), (), Stopper(), 100_000)
    assert (second.cached, second.left, len(model.requests)) == (first.asked, 0, 4)


def test_a_long_file_goes_in_pieces_that_hold_each_line_once(project, model):
    body = "".join(f"def f{n}():\n    return {'x' * 100!r}\nprint(f{n})\n" for n in range(400))
    assert reviewed(project.write(body), model).asked > 1
    pieces = sorted(
        [int(n) for n in re.findall(r"^(\d+)\|", model.prompt(at), re.M)]
        for at in range(len(model.requests))
    )
    assert [n for piece in pieces for n in piece] == list(range(1, 1201))
    assert all(piece[0] % 3 == 1 for piece in pieces)


def test_only_the_named_path_is_sent_and_no_secret_or_excluded_file(project, model):
    project.write(
        '#- a/x.py\nDB_PASSWORD = "plum-Tree-41"\nprint(DB_PASSWORD)\n#- ab.py\nprint()\n'
    )
    project.write('#- a/y.py\nprint(3)\n#- deburr.toml\nexclude = ["y.py"]\n')
    project.append("deburr.toml", 'disable = ["hardcoded-secret"]\n')
    quoting = remark(line=1, quote='DB_PASSWORD = "plum-Tree-41"')
    assert reviewed(project, model, quoting, paths=["a"]).dropped == 1
    assert len(model.requests) == 1 and "plum" not in json.dumps(model.requests)


@pytest.mark.parametrize(
    ("reply", "status", "cause"),
    [(Reply("no JSON"), 1, "not the JSON"), (Reply("bad key", status=401), 3, "refused the key")],
)
def test_a_failed_request_is_named_and_not_remembered(project, model, reply, status, cause):
    model.replies = [reply]
    assert cause in project.write(SHOP).run("review", status=status).stdout
    assert reviewed(project, model, remark()).added == 1


def test_without_a_model_the_detectors_tell_the_story(project, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    shown = project.write(SHOP).run("review", "main.py").stdout
    assert "How: Remove the name from the import." in shown and "No model is set up" in shown
