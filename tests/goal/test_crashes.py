"""A run that is killed and resumed ends as one that never was."""

import json
import random
import re
import time
from pathlib import Path

import pytest

from support.goals import committed, git
from support.model_server import edit
from support.projects import Project

# One failure for each step that is still to do.
UNTIL = "! grep -Hno 'todo [0-9]*' steps.py"
EVENTS_A_TURN = 5


def next_step(prompt):
    number = min(map(int, re.findall(r"todo (\d+)", prompt)))
    return edit("steps.py", f'print("todo {number}")', f'print("done {number}")')


def steps(root, turns):
    lines = "".join(f'print("todo {number}")\n' for number in range(turns))
    return committed(Project(root).write(f"#- steps.py\n{lines}"))


def options(turns):
    return "--until", UNTIL, "--commit", "--max-turns", str(turns)


def killed_and_resumed(project, turns, kills, chance):
    arguments = options(turns)
    for _ in range(kills):
        with project.start("goal", "--format", "stream-json", *arguments) as goal:
            for _ in range(chance.randint(2, turns * EVENTS_A_TURN // (kills + 1))):
                goal.stdout.readline()
            # So that the kill falls anywhere between two events.
            time.sleep(chance.uniform(0, 0.03))
            assert goal.poll() is None
            goal.kill()
        arguments = ("--resume",)
    return project.goal("--resume")


def history(project):
    return project.files(), git(project, "log", "--format=%T %s"), git(project, "diff", "HEAD")


def test_a_short_run(tmp_path, model):
    model.replies = [next_step]
    project = steps(tmp_path.resolve() / "killed", 8)
    result = killed_and_resumed(project, 8, 1, random.Random())
    assert (result["outcome"], result["turns"]) == ("met", 8)
    assert project.read("steps.py") == "".join(f'print("done {n}")\n' for n in range(8))
    assert len(history(project)[1].splitlines()) == 9 and not history(project)[2]


@pytest.mark.long
@pytest.mark.timeout(3600)
def test_300_turns_with_10_kills_in_flat_memory(tmp_path, model):
    model.replies = [next_step]
    whole, killed = (steps(tmp_path.resolve() / name, 300) for name in ("whole", "killed"))
    kilobytes = {}
    with whole.start("goal", "--format", "stream-json", *options(300)) as goal:
        for event in map(json.loads, goal.stdout):
            if event["event"] == "turn":
                status = Path(f"/proc/{goal.pid}/status").read_text()
                kilobytes[event["turn"]] = int(re.search(r"VmRSS:\s*(\d+)", status)[1])
    print("resident kilobytes:", {turn: kilobytes[turn] for turn in (10, 50, 100, 200, 300)})
    assert max(kilobytes.values()) < max(kilobytes[turn] for turn in range(1, 100)) * 1.1

    result = killed_and_resumed(killed, 300, 10, random.Random())
    assert (
        (result["outcome"], result["turns"]) == (event["outcome"], event["turns"]) == ("met", 300)
    )
    assert history(killed) == history(whole) and result["tokens"] >= event["tokens"] - 10 * 150
