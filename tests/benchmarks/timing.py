"""What the parts of the speed benchmark share."""

import os
import shutil
import subprocess
import sys
import time
from typing import NamedTuple

from benchmarks.subject import run
from support.projects import Project

DJANGO = "django==5.2.7"
_MANIFEST = '[build-system]\nrequires = ["setuptools"]\n[project]\nname = "Django"\n'


class Run(NamedTuple):
    seconds: float
    # Of the largest process.
    megabytes: int


def install(folder, release):
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
    run(*pip, "--target", folder, release)
    return folder


def django(scratch):
    project = Project(scratch / "project")
    shutil.move(install(scratch / "input", DJANGO) / "django", project.root)
    return project.write(f"#- pyproject.toml\n{_MANIFEST}")


def measured(command, folder, given=""):
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
    ) as process:
        process.stdin.write(given)
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    # The peers exit with these when they find something.
    assert os.waitstatus_to_exitcode(status) in ((0,) if command[0] == "deburr" else (0, 1, 3))
    return Run(time.perf_counter() - start, usage.ru_maxrss // 1024)


def cold_scan(project):
    shutil.rmtree(project.root / ".deburr", ignore_errors=True)
    return measured(["deburr", "scan"], project.root)


def show(name, figures):
    print(f"{name:28} {figures}", flush=True)
