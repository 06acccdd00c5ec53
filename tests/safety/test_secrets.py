"""No secret is stored or printed. Only the journal's copies hold one, for the user alone."""

import base64
import random
import re
import string
from pathlib import Path

import pytest

from deburr.core.source import Source
from deburr.workspace.excerpts import redacted_file
from deburr.workspace.redaction import redacted
from deburr.workspace.unsaved import UnsavedListing, unsaved_files
from support.goals import committed, git

KEY = "".join(random.Random(4).choices(string.ascii_letters + string.digits, k=28))
# Nothing but its place tells it from a name.
PASSWORD = "tangerinewalrus"
MAIN = f'import os\nAPI_KEY = "{KEY}"\n\nif __name__ == "__main__":\n    print(len(API_KEY))\n'
COPY = re.compile("[0-9a-f]{32}")


def holders(project, secret):
    """The stored files that hold it, as text or in base 64."""
    forms = [base64.b64encode(secret[skip:].encode())[:12] for skip in range(3)]
    files = [*(project.root / ".deburr").rglob("*"), *Path.home().rglob("*")]
    return [
        file
        for file in filter(Path.is_file, files)
        if any(form in file.read_bytes() for form in [secret.encode(), *forms])
    ]


def test_a_scan_stores_no_word_of_a_config_file_or_a_string(project):
    project.write(f'#- main.py\nprint("{PASSWORD}")\n#- config.yml\nlogin: {PASSWORD}\n').scan()
    assert (project.root / ".deburr/cache/facts").exists() and holders(project, PASSWORD) == []


def test_a_goal_shows_and_stores_none_but_in_the_journals_own_copies(project):
    committed(project.write(MAIN))
    commands = [
        ("goal", "--no-model", "--dry-run"),
        ("goal", "--no-model", "--commit", "--format", "stream-json", "--check", f"T={KEY} true"),
        ("runs", "--diff"),
        ("undo",),
        ("runs", "--format", "json"),
        ("report",),
    ]
    said = [project.run(*command, status=None).stdout for command in commands]
    assert ["-import os" in text for text in said] == [True, True, True, False, True, False]
    assert KEY not in "".join(said) + git(project, "log", "--format=%B")
    copies = holders(project, KEY)
    assert copies and all(COPY.fullmatch(file.name) for file in copies)
    modes = {(file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) for file in copies}
    assert modes == {(0o600, 0o700)}


@pytest.mark.parametrize(
    ("how", "path"), [("--check", ".env"), ("--until", ".env"), ("--check", "conf/live/prod.env")]
)
def test_what_a_failing_check_prints_of_an_ignored_file_is_masked(project, how, path):
    project.write(f"#- main.py\nimport os\nprint(1)\n#- {path}\nDB_PASSWORD={PASSWORD}\n")
    committed(project.write("#- .gitignore\n.env\nconf/\n"))
    check = f"grep -q os main.py || {{ echo refused $(cut -d= -f2 {path}); false; }}"
    aim = ("--detector", "unused-import")
    said = project.run(
        "goal", *aim, "--no-model", how, check, "--format", "stream-json", status=None
    )
    assert "refused •" in said.stdout.encode().decode("unicode_escape")
    assert PASSWORD not in said.stdout and holders(project, PASSWORD) == []


def test_a_password_that_starts_with_a_dollar_sign_is_no_reference():
    assert redacted('PASSWORD = "$plum2024xyz"') == f'PASSWORD = "{"•" * 12}"'


def test_the_words_of_an_unsaved_file_are_not_stored_in_the_clear(project):
    listing = UnsavedListing()
    listing.publish({project.root / "main.py": Source(f'login("{PASSWORD}")'.encode())})
    assert PASSWORD in unsaved_files(project.root)["main.py"] and holders(project, PASSWORD) == []
    listing.close()


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.yml", "  password: {}"),
        ("a.json", '"clientSecret": "{}",'),
        ("a.xml", "<password>{}</password>"),
        ("Dockerfile", "ENV DB_PASSWORD={}"),
        ("a.py", "connect(password='{}')"),
        ("a.py", "url = 'redis://:{}@cache.internal'  # ("),
        ("a.sh", "PGPASSWORD={} psql"),
        ("a.go", 'dbPassword := "{}"'),
        ("a.py", 'DB_PASS = "{}"'),
        ("a.py", 'DSN = "host=db password={}"'),
        ("a.py", 'DSN = "Server=db;Password={};"'),
        ("a.py", 'AUTH = ("admin", "{}")'),
        ("a.py", 'smtp.login(user, "{}")'),
    ],
)
def test_a_password_is_masked_in_a_file_of_any_type(path, line):
    shown = redacted_file(path, line.format(PASSWORD).encode())
    assert PASSWORD not in shown and shown.startswith(line.partition("{}")[0].rstrip(":"))


@pytest.mark.parametrize(
    "text",
    [
        "password = read_password()\ntoken: str\nif token == 'identifier': key = row[0]",
        "bypass = 'always'\nPASSWORD = '$DB_PASSWORD'\nconnect(user=name, password=given)",
        "FAILED tests/test_auth.py::test_token_v2 - KeyError: 'name'",
        "base64ToUtf8ArrayBuffer(max_tokens=200000, password=password)",
        "its earlier text is .deburr/runs/20261226-101930-334822-8e0083b0b4d4/bfe2824f10d812fb327b",
    ],
)
def test_ordinary_code_and_output_stay_as_they_are(text):
    assert redacted(text) == redacted_file("a.py", text.encode()).rstrip() == text
