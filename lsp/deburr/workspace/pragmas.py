"""Other tools' suppression comments, which the detectors respect."""

import re

_WORDS = rb"""(?:
    \b(?i:noqa|nosec|nolint\w*|nosonar|nopycln|noinspection)\b | (?:lint|biome)-(?:disable|ignore)
    | \b(?:\w*lint|pyright|rubocop|phpcs|luacheck|scalastyle):\ ?(?:disable|todo|off|[-\w]*ignore)
    | \b(?:shellcheck|pragma\ warning)\ disable | \ballowlist\ secret | \bgitleaks:allow
)"""
_PRAGMA = re.compile(
    rb"""(?:\#|//|--) [^\r\n\#"'`]{0,200}? WORDS [^\r\n]*
    | /\* [^*\r\n]{0,200}? WORDS [^*\r\n]* \*/
    | \#!?\[(?:allow|expect)\([^\]\r\n]*\] | @(?:file:)?Suppress\w*\([^)\r\n]*\)
    """.replace(b"WORDS", _WORDS),
    re.VERBOSE,
)


def without_pragmas(data: bytes) -> bytes:
    """Replaces the comments with spaces, so that offsets stay the same."""
    return _PRAGMA.sub(lambda match: b" " * len(match[0]), data)
