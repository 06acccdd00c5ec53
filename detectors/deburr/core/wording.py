"""Phrases that messages share."""

import re


def counted(number: int, noun: str) -> str:
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + ("es" if noun.endswith("x") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
