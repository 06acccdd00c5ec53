"""`syntax-error`: a file that its language refuses."""

import re

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.rules.detector import Detector, Example, FileData

# Among tests, any other file may be invalid on purpose.
_TEST_FILE = re.compile(r"(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+$")
_MAY_BE_DATA = re.compile(
    r"(?i)(?:^|/)_*(?:fixtures?|\w*data|\w*templates?|skeletons?|snippets|attached_assets)_*/|\{\{"
)


def detect_syntax_error(data: FileData, config: Settings) -> list[RawFinding]:
    error, is_test = data.facts.invalid_syntax, data.zone is Zone.TEST
    if error is None or _MAY_BE_DATA.search(data.path):
        return []
    if is_test and not _TEST_FILE.search(data.path):
        return []
    name = data.path.rpartition("/")[2]
    return [
        {
            "span": Span(error.start, error.start),
            # The line may hold a secret, which a file that does not parse is not searched for.
            "content": Span(error.start, error.start),
            "symbol": name,
            "message": f"`{name}` can't load: {error.message}",
            "confidence": 0.95,
            "severity": 1.0,
            "fix": Fix.MANUAL,
        }
    ]


SYNTAX_ERROR = Detector(
    name="syntax-error",
    tier=3,
    category="bug",
    finds="a file that its language's compiler refuses",
    why="Nothing in it can run, and whatever imports it fails too.",
    how="Correct the line. Until then deburr neither edits the file nor sends it to a model.",
    spares="Syntax that a newer version of the language allows; templates and test data. Only "
    "Python is compiled. In JavaScript and TypeScript it finds unbalanced brackets, mismatched "
    "JSX tags, a repeated `const` or default export, and a misplaced `await`; in Go and Rust, "
    "unbalanced brackets; and in any language, the marks of a merge conflict.",
    fixed_by="a person",
    example=Example("for row in range(3):\nprint(row)\n", "for row in range(3):\n    print(row)\n"),
    detect=detect_syntax_error,
    zones=frozenset({Zone.PRODUCTION, Zone.TEST}),
    breaks_start=True,
    reads_invalid_files=True,
)
