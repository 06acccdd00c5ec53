"""What `--jobs` gains with a slow model, and what a mechanical turn costs on Django's package."""

import os
import shutil
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from benchmarks.speed import DJANGO, MANIFEST, install
from deburr.app.goals import run_goal
from deburr.fixing.stopping import Stopper
from deburr.goal.goal import Goal, Kept, TurnStarted
from support.goals import PYTHON, tangles, untangler
from support.model_server import ModelServer, approve
from support.projects import Project

CLUSTERS, REPLY_SECONDS = 16, 2
# Each removal uncovers the next finding: a function, and then one import after another.
PLANTED = {
    "django/utils/text.py": "import sched\n\ndef _first():\n    return sched.scheduler\n",
    "django/utils/html.py": "def _second():\n    import wave\n    a = wave\n    b = a\n    c = b\n"
    "    return 1\n\n_second()\n",
}


def slowly(reply):
    def slow_reply(prompt):
        time.sleep(REPLY_SECONDS)
        return reply(prompt)

    return slow_reply


def time_jobs(scratch, server):
    places = {f"grade_{number}": f"part_{number}.m" for number in range(CLUSTERS)}
    server.replies, server.verdicts = [slowly(untangler(places))], [slowly(lambda _: approve())]
    seconds = {}
    for jobs in (1, 4):
        project = tangles(Project(scratch / f"jobs-{jobs}"), places)
        options = "--detector", "complexity", "--check", f"{PYTHON} main.py", "--jobs", str(jobs)
        start = time.perf_counter()
        assert project.goal(*options)["resolved"] == CLUSTERS
        seconds[jobs] = time.perf_counter() - start
        print(f"--jobs {jobs}: {seconds[jobs]:.1f} s for {CLUSTERS} clusters")
    print(f"{seconds[1] / seconds[4]:.2f} times as fast")


def time_turns(project):
    for path, text in PLANTED.items():
        project.append(path, f"\n\n{text}")
    starts, fixed = [], []

    def note(event):
        if isinstance(event, TurnStarted):
            starts.append((time.perf_counter(), time.process_time()))
        elif isinstance(event, Kept):
            fixed.append(event.files)

    run_goal(project.root, Goal(no_model=True), Stopper(), note)
    for files, (start, end) in zip(fixed, pairwise(starts), strict=False):
        wall, cpu = ((later - earlier) * 1000 for earlier, later in zip(start, end, strict=True))
        print(f"a turn in {', '.join(files)}: {wall:.0f} ms, {cpu:.0f} ms of CPU")


def main():
    with tempfile.TemporaryDirectory() as name, ModelServer() as server:
        scratch = Path(name).resolve()
        django = Project(scratch / "django")
        shutil.move(install(DJANGO, scratch / "input") / "django", django.root)
        for variable in [
            key for key in os.environ if key.startswith(("ANTHROPIC_", "XDG_", "DEBURR_"))
        ]:
            del os.environ[variable]
        os.environ.update(
            HOME=name,
            PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
            ANTHROPIC_BASE_URL=server.url,
            ANTHROPIC_API_KEY="dummy",
            no_proxy="127.0.0.1",
        )
        time_turns(django.write(f"#- pyproject.toml\n{MANIFEST}"))
        time_jobs(scratch, server)


if __name__ == "__main__":
    main()
