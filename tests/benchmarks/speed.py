"""`make bench`: deburr beside vulture, and behind a typist, on Django's package."""

import asyncio
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.editor import open_editor
from support.projects import Project

DJANGO, VULTURE = "django==5.2.7", "vulture==2.16"
ROUNDS = 5
EDITED = "django/db/models/query.py"
ANCHOR = "        clone = self._chain()\n"
TYPED = "total = self.query.count_rows(transaction.atomic, limit=3) or exceptions.FieldError"
MANIFEST = '[build-system]\nrequires = ["setuptools"]\n[project]\nname = "Django"\n'


def install(release, folder):
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", folder, release], check=True, capture_output=True)
    return folder


def seconds(command, folder):
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True)
    # vulture exits with 3 when it finds something.
    assert done.returncode in (0, 3), done.stderr
    return time.perf_counter() - start


def time_scans(project, peer):
    times = {"vulture": [], "cold scan": [], "warm scan": []}
    for _ in range(ROUNDS):
        shutil.rmtree(project.root / ".deburr", ignore_errors=True)
        vulture = [sys.executable, "-m", "vulture", project.root / "django"]
        times["vulture"].append(seconds(vulture, peer))
        times["cold scan"].append(seconds(["deburr", "scan"], project.root))
        times["warm scan"].append(seconds(["deburr", "scan"], project.root))
    medians = {name: statistics.median(taken) for name, taken in times.items()}
    for name, median in medians.items():
        print(f"{name:22} {median:6.2f} s   {median / medians['vulture']:.2f} x vulture")


async def milliseconds_until(condition):
    start = time.perf_counter()
    while not condition():
        await asyncio.sleep(0.001)
    return (time.perf_counter() - start) * 1000


async def time_typing(project):
    async with open_editor(project) as editor:
        editor.open(EDITED)
        await milliseconds_until(lambda: len({sent.uri for sent in editor.published}) > 1)
        await asyncio.sleep(2)
        taken, line = [], f"{ANCHOR}        "
        editor.type(EDITED, ANCHOR, f"{line}\n")
        for character in TYPED:
            await asyncio.sleep(0.1)
            editor.type(EDITED, f"{line}\n", f"{(line := line + character)}\n")
            taken.append(await milliseconds_until(lambda: editor.latest(EDITED) is not None))
        median, p95 = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        print(f"{'keystroke':22} {median:6.0f} ms median, {p95:.0f} ms p95")

        taken = []
        for number in range(10):
            await asyncio.sleep(0.1)
            editor.type(EDITED, ANCHOR, f"{ANCHOR}\n    def _new{number}(self):\n        pass\n")
            taken.append(await milliseconds_until(lambda: editor.latest(EDITED) is not None))
        print(f"{'a new definition':22} {statistics.median(taken):6.0f} ms median")


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        project = Project(scratch / "project")
        shutil.move(install(DJANGO, scratch / "input") / "django", project.root)
        project.write(f"#- pyproject.toml\n{MANIFEST}")
        peer = install(VULTURE, scratch / "peer")
        for variable in [key for key in os.environ if key.startswith(("ANTHROPIC_", "XDG_"))]:
            del os.environ[variable]
        os.environ.update(HOME=name, PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}")
        time_scans(project, peer)
        asyncio.run(time_typing(project))


if __name__ == "__main__":
    main()
