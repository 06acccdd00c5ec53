import os
import re
import shlex
import shutil
import subprocess
from textwrap import dedent

import pytest

from deburr.cli.main import main
from support.projects import CHAIN, CHAIN_REMOVED, REPOSITORY

pytestmark = pytest.mark.posix

ODD_CHECK = "test '${{ secrets.X }} `id` 100% é' != \"$HOME\" # it's: @x"


@pytest.fixture
def printed(project, capsys):
    def printed(*arguments):
        assert main(["-C", str(project.root), "schedule", *arguments]) == 0
        return capsys.readouterr().out

    project.write(CHAIN)
    return printed


def script(workflow, step):
    return dedent(
        re.search(rf"name: {step}\n.*?run: \|\n((?: {{10}}[^\n]*\n)+)", workflow, re.S)[1]
    )


def test_the_workflow_has_bounds_the_configured_checks_and_least_permissions(project, printed):
    project.write('#- deburr.toml\nchecks = ["pytest -q"]\n')
    workflow = printed("github", "12h")
    assert '- cron: "0 */12 * * *"' in workflow and "deburr trust" not in workflow
    assert "--check 'pytest -q' --max-turns 50 --max-minutes 30 --max-tokens 1000000" in workflow
    assert "permissions: {}" in workflow
    assert ": write" not in workflow.partition("  pull-request:")[0]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
@pytest.mark.parametrize(
    "arguments",
    [[], ["no dead code", "--check", ODD_CHECK, "--setup", "npm ci", "--source", "./a b.whl"]],
)
def test_actionlint_finds_nothing(printed, arguments):
    workflow = printed("github", *arguments)
    done = subprocess.run(["actionlint", "-"], input=workflow, text=True, capture_output=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
def test_the_workflows_scripts_push_the_fixes_and_open_a_pull_request(project, printed, tmp_path):
    def shell(code, folder):
        command = ["bash", "-e", "-c", code]
        return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()

    workflow = printed("github", "--check", ODD_CHECK, "--no-model")
    assert "${{ secrets.X" not in workflow
    environment = os.environ | {"RUNNER_TEMP": str(tmp_path), "GITHUB_REF_NAME": "main"}
    environment |= {name: str(tmp_path / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    commit = "git -c user.name=a -c user.email=a@example.org commit -q --allow-empty -m a"
    shell(f"git init -q -b main; git add .; {commit}; {commit}", project.root)
    for job in ("first", "second"):
        shell(f"git clone -q --depth 1 {project.root.as_uri()} {job}", tmp_path)
    environment["GITHUB_SHA"] = shell("git rev-parse HEAD", project.root)
    shell(script(workflow, "Run the goal"), tmp_path / "first")
    assert (tmp_path / "GITHUB_OUTPUT").read_text() == "changed=true\n"
    stand_in = 'gh() { cat "${@: -1}"; }\n'
    body = shell(stand_in + script(workflow, "Open the pull request"), tmp_path / "second")
    assert body.startswith("**Fixed 4 findings: ")
    shell("git checkout -q deburr/nightly", project.root)
    assert project.files() == CHAIN_REMOVED


@pytest.mark.parametrize(("gh", "status", "output"), [("echo 1", 0, "open=1\n"), ("false", 1, "")])
def test_the_workflow_fails_if_it_can_not_list_pull_requests(printed, tmp_path, gh, status, output):
    (file := tmp_path / "output").touch()
    code = f"gh() {{ {gh}; }}\n" + script(printed("github"), "Look for the last pull request")
    done = subprocess.run(["bash", "-e", "-c", code], env=os.environ | {"GITHUB_OUTPUT": str(file)})
    assert (done.returncode, file.read_text()) == (status, output)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_finds_nothing_in_deburrs_own_workflow():
    subprocess.run(["actionlint", REPOSITORY / ".github/workflows/tests.yml"], check=True)


def test_the_crontab_line_runs_with_no_environment(project, printed, monkeypatch):
    monkeypatch.setattr("sys.argv", [shutil.which("deburr")])
    line = printed("cron", "--check", ODD_CHECK, "--no-model").splitlines()[-1]
    assert line.startswith("17 3 * * * ") and not re.search(r"(?<!\\)%|dummy", line)
    command = line.split(maxsplit=5)[5].replace(r"\%", "%")
    assert ODD_CHECK in shlex.split(command)
    subprocess.run(["/bin/sh", "-c", command], env={"HOME": os.environ["HOME"]}, check=True)
    assert project.files() == CHAIN_REMOVED


@pytest.mark.parametrize("scheduler", ["github", "cron"])
def test_a_line_break_can_not_add_a_step_or_a_job(project, scheduler):
    assert main(["-C", str(project.root), "schedule", scheduler, "--check", "a\n* * * * * b"]) == 2
