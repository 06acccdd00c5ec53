"""Why a variable that nothing reads may still be worth computing."""

import re
from collections.abc import Callable, Iterable

from deburr.languages.python.statement_facts import StatementFacts
from deburr.languages.python.statement_state import ITERATION

_DRAINS = re.compile(
    r"list|tuple|set|frozenset|dict|sorted|sum|min|max|bytes|math\.(fsum|prod)"
    r"|collections\.(deque|Counter|OrderedDict)|itertools\.(product|permutations|combinations\w*)"
)
_VALIDATES = re.compile(
    r"int|float|getattr|decimal\.Decimal|fractions\.Fraction|re\.compile|struct\.unpack\w*"
    r"|datetime\.[\w.]*(strptime|fromisoformat)"
)
_FROM_OUTSIDE = re.compile(r"(os\.(getenv|environ)|sys\.argv)\b")
_FLAG = re.compile(r"re\.[A-Z]+")


def why_computed(
    facts: StatementFacts, qualify: Callable[[str], str], settled: Iterable[str]
) -> str:
    """`settled` are the file's names that hold a class or a literal, which reading leaves alone."""
    calls = set(map(qualify, facts.eager_calls))
    inputs = set(facts.uses.paths).difference(facts.eager_calls, settled)
    inputs = {path for path in map(qualify, inputs) if not _FLAG.fullmatch(path)}
    if inputs and (ITERATION in calls or any(map(_DRAINS.fullmatch, calls))):
        return "computing it may use up an iterator"
    unknown = inputs or any(map(_FROM_OUTSIDE.match, calls))
    if unknown and any(map(_VALIDATES.fullmatch, calls)):
        return "computing it may be what rejects a bad value"
    return ""
