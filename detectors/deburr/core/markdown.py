"""Quotes text in Markdown, so that nothing in it is read as markup."""

import re


def fenced(text: str, label: str = "") -> str:
    fence = _backticks_around(text, at_least=3)
    return f"{fence}{label}\n{text}\n{fence}"


def code_span(text: str) -> str:
    text = " ".join(text.split())
    backticks = _backticks_around(text, at_least=1)
    padding = " " * ("`" in text)
    return f"{backticks}{padding}{text}{padding}{backticks}"


def _backticks_around(text: str, at_least: int) -> str:
    longest = max(map(len, re.findall(r"`+", text)), default=0)
    return "`" * max(at_least, longest + 1)
