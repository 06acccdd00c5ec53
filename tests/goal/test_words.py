import pytest

from deburr.core.errors import DeburrError
from deburr.goal.goal import Judged, TurnStarted, Understood
from deburr.goal.parsing.literal import read_literally
from support.goals import PYTHON, run
from support.model_server import Reply, answer, edit
from support.projects import CHAIN, TANGLE

API = """
    #- main.py
    from api.sums import add

    print(add(1, 2))
    #- api/sums.py
    def add(a, b):
        return a + b
"""
DOCUMENTED = "every public function under api/ has a docstring"
JUDGED = answer(provable=True, judged=DOCUMENTED, evidence=["api/"])
MET = answer(reason="all good", verdict="met")
NOT_YET = answer(reason="`add` in api/sums.py has none", verdict="not-yet")
SUM, SWAPPED = "    return a + b", "    return b + a"
DOCUMENT = edit("api/sums.py", SUM, f'    """Sums."""\n{SUM}')
CHECK = (f"{PYTHON} main.py",)


def test_common_wordings_need_no_model_and_are_shown_first(project):
    project.write("#- main.py\nimport os\nimport src.a\n#- src/a.py\nimport re\nprint(1)\n")
    project.write("#- migrations/first.sql\nselect 1;\n")
    words = f"no dead code under src/ and `{CHECK[0]}` exits 0; leave migrations/ alone; "
    lines = project.run("goal", f"{words}stop after 20 turns", "--no-model").stdout.splitlines()
    assert lines[0].startswith("goal: no findings of unused-import, ") and "in src" in lines[0]
    assert lines[1:5] == [
        f"goal: `{CHECK[0]}` exits 0 (proof: running it)",
        "constraint: migrations/ does not change",
        "bounds: 20 turns, 30 minutes, 1,000,000 tokens",
        f"  checking: {CHECK[0]}",
    ]
    assert "import os" in project.read("main.py") and project.read("src/a.py") == "print(1)\n"


@pytest.mark.parametrize(
    ("words", "field", "value"),
    [
        ("pytest -q exits 0", "commands", ("pytest -q",)),
        ("Make sure mypy src passes.", "commands", ("mypy src",)),
        ('until pytest -k "a and b" passes', "commands", ('pytest -k "a and b"',)),
        ("`a; b` succeeds, `c` passes", "commands", ("a; b", "c")),
        ('`pytest -m "a (not b)"` passes', "commands", ('pytest -m "a (not b)"',)),
        ("clean\r\n- stop after 2 hours", "max_minutes", 120),
        ("clean, at most 1,500k tokens", "max_tokens", 1_500_000),
        ("score at least 92.5", "min_score", 92.5),
        ("no unused imports but don't touch *.pyi", "protect", ("*.pyi",)),
    ],
)
def test_what_is_read_literally(words, field, value):
    assert getattr(read_literally(words, (), lambda name: False), field) == value


@pytest.mark.parametrize(
    "words",
    [
        "the build passes",
        "make the tests pass",
        "no dead code except in the parser",
        "no bugs",
        "clean, and leave comments alone",
        "never run `rm -r build`",
    ],
)
def test_what_is_not_guessed_at(words):
    assert read_literally(words, (), lambda name: False) is None


def test_the_model_reads_other_words(project, model):
    unwanted = [{"detectors": ["dead-code"]}]
    model.small_replies = [answer(provable=True, findings=unwanted, max_turns=7, max_tokens=10**9)]
    ran = run(project.write(CHAIN), condition="drop what nobody calls, in seven turns at most")
    assert isinstance(ran.events[0], Understood) and isinstance(ran.events[1], TurnStarted)
    assert ran.events[0].lines[-1] == "bounds: 7 turns, 30 minutes, 1,000,000 tokens"
    assert (ran.outcome, ran.result.tokens, project.symbols()) == ("met", 150, ["string"])


@pytest.mark.parametrize(
    ("reading", "said"),
    [
        (answer(provable=True, commands=["touch ran"]), "user's own words"),
        (answer(provable=True, commands=["touch x"]), "user's own words"),
        (answer(provable=True, commands=["test"]), "user's own words"),
        (answer(provable=True, findings=[{"paths": ["../"]}]), "no file or folder"),
        (answer(provable=True, findings=[{"detectors": ["ugly"]}]), "no detector"),
        (answer(provable=True, findings=[{}], protect=["!tests/"]), "remove a protection"),
        (answer(provable=True), "nothing could prove"),
        (answer(provable=False, better_wording="no T1 findings"), 'try "no T1 findings"'),
        (Reply("Sure!"), "not understood"),
    ],
)
def test_a_reading_that_is_not_the_users_is_refused(project, model, reading, said):
    before = project.write(CHAIN).files()
    model.small_replies = [reading]
    with pytest.raises(DeburrError, match=said):
        run(project, condition="until the tests feel clean, and never run `touch x`")
    assert project.files() == before and not list(project.root.glob(".deburr/runs/*"))


def test_words_that_need_a_model_say_what_works_without(project):
    ran = run(project.write(API), condition=DOCUMENTED, no_model=True)
    assert ran.outcome == "blocked" and "no dead code under src/" in ran.reason


def test_the_judges_reason_is_the_fixers_task(project, model):
    model.small_replies = [JUDGED, lambda evidence: MET if "Sums." in evidence else NOT_YET]
    model.replies = [DOCUMENT]
    ran = run(project.write(API), condition=DOCUMENTED, checks=CHECK)
    assert (ran.outcome, [one.verdict for one in ran.of(Judged)]) == ("met", ["not-yet", "met"])
    assert DOCUMENTED in model.prompt(0) and "has none" in model.prompt(0)
    asked = model.small_requests[-1]
    [recorded] = project.root.glob(".deburr/runs/*/evidence.md")
    assert "tools" not in asked and asked["messages"][0]["content"].startswith(recorded.read_text())
    assert "print(add" not in recorded.read_text()


@pytest.mark.parametrize(
    ("verdict", "outcome"),
    [
        (answer(reason="api/ is data", verdict="impossible"), "impossible"),
        (Reply("Yes"), "no-progress"),
    ],
)
def test_the_judge_gives_up_or_says_nothing(project, model, verdict, outcome):
    model.small_replies = [JUDGED, verdict]
    assert run(project.write(API), condition=DOCUMENTED, checks=CHECK).outcome == outcome


@pytest.mark.parametrize("more", [{"findings": [{}]}, {"commands": ["false"]}])
def test_a_judge_that_always_says_met_overrules_neither_scan_nor_command(project, model, more):
    model.small_replies = [answer(provable=True, judged="it reads well", **more), MET]
    ran = run(project.write(TANGLE), condition="it reads well, is clean, and false exits 0")
    assert ran.outcome == "no-progress"


def test_large_evidence_is_judged_page_by_page_and_once(project, model):
    filler = "".join(f"print({number})\n" for number in range(3000))
    project.write(API + "".join(f"    #- api/{name}.py\n" for name in "ab"))
    for name in "ab":
        project.append(f"api/{name}.py", filler)
    undocumented = "b):\n    return"
    model.small_replies = [JUDGED, lambda evidence: NOT_YET if undocumented in evidence else MET]
    model.replies = [DOCUMENT]
    assert run(project, condition=DOCUMENTED, checks=CHECK).outcome == "met"
    assert len(model.small_requests) == 1 + 2 + 1


def test_two_fixes_that_undo_each_other_make_no_progress(project, model):
    model.small_replies = [JUDGED, NOT_YET]
    model.replies = [edit("api/sums.py", SUM, SWAPPED), edit("api/sums.py", SWAPPED, SUM)]
    ran = run(project.write(API), condition=DOCUMENTED, checks=CHECK)
    assert (ran.outcome, ran.result.turns) == ("no-progress", 2) and "earlier turn" in ran.reason


def test_paths_count_from_the_folder_that_the_goal_starts_in(project):
    project.write(
        "#- web/app/old/a.py\nimport os\n#- web/app/b.py\nimport re\nX = 1\n#- lib/c.py\n"
    )
    run(project, condition="no unused imports in app; leave app/old/ alone", paths=("web",))
    assert (project.read("web/app/old/a.py"), project.read("web/app/b.py")) == (
        "import os\n",
        "X = 1\n",
    )
    for options in ({"paths": ("web",)}, {"detectors": ("complexity",)}):
        with pytest.raises(DeburrError, match="the condition"):
            run(project, condition="no dead code in lib/", **options)
