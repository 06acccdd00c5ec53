"""Phrases that messages share."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
