"""Which files a goal in words may change. Where they can be read in two ways, the fewer."""

import pytest

from deburr.core.errors import DeburrError
from deburr.goal.goal import Goal, Notice, Understood, Writing
from deburr.goal.parsing.terms import parse_condition
from support.goals import run
from support.model_server import answer

FOLDERS = ("a", "a/old", "b", "c", "old")
SLOPPY = "import os\n\n\ndef _old():\n    return 1\n\n\nif __name__ == '__main__':\n    print(1)\n"
ALL = " ".join(FOLDERS)


@pytest.fixture
def sloppy(project):
    return project.write("".join(f"#- {folder}/main.py\n{SLOPPY}" for folder in FOLDERS))


def reach(goal, detector):
    aims = [aim for aim in goal.aims if detector in (aim.detectors or [detector])]
    files = {folder: f"{folder}/main.py" for folder in FOLDERS}
    return " ".join(
        folder
        for folder, file in files.items()
        if goal.reaches(file) and any(aim.reaches(file) for aim in aims)
    )


@pytest.mark.parametrize(
    ("words", "dead_code", "complexity"),
    [
        ("no dead code and no complexity in b/", "b", "b"),
        ("no dead code in b/ and no complexity", "b", "b"),
        ("No dead code. No complexity in b/.", "b", "b"),
        ("no dead code or complexity in b", "b", "b"),
        ("neither dead code nor complexity under `b/`", "b", "b"),
        ("no dead code, duplicates or complexity in the b folder", "b", "b"),
        ("remove dead code and complexity from b/", "b", "b"),
        ("no dead code and no complexity, only in b/", "b", "b"),
        ("no dead code and no complexity, but only in b/", "b", "b"),
        ("no dead code and no complexity (in b/ only)", "b", "b"),
        ("no dead code, `true` passes, and no complexity in b/", "b", "b"),
        ("in b/, no dead code and no complexity", "b", "b"),
        ("in b/ no dead code and no complexity", "b", "b"),
        ("b/: no dead code, no complexity", "b", "b"),
        ("In b/:\n- no dead code\n- no complexity", "b", "b"),
        ("b/ has no dead code or complexity", "b", "b"),
        ("b/ and c/ are clean", "b c", "b c"),
        ("clean up the b folder", "b", "b"),
        ("please tidy up a/old", "a/old", "a/old"),
        ("get rid of the dead code in b", "b", ""),
        ("clean up all the dead code in the c directory", "c", ""),
        ("clean up my project", ALL, ALL),
        ("clean up b/ and c/", "b c", "b c"),
        ("no dead code and no complexity in b/ and c/", "b c", "b c"),
        ("no dead code and no complexity in b/ or in c/", "b c", "b c"),
        ("no dead code or complexity in b/, c/, and old/", "b c old", "b c old"),
        ("in b/,c/: no dead code; no complexity", "b c", "b c"),
        ("no dead code in b/ and no complexity in c/", "b", "c"),
        ("no dead code in b/ and in c/, no complexity", "b", "c"),
        ("no dead code in b/ and c/ has no complexity", "b", "c"),
        ("in b/, no dead code; in c/, no complexity", "b", "c"),
        ("in a/, no dead code and no complexity in old/", "a a/old", "a/old"),
        ("no dead code anywhere and no complexity in b/", ALL, "b"),
        ("no dead code and no complexity except in a/", "b c old", "b c old"),
        ("no dead code outside a/ and b/", "c old", ""),
        ("no dead code, but not in a/ or b/", "c old", ""),
        ("no dead code in a/ (except a/old/) and no complexity", "a", "a"),
        ("no dead code in a/ except old/", "a", ""),
        ("no dead code except a/old/, only in a/", "a", ""),
        ("no dead code in b/ and `true` passes.", "b", ""),
        ("no dead code in b/ and in c/ and no complexity", "b c", "b c"),
        ("no dead code in b/ or no complexity there", "b", "b"),
        ("no dead code and no complexity, both in b/", "b", "b"),
        ("no unused imports or variables or complexity in b/", "", "b"),
        ("fix everything except a/", "b c old", "b c old"),
        ("clean except complexity", ALL, ""),
        ("no findings in b/ but complexity", "b", ""),
        ("no dead code in a/, only a/old/main.py", "a/old", ""),
        ("no dead code in a/, only old/", "a/old", ""),
        ("no dead code in a/, old/ only", "a/old", ""),
        ("no dead code in a/ but just in old/", "a/old", ""),
        ("no dead code in a/. Only in old/.", "a/old", ""),
        ("no dead code in a/ (in old/)", "a/old", ""),
        ("no dead code in a/ (old/).", "a/old", ""),
        ("no dead code in a/: old/", "a/old", ""),
        ("no dead code in a/ (in old/) and no complexity", "a/old", "a/old"),
        ("no dead code in a/, only old/, and no complexity", "a/old", "a/old"),
        ("in a/, only old/, no dead code", "a/old", ""),
        ("only in b/, no dead code", "b", ""),
        ("no dead code in a/, b/ and c/, only a/old/ and b/", "a/old b", ""),
        ("no dead code in b/ and c/ only", "b c", ""),
        ("no dead code, duplicates or complexity in b/ only", "b", "b"),
        ("no dead code (in b/) and no complexity (in c/)", "b", "c"),
        ("in b/: no dead code; in c/: no complexity", "b", "c"),
        ("clean up b/: complexity", "", "b"),
        ("clean up b/: no dead code", "b", ""),
        ("clean up b/:\n- complexity", "", "b"),
        ("clean up b/: `true` passes, no complexity", "", "b"),
        ("clean up b/ (complexity)", "", "b"),
        ("clean up b/, only complexity", "", "b"),
        ("clean up b/, complexity only", "", "b"),
        ("clean up a/, only in old/: complexity", "", "a/old"),
        ("clean up a/: dead code in a/, complexity in old/", "a a/old", "a/old"),
        ("no dead code in b/: unused imports", "", ""),
    ],
)
def test_where_each_kind_is_fixed(sloppy, words, dead_code, complexity):
    goal = parse_condition(sloppy.root, Goal(condition=words), ())
    assert goal.terms, "it would need a model"
    assert (reach(goal, "dead-code"), reach(goal, "complexity")) == (dead_code, complexity)


@pytest.mark.parametrize(
    "words",
    [
        "no dead code and no complexity in the parser",
        "no dead code except complexity in b/",
        "no complexity except complexity",
        "in b/, `true` passes",
        "no dead code but in b/",
        "no dead code except old/, in a/",
        "no dead code, not only in b/",
        "no dead code, stop after 3 turns, b/",
        "no dead code in a/, only b/",
        "no dead code in a/, only old/ and b/",
        "no dead code in a/ (in b/)",
        "no dead code in a/ (in old/) and b/",
        "no dead code in a/, only ../b/",
        "no dead code in a/, in old/",
        "no dead code in a/. In old/.",
        "no dead code in a/ and no complexity in b/, only old/",
        "only in a/, no dead code in b/",
        "no dead code in b/: complexity",
        "clean up b/, complexity",
        "clean up b/ (gently)",
        "no dead code except a/ (old/)",
        "no dead code, don't touch a/: old/",
        "no dead code and `true` passes (in b/)",
    ],
)
def test_a_place_that_is_not_understood_is_not_dropped(sloppy, words):
    assert parse_condition(sloppy.root, Goal(condition=words), ()).terms is None


@pytest.mark.parametrize("words", ["no dead code except in odl/", "clean except ."])
def test_an_exception_that_names_no_part_of_the_project_is_refused(sloppy, words):
    with pytest.raises(DeburrError, match="the condition"):
        parse_condition(sloppy.root, Goal(condition=words), ())


def changed(project):
    return [folder for folder in FOLDERS if project.read(f"{folder}/main.py") != SLOPPY]


def test_the_reading_comes_before_the_first_write_and_the_goal_is_met_within_it(sloppy):
    ran = run(sloppy, condition="no dead code and no unused imports in a/, except a/old/")
    assert (ran.outcome, changed(sloppy)) == ("met", ["a"])
    reading, writing = ran.of(Understood)[0], ran.of(Writing)[0]
    assert ran.events.index(reading) < ran.events.index(writing)
    assert "constraint: a/old does not change" in reading.lines
    assert all(" in a (" in line for line in reading.lines[:2])


@pytest.mark.parametrize(
    ("words", "options", "fixed"),
    [
        ("no dead code in a/ but don't touch old/main.py", {}, "a"),
        ("no dead code in a/ except old/*.py", {}, "a"),
        ("no dead code in a/ and old/; leave old/main.py alone", {}, "a"),
        ("no dead code, don't touch old/", {}, "a b c"),
        ("no dead code, don't touch ROOT/old", {}, "a a/old b c"),
        ("no dead code except ROOT/*/main.py", {}, "a/old"),
        ("no dead code, don't touch ../b/ and old/main.py", {"paths": ("a", "b")}, "a"),
        ("", {"protect": ("ROOT/old",)}, "a a/old b c"),
        ("", {"protect": ("old/*.py",), "paths": ("a",)}, "a"),
        ("", {"protect": ("main.py", "!b/main.py")}, "b"),
    ],
)
def test_a_protection_holds_in_each_of_its_readings(sloppy, words, options, fixed):
    words = words.replace("ROOT", str(sloppy.root))
    protect = tuple(glob.replace("ROOT", str(sloppy.root)) for glob in options.get("protect", ()))
    ran = run(sloppy, condition=words, no_model=True, **options | {"protect": protect})
    assert (" ".join(changed(sloppy)), ran.of(Notice)) == (fixed, [])


def test_a_protected_path_may_look_like_a_glob(sloppy):
    sloppy.write(f"#- b/[id]/main.py\n{SLOPPY}")
    run(sloppy, condition="no dead code in b/, don't touch [id]/")
    assert (changed(sloppy), sloppy.read("b/[id]/main.py")) == (["b"], SLOPPY)


@pytest.mark.parametrize("clause", ["don't touch odl/", "except a/*.go", "leave ../ alone"])
def test_a_protection_in_words_that_matches_nothing_is_refused(sloppy, clause):
    with pytest.raises(DeburrError, match="nothing in the workspace matches"):
        run(sloppy, condition=f"no dead code, {clause}")
    assert changed(sloppy) == []


def test_a_protect_option_that_matches_nothing_gets_a_warning(sloppy):
    ran = run(sloppy, protect=("odl/",), paths=("b",))
    [notice] = ran.of(Notice)
    assert notice.text == "--protect odl/ matches nothing in the workspace"
    assert (ran.outcome, changed(sloppy)) == ("met", ["b"])


def test_the_models_protections_are_read_the_same_way(sloppy, model):
    model.small_replies = [answer(provable=True, findings=[{"paths": ["a"]}], protect=["old/*.py"])]
    run(sloppy, condition="tidy a/, sparing old/*.py")
    assert changed(sloppy) == ["a"]


@pytest.mark.parametrize("folder", ["b/", "b"])
def test_the_model_can_neither_drop_a_folder_nor_keep_it_to_one_kind(sloppy, model, folder):
    dead, imports = {"detectors": ["dead-code"]}, {"detectors": ["unused-import"]}
    model.small_replies = [
        answer(provable=True, findings=[dead, imports], constraints=["keep to b/"]),
        answer(provable=True, findings=[dead, imports | {"paths": ["b"]}]),
    ]
    ran = run(sloppy, condition=f"get rid of what nobody calls or imports in {folder}")
    assert (ran.outcome, changed(sloppy), len(model.small_requests)) == ("met", ["b"], 2)


def test_a_folder_that_is_not_at_the_top_is_suggested(sloppy):
    sloppy.write(f"#- b/parts/x.py\n{SLOPPY}#- c/d/parts/x.py\n{SLOPPY}")
    with pytest.raises(DeburrError, match=r"did you mean b/parts/ or c/d/parts/\?"):
        parse_condition(sloppy.root, Goal(condition="clean up the parts folder"), ())
