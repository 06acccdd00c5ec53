import json
import re

import pytest

from deburr.fix.checks.suggestions import suggested_checks
from deburr.workspace.config import find_root
from support.platforms import WINDOWS

WORKSPACE = """
    #- api/requirements.txt
    #- api/Procfile
    web: gunicorn site_api.web:app
    #- api/site_api/__init__.py
    #- api/site_api/web.py
    import requests
    from site_api.gone import thing
    from site_api.old import lost
    app = requests, thing, lost
    #- api/site_api/old.py
    def unused(): ...
    #- api/tests/test_web.py
    def test_web(:
    #- kit/package.json
    {"name": "kit", "exports": "./index.js"}
    #- kit/index.js
    export { x } from "./missing.js";
    #- vendor/big/lib.py
    import nowhere.at_all
"""


def test_the_map_lists_projects_zones_and_blind_spots(project):
    found = json.loads(project.write(WORKSPACE).run("map", "--format", "json").stdout)
    assert [
        (p["folder"], p["languages"], p["kind"], [entry["file"] for entry in p["entry_points"]])
        for p in found["projects"]
    ] == [
        ("api", ["python"], "application", ["api/site_api/web.py"]),
        ("kit", ["javascript"], "library", ["kit/index.js"]),
    ]
    assert {zone: extent["paths"] for zone, extent in found["zones"].items()} == {
        "production": ["api/site_api/", "kit/"],
        "test": ["api/tests/"],
        "vendored": ["vendor/"],
    }
    assert [lost["module"] for lost in found["unresolved_imports"]] == [
        "site_api.gone",
        "site_api.old:lost",
        "./missing.js",
    ]
    assert [skipped["file"] for skipped in found["unparsable"]] == ["api/tests/test_web.py"]
    assert "api/Procfile starts or loads it: api/site_api/web.py" in project.run("map").stdout


@pytest.mark.posix
def test_the_starter_config_changes_no_finding_and_its_comments_are_valid(project):
    before = project.write(WORKSPACE + '    #- a"\x7f/requirements.txt\n').scan("--all")
    project.write('#- a"\x7f/main.py\nprint()\n').run("map", "--write-config")
    assert project.scan("--all")["findings"] == before["findings"] != []
    config = re.sub(r"(?m)^# (?=\S+ = )", "", project.read("deburr.toml"))
    assert '\n"kit" = "library"' in config and "\nchecks = [" in config
    project.write(f"#- deburr.toml\n{config}").run("scan")


@pytest.mark.parametrize(
    "config", ["deburr.toml\n", "pyproject.toml\n[tool.deburr]\nexclude=['a']"]
)
def test_a_config_is_neither_overwritten_nor_shadowed(project, config):
    before = project.write(f"#- {config}").files()
    project.run("map", "--write-config", status=2)
    assert project.files() == before


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ("#- go.mod\n#- test/a_test.go\n", "go test ./..."),
        ("#- Cargo.toml\n#- tests/a.rs\n", "cargo test"),
        ('#- package.json\n{"scripts": {"test": "jest"}}\n#- yarn.lock\n', "CI=1 yarn run test"),
        (
            '#- package.json\n{"scripts": {"test": "echo no test specified", "build": "vite"}}',
            "npm run build",
        ),
        ("#- package.json\n[\n#- tsconfig.json\n", "npx tsc --noEmit"),
        (
            "#- my api/tests/test_a.py\n#- web/go.mod\n",
            "cd './my api' && pytest -q\ncd ./web && go test ./...",
        ),
        ("#- conftest.py\n#- go.mod\n", "pytest -q\ngo test ./..."),
        ("#- setup.py\n#- shop/tests/test_a.py\n", "pytest -q"),
        ("#- main.py\n", ""),
    ],
)
def test_the_suggested_check(project, files, command):
    if WINDOWS:
        command = command.replace("'", '"').replace("CI=1 ", "set CI=1&& ")
    assert suggested_checks(project.write(files).root) == command.splitlines()


@pytest.mark.parametrize(
    ("files", "root"),
    [
        ("#- a/go.mod\n", "a"),
        ("#- a/package.json\n#- package.json\n{}", "a"),
        ('#- a/package.json\n#- package.json\n{"workspaces": ["a"]}', "."),
        ("#- a/Cargo.toml\n#- Cargo.toml\n[workspace]\n", "."),
        ("#- a/package.json\n#- .git/HEAD\n", "."),
    ],
)
def test_the_root_of_a_project_in_another_language(project, files, root):
    project.write(f"#- a/src/x\n{files}")
    assert find_root(project.root / "a/src") == (project.root / root).resolve()
