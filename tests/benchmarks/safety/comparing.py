"""What a goal changed: the results of tests, and functions that the tests ran."""

import ast
import warnings
from collections import Counter

PASSED = "passed"


def numbered(results):
    """Outcomes by name. Tests that share a name are told apart by their order."""
    seen, outcomes = Counter(), {}
    for name, outcome in results:
        seen[name] += 1
        outcomes[name if seen[name] == 1 else f"{name} #{seen[name]}"] = outcome
    return outcomes


def differences(before, after):
    """A test that vanishes, appears or starts to pass is a difference too."""
    return [
        f"{name}: {before.get(name, 'absent')} -> {after.get(name, 'absent')}"
        for name in before | after
        if before.get(name) != after.get(name)
    ]


def deleted_functions(old, new):
    """The name of each Python function that is gone, and the lines that only a call runs."""
    before, after = _functions(old), _functions(new)
    lost = Counter(name for name, _ in before) - Counter(name for name, _ in after)
    # Of two functions with one name, the one that is left as it was is not the deleted one.
    kept = {(name, ast.dump(node)) for name, node in after}
    return [
        (name, _body_lines(node))
        for name, node in before
        if name in lost and (name, ast.dump(node)) not in kept
    ]


def _body_lines(function):
    # A body on the line of its `def` can't be told from the definition, which always runs.
    return range(max(function.body[0].lineno, function.lineno + 1), function.end_lineno + 1)


def _functions(source):
    try:
        with warnings.catch_warnings(action="ignore"):
            found, pending = [], [("", ast.parse(source))]
    except SyntaxError:
        # Test data may be Python 2, and nothing in a file that doesn't parse can run.
        return []
    while pending:
        name, node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            name = f"{name}.{node.name}".lstrip(".")
            if not isinstance(node, ast.ClassDef):
                found.append((name, node))
        pending += ((name, child) for child in ast.iter_child_nodes(node))
    return found
