"""The incremental mechanism by itself."""

from deburr.graph.incremental import Steps


class Run:
    """Doubles each number that another table names, and sums the results."""

    def __init__(self, names, numbers, previous=None):
        self.steps, self.computed = Steps(previous and previous.steps), []
        self._names = self.steps.input("names", names)
        self._numbers = self.steps.input("numbers", numbers)
        self.doubled = self.steps.for_each("doubled", self._names, self._double)
        self.total = self.steps.once("total", self._sum)

    def _double(self, key):
        self.computed.append(key)
        return 2 * abs(self._numbers.get(self._names[key], 0))

    def _sum(self):
        self.computed.append("total")
        return {"": sum(self.doubled.values())}


NAMES = {"a": "x", "b": "y"}


def test_only_what_read_a_changed_entry_is_computed_again():
    first = Run(NAMES, {"x": 1, "y": 2, "z": 3})
    assert Run(NAMES, {"x": 1, "y": 2, "z": 4}, first).computed == []
    second = Run(NAMES, {"x": 5, "y": 2, "z": 3}, first)
    assert (second.computed, second.total[""]) == (["a", "total"], 14)
    assert first.total[""] == 6


def test_an_equal_result_changes_nothing_further():
    assert Run(NAMES, {"x": -1}, Run(NAMES, {"x": 1})).computed == ["a"]


def test_a_key_that_was_missing_and_one_that_has_gone_are_both_noticed():
    first = Run(NAMES, {"x": 1})
    second = Run(NAMES, {"y": 2}, first)
    assert dict(second.doubled) == {"b": 4}
    assert dict(Run({"a": "y"}, {"y": 2}, second).doubled) == {"a": 4}


def test_a_shared_string_stays_until_its_last_holder_drops_it():
    steps, seen = None, []
    for parts in ({"a": {"x"}, "b": {"x", "y"}}, {"a": {"x"}, "b": {"z"}}, {"b": {"z"}}):
        steps = Steps(steps)
        seen.append(dict(steps.union("all", steps.input("parts", parts))))
    assert seen == [{"x": 2, "y": 1}, {"x": 1, "z": 1}, {"z": 1}]
