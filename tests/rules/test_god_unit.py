"""`god-unit` goes by what members use, in languages with a graph and without."""

import pytest

from benchmarks.plants_god_unit import CLASSES, MODULES, SHAPES, written
from support.annotated import snapshot_of

FORMS = {
    "main.py": CLASSES["python"],
    "a.ts": CLASSES["typescript"],
    "a.go": ("package a\n\n" + CLASSES["go"][0], *CLASSES["go"][1:]),
    "a.rs": CLASSES["rust"],
    "module.py": MODULES["python"],
    "A.java": (
        "class NameHub {{\n{fields}{members}}}\n",
        "  private Part {0};\n",
        "  void {0}(String key) {{\n{1}  }}\n",
        "    {0}.add(key);\n",
        "    {0}(key);\n",
    ),
    "a.rb": (
        "class NameHub\ndef initialize\n{fields}end\n{members}end\n",
        "@{0} = []\n",
        "def {0}(key)\n{1}key\nend\n",
        "@{0} << key\n",
        "{0}(key)\n",
    ),
    "a.c": (
        "{fields}{members}",
        "static list_t {0};\n",
        "void {0}(int key) {{\n{1}}}\n",
        "  push({0}, key);\n",
        "  {0}(key);\n",
    ),
}
UNRELATED = SHAPES["clients with unlike names"]
WHOLE = {
    "large, with one state": ", ".join(f"step{n} state" for n in range(80)),
    "large, with no state": ", ".join(f"step{n}" for n in range(80)),
    "two jobs": UNRELATED.replace("canvas", "mailer"),
    "jobs that use each other": UNRELATED.replace(
        "bounce mailer", "bounce mailer execute()"
    ).replace("crop canvas", "crop canvas digest()"),
    "sides of one thing": ", ".join(f"order_{e.strip()}" for e in UNRELATED.split(",")[:-1])
    + ", order_trim canvas",
    "properties": ", ".join(
        f"{form % name} {name}"
        for name in ("title", "message", "button", "icon", "color")
        for form in ("get_%s", "set_%s", "set_%s_by_id")
    ),
    "too small": UNRELATED.replace("connect pool,", ""),
}


def found(path, shape):
    snapshot = snapshot_of({path: written(shape, FORMS[path])}, ["god-unit"])
    assert not snapshot.facts[path].problem
    return [finding for finding in snapshot.findings if finding.detector == "god-unit"]


@pytest.mark.parametrize("path", FORMS)
def test_it_names_each_job_and_its_members(path):
    [finding] = found(path, UNRELATED)
    assert finding.symbol == (path if path in ("module.py", "a.c") else "NameHub")
    assert "3 jobs" in finding.message and "`mailer` (4)" in finding.message
    assert "one job: resize, crop, watermark, thumbnail" in [r.message for r in finding.related]


def test_a_record_is_spared():
    forms = (*FORMS["A.java"][:3], "    {0} = key;\n", "")
    assert not snapshot_of({"A.java": written(UNRELATED, forms)}, ["god-unit"]).findings


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(shape):
    assert found("main.py", SHAPES[shape])


@pytest.mark.parametrize("shape", WHOLE)
def test_a_unit_that_holds_together_is_spared(shape):
    assert not found("main.py", WHOLE[shape]) and not found("A.java", WHOLE[shape])


@pytest.mark.parametrize("field", ["config", "lock", "logger"])
def test_a_job_counts_whatever_its_field_is_called(field):
    [finding] = found("main.py", UNRELATED.replace("pool", field))
    assert f"`{field}` (4)" in finding.message
