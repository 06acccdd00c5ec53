"""Checks against a baseline. The runner here writes JUnit XML, as any real one can."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from deburr.core.checks import ProjectChecks
from deburr.core.errors import DeburrError, RefusedError
from deburr.core.settings import Settings
from deburr.fix.checks.runner import CheckBaseline, Checks
from deburr.fix.checks.shell import Shell
from deburr.system import process
from deburr.system.shell_syntax import with_variable
from deburr.system.stopping import CancelledError, Stopper
from support.platforms import WINDOWS, posix, python
from support.processes import has_ended, kill
from support.projects import wait_for

STOP = Stopper()
# Each run takes the next of the prepared reports.
FAKE_JEST = """import glob, os, sys
report = next((one for one in sys.argv if one.endswith(".xml")), os.environ["DEBURR_JUNIT"])
run = min(glob.glob("run-*"))
with open(run) as prepared, open(report, "w") as written:
    written.write(text := prepared.read())
os.remove(run)
sys.exit("<failure" in text)
"""
RUNNER = r".\jest.cmd" if WINDOWS else "./jest"
MARKS = {"+": "", "-": "<failure>boom</failure>", "~": "<skipped/>"}


def prepare(root, *runs):
    """A run is words such as `a+ b- c~`: passed, failed, skipped."""
    for number, run in enumerate(runs):
        cases = (f'<testcase name="{w[:-1]}">{MARKS[w[-1]]}</testcase>' for w in run.split())
        (root / f"run-{number}").write_text(f"<testsuite>{''.join(cases)}</testsuite>")
    (root / "jest").write_text(f"#!{sys.executable} -S\n{FAKE_JEST}")
    (root / "jest.cmd").write_text("@python -S jest %*\n")
    (root / "jest").chmod(0o755)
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
    assert "exited with 3\nno" in Checks(tmp_path, ["echo no&& exit 3"], 1).baseline(STOP).problem
    assert prepare(tmp_path, "a-", "a-").baseline(STOP).problem


def test_a_report_that_the_command_names_counts_only_when_it_is_new(tmp_path):
    prepare(tmp_path, "a+ b-")
    checks = Checks(tmp_path, [f"{RUNNER} out.xml"], 1)
    assert checks.baseline(STOP).failing_tests == ["b"]
    prepare(tmp_path, "a- b+")
    assert checks.baseline(STOP).failing_tests == ["a"]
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
    assert (baseline.problem, baseline.failing_tests) == ("", ["test_a::test_red", "test_b"])


RED_FIRST = """
    #- test_a.py
    import os
    def test_red(): assert 0
    def test_green(): assert not os.path.exists("breaks-a")
    def test_crash():
        if os.path.exists("crashes"): os._exit(0)
    #- test_b.py
    def test_other(): pass
    #- all.sh
    set -e
    pytest -q
    test ! -e breaks-rest
"""


@pytest.mark.parametrize(
    ("command", "fault", "said"),
    [
        ("pytest -q && test ! -e breaks-rest", "breaks-rest", "exited with 1"),
        posix("pytest -q; test ! -e breaks-rest", "breaks-rest", "exited with 1"),
        posix("sh all.sh", "breaks-rest", "exited with 1"),
        ("pytest -qx", "breaks-a", "test_green"),
        ("pytest -qx -n 1", "breaks-a", "test_green"),
        posix("pytest --maxfail=1 --junitxml=$PWD/own", "breaks-a", "test_green"),
        ("pytest test_a.py && pytest test_b.py", "breaks-a", "test_green"),
        ("pytest --junitxml=junit.xml", "crashes", "did not run"),
    ],
)
def test_a_red_pytest_hides_nothing_that_comes_after_it(project, command, fault, said):
    checks = Checks(project.write(RED_FIRST).root, [command], 1)
    baseline = checks.baseline(STOP)
    assert (baseline.problem, baseline.failing_tests) == ("", ["test_a::test_red"])
    assert not checks.compare(baseline, None, STOP).failure
    (project.root / fault).touch()
    assert said in checks.compare(baseline, None, STOP).failure


def test_a_pytest_that_can_not_be_kept_going_verifies_nothing(project):
    command = with_variable("PYTHONPATH=.", "pytest -x test_b.py test_a.py")
    checks = Checks(project.write(RED_FIRST).root, [command], 1)
    assert "stops at the first failing tests" in checks.baseline(STOP).problem


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("pytest", "import pytest\ndef test_m(): pytest.exit('no database', returncode=0)"),
        ("pytest", "import os\ndef test_m(): os._exit(0)"),
        ("pytest", "def test_m(request):\n request.session.shouldfail = 'one'\n assert 0"),
        posix("PYTHONPATH=. pytest -qx >/dev/null", "def test_m(): assert 0"),
    ],
)
def test_a_pytest_that_leaves_tests_unrun_verifies_nothing(project, command, code):
    for name in ("test_a.py", "test_z.py"):
        (project.root / name).write_text("def test_it(): pass\n")
    (project.root / "test_m.py").write_text(code)
    assert "can't verify a fix" in Checks(project.root, [command], 1).baseline(STOP).problem


def test_a_pytest_that_only_collects_has_run_to_its_end(project):
    checks = Checks(project.write(RED_FIRST).root, ["pytest --collect-only"], 1)
    assert checks.baseline(STOP).problem == ""


def package(**scripts):
    return f"#- package.json\n{json.dumps({'scripts': scripts})}\n"


@pytest.mark.parametrize(
    ("command", "files", "advice"),
    [
        ("cd . && CI=1 ./jest --ci 2>&1", "", ""),
        ("npm run test", package(test="./jest"), ""),
        ("sh t.sh", "#- t.sh\n# Runs the tests; that's all.\nset -e\n./jest\n", ""),
        ("(./jest || true) && true", "", ""),
        ("./jest --no-bail", package(quick="jest --bail"), ""),
        ("./jest && true", "", "a check of its own"),
        ("./jest; false", "", "a check of its own"),
        ("./jest; kill -SEGV $$", "", "a check of its own"),
        ("./jest; exit 1; true", "", "a check of its own"),
        ("sh t.sh", "#- t.sh\nset -e\n./jest\ntrue\n", "a check of its own"),
        ("sh tasks", "#- tasks\n./jest && true\n", "a check of its own"),
        ("npm run test", package(test="./jest && tsc"), "a check of its own"),
        ("npm run test", package(test="./jest", posttest="tsc"), "a check of its own"),
        ("npm run test 2>&1 | tail -5", package(test="./jest"), ""),
        ("tsc() { :; }; tsc && ./jest || true", "", ""),
        ("sh t.sh", "#- t.sh\nset -e\n./jest || true\ntrue\n", ""),
        ("sh tasks", "#- tasks\n./jest || true\n", ""),
        ("./jest && tsc || true", "", "a check of its own"),
        ("npm run test || true", package(test="./jest && tsc"), "a check of its own"),
        ("npm run test 2>&1 | tail -5", package(test="./jest && tsc"), "a check of its own"),
        ("npm run test; echo done", package(test="./jest", posttest="tsc"), "a check of its own"),
        ("sh t.sh || true", "#- t.sh\nset -eu\n./jest\ntsc\n", "a check of its own"),
        ("make test || true", "#- Makefile\ntest:\n\t./jest\n\ttsc\n", "a check of its own"),
        ("./jest --bail", "", "turn that off"),
        ("./jest --bail || true", "", "turn that off"),
        ("./jest", "#- jest.config.js\nexport default { bail: 1 }\n", "turn that off"),
    ],
)
@pytest.mark.posix
def test_red_tests_are_tolerated_only_where_the_whole_check_is_known_to_run(
    project, command, files, advice
):
    prepare(project.write(files).root, "b- a+", "b- a+")
    (project.root / "npm").write_text("#!/bin/sh\nexec ./jest\n")
    (project.root / "npm").chmod(0o755)
    path = {"PATH": f"{project.root}{os.pathsep}{os.environ['PATH']}"}
    problem = Checks(project.root, [command], 1, environment=path).baseline(STOP).problem
    assert advice in problem and bool(problem) == bool(advice)


@pytest.mark.parametrize(
    ("command", "refused"),
    [
        ("test -e junit.xml || ./jest junit.xml", False),
        ("test -e run-0 && ./jest || echo cache hit, replaying logs", False),
        ("test -e run-0 && ./jest || true", True),
    ],
)
@pytest.mark.posix
def test_a_runner_that_is_up_to_date_need_write_no_report(tmp_path, command, refused):
    checks = replace(prepare(tmp_path, "a+ b+"), commands=[command])
    verdict = checks.compare(checks.baseline(STOP), None, STOP)
    assert bool(verdict.failure) == refused
    assert [set(results.passed) for results in verdict.baseline.results.values()] == [{"a", "b"}]


def test_a_project_has_its_own_check_and_formatter(project):
    project.write("#- web/a b.js\n#- api/a.py\n")
    log = python(
        "log = open(os.getenv('LOG'), 'a'); "
        "print(os.path.basename(os.getcwd()), *sys.argv[1:], file=log, flush=True)"
    )
    projects = [ProjectChecks("web", (f"{log} test",), f"{log} format")]
    variables = {"LOG": str(project.root / "log")}
    checks = Checks(project.root, (), 1, f"{log} tidy", projects, variables)
    assert checks.covers(["web/a b.js"]) and not checks.covers(["web/a b.js", "api/a.py"])
    checks.compare(CheckBaseline(), ["api/a.py", "website.js"], STOP)
    checks.format(["web/a b.js", "api/a.py", "-x.py"], STOP)
    checks.compare(CheckBaseline(), ["web/a b.js"], STOP)
    assert project.read("log") == "web format a b.js\nproject tidy ./-x.py api/a.py\nweb test\n"
    with pytest.raises(RefusedError, match="formatter: `false` exited with 1"):
        replace(checks, formatter="false").format(["api/a.py"], STOP)


def test_the_config_gives_no_untrusted_formatter_and_no_outside_folder(project):
    assert not Checks.configured(project.root, Settings(formatter="x"), ["true"]).formatter
    with pytest.raises(DeburrError, match="not a folder in the workspace"):
        Checks.configured(project.root, Settings(project_checks=(ProjectChecks(".."),)))


def test_a_long_list_of_odd_names_reaches_the_formatter_whole(tmp_path):
    names = sorted(f"app/({number})/a & b's {'x' * 80}.py" for number in range(1200))
    (tmp_path / "log.py").write_text("import sys\nprint(*sys.argv[1:], sep='\\n')\n")
    Checks(tmp_path, (), 1, "python -S log.py >> log").format(names, STOP)
    assert (tmp_path / "log").read_text().splitlines() == names


# It leaves a grandchild of the shell, whose id it writes down.
FORKS = python(
    "import subprocess; "
    "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)']); "
    "print(child.pid, file=open('pid', 'w'), flush=True); time.sleep(float(sys.argv[1]))"
)


def written_pid(folder):
    return wait_for(lambda: (folder / "pid").exists() and (folder / "pid").read_text().strip())


def test_a_timeout_ends_the_whole_process_tree(tmp_path):
    checks = Checks(tmp_path, [f"{FORKS} 300"], 0.05)
    assert "timed out after" in checks.compare(CheckBaseline(), None, STOP).failure
    wait_for(lambda: has_ended(written_pid(tmp_path)))


def test_a_cancel_ends_the_whole_process_tree(tmp_path):
    stop = Stopper()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(Shell(tmp_path, 300).run, f"{FORKS} 300", stop)
        pid = written_pid(tmp_path)
        assert not has_ended(pid)
        stop.cancel()
    assert isinstance(running.exception(), CancelledError)
    wait_for(lambda: has_ended(pid))


def test_a_check_that_passes_leaves_no_process(tmp_path):
    assert Shell(tmp_path, 60).run(f"{FORKS} 0", STOP).status == 0
    wait_for(lambda: has_ended(written_pid(tmp_path)))


def test_the_key_is_in_no_environment_and_no_output(tmp_path, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "COPY"):
        monkeypatch.setenv(name, "a-key-4711")
    command = python("print(str(os.environ).count('a-key')); sys.exit(input())")
    ran = Shell(tmp_path, 60).run(command, STOP, b"a-key-4711", separate_stderr=True)
    assert (ran.output, ran.errors) == ("0", "[key]")


def test_a_command_that_prints_without_end_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "LONGEST_OUTPUT", 1000)
    ran = Shell(tmp_path, 60).run(python("print('x' * 2000, flush=True); time.sleep(300)"), STOP)
    assert ran.status == 1 and ran.output.endswith("more than 1,000 bytes")


def test_a_check_dies_with_deburr(project):
    with project.write("import os\n").start("goal", "--check", f"{FORKS} 300") as goal:
        pid = written_pid(project.root)
        kill(goal)
    wait_for(lambda: has_ended(pid))
