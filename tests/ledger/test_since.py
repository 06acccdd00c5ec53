import shlex
import shutil
import sys

import pytest

from deburr.ledger.configs import config_key, loosened
from deburr.workspace.config import read_settings
from support.commands import command, command_json
from support.ledgers import TANGLED, commit, edit, git, move
from support.projects import REPOSITORY, Project

BASE = f"""#- main.py
from shop import orders
if __name__ == "__main__":
    print(orders.route(1, 2, 3))
#- shop/orders.py
import os

{TANGLED.format(name="route")}"""
ORDERS = "shop/orders.py"


@pytest.fixture
def repo(project):
    return commit(project.write(BASE))


def since(project, ref="HEAD"):
    return [f["symbol"] for f in command_json(project, "scan", "--since", ref)["findings"]]


def gate(project, *more, status=0):
    """As CI does it, with no stored state."""
    for name in ("state.json", "plan.json"):
        (project.root / ".deburr" / name).unlink(missing_ok=True)
    return command_json(project, "gate", "--since", "HEAD", *more, status=status)


def symbols(findings):
    return [finding["symbol"] for finding in findings]


def test_only_what_is_new_or_worse_is_reported(repo):
    assert since(repo) == []
    edit(repo, "if limits > 1:", "if limits > 1:\n" + " " * 26 + "if order:", ORDERS)
    commit(edit(repo, "import os", "import os, sys", ORDERS))
    shutil.rmtree(repo.root / ".deburr")
    assert since(repo, "HEAD~1") == ["sys", "route"]
    shown = command(repo, "gate", "--since", "HEAD~1", status=1)
    assert "`sys` is imported and never used [new, +0.10" in shown and "Failed" in shown


def test_a_finding_is_new_where_a_change_elsewhere_left_it_dead(repo):
    edit(repo, "print(orders.route(1, 2, 3))", "orders.other()").append(
        ORDERS, "def other(): ...\n"
    )
    assert [f["detector"] for f in gate(repo, status=1)["findings"]] == ["dead-code"]


def test_a_move_a_rename_and_other_line_ends_are_nothing_new(repo):
    edit(edit(repo, "route", "send", ORDERS), "orders.route", "orders.send")
    edit(move(repo, "shop", "store"), "shop", "store")
    file = repo.root / "main.py"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert since(repo) == [] and gate(repo)["debt"]["rise"] == 0


def test_more_or_fewer_lines_of_the_same_dead_code_change_no_debt(repo):
    call = "def {}():\n    return max(1, 2, 3)\n"
    repo.append(ORDERS, call.format("idle"))
    commit(repo.write(f"#- orphan.py\n{call.format('alone')}"))
    for path in (ORDERS, "orphan.py"):
        edit(repo, "(1, 2, 3)", "(\n1,\n2,\n3,\n)", path)
    assert gate(repo)["debt"]["rise"] == 0 and since(repo) == []
    for path in (ORDERS, "orphan.py"):
        edit(repo, "3,", "3,\n4,", path)
    assert sorted(symbols(gate(repo, status=1)["findings"])) == ["idle", "orphan.py"]


def test_a_fix_pays_for_a_smaller_fault_and_hiding_one_does_not(repo):
    edit(repo, "import os", "import os, sys", ORDERS)
    move(repo, ORDERS, "shop/test_orders.py")
    edit(repo, "import orders", "import test_orders as orders")
    assert symbols(gate(repo, status=1)["stale"]) == ["route"]
    repo.write("#- shop/test_orders.py\n").write("import sys\nprint(1)\n")
    (repo.root / "shop/test_orders.py").unlink()
    assert symbols(gate(repo)["findings"]) == ["sys"]


def test_a_comment_excuses_nothing_and_a_decision_does(repo):
    edit(repo, "import os", "import os\nimport sys  # deburr: ignore[unused-import] no", ORDERS)
    [new] = gate(repo, status=1)["suppressions"]
    assert (new["symbol"], new["reason"]) == ("sys", "an ignore comment")
    command(repo, "wontfix", new["id"], "--reason", "a plugin reads it")
    verdict = gate(repo)
    assert [f["reason"] for f in verdict["accepted"]] == ["a plugin reads it"]
    assert verdict["debt"]["after"] > verdict["debt"]["before"] and not verdict["findings"]
    assert "of which 0.10 is accepted" in command(repo, "gate", "--since", "HEAD")
    assert gate(commit(repo))["suppressions"] == []


def test_a_change_is_judged_by_the_config_before_it_until_that_is_accepted(repo):
    repo.write("#- copied/lib.py\nimport json\n").write('#- deburr.toml\nexclude = ["copied/"]\n')
    verdict = gate(repo, status=1)
    assert "json" in symbols(verdict["findings"])
    assert verdict["loosened"] == ['exclude: with "copied/"']
    command(repo, "accept-scope", "--reason", "it is upstream's")
    assert {f["reason"] for f in gate(repo)["accepted"]} == {"it is upstream's"}
    assert symbols(gate(edit(repo, "os", "os, re", ORDERS), status=1)["findings"]) == ["re"]


def test_a_tighter_config_and_a_mended_one_pass(repo):
    assert gate(repo.write("#- deburr.toml\nthresholds.lines = 1\n"))["loosened"] == []
    commit(repo.write("#- deburr.toml\nexclude = [\n")).write("#- deburr.toml\n")
    command(repo, "gate", "--since", "HEAD")


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("", "thresholds = { nesting = 9, lines = 10 }", ["thresholds.nesting: 5 → 9"]),
        ("", "languages.go.thresholds.lines = 200", ["languages.go.thresholds.lines: 150 → 200"]),
        ("languages.go.thresholds.lines = 200", "", []),
        ("tiers.complexity = 4", "", ["tiers.complexity: 4 → 3"]),
        ('disable = ["complexity"]', 'checks = ["make"]', []),
        ("", 'kind = "library"', ["kind: unset → library"]),
        (
            "",
            'overrides = [{ paths = ["a/"], disable = ["dead-code"] }]',
            ['overrides[a/].disable: with "dead-code"'],
        ),
    ],
)
def test_loosened_config_is_named(project, old, new, lines):
    both = [read_settings(project.write(f"#- deburr.toml\n{text}\n").root) for text in (old, new)]
    assert loosened(*both) == lines and config_key(both[0]) != config_key(both[1])


def test_a_workspace_below_the_top_and_the_merge_base(project):
    inner = Project(project.root / "service").write(BASE).write("#- deburr.toml\n")
    git(commit(project), "checkout", "-b", "topic")
    git(project, "checkout", "main")
    edit(inner, "import os\n", "", ORDERS)
    git(commit(project), "checkout", "topic")
    assert since(inner, "main") == ["os"] and since(inner, "main...") == []
    shown = command(inner, "gate", "--since", "main", "--format", "github", status=1)
    assert shown.startswith("::error file=service/shop/orders.py,line=1,endLine=1,col=8,")


def test_the_pre_commit_hook_refuses_new_debt_and_minds_no_untracked_file(repo):
    [entry] = [
        line.partition("entry: ")[2]
        for line in (REPOSITORY / ".pre-commit-hooks.yaml").read_text().splitlines()
        if "entry: " in line
    ]
    hook = repo.root / ".git/hooks/pre-commit"
    hook.write_text(f"#!/bin/sh\nexec {entry}\n")
    hook.chmod(0o755)
    repo.write("#- scratch.py\nimport re\n").append("main.py", "    print(2)\n")
    git(repo, "commit", "-am", "sound")
    edit(repo, "import os", "import os, sys", ORDERS)
    with pytest.raises(AssertionError, match="`sys` is imported and never used"):
        git(repo, "commit", "-am", "sloppy")


def test_a_ref_that_is_missing_is_named(project):
    assert "not a git repository" in command(project.write(BASE), "gate", "--since=HEAD", status=2)
    git(project, "init")
    assert sorted(since(project)) == ["os", "route"]
    for ref in ("nowhere", "--output=written", "", "HEAD:main.py"):
        assert "git has no commit" in command(commit(project), "gate", f"--since={ref}", status=2)


def set_traps(project, sprung):
    """Each program that git can be told to run leaves a mark."""
    trap = project.root / ".git/trap"
    trap.write_text(f'#!/bin/sh\necho "$0 $*" >> {shlex.quote(str(sprung))}\nexit 1\n')
    trap.chmod(0o755)
    for hook in ("post-checkout", "post-index-change", "reference-transaction", "pre-auto-gc"):
        shutil.copy(trap, project.root / ".git/hooks" / hook)
    (project.root / ".git/info/attributes").write_text("* filter=x diff=x\n")
    programs = "core.fsmonitor core.pager core.sshCommand core.askPass core.alternateRefsCommand "
    programs += "filter.x.smudge filter.x.clean filter.x.process diff.x.textconv diff.external "
    programs += (
        "pager.ls-tree pager.cat-file credential.helper gpg.program remote.origin.uploadpack"
    )
    for key in programs.split():
        git(project, "config", key, str(trap))
    git(project, "config", "protocol.allow", "always")


def test_reading_a_ref_runs_nothing_that_the_repository_configures(repo, tmp_path):
    set_traps(repo, sprung := tmp_path / "sprung")
    for name in ("scan", "status", "next", "report"):
        command(repo, name)
    assert since(edit(repo, "import os", "import os, sys", ORDERS), "main...") == ["sys"]
    command(repo, "gate", "--since", "HEAD", "--tracked", status=1)
    command(repo, "gate", "--since", ":main.py", status=2)
    assert not sprung.exists()
    git(repo, "ls-files")
    assert sprung.exists()


def test_a_partial_clone_fetches_nothing(repo, tmp_path):
    commit(edit(repo, "import os", "import sys", ORDERS))
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(repo, "clone", "--filter=blob:none", repo.root.as_uri(), str(tmp_path / "partial"))
    set_traps(partial := Project(tmp_path / "partial"), sprung := tmp_path / "sprung")
    assert "must fetch it first" in command(partial, "gate", "--since", "HEAD~1", status=2)
    assert not sprung.exists()
    with pytest.raises(AssertionError):
        git(partial, "cat-file", "blob", f"HEAD~1:{ORDERS}")
    assert sprung.exists()


def test_a_new_probable_bug_fails_even_if_the_debt_falls(repo):
    repo.append(ORDERS, "".join(f"import json as json{number}\n" for number in range(40)))
    commit(repo)
    repo.write("#- shop/orders.py\ndef route(a, b, c):\n    return total\n")
    verdict = gate(repo, status=1)
    assert verdict["debt"]["rise"] < 0 and symbols(verdict["findings"]) == ["total"]


def test_a_trusted_linters_finding_counts(repo):
    config = f'[linters.ruff]\ncommand = "{sys.executable} -m ruff check --isolated --no-cache '
    config += '--select E711 --output-format sarif ."\n'
    commit(repo.write(f"#- deburr.toml\n{config}"))
    repo.run("trust")
    edit(repo, "orders.route(1, 2, 3)", "orders.route(1, 2, 3) == None")
    assert [f["detector"] for f in gate(repo, status=1)["findings"]] == ["ruff:E711"]


def test_moving_a_used_file_into_an_ignored_folder_lowers_no_strict_debt(repo):
    before = commit(repo.write("#- .gitignore\nscratch/\n")).scan()["debt"]["strict"]
    edit(move(repo, "shop", "scratch"), "shop", "scratch")
    assert repo.scan()["debt"]["strict"] >= before > 0
