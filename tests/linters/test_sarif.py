"""What other linters may print, and how they may fail."""

import json

import pytest

from deburr.core.errors import DeburrError
from deburr.core.linters import is_linted
from deburr.tracking.scan import open_disk, scan
from deburr.workspace import trust

FILES = """
    #- src/a b.py
    print("😀", 1)
    #- vendor/v.py
    print(1)
    #- style.css
    a {}
"""


def result(uri="src/a%20b.py", region=None, base=None, **fields):
    place = {"artifactLocation": {"uri": uri, **(base or {})}, "region": region or {}}
    return {
        "ruleId": "R1",
        "message": {"text": "bad"},
        "locations": [{"physicalLocation": place}],
        **fields,
    }


def linted(project, *results, command="cat log", before="", more="", **run):
    project.write(FILES).write(f"#- deburr.toml\n[linters.mine]\ncommand = '{command}'\n{more}")
    (project.root / "log").write_text(before + json.dumps({"runs": [{"results": results, **run}]}))
    disk = open_disk(project.root)
    trust.grant(project.root, trust.configured(disk.snapshot.settings))
    report = scan(disk, lint=True)
    return list(filter(is_linted, report.findings)), report.snapshot.lint.problems.get("mine")


@pytest.mark.parametrize("before", ["", "\ufeff", "\r\n> shop@1.0.0 lint\r\n> mine\r\n\r\n"])
def test_files_are_named_in_many_ways(project, before):
    base = {"SRC": {"uri": f"{project.root.as_uri()}/src/"}}
    found, problem = linted(
        project,
        result(ruleId="relative"),
        result((project.root / "src/a b.py").as_uri(), ruleId="absolute"),
        result("a%20b.py", base={"uriBaseId": "SRC"}, ruleId="based"),
        result("", base={"index": 0}, ruleId="indexed"),
        result("style.css", ruleId="no code"),
        *map(
            result, ["vendor/v.py", "gone.py", "../outside.py", "https://example.com/a", "", "%00"]
        ),
        result(kind="pass"),
        before=before,
        originalUriBaseIds=base,
        artifacts=[{"location": {"uri": "src/a%20b.py"}}],
    )
    assert problem is None
    assert {f.detector.partition(":")[2]: f.file for f in found} == {
        **dict.fromkeys(["relative", "absolute", "based", "indexed"], "src/a b.py"),
        "no code": "style.css",
    }


@pytest.mark.parametrize(
    ("region", "kind", "place"),
    [
        ({"startColumn": 13, "endColumn": 14}, "utf16CodeUnits", (1, 12, 1, 13)),
        ({"startColumn": 12, "endColumn": 13}, "unicodeCodePoints", (1, 12, 1, 13)),
        ({"startLine": 99, "startColumn": 0, "endLine": -4}, "", (1, 1, 1, 14)),
    ],
)
def test_columns(project, region, kind, place):
    (found,), _ = linted(project, result(region=region), columnKind=kind)
    assert (found.line, found.column, found.end_line, found.end_column) == place


def test_a_result_is_told_once_and_never_quotes_a_secret(project):
    secret = result(ruleId="S105", message={"text": "hunter2 is a password"})
    (found,), _ = linted(project, secret, secret)
    assert found.fix == "manual" and "hunter2" not in found.message


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"command": "echo all good"}, "printed no SARIF"),
        ({"command": "echo no config >&2 && exit 2"}, "exited with 2: no config"),
        ({"command": "cat log && exit 2"}, "exited with 2"),
        (
            {"command": "sleep 100", "more": "minutes = 0.001"},
            "timed out after 0.001 minutes",
        ),
        ({"command": "cat {files}", "more": "files = ['*.png']"}, "has no files"),
        ({"invocations": [{"executionSuccessful": False}]}, "says that it failed"),
    ],
)
def test_a_failure_is_named(project, options, problem):
    assert problem in linted(project, **options)[1]


def test_a_command_for_some_files_must_say_which(project):
    with pytest.raises(DeburrError, match="needs `files`"):
        linted(project, command="mine {files}")
