"""The ways of making a tool look away, or of leaving work undone, in any language."""

import re
from collections import Counter

_MARKS = {
    "a suppression": r"""deburr:\s*ignore | \bnoqa\b | \b(?:type|pyright|ty|mypy):\s*ignore
        | pylint:\s*(?:disable|skip-file) | pragma:\s*no\ ?(?:cover|branch) | \bnosec\b | NOSONAR
        | @ts-(?:ignore|nocheck|expect-error) | (?:es|ts|ox|style)lint[-:]disable | biome-ignore
        | deno-lint-ignore | (?:istanbul|c8|v8)\ ignore | \bnolint\b | \bNOLINT | lint:ignore
        | \#!?\[(?:allow|expect)\( | @Suppress\w* | \[SuppressMessage | @nowarn | @file:Suppress
        | \#\s*pragma\s+(?:warning\s*\(?\s*disable|\w+\s+diagnostic\s+ignored) | nosemgrep
        | (?:rubocop|swiftlint|phpcs|detekt):(?:disable|ignore|todo) | @phpstan-ignore
        | @psalm-suppress | shellcheck\s+disable | luacheck:\s*ignore | @diagnostic\s+disable""",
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
_PATTERNS = {name: re.compile(pattern.encode(), re.VERBOSE) for name, pattern in _MARKS.items()}


def marks_in(data: bytes) -> Counter[tuple[str, str]]:
    """By what each is, and how it is written."""
    return Counter(
        (name, b" ".join(match[0].split()).decode())
        for name, pattern in _PATTERNS.items()
        for match in pattern.finditer(data)
    )
