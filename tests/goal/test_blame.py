"""Which fix a refusal is held against, and for how long."""

import threading
from dataclasses import replace

import pytest

from deburr.goal.goal import Checking, Committed, Kept, Notice, Refused, Writing
from deburr.ledger.ledger import read_ledger
from deburr.tracking.plan import unblock
from deburr.tracking.scan import open_disk
from support.goals import PYTHON, TWO_IMPORTS, committed, git, run, tangles, untangled, untangler
from support.model_server import Reply, code, edit, veto
from support.platforms import once_gone, python
from support.projects import SWALLOWS

CHECK = (f"{PYTHON} main.py",)
KEEP_RE = (once_gone("import re", "sys.exit('it is needed')"),)
FOUR = {"alpha": "a.m", "beta": "b.m", "gamma": "c.m", "delta": "d.m"}


def test_a_guilty_finding_is_blocked_in_later_runs_until_it_is_reopened(project):
    run(project.write(TWO_IMPORTS), checks=KEEP_RE)
    [(guilty, why)] = read_ledger(project.root).plan.blocked.items()
    again = run(project)
    assert "it is needed" in why and f"deburr reopen {guilty}" in again.reason
    assert (again.result.turns, project.read("main.py")) == (0, "import re\n\nprint(1)\n")
    unblock(open_disk(project.root), guilty)
    assert run(project).outcome == "met"


def test_a_blocked_function_is_tried_again_once_it_has_changed(project, model):
    model.replies = [untangler(["grade"], wrong=["grade"])]
    run(tangles(project, {"grade": "m"}), checks=CHECK)
    model.replies = [untangler(["grade"])]
    assert (run(project, checks=CHECK).outcome, len(model.requests)) == ("no-progress", 3)
    project.write("#- m.py\n" + project.read("m.py").replace("if a:", "if a and c:"))
    assert run(project, checks=CHECK).outcome == "met"


def test_a_check_that_breaks_by_itself_blocks_nothing(project):
    def break_it(event):
        if isinstance(event, Writing):
            (project.root.parent / "down").touch()

    ran = run(project.write(TWO_IMPORTS), break_it, checks=("test ! -e ../down",))
    assert "fails without any fix" in ran.reason and not read_ledger(project.root).plan.blocked


def test_a_flaky_check_costs_no_fix(project):
    check = python("open('../n', 'ab', 0).write(b'x'); sys.exit(os.path.getsize('../n') == 2)")
    ran = run(project.write(TWO_IMPORTS), checks=(check,))
    assert ran.outcome == "met" and "flaky" in ran.of(Notice)[0].text


@pytest.mark.posix
def test_tests_that_were_red_before_stop_nothing_even_after_a_turn_is_taken_back(project):
    cases = '<testcase name="a"/><testcase name="b"><failure/></testcase>'
    check = f"echo '<testsuite>{cases}</testsuite>' > $DEBURR_JUNIT; false"
    hook = '[[hooks]]\nevent = "turn-end"\ncommand = "grep -q import main.py"\n'
    project.write(f"#- main.py\nimport os\ndef _old(): ...\nprint(1)\n#- deburr.toml\n{hook}")
    ran = run(project, checks=(check,))
    assert project.read("main.py") == "import os\nprint(1)\n"
    assert "1 test failed before the run" in ran.reason


def test_the_plan_shows_what_the_model_is_at(project, model):
    def statuses():
        return [item.status for item in read_ledger(project.root).plan.items]

    seen = []
    model.replies = [lambda prompt: seen.extend(statuses()) or Reply(status=401)]
    run(tangles(project, {"grade": "m"}), checks=CHECK)
    assert (seen, statuses()) == (["in_progress"], ["todo"])


def test_the_formatters_work_is_part_of_the_step(project):
    project.write(
        f'#- main.py\n{TWO_IMPORTS}#- deburr.toml\nformatter = "sed -i s/1/\\\\\\\\x201/"\n'
    )
    ran = run(committed(project), commit=True)
    assert "+print( 1)" in ran.of(Kept)[0].diff
    assert git(project, "show", "HEAD:main.py") == project.read("main.py") == "print( 1)\n"


def test_a_veto_comes_before_the_write_and_is_the_next_hint(project, model):
    model.replies, model.verdicts = [code(untangled("grade"))], [veto("it drops a branch")]
    ran = run(tangles(project, {"grade": "m"}), checks=CHECK)
    assert (len(model.requests), len(ran.of(Checking))) == (3, 1)
    assert "it drops a branch" in model.prompt(1)


def test_one_clusters_fixes_are_checked_together_and_the_wrong_one_is_found(project, model):
    names = dict.fromkeys(FOUR, "m")
    model.replies = [untangler(names)]
    needs_beta = "grep -A1 'def beta' m.py | grep -q 'if a:'"
    ran = run(committed(tangles(project, names)), checks=(needs_beta,), commit=True)
    assert len(ran.of(Refused)[0].findings) == 4 and len(model.requests) == 3 + 3
    assert (project.symbols(), len(ran.of(Committed))) == (["beta"], 3)


def test_a_hopeless_cluster_does_not_starve_the_others(project, model):
    model.replies = [untangler(FOUR, wrong=["alpha"])]
    assert run(tangles(project, FOUR), checks=CHECK).result.resolved == 3


def test_jobs_ask_at_once_and_the_whole_is_checked_once(project, model):
    together, mend = threading.Barrier(4, timeout=60), untangler(FOUR)
    model.replies = [lambda prompt: mend(prompt) if together.wait() >= 0 else None]
    ran = run(committed(tangles(project, FOUR)), checks=CHECK, jobs=4, commit=True)
    assert (ran.outcome, ran.result.turns) == ("met", 1)
    assert (len(ran.of(Checking)), len(ran.of(Committed))) == (2, 4)


def test_fixes_that_pass_alone_and_fail_together_are_not_both_kept(project, model):
    model.replies = [untangler(FOUR)]
    either = 'grep -q "if a:" a/m.py b/m.py'
    assert run(tangles(project, FOUR), checks=(either,), jobs=4).result.resolved == 3


def test_jobs_share_the_token_bound_and_what_was_paid_for_lands(project, model):
    mend = untangler(FOUR)
    model.replies = [lambda prompt: replace(mend(prompt), tokens=(500, 3500))]
    result = run(tangles(project, FOUR), checks=CHECK, jobs=4, max_tokens=9_000).result
    assert result.outcome == "bound" and result.tokens <= 9_000 and result.resolved


def test_a_fault_of_the_api_blocks_no_finding_for_good(project, model, monkeypatch):
    monkeypatch.setattr("deburr.model.client.FIRST_PAUSE_SECONDS", 0)
    model.replies = [Reply(status=529)]
    assert "529" in run(tangles(project, {"grade": "m"}), checks=CHECK).reason
    assert not read_ledger(project.root).plan.blocked


def test_a_refused_key_ends_the_run_and_the_fixes_before_it_land(project, model):
    names = dict.fromkeys(FOUR, "m")
    model.replies = [untangler(names), Reply(status=401)]
    ran = run(tangles(project, names), checks=CHECK)
    assert (ran.outcome, ran.result.resolved, len(model.requests)) == ("blocked", 1, 2)


def test_a_run_that_stalls_leaves_the_next_one_other_work(project, model):
    model.replies = [untangler(FOUR, wrong=FOUR)]
    assert "1 not reached" in run(tangles(project, FOUR), checks=CHECK, jobs=1).reason
    model.replies = [untangler(FOUR)]
    assert run(project, checks=CHECK).result.resolved == 1


def test_a_giant_function_shrinks_over_more_turns_than_it_has_attempts(project, model):
    def block(number):
        return "".join(
            f"    if a == {number * 10 + n}:\n        print(a ** {n})\n        print()\n"
            for n in range(8)
        )

    def extract(prompt):
        step = len(model.requests) - 1
        calls = "".join(f"    _part_{number}(a)\n" for number in range(step + 1))
        rest = "".join(map(block, range(step + 1, 6)))
        return code(f"def giant(a):\n{calls}{rest}\n\ndef _part_{step}(a):\n{block(step)}")

    project.write(f"def giant(a):\n{''.join(map(block, range(6)))}\n\ngiant(1)\n")
    project.write('#- deburr.toml\ndisable = ["duplicate-code"]\n')
    # A limit that the user sets holds even for a flat function.
    project.append("deburr.toml", "[thresholds]\ncyclomatic = 14\n")
    model.replies = [extract]
    ran = run(project, checks=CHECK, detectors=("complexity",))
    assert (ran.outcome, ran.result.turns, ran.of(Refused)) == ("met", 5, [])


def test_behaviour_may_change_only_where_some_projects_check_reaches(project, model):
    config = '#- deburr.toml\n[[project-checks]]\nfolder = "a"\nchecks = ["test -f m.py"]\n'
    project.write(
        f"#- main.py\nimport a.m, b.m\nprint(a, b)\n#- a/m.py\n{SWALLOWS}#- b/m.py\n{SWALLOWS}"
    )
    model.replies = [edit("a/m.py", "    except Exception:", "    except KeyError:")]
    ran = run(project.write(config), detectors=("swallowed-error",))
    assert [kept.files for kept in ran.of(Kept)] == [
        ("a/m.py",)
    ] and "1 needs a model (deburr can't verify" in ran.reason


def test_a_linters_finding_counts_and_only_the_linter_clears_it(project, model):
    config = (
        '[linters.ruff]\ncommand = "ruff check --isolated -n --select E711 --output-format sarif"\n'
    )
    project.write(f"#- main.py\nimport sys\n\nprint(sys.stdin == None)\n#- deburr.toml\n{config}")
    tried = ("print(None == sys.stdin)", "print(sys.stdin is None)")
    model.replies = [edit("main.py", "print(sys.stdin == None)", line) for line in tried]
    ran = run(project, checks=CHECK, detectors=("ruff",))
    assert (ran.outcome, ran.result.resolved) == ("met", 1)
    assert "lint: ruff:E711" in ran.of(Refused)[0].reason
    project.write(f"#- deburr.toml\n{config.replace('--isolated', '--no-such-option')}")
    assert run(project, checks=CHECK).outcome == "blocked"


def test_identical_findings_in_one_file_are_bisected_apart(project):
    functions = "".join(f"def {name}():\n    import os\n    return 1\n\n\n" for name in "ab")
    project.write(f"{functions}print(a(), b())\n")
    check = python("sys.exit('import os' not in open('main.py').readlines()[1])")
    ran = run(project, checks=(check,), max_minutes=0.3)
    assert [len(refused.findings) for refused in ran.of(Refused)] == [2, 1]
    assert project.read("main.py").count("import os") == 1
