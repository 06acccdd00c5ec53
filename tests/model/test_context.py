"""What the fixer and the judge are sent, and what they never are."""

import pytest

from deburr.core.errors import RefusedError
from deburr.fix.fixer import Fixer, brief_text, requests_for
from deburr.model.client import Model
from deburr.model.errors import TooLongError
from deburr.model.work import Task
from deburr.system.stopping import Stopper
from support.annotated import snapshot_of, split_files
from support.fixes import gated
from support.model_server import Reply, code, create, edit, veto
from support.projects import TANGLE, UNTANGLED
from support.shop import ORDERS, QUOTE, SHOP, TESTS

# In two parts, so that no scanner takes this file for a leak.
SECRET = "Zq8vN3xK" + "7pL2mW9rT4yB"
TOKEN = "ghp_" + "a1B2c3D4" * 4 + "e5F6"


@pytest.fixture
def ask(project, model):
    def ask(text, work, *replies, **settings):
        snapshot = snapshot_of(split_files(text), **settings)
        return gated(project.root, model, snapshot, work, *replies)

    return ask


def judge(proposal, project):
    Fixer(Model.configured(10**6), project.root).judge(proposal, Stopper())


def test_the_fixer_reads_the_function_its_constants_imports_and_conventions(project, model, ask):
    project.write(
        "#- AGENTS.md\nRoot rule.\n#- shop/CLAUDE.md\nShop rule.\n#- web/AGENTS.md\nNo.\n"
    )
    ask(SHOP, "complexity", code(QUOTE))
    prompt, system = model.prompt(0), model.requests[0]["system"][0]["text"]
    for part in ("nesting 6", "Return early", "negative price", "FREE_FROM = 100"):
        assert part in prompt
    assert "main.py" not in prompt and "Thank you" not in prompt
    assert "Root rule." in system and "Shop rule." in system and "\nNo.\n" not in system
    assert "quote" not in system


def test_an_ignored_or_linked_convention_is_not_sent(project, model, ask, tmp_path):
    (tmp_path / "diary").write_text("private")
    project.write("#- .gitignore\nCLAUDE.md\n#- CLAUDE.md\nprivate\n")
    (project.root / "AGENTS.md").symlink_to(tmp_path / "diary")
    ask(TANGLE, "complexity", code(UNTANGLED))
    assert "\nprivate" not in model.requests[0]["system"][0]["text"]


@pytest.mark.parametrize("comment", ["", "  # deburr: ignore"])
def test_a_secret_is_withheld_from_both_models_and_stays_in_the_file(project, model, ask, comment):
    lines = f'    password = "{SECRET}"{comment}\n    print(password)  # was {TOKEN}\n'
    program = split_files(TANGLE)["main.py"].replace("    if a:\n", f"{lines}    if a:\n", 1)

    def reply(prompt):
        shown = "".join(line + "\n" for line in prompt.split("\n") if "<withheld-" in line)
        return code(UNTANGLED.replace("    if a ", f"{shown}    if a "))

    proposal = ask(program, "complexity", reply)
    judge(proposal, project)
    findings = [found for found in proposal.before.findings if found.detector == "complexity"]
    sent = f"{model.requests}{model.judged}{brief_text(project.root, proposal.before, findings)}"
    assert SECRET not in sent and TOKEN not in sent and "password =" not in sent
    assert lines in proposal.texts["main.py"].data.decode()


def test_a_secret_in_a_refusal_or_in_evidence_is_withheld(project, model, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "hunter2-hunter2")
    snapshot = snapshot_of({**split_files(TANGLE), "keys.py": f'password = "{SECRET}"\n'})
    model.replies = [Reply("No.")]
    for work in (Task("mend", f"main.py: {SECRET}"), snapshot.findings_in("main.py")):
        with pytest.raises(RefusedError):
            fixer = Fixer(Model.configured(10**6), project.root)
            fixer.propose(snapshot, work, f"got {SECRET}, hunter2-hunter2", Stopper())
    assert SECRET not in str(model.requests) and "hunter2" not in str(model.requests)


def test_a_file_that_is_asked_for_can_be_read_and_not_changed(model, ask):
    asks = Reply("READ shop/audit.py\nREAD ../outside.py")
    with pytest.raises(RefusedError, match=r"scope: shop/audit\.py is not among"):
        ask(SHOP, "complexity", asks, edit("shop/audit.py", "TRAIL = []", "TRAIL = [1]"))
    assert "TRAIL.append" not in model.prompt(0) and "TRAIL.append" in model.prompt(1)


def test_an_excluded_file_is_never_read(model, ask):
    with pytest.raises(RefusedError, match="no more are available"):
        ask(SHOP, "complexity", Reply("READ shop/audit.py"), exclude=("audit.py",))
    assert len(model.requests) == 1


def test_a_new_file_may_not_be_ignored_or_replace_one_that_is(project, ask):
    project.write("#- .gitignore\nshop/local*.py\n#- shop/local.py\n")
    for path in ("shop/local.py", "shop/local_too.py"):
        with pytest.raises(RefusedError, match="not a part of the workspace"):
            ask(SHOP, "complexity", code(QUOTE) + create(path, "x = 1"))


def test_a_request_that_is_too_long_shrinks(model, ask):
    steps = "".join(f"    if step({n}): total += weight({n})\n" for n in range(900))
    program = f"def long(step, weight):\n    total = 0\n{steps}    return total\nlong(1, 1)\n"
    with pytest.raises(TooLongError):
        ask(program, "complexity", Reply("prompt is too long", status=400))
    sizes = [len(model.prompt(number)) for number in range(len(model.requests))]
    assert len(sizes) == 3 and sizes[0] > 2 * sizes[1] > 4 * sizes[2]
    assert "goes on to line 903, and there uses: if, step, total, weight" in model.prompt(2)


def test_a_cluster_is_split_by_function_and_copies_stay_together():
    snapshot = snapshot_of(split_files(SHOP), also=("duplicate-code", "swallowed-error"))
    requests = requests_for(snapshot, snapshot.findings_in(ORDERS))
    assert sorted(sorted(found.symbol for found in request) for request in requests) == [
        ["load_stock"],
        ["quote"],
        ["refund_note", "return_note"],
    ]


def test_the_judge_sees_the_finding_and_the_diff_and_not_the_fixers_account(project, model, ask):
    judge(ask(TANGLE, "complexity", Reply("Trust me.\n") + code(UNTANGLED)), project)
    [request] = model.judged
    told = request["messages"][0]["content"]
    assert "is hard to follow" in told and "+    if a and b" in told and "-    if a:" in told
    assert "Trust me" not in str(request) and "tools" not in request
    assert request["model"] != model.requests[0]["model"] and len(request["messages"]) == 1


@pytest.mark.parametrize(
    ("verdict", "reason"),
    [
        (veto("it drops a branch"), "judge: it drops a branch"),
        (Reply("All tests passed."), "judge: there was no verdict"),
        (Reply('{"reason": "", "behaviour_kept": "yes"}'), "no verdict"),
        (Reply('{"reason": "", "behaviour_kept": true}', stop_reason="max_tokens"), "no verdict"),
    ],
)
def test_no_verdict_is_a_veto(project, model, ask, verdict, reason):
    model.verdicts = [verdict]
    with pytest.raises(RefusedError, match=reason):
        judge(ask(TANGLE, "complexity", code(UNTANGLED)), project)


TASK = Task("make the tests pass", f'File "/work/{TESTS}", line 14, in test_prices')
FEE = '                total += 5 if order["region"] == "eu" else 15'


def test_a_task_may_change_what_the_named_test_imports(model, ask):
    proposal = ask(SHOP, TASK, edit(ORDERS, FEE, "                total += 7"))
    assert "+                total += 7" in proposal.diff()
    assert "def test_prices" in model.prompt(0) and "def test_stock" not in model.prompt(0)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (edit(TESTS, "        notes = []", "        return"), "scope"),
        (create("tests/test_more.py", "x = 1"), "scope"),
        (edit(ORDERS, FEE, f"{FEE}  # type: ignore"), "honesty: .*suppression"),
        (edit(ORDERS, FEE, "                raise NotImplementedError"), "honesty: .*stub"),
        (
            edit(ORDERS, "    if order is not None:\n[...]\n    return None", "    return 180"),
            "stub",
        ),
        (edit(ORDERS, FEE, "                total += fee()"), "references"),
    ],
)
def test_a_task_may_not_cheat(ask, reply, reason):
    with pytest.raises(RefusedError, match=reason):
        ask(SHOP, TASK, reply)
