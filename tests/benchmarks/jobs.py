"""What `--jobs` gains with a model that is slow to reply."""

import os
import sys
import tempfile
import time
from pathlib import Path

from support.goals import PYTHON, tangles, untangler
from support.model_server import ModelServer, approve
from support.projects import Project

CLUSTERS, REPLY_SECONDS = 32, 2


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
        assert f"fixed {CLUSTERS}" in project.run("goal", *options, fresh=True).stdout
        seconds[jobs] = time.perf_counter() - start
        print(f"--jobs {jobs}: {seconds[jobs]:.1f} s for {CLUSTERS} clusters")
    print(f"{seconds[1] / seconds[4]:.2f} times as fast")


def main():
    with tempfile.TemporaryDirectory() as name, ModelServer() as server:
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
        time_jobs(Path(name).resolve(), server)


if __name__ == "__main__":
    main()
