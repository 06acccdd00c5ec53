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
    for name in ("first", "second"):
        if name == "{step}":
            {aside}
        yield f"{{name}}-{{os.getpid() != parent}}".encode() + b" " * 1_000_000

with meanwhile(work()) as answers:
    {first}
    print(*(answer.decode() for answer in {read}))
print(open(f"/proc/self/task/{{parent}}/children").read().split())
"""
BOTH = ["first-True", "second-True", "[]"]


def printed(before="", step="first", aside="pass", first="", read="answers"):
    program = PROGRAM.format(before=before, step=step, aside=aside, first=first, read=read)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().split()


@pytest.mark.parametrize("before", ["", "signal.signal(signal.SIGCHLD, signal.SIG_IGN)"])
def test_the_answers_come_from_a_process_that_is_gone_afterwards(before):
    assert printed(before) == BOTH


def test_the_work_goes_on_while_an_answer_waits_to_be_read():
    tell, wait = "os.write(told, b'x')", "os.read(telling, 1)"
    assert printed("telling, told = os.pipe()", "second", tell, wait) == BOTH


@pytest.mark.parametrize("aside", ["raise OSError", "os.kill(os.getpid(), signal.SIGKILL)"])
def test_work_that_fails_gives_no_answers(aside):
    assert printed(aside=aside) == ["[]"]


def test_half_an_answer_is_none():
    assert printed(aside="signal.alarm(1)", first="time.sleep(3)") == ["[]"]


@pytest.mark.parametrize("aside", ["time.sleep(600)", "pass"])
def test_work_that_nobody_waits_for_is_ended(aside):
    assert printed(aside=aside, first="time.sleep(0.2)", read="()") == ["[]"]
