"""Valid Go that the grammar rejects is parsed as other code of the same length."""

import re

_REDEFINES_NEW = re.compile(rb"\b(?:func|var) new\b|\bnew :=")
NEW_OF_A_VALUE = re.compile(
    rb"""new\((?<![\w.]new\()(?=["'`\d&!+-]"""
    rb"""|(?!(?:func|struct|interface|chan)\b)[\w.]+(?:[({]| ?[-+*/%>=&|]))"""
)


def for_the_grammar(data: bytes) -> bytes:
    """The grammar wants a type after `new`. The language does not."""
    if NEW_OF_A_VALUE.search(data) and not _REDEFINES_NEW.search(data):
        return NEW_OF_A_VALUE.sub(b"len(", data)
    return data
