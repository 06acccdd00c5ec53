import subprocess

import pytest

from support.projects import CHAIN


def test_the_json_of_a_scan(project):
    result = project.write("print('é😀'); import os\n").scan()
    assert result.keys() == {"findings", "score", "debt", "skipped"}
    assert result["debt"] == {"lenient": 0.1, "strict": 0.1}
    assert result["score"] == {"lenient": 99.6, "strict": 99.6}
    [finding] = result["findings"]
    assert finding.pop("narrative").keys() == {"why", "how"}
    assert len(finding.pop("id")) == len(finding.pop("fingerprint")) == 12
    assert finding == {
        "detector": "unused-import",
        "tier": 1,
        "category": "unused",
        "language": "python",
        "file": "main.py",
        "line": 1,
        "column": 21,
        "end_line": 1,
        "end_column": 23,
        "symbol": "os",
        "message": "`os` is imported and never used",
        "confidence": 0.95,
        "impact": 0.1,
        "count": 1,
        "applicability": "safe",
        "applicability_reason": (
            "nothing else in the repository can depend on the code that it changes"
        ),
        "status": "open",
        "cluster": "unused-import:.",
        "fix": "mechanical",
        "related": [],
    }


def test_all_adds_what_is_hidden(project):
    project.write("import readline\nprint()\n")
    assert project.scan()["findings"] == []
    assert [finding["confidence"] for finding in project.scan("--all")["findings"]] == [0.4]


def test_the_folder_flag_goes_before_or_after_the_command(project):
    project.write(CHAIN.replace("#- ", "#- inner/"))
    before, after = project.run("-C", "inner", "scan"), project.run("scan", "-C", "inner")
    assert before.stdout == after.stdout and "  main.py:4:5 " in before.stdout


@pytest.mark.posix
def test_a_file_name_sends_the_terminal_no_command(project):
    (project.root / "a\x1b[2J.py").write_text("import os\n")
    shown = project.run("scan").stdout
    assert "\x1b" not in shown and r"a\x1b[2J.py" in shown


def test_config_saved_with_a_bom_and_crlf(project):
    project.write(CHAIN)
    config = '\ufeff[tool.deburr]\r\ndisable = ["dead-code"]\r\n'
    (project.root / "pyproject.toml").write_bytes(config.encode())
    assert project.symbols() == []


@pytest.mark.parametrize(
    ("arguments", "config", "cause"),
    [
        ([], "", "name a command"),
        (["scan", "--frobnicate"], "", "--frobnicate"),
        (["scan", "--format", "xml"], "", "xml"),
        (["-C", "nowhere", "scan"], "", "nowhere is not a folder"),
        (["goal", "--max-turns", "-1"], "", "--max-turns"),
        (["goal", "--max-minutes", "nan"], "", "--max-minutes"),
        (["goal", "--detector", "deadcode"], "", "did you mean `dead-code`"),
        (["goal", "--path", "nowhere"], "", "nowhere"),
        (["goal", "--path", ".."], "", "outside the workspace"),
        (["goal", "--check", " "], "", "empty"),
        (["goal", "--protect", "!"], "", "bad glob"),
        (["wontfix", "abc", "--reason", "x"], "", "abc"),
        (["scan"], "exclude = [", "deburr.toml"),
        (["scan"], "exclud = []", "did you mean `exclude`"),
        (["scan"], "[thresholds]\nnestin = 1", "did you mean `nesting`"),
        (["goal"], 'exclude = "x"', "`exclude`"),
        (["scan"], "[thresholds]\nlines = 0", "thresholds.lines"),
        (["scan"], 'disable = ["nope"]', "nope"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(project, arguments, config, cause):
    project.write(f"#- deburr.toml\n{config}\n")
    done = project.run(*arguments, status=2)
    assert cause in done.stderr and done.stderr.count("\n") == 1 and not done.stdout


def test_a_pipe_gets_utf8_and_the_null_device_is_no_terminal(project):
    def output(*arguments):
        command = ["deburr", *arguments]
        return subprocess.check_output(command, cwd=project.root, stdin=subprocess.DEVNULL).decode()

    project.write(CHAIN).goal()
    assert "met · clean" in output("goal")
    assert output("undo").startswith("undid the run")
