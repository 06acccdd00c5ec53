"""Users of a name that lie outside the scanned source, and what is said of an unsafe fix."""

import json
import os
import subprocess

import pytest

APP = """
    #- app/main.py
    from util import one
    if __name__ == "__main__":
        one()
    #- app/util.py
    def one(): ...
    def two(): ...
"""
USER = "from app.util import two\ntwo()\n"


def git(folder, *words):
    identity = ("-c", "user.name=t", "-c", "user.email=t@example.invalid")
    subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)


def commit(folder):
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "start")


def reason(project, *arguments):
    [finding] = [f for f in project.scan(*arguments)["findings"] if f["symbol"] == "two"]
    project.goal("--no-model", status=None)
    kept = any(b"def two" in text for text in project.files().values())
    assert kept == (finding["applicability"] == "unsafe")
    return finding["applicability_reason"]


def test_with_no_other_user_it_is_safe(project):
    commit(project.write(APP).root)
    assert reason(project).startswith("nothing else in the repository")


def test_a_user_beside_the_folder_that_has_the_config(project):
    commit(project.write(f"{APP}\n    #- app/deburr.toml\n    #- tools/job.py\n").root)
    project.append("tools/job.py", USER)
    assert reason(type(project)(project.root / "app")) == "../tools/job.py:1 names it"


@pytest.mark.parametrize("path", ["local_settings.py", "plugins/extra.py"])
def test_a_user_that_git_ignores(project, path):
    commit(project.write(f"{APP}\n    #- .gitignore\n    local_settings.py\n    plugins/\n").root)
    module = path.removesuffix(".py").replace("/", ".")
    project.append("app/main.py", f"    import {module}\n    print({module})\n")
    project.write(f"#- {path}\nimport os\n{USER}")
    assert path.split("/")[0] in reason(project)
    assert project.read(path).startswith("import os")


@pytest.mark.parametrize(
    ("folder", "counts"),
    [("instance", True), ("my/jobs", True), ("dist", False), ("my/node_modules/kit", False)],
)
def test_a_user_in_an_ignored_folder_that_no_import_names(project, folder, counts):
    commit(project.write(APP).write(f"#- .gitignore\n{folder.split('/')[0]}/\n").root)
    project.write(f"#- {folder}/job.py\n{USER}")
    assert reason(project).startswith(f"{folder}/job.py:1" if counts else "nothing else")


def test_a_worktree_keeps_what_an_ignored_file_of_its_origin_uses(project):
    commit(project.write(APP).write("#- .gitignore\nlocal.py\n").root)
    project.write(f"#- local.py\n{USER}")
    assert (
        "1 needs your decision" in project.goal("--no-model", "--worktree", status=None)["reason"]
    )


def test_a_user_that_a_sparse_checkout_leaves_out(project):
    commit(project.write(APP).write(f"#- tools/job.py\n{USER}").root)
    git(project.root, "sparse-checkout", "set", "app")
    assert reason(project).startswith("tools/job.py might use it")


def test_a_submodule_is_not_edited(project):
    commit(project.write(APP).root / "app")
    commit(project.root)
    assert "submodule" in reason(project)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("job.ps1", "python -c 'run two'".encode("utf-16")),
        ("steps.csv", b"1,2,3\n" * 400_000 + b"4,two,6\n"),
    ],
    ids=["UTF-16", "a large data file"],
)
def test_a_user_that_a_scan_does_not_read(project, name, data):
    (project.write(APP).root / name).write_bytes(data)
    assert reason(project).endswith("names it")


def test_a_user_whose_file_name_is_not_utf_8(project):
    (project.write(APP).root / os.fsdecode(b"gr\xf6sse.py")).write_text(USER)
    project.goal("--no-model", status=None)
    assert "def two" in project.read("app/util.py")


def test_a_report_of_deburrs_own_is_no_user(project):
    (project.write(APP).root / "findings.out").write_text(json.dumps(project.scan()))
    assert reason(project).startswith("nothing else")


def test_an_unsafe_fix_is_explained_and_made_only_when_it_is_named(project):
    project.write(APP).write("#- steps.list\ntwo\n")
    assert "its fix is unsafe: steps.list:1 names it" in project.run("why", "two").stdout
    [finding] = project.scan()["findings"]
    project.run("fix", finding["cluster"], status=None)
    assert "def two" in project.read("app/util.py")
    project.run("fix", finding["id"])
    assert "def two" not in project.read("app/util.py")


@pytest.mark.parametrize("manifest", ["tsconfig.json", "package.json", "web/pyproject.toml"])
def test_a_manifest_that_does_not_parse_is_named(project, manifest):
    skipped = project.write(f"#- {manifest}\n{{\n  oops\n").scan()["skipped"]
    assert [(one["file"], one["reason"][:17]) for one in skipped] == [
        (manifest, "it does not parse")
    ]


def test_a_config_can_extend_a_file_of_any_name(project):
    project.write("""
        #- package.json
        {"private": true, "main": "src/index.tsx"}
        #- tsconfig.json
        {"extends": "./config/base.json"}
        #- config/base.json
        {"compilerOptions": {"jsxFactory": "make"}}
        #- src/index.tsx
        import { make } from "./make";
        console.log(<div />);
        #- src/make.ts
        export function make() {}
    """)
    assert project.symbols() == []
    project.write("#- config/base.json\n{}\n")
    assert "make" in project.symbols()
