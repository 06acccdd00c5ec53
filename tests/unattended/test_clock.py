import json
import signal
import time
from datetime import datetime
from itertools import pairwise

import pytest

from deburr.core.errors import DeburrError
from deburr.goal.goal import Goal, Outcome, Result
from deburr.goal.schedule.scheduler import NotNowError, RoundEnded, Scheduled, Scheduler
from deburr.goal.schedule.start import LoopRequest, cancel_loop, list_loops, run_loop
from deburr.goal.schedule.tasks import TaskStore
from deburr.goal.schedule.timing import Schedule, is_timing, read_timing, shown_time
from deburr.system.stopping import Stopper
from deburr.workspace import trust
from support.projects import CHAIN, CHAIN_REMOVED

START = datetime(2030, 1, 7, 10, 2).timestamp()
DAY = 86400
QUIET = Result(Outcome.MET, "clean")


class FakeClock:
    def __init__(self):
        self.time = START
        # Called, and dropped, one for each wait.
        self.meanwhile = []

    def now(self):
        return self.time

    def wait(self, until, interrupted):
        if self.meanwhile:
            self.meanwhile.pop(0)()
        if not interrupted():
            self.time = max(self.time, until)


class Bench:
    """A scheduler whose rounds are scripted."""

    def __init__(self, root):
        self.clock, self.stop, self.tasks = FakeClock(), Stopper(), TaskStore(root)
        self.starts, self.events = [], []

    def add(self, when, max_rounds=None, **goal):
        now = self.clock.now()
        return self.tasks.add(read_timing(when, now), Goal(**goal), now, max_rounds)

    def run(self, tasks, result=lambda task: QUIET, minutes=0):
        def run_round(task, stop, emit):
            self.starts.append((self.clock.now() - START) / 60)
            self.clock.time += minutes * 60
            return result(task)

        return Scheduler(self.tasks, self.clock, run_round, self.stop, self.events.append).run(
            tasks
        )


@pytest.fixture
def bench(project):
    return Bench(project.root)


@pytest.mark.parametrize(
    ("asked", "chosen"),
    [
        ("30s", "every minute (* * * * *), the nearest to 30s that cron can express"),
        ("300s", "every 5 minutes (*/5 * * * *)"),
        ("7m", "every 6 minutes (*/6 * * * *), the nearest to 7m that cron can express"),
        ("1h30m", "every 2 hours (0 */2 * * *), the nearest to 1h30m that cron can express"),
        ("every 15 min", "every 15 minutes (*/15 * * * *)"),
        ("Every hour", "every hour (0 * * * *)"),
        ("2 hours", "every 2 hours (0 */2 * * *)"),
        ("daily", "every day (0 0 * * *)"),
        ("1H", "every hour (0 * * * *)"),
        ("24h", "every day (0 0 * * *)"),
        ("2d", "every 2 days (0 0 */2 * *)"),
    ],
)
def test_an_interval_is_rounded_and_says_so(asked, chosen):
    assert read_timing(asked, START).text == chosen


@pytest.mark.parametrize(
    "text",
    [
        "0m",
        "every so often",
        "5",
        "5x",
        "-5m",
        "8d",
        "* * *",
        "61 * * * *",
        "0 0 31 2 *",
        "at 25:00",
        "at 2001-01-01",
    ],
)
def test_a_bad_timing_is_refused(text):
    with pytest.raises(DeburrError):
        read_timing(text, START)


def test_a_condition_may_start_with_a_number():
    assert is_timing("5m") and is_timing("0 9 * * MON-FRI")
    assert not is_timing("0 findings in src at all")


def test_cron_keeps_its_pace_when_summer_time_ends(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        moments = [datetime(2030, 10, 27, 1).timestamp()]
        for _ in range(8):
            moments.append(Schedule(cron="*/30 * * * *").after(moments[-1]))
    time.tzset()
    assert {later - earlier for earlier, later in pairwise(moments)} == {1800}


def test_an_interval_starts_at_once_and_cron_waits(bench):
    bench.run([bench.add("15m", 3), bench.add("20 10 * * *", 1)])
    assert bench.starts == [0, 13, 18, 28]


@pytest.mark.parametrize(
    ("when", "due"),
    [
        ("9:30", "2030-01-08 09:30"),
        ("45m", "2030-01-07 10:47"),
        ("2030-03-01T08:00", "2030-03-01 08:00"),
    ],
)
def test_a_one_shot_runs_once_and_removes_itself(bench, when, due):
    bench.run([bench.add(f"at {when}")])
    assert [shown_time(START + start * 60) for start in bench.starts] == [due]
    assert bench.tasks.listed(START) == []


def test_rounds_neither_overlap_nor_pile_up(bench):
    bench.run([bench.add("5m", 3), bench.add("5m", 2)], minutes=17)
    assert bench.starts == [0, 17, 34, 51, 68]


def test_after_a_long_sleep_one_round_runs(bench):
    def sleep():
        bench.clock.time += 3600

    bench.clock.meanwhile = [lambda: None, sleep]
    bench.run([bench.add("5m", 3)])
    assert bench.starts == [0, 60, 63]


def test_a_task_runs_a_last_time_after_seven_days(bench):
    result = bench.run([bench.add("2d")])
    assert bench.starts[-1] == 7 * DAY / 60 and "7 days" in result.reason
    assert bench.tasks.listed(START) == []


def test_it_paces_itself_with_reasons_between_a_minute_and_an_hour(bench):
    results = [Result(Outcome.BOUND, "turns", run="a"), Result(Outcome.MET, "clean", run="b")]
    bench.run([bench.add("", 8)], lambda task: results.pop(0) if results else QUIET)
    assert [later - earlier for earlier, later in pairwise(bench.starts)] == [
        1,
        5,
        10,
        20,
        40,
        60,
        60,
    ]
    reasons = [event.reason for event in bench.events if isinstance(event, Scheduled)]
    assert reasons[-1] == "in 1 hour: there was nothing to do"


def test_at_its_own_pace_it_ends_when_the_condition_holds(bench):
    result = bench.run([bench.add("", condition="no dead code")])
    assert (result.outcome, bench.starts) == (Outcome.MET, [0])


def test_one_budget_covers_all_rounds_and_a_resume(bench, project):
    def spend(task):
        return Result(Outcome.NO_PROGRESS, "", tokens=400)

    bench.clock.meanwhile = [lambda: None, bench.stop.cancel]
    assert bench.run([bench.add("5m", max_tokens=1000)], spend).outcome is Outcome.CANCELLED
    again = Bench(project.root)
    result = again.run(again.tasks.resume(START), spend)
    assert (result.outcome, len(again.starts)) == (Outcome.BOUND, 2)


def test_only_paused_tasks_that_have_not_expired_come_back(bench, project):
    week, once, _ = bench.add("1h"), bench.add("at 1h"), bench.add("1h")
    bench.tasks.pause(week.id)
    bench.tasks.pause(once.id)
    other = TaskStore(project.root)
    assert other.resume(START + DAY) == [week]
    other.pause(week.id)
    assert other.resume(START + 8 * DAY) == []


def test_there_are_at_most_fifty_tasks(bench):
    tasks = [bench.add("1h") for _ in range(50)]
    with pytest.raises(DeburrError, match="50 tasks"):
        bench.add("1h")
    bench.tasks.remove(tasks[0].id)
    bench.add("1h")


def test_a_cancel_from_elsewhere_ends_only_that_task(bench, project):
    first, second = bench.add("1h"), bench.add("at 2h")
    bench.clock.meanwhile = [lambda: None, lambda: cancel_loop(project.root, first.id)]
    bench.run([first, second])
    assert bench.starts == [0, 120]


def test_a_round_that_can_not_start_is_put_off_and_a_blocked_task_can_resume(bench):
    def busy_then_blocked(task):
        if len(bench.starts) < 3:
            raise NotNowError("busy")
        return Result(Outcome.BLOCKED, "the key was refused")

    assert bench.run([bench.add("1h")], busy_then_blocked).outcome is Outcome.BLOCKED
    assert bench.starts == [0, 1, 2]
    assert len(bench.tasks.resume(START)) == 1


def test_a_task_that_has_worked_outlasts_a_short_outage(bench):
    down = Result(Outcome.BLOCKED, "the connection failed")
    results = [QUIET, down, down, QUIET, down, down, down, QUIET]
    assert bench.run([bench.add("1h")], lambda task: results.pop(0)).outcome is Outcome.BLOCKED
    assert results == [QUIET]


def test_upkeep_is_mechanical_and_mends_what_comes_between_rounds(project, model):
    clock, events = FakeClock(), []
    clock.meanwhile = [lambda: None, lambda: project.append("tools.py", "import os\n")]
    order = LoopRequest(when="5m", max_rounds=2, goal=Goal(allow_untested=True))
    run_loop(project.write(CHAIN).root, order, Stopper(), events.append, clock)
    assert [bool(e.result.run) for e in events if isinstance(e, RoundEnded)] == [True, True]
    assert (project.files(), model.requests) == (CHAIN_REMOVED, [])


def test_the_loop_file_is_read_each_round_and_needs_trust_each_time(project, monkeypatch):
    def say(words):
        project.write(f"#- .deburr/loop.md\n{words}\n")

    def grant():
        trust.grant(project.root, [trust.of_loop_file(trust.read_loop_file(project.root))])

    def run_goal(root, goal, stop, emit):
        conditions.append((goal.condition, goal.max_tokens))
        return Result(Outcome.MET, "", tokens=10)

    conditions, clock = [], FakeClock()
    monkeypatch.setattr("deburr.goal.schedule.start.run_goal", run_goal)
    say("first")
    order = LoopRequest(when="5m", max_rounds=2, goal=Goal(max_tokens=100))
    assert run_loop(project.root, order, Stopper(), print, clock).outcome is Outcome.BLOCKED
    clock.meanwhile = [grant, lambda: say("second"), lambda: None, grant]
    run_loop(project.root, LoopRequest(resume=True), Stopper(), print, clock)
    assert conditions == [("first", 100), ("second", 90)]


def test_the_command_lists_pauses_resumes_and_cancels(project):
    def start(*arguments):
        process = project.start("loop", *arguments, "--format", "stream-json")
        return process, json.loads(process.stdout.readline())["task"]

    process, task = start("--at", "1d", "no dead code")
    [listed] = list_loops(project.root)
    assert (listed.id, listed.running, listed.condition) == (task, True, "no dead code")
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert f"{task} · paused" in project.run("loop", "--list").stdout
    process, resumed = start("--resume")
    project.run("loop", "--cancel", resumed)
    assert json.loads(process.communicate()[0].splitlines()[-1])["outcome"] == "cancelled"
    assert list_loops(project.root) == []
