import pytest

from deburr.graph.nodes import name_node
from support.annotated import content, snapshot_of

LIBRARY = {
    "pyproject.toml": '[build-system]\nrequires = []\n[project]\nname = "kit"\n',
    "kit/__init__.py": "class Base:\n    def run(self): ...\n",
}
CHILD = (
    "from kit import Base\nclass Child(Base):\n    def run(self): ...\n    def spare(self): ...\n"
)
STARTS = 'if __name__ == "__main__":\n    Child()\n'


def alive(snapshot):
    return set(snapshot.graph.families["python"].results.liveness.alive)


def test_an_override_lives_with_a_published_method_that_nothing_calls():
    reached = alive(snapshot_of({**LIBRARY, "tools/main.py": CHILD + STARTS}))
    assert name_node("tools/main.py", "Child.run") in reached
    assert name_node("tools/main.py", "Child.spare") not in reached


SHAPES = """
class Base:
    def area(self): ...
    def show(self):
        self.area()
class Square(Base):
    def area(self):
        return helper()
def helper():
    return other()
def other():
    return helper()
if __name__ == "__main__":
    Square().show()
"""


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        # A cycle does not keep itself alive.
        ("return helper()\ndef helper", "return 1\ndef helper", {"helper", "other"}),
        ("self.area()", "pass", {"Base.area", "Square.area", "helper", "other"}),
        ("Square(Base)", "Square(object)", {"Base", "Base.show", "Base.area"}),
    ],
)
def test_an_edit_takes_what_only_it_kept_alive_and_its_reversal_brings_that_back(old, new, lost):
    before = snapshot_of({"main.py": SHAPES})
    after = before.changed({"main.py": content("main.py", SHAPES.replace(old, new))})
    assert {name_node("main.py", name) for name in lost} <= alive(before) - alive(after)
    assert alive(after) == alive(snapshot_of({"main.py": SHAPES.replace(old, new)}))
    assert alive(after.changed({"main.py": content("main.py", SHAPES)})) == alive(before)
