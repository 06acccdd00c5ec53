"""deburr, installed outside its checkout."""

import os
import subprocess
import sys

import pytest

from support.projects import REPOSITORY

PYTHONS = [
    pytest.param(sys.executable, marks=pytest.mark.releases, id="this Python"),
    pytest.param(REPOSITORY / ".tools/python3.14/bin/python", marks=pytest.mark.long, id="3.14"),
]


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo(origin, python, tmp_path, monkeypatch):
    environment = tmp_path / "environment"
    subprocess.run([python, "-m", "venv", environment], check=True)
    pip = [environment / "bin/pip", "-q"]
    requirement = f"git+{REPOSITORY.as_uri()}"
    if origin == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, REPOSITORY], check=True)
        [requirement] = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-compile", requirement], check=True)
    [packages] = {path.resolve() for path in environment.glob("lib/*/site-packages")}
    assert (packages / "deburr/graph").is_dir() and (packages / "deburr/cli").is_dir()
    assert not (packages / "lsp").exists() and not (packages / "detectors").exists()

    monkeypatch.setenv("PATH", f"{environment / 'bin'}{os.pathsep}{os.defpath}")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE")
    demo = subprocess.check_output(["sh", REPOSITORY / "docs/demo.sh"], text=True)
    before, after = (float(line.split()[2]) for line in demo.splitlines()[-2:])
    assert "\nFixed " in demo and before < after
    server = ["deburr", "mcp", "-C", REPOSITORY / "docs/sample"]
    subprocess.run(server, stdin=subprocess.DEVNULL, check=True)
