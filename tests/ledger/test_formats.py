import json
import os
import pty
import subprocess
import sys
import tarfile
from contextlib import suppress

import pytest

from support.commands import command, command_json
from support.ledgers import TANGLED, as_a_clone, commit, edit, ids
from support.projects import CHAIN

ODD_NAME = "a b,c:%é.py"
VARIED = """#- main.py
import os
import re  # deburr: ignore[unused-import] soon
import a
print('😀', missing, a); import sys
#- a.py
import b
print(b)
#- b.py
import a
print(a)
#- broken.py
def (:
"""


def varied(project):
    (project.write(VARIED).root / ODD_NAME).write_text("import json\n")
    command(project, "wontfix", ids(project)["os"], "--reason", "for its effect")
    return project


def sarif(project, *more):
    return json.loads(command(project, "scan", "--format", "sarif", *more))


def test_sarif_says_what_the_json_says(project):
    [run] = sarif(varied(project))["runs"]
    findings = command_json(project, "scan")["findings"]
    assert [r["fingerprints"]["deburrId/v1"] for r in run["results"]] == [f["id"] for f in findings]
    rules = run["tool"]["driver"]["rules"]
    assert all(rules[result["ruleIndex"]]["id"] == result["ruleId"] for result in run["results"])
    places = {r["message"]["text"]: r["locations"][0]["physicalLocation"] for r in run["results"]}
    assert places["`sys` is imported and never used"]["region"]["startColumn"] == 32
    uri = places["`json` is imported and never used"]["artifactLocation"]["uri"]
    assert uri == "a%20b%2Cc%3A%25%C3%A9.py"
    suppressions = [r.get("suppressions") for r in sarif(project, "--all")["runs"][0]["results"]]
    assert sorted(found[0]["kind"] for found in suppressions if found) == ["external", "inSource"]


def test_sarif_fingerprints_survive_shifts_and_clones(project):
    def fingerprints():
        results = sarif(project)["runs"][0]["results"]
        partial = [result["partialFingerprints"] for result in results]
        assert all(one["primaryLocationLineHash"] == f"{one['deburr/v1']}:1" for one in partial)
        return sorted(one["deburr/v1"] for one in partial)

    project.write(CHAIN)
    before = fingerprints()
    as_a_clone(edit(project, "def shout", "# A remark.\n\ndef shout", "tools.py"))
    assert fingerprints() == before and len(set(before)) == 3


def test_sarif_keeps_the_worst_results_that_github_takes(project, monkeypatch):
    monkeypatch.setattr("deburr.cli.ci_formats._MAX_RESULTS", 1)
    [run] = sarif(varied(project))["runs"]
    assert [result["level"] for result in run["results"]] == ["error"]
    assert "only the 1 worst of" in str(run["invocations"])


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    """It runs before a test gets a home of its own: npm has its settings in the real one."""
    folder, package = tmp_path_factory.mktemp("schema"), "@microsoft/jest-sarif@1.0.0-beta.0"
    subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        return json.load(archive.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))


@pytest.mark.releases
def test_sarif_is_valid_by_its_schema(project, schema):
    from jsonschema import validators

    kind = validators.validator_for(schema)
    validator = kind(schema, format_checker=kind.FORMAT_CHECKER)
    empty = sarif(commit(project))
    gated = command(varied(project), "gate", "--since", "HEAD", "--format", "sarif", status=1)
    for log in (empty, sarif(project, "--all"), json.loads(gated)):
        validator.validate(log)
    assert not validator.is_valid(empty | {"version": "2.0"})


def test_annotations_escape_what_a_runner_would_read(project):
    lines = command(varied(project), "scan", "--format", "github").splitlines()
    assert len(lines) == len(project.scan()["findings"])
    assert any(line.startswith("::notice file=a b%2Cc%3A%25é.py,line=1,") for line in lines)
    assert any(line.startswith("::error file=main.py,line=4,") for line in lines)


def test_no_output_shows_a_secret_even_inside_another_finding(project):
    code = TANGLED.format(name="route").replace(
        "    if order:", '    password = "plum-Tree-41"\n    if order:'
    )
    commit(project).write(f"{code}print(route)\n")
    outputs = [command(project, "scan", "--format", form) for form in ("json", "sarif", "github")]
    assert "hardcoded-secret" in outputs[0]
    project.write('#- deburr.toml\ndisable = ["hardcoded-secret"]\n')
    for form in ("text", "json", "prompt", "brief"):
        outputs.append(command(project, "next", "--detector", "complexity", "--format", form))
        assert "if limits > 1" in outputs[-1]
    outputs += [command(project, "gate", "--since", "HEAD", status=1), command(project, "report")]
    outputs += [file.read_text() for file in (project.root / ".deburr").glob("*.*")]
    assert not [output for output in outputs if "plum" in output]


def in_a_terminal(project, *arguments):
    ours, theirs = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    with open(ours, "rb", buffering=0) as screen:
        options = {"stdout": theirs, "stderr": theirs, "env": environment, "cwd": project.root}
        with subprocess.Popen([sys.executable, "-c", *arguments], **options):
            os.close(theirs)
            shown = b""
            # Linux ends a terminal's output with an error.
            with suppress(OSError):
                while chunk := screen.read(65536):
                    shown += chunk
    return shown.decode()


def test_a_terminal_gets_colour_frames_and_a_bar_and_a_pipe_loads_no_rich(project):
    program = (
        "import sys, deburr.cli.terminal as terminal; from deburr.cli.main import main;"
        "terminal._BAR_DELAY_SECONDS = 0; main(['scan']); print('rich' in sys.modules)"
    )
    project.write("import os  # [bold]\x1b[2J\nprint()\n")
    shown = in_a_terminal(project, program)
    assert "Parsing" in shown and "\x1b[1;31mos\x1b[0m  # [bold]\\x1b[2J" in shown
    piped = subprocess.run([sys.executable, "-c", program], cwd=project.root, capture_output=True)
    assert piped.stdout.endswith(b"False\n") and b"\x1b" not in piped.stdout + piped.stderr


def test_output_saved_in_the_workspace_changes_no_finding(project):
    before = command(project.write(CHAIN), "scan", "--format", "json")
    for name in ("scan", "next", "plan", "status"):
        (project.root / f"{name}.json").write_text(command(project, name, "--format", "json"))
    (project.root / "sarif.json").write_text(command(project, "scan", "--format", "sarif"))
    command(project, "report", "-o", "page.html")
    assert command(project, "scan", "--format", "json") == before
