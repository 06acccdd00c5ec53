import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.new_file import RULES, prepare_a_new_file
from support.processes import processes
from support.projects import CHAIN, REPOSITORY, wait_for
from support.scenario import LATIN, SAVES, prepare, prepare_unmeant, prepare_whole_job

NVIM = REPOSITORY / ".tools/neovim/bin/nvim"
TYPESCRIPT = """
    #- package.json
    {"private": true, "scripts": {"start": "tsx src/main.ts"}}
    #- src/main.ts
    console.log("hello");
    #- src/old/page.tsx
    import { title } from "./title";
    export const Page = () => <h1>{title}</h1>;
    #- src/old/title.ts
    export const title = "Old";
"""


def run_neovim(name, folder, repository=REPOSITORY):
    script = Path(__file__).with_name(name)
    done = subprocess.run(
        [NVIM, "--clean", "--headless", "-l", script, repository],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (0, "finished\n"), done.stderr


@pytest.mark.editors
def test_the_scenario(project, model):
    notes = prepare(project, model).read("notes.py")
    run_neovim("neovim_scenario.lua", project.root)
    assert project.read("notes.py") == notes and "shout" not in project.read("tools.py")
    wait_for(lambda: not processes())


@pytest.mark.editors
def test_the_whole_job_in_neovim(project, model):
    before = prepare_whole_job(project, model).write("#- deburr.toml\n").files()
    run_neovim("neovim_whole_job.lua", project.root)
    assert project.files() == before | {"store.py": SAVES.encode()}
    assert set(model.keys) == {"a-dummy-typed-in"}


@pytest.mark.editors
def test_neovim_serves_typescript_and_removes_a_dead_feature(project):
    run_neovim("neovim_removal.lua", project.write(TYPESCRIPT).root / "src/old")
    assert set(project.files()) == {"package.json", "src/main.ts"}


@pytest.mark.editors
def test_neovim_makes_no_edit_that_was_not_meant(project, model):
    run_neovim("neovim_unmeant.lua", prepare_unmeant(project, model).root)
    assert (project.root / "latin.py").read_bytes() == LATIN


@pytest.mark.long
def test_a_fix_of_the_model_creates_a_file(project, model):
    run_neovim("neovim_new_file.lua", prepare_a_new_file(project, model).root)
    assert project.read("grading/rules.py") == RULES and "is_top" in project.read("main.py")


@pytest.mark.long
@pytest.mark.timeout(900)
def test_a_missing_server_is_installed(project, tmp_path, monkeypatch):
    # A checkout with no `.venv`, in which the server would be found.
    built = shutil.ignore_patterns(".*", "node_modules", "build", "__pycache__", "cases")
    checkout = shutil.copytree(REPOSITORY, tmp_path / "a checkout", ignore=built)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(Path(sys.executable).resolve())
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    run_neovim("neovim_install.lua", project.write(CHAIN).root, checkout)
