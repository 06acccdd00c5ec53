"""Each runs in a Python of its own, which has no other thread or child."""

import subprocess
import sys

import pytest

from deburr.workspace.processes import cores

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or cores() < 2, reason="work is done aside only there"
)

PROGRAM = """
import os, signal, time
from deburr.workspace.processes import meanwhile

parent = os.getpid()
{before}

def work():
    if os.getpid() == parent:
        return b"here"
    {aside}
    return b"aside" + b" " * 1_000_000

with meanwhile(work) as result:
    print({answer})
print(open(f"/proc/self/task/{{parent}}/children").read().split())
"""


def printed(before="", aside="", answer="result().decode()"):
    program = PROGRAM.format(before=before, aside=aside, answer=answer)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().split()


@pytest.mark.parametrize("before", ["", "signal.signal(signal.SIGCHLD, signal.SIG_IGN)"])
def test_the_answer_comes_from_a_process_that_is_gone_afterwards(before):
    assert printed(before) == ["aside", "[]"]


@pytest.mark.parametrize("aside", ["raise OSError", "os.kill(os.getpid(), signal.SIGKILL)"])
def test_work_that_fails_aside_is_done_again(aside):
    assert printed(aside=aside) == ["here", "[]"]


def test_half_an_answer_is_none():
    assert printed(aside="signal.alarm(1)", answer="time.sleep(3) or result().decode()") == [
        "here",
        "[]",
    ]


def test_work_that_nobody_waits_for_is_ended():
    assert printed(aside="time.sleep(600)", answer="'left'") == ["left", "[]"]
