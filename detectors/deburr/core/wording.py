"""Phrases that messages share."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
