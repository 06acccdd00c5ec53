import subprocess
from pathlib import Path

import pytest

from support.projects import CHAIN, CHAIN_REMOVED, REPOSITORY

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
def test_neovim_shows_a_diagnostic_fixes_a_cluster_and_runs_a_goal(project):
    run_neovim("neovim.lua", project.write(CHAIN).root)
    assert project.files()["main.py"] == CHAIN_REMOVED["main.py"]


@pytest.mark.editors
def test_neovim_serves_typescript_and_removes_a_dead_feature(project):
    run_neovim("neovim_removal.lua", project.write(TYPESCRIPT).root / "src/old")
    assert set(project.files()) == {"package.json", "src/main.ts"}
