import pytest

from deburr.graph.links import Method
from deburr.graph.nodes import member_key, name_node
from deburr.graph.reachability import Reachability


def method(owner, name, *, private):
    return Method(f"{owner}.{name}", name, (member_key(name),), private, False)


@pytest.mark.parametrize(("home", "private"), [("application.py", False), ("library.py", True)])
def test_an_override_lives_with_a_published_method_that_nothing_calls(home, private):
    base, child = name_node("library.py", "Base"), name_node(home, "Child")
    methods = {
        base: [method(base, "run", private=False)],
        child: [method(child, name, private=private) for name in ("run", "spare")],
    }
    reached = Reachability({}, methods, {base: base, child: base}, {"library.py"}).mark_reachable(
        [base, child]
    )
    assert f"{child}.run" in reached
    assert f"{child}.spare" not in reached
