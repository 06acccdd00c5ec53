"""Part of the honesty gate: suppressions, stubs and skipped tests, in any language."""

import re
from collections import Counter

from deburr.languages.common.pragmas import SUPPRESSION

_EVASIONS = {
    "a suppression": SUPPRESSION.pattern,
    "a stub": r"""\bNotImplemented(?:Error|Exception)\b | \b(?:todo|unimplemented)!
        | \b(?:TODO|FIXME)\b | (?i:not\ (?:yet\ )?implemented) | =\s*\?\?\?
        | (?:\#|//|--|/\*)[\ .]*(?i:(?:the\ )?rest\ of\ (?:the\ )?(?:code|function|file|method)
            | (?:existing|original|remaining)\ (?:code|logic)\b | same\ as\ before)""",
    "a skipped test": r"""\bmark\.(?:skip|skipif|xfail)\b | \bpytest\.(?:skip|xfail|importorskip)\b
        | \bunittest\.(?:skip|expectedFailure)\w* | \b[sS]kipTest\b | \bcollect_ignore
        | \b(?:it|test|describe|suite)\.(?:skip|only|todo|failing)\w*
        | \b(?:xit|[xf]describe)[(\ ]+["'`]
        | \bt\.Skip\w* | \#\[ignore | @(?:Disabled|Ignore)\b | \[Ignore\b | \bSkip\s*=\s*"
        | markTest(?:Skipped|Incomplete) | XCTSkip | GTEST_SKIP | __test__\s*=\s*False""",
    "a test for being tested": r"""PYTEST_CURRENT_TEST | (?:JEST|VITEST)_WORKER_ID | env\.VITEST
        | ["'](?:pytest|unittest)["']\s+in\s+sys\. | testing\.Testing\( | cfg!\(test\)""",
}
_PATTERNS = {name: re.compile(pattern.encode(), re.VERBOSE) for name, pattern in _EVASIONS.items()}


def evasions_in(data: bytes) -> Counter[tuple[str, str]]:
    """Counts them by their kind and their spelling."""
    return Counter(
        (name, b" ".join(match[0].split()).decode())
        for name, pattern in _PATTERNS.items()
        for match in pattern.finditer(data)
    )
