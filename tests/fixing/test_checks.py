"""Checks against a baseline. The runner here writes JUnit XML, as any real one can."""

import subprocess
from dataclasses import replace

import pytest

from deburr.fixing.checks import Baseline, Checks
from deburr.fixing.commands import Shell
from deburr.fixing.stopping import Stopper
from deburr.schema.checks import ProjectChecks
from deburr.schema.errors import DeburrError, RefusedError
from deburr.schema.settings import Settings
from deburr.workspace import shell
from support.projects import wait_for

STOP = Stopper()
# Each run takes the next of the prepared reports.
RUNNER = (
    'next=$(ls run-* | head -1); mv $next "$DEBURR_JUNIT"; ! grep -q "<failure" "$DEBURR_JUNIT"'
)
MARKS = {"+": "", "-": "<failure>boom</failure>", "~": "<skipped/>"}


def has_ended(pid):
    return subprocess.getoutput(f"ps -o stat= -p {pid}").strip()[:1] in ("", "Z")


def prepare(root, *runs):
    """A run is words such as `a+ b- c~`: passed, failed, skipped."""
    for number, run in enumerate(runs):
        cases = (f'<testcase name="{w[:-1]}">{MARKS[w[-1]]}</testcase>' for w in run.split())
        (root / f"run-{number}").write_text(f"<testsuite>{''.join(cases)}</testsuite>")
    return Checks(root, [RUNNER], 1)


@pytest.mark.parametrize(
    ("runs", "failure", "flaky"),
    [
        (["a+ b-", "a+ b-"], "", False),
        (["a+ b-", "a+ b+"], "", False),
        (["a+ b-", "a- b-", "a- b-"], "1 test that passed: a\na: boom", False),
        (["a+ b-", "a- b+", "a- b+"], "a: boom", False),
        (["a+ b+", "a+", "a+"], "b: it was skipped, or did not run", False),
        (["a+ b+", "a+ b~", "a+ b~"], "b: it was skipped", False),
        (["a[1]+ a[2]+", "a[1]+", "a[1]+"], "a: it was skipped", False),
        (["a[1]+ a[2]-", "a[1]- a[2]+", "a[1]- a[2]+"], "a[1]: boom", False),
        (["a[0x7f]+", "a[0x9c]+"], "", False),
        (["a+ b+", "a- b+", "a+ b+"], "", True),
        (["a+ b+", "a- b+", "a+ b-"], "", True),
        (["a+ b+", "a- b-", "a+ b-"], "b: boom", False),
    ],
)
def test_only_what_newly_fails_or_vanishes_twice_is_refused(tmp_path, runs, failure, flaky):
    checks = prepare(tmp_path, *runs)
    baseline = checks.baseline(STOP)
    verdict = checks.compare(baseline, ["a.py"], STOP)
    assert (baseline.problem, bool(verdict.failure), bool(verdict.flaky)) == (
        "",
        bool(failure),
        flaky,
    )
    assert failure in verdict.failure and not list(tmp_path.glob("run-*"))


def test_a_test_that_a_fix_has_mended_must_stay_so(tmp_path):
    checks = prepare(tmp_path, "a+ b-", "a+ b+", "a+ b-", "a+ b-")
    mended = checks.compare(checks.baseline(STOP), None, STOP).baseline
    assert "b: boom" in checks.compare(mended, None, STOP).failure


def test_a_failure_that_no_test_explains_is_one(tmp_path):
    checks = replace(prepare(tmp_path, "a+", "a+", "a+"), commands=[f"{RUNNER} && test ! -e bad"])
    baseline = checks.baseline(STOP)
    (tmp_path / "bad").touch()
    assert "exited with 1" in checks.compare(baseline, None, STOP).failure


def test_red_checks_with_nothing_to_compare_are_a_problem(tmp_path):
    assert "exited with 3\nno" in Checks(tmp_path, ["echo no; exit 3"], 1).baseline(STOP).problem
    assert prepare(tmp_path, "a-", "a-").baseline(STOP).problem


def test_a_report_that_the_command_names_counts_only_when_it_is_new(tmp_path):
    prepare(tmp_path, "a+ b-")
    checks = Checks(tmp_path, ["mv run-0 out.xml; false"], 1)
    assert checks.baseline(STOP).red == ["b"]
    assert checks.baseline(STOP).problem


def test_pytest_is_asked_for_its_results(project):
    project.write("""
        #- test_a.py
        def test_green(): pass
        def test_red(): assert 0
        #- test_b.py
        import missing
    """)
    checks = Checks(project.root, ["pytest -q -p no:cacheprovider"], 1)
    baseline = replace(checks, environment={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}).baseline(STOP)
    assert (baseline.problem, baseline.red) == ("", ["test_a::test_red", "test_b"])


def test_a_project_has_its_own_check_and_formatter(project):
    project.write("#- web/a b.js\n#- api/a.py\n")
    log = "sh -c 'echo ${PWD##*/} $0 \"$@\" >> $LOG'"
    projects = [ProjectChecks("web", (f"{log} test",), f"{log} format")]
    variables = {"LOG": str(project.root / "log")}
    checks = Checks(project.root, (), 1, f"{log} tidy", projects, variables)
    assert checks.covers(["web/a b.js"]) and not checks.covers(["web/a b.js", "api/a.py"])
    checks.compare(Baseline(), ["api/a.py", "website.js"], STOP)
    checks.format(["web/a b.js", "api/a.py", "-x.py"], STOP)
    checks.compare(Baseline(), ["web/a b.js"], STOP)
    assert project.read("log") == "web format a b.js\nproject tidy ./-x.py api/a.py\nweb test\n"
    with pytest.raises(RefusedError, match="formatter: `false` exited with 1"):
        replace(checks, formatter="false").format(["api/a.py"], STOP)


def test_the_config_gives_no_untrusted_formatter_and_no_outside_folder(project):
    assert not Checks.configured(project.root, Settings(formatter="x"), ["true"]).formatter
    with pytest.raises(DeburrError, match="no folder of the workspace"):
        Checks.configured(project.root, Settings(project_checks=(ProjectChecks(".."),)))


def test_a_timeout_ends_the_whole_process_group(tmp_path):
    checks = Checks(tmp_path, ["sleep 300 & echo $! >> pids; wait"], 0.01)
    assert "ran past" in checks.compare(Baseline(), None, STOP).failure
    [pid] = (tmp_path / "pids").read_text().split()
    wait_for(lambda: has_ended(pid))


def test_the_key_is_in_no_environment_and_no_output(tmp_path, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "COPY"):
        monkeypatch.setenv(name, "a-key-4711")
    ran = Shell(tmp_path, 60).run("env | grep -c a-key; cat >&2", STOP, b"a-key-4711", apart=True)
    assert (ran.output, ran.errors) == ("0", "[key]")


def test_a_command_that_prints_without_end_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(shell, "LONGEST_OUTPUT", 1000)
    ran = Shell(tmp_path, 60).run("seq 1000; sleep 300", STOP)
    assert ran.status == 1 and ran.output.endswith("more than 1,000 bytes")


def test_a_check_dies_with_deburr(project):
    with project.write("import os\n").start("goal", "--check", "echo $$ > pid; sleep 300") as goal:
        pid = wait_for(lambda: (project.root / "pid").exists() and project.read("pid").strip())
        goal.kill()
    wait_for(lambda: has_ended(pid))
