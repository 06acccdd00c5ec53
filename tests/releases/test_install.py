"""deburr, installed outside its checkout."""

import os
import subprocess
import sys

import pytest

from support.projects import CHAIN, CHAIN_REMOVED, REPOSITORY

pytestmark = pytest.mark.releases


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_scans_and_runs_a_goal(origin, project, tmp_path, monkeypatch):
    environment = tmp_path / "environment"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = [environment / "bin/pip", "-q"]
    requirement = f"git+{REPOSITORY.as_uri()}"
    if origin == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, REPOSITORY], check=True)
        [requirement] = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-compile", requirement], check=True)
    [packages] = environment.glob("lib/*/site-packages")
    assert (packages / "deburr/graph").is_dir() and (packages / "deburr/cli").is_dir()
    assert not (packages / "lsp").exists() and not (packages / "detectors").exists()

    monkeypatch.setenv("PATH", f"{environment / 'bin'}{os.pathsep}{os.defpath}")
    assert project.write(CHAIN).symbols() == ["capitals", "shout", "unused"]
    assert project.goal("--no-model")["outcome"] == "met"
    assert project.files() == CHAIN_REMOVED
