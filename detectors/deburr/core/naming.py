"""The kinds of names and the naming styles, as the config and the language specs spell them."""

import re
from enum import StrEnum


class NameKind(StrEnum):
    FUNCTION = "function"
    METHOD = "method"
    TYPE = "type"
    VARIABLE = "variable"
    CONSTANT = "constant"


class Style(StrEnum):
    SNAKE = "snake_case"
    CAMEL = "camelCase"
    PASCAL = "PascalCase"
    UPPER = "UPPER_CASE"
    ANY = "any"


def words_of(name: str) -> list[str]:
    """`parseHTTPReply` and `parse_http_reply` have the same."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
