import subprocess
from pathlib import Path

import pytest

from support.processes import processes
from support.projects import REPOSITORY, wait_for
from support.scenario import prepare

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


def run_neovim(name, folder):
    script = Path(__file__).with_name(name)
    done = subprocess.run(
        ["nvim", "--clean", "--headless", "-l", script, REPOSITORY],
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
def test_neovim_serves_typescript_and_removes_a_dead_feature(project):
    run_neovim("neovim_removal.lua", project.write(TYPESCRIPT).root / "src/old")
    assert set(project.files()) == {"package.json", "src/main.ts"}
