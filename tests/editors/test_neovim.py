import subprocess
from pathlib import Path

import pytest

from support.projects import CHAIN, CHAIN_REMOVED, REPOSITORY


@pytest.mark.editors
def test_neovim_shows_a_diagnostic_fixes_a_cluster_and_runs_a_goal(project):
    script = Path(__file__).with_name("neovim.lua")
    done = subprocess.run(
        ["nvim", "--clean", "--headless", "-l", script, REPOSITORY],
        cwd=project.write(CHAIN).root,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (0, "finished\n"), done.stderr
    assert project.files()["main.py"] == CHAIN_REMOVED["main.py"]
