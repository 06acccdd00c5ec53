"""What documentation comments use: the code of their examples, and the targets of their links."""

import re
from collections.abc import Iterable

from deburr.core.facts import DynamicUse, Uses
from deburr.core.source import words_in
from deburr.languages.common.comments import Comment
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.rust.vocabulary import KEYWORDS, PRELUDE, STANDARD_TYPES

_DOC_COMMENT = re.compile(r"(?s)(?://!|///(?!/)|/\*!|/\*\*(?![*/]))(.*?)(?:\*/)?")
_FENCE = re.compile(r"[\s*]*(?:```|~~~)")
_LINK = re.compile(r"(?:\[`?|\]\(`?|\]:\s*)(?:\w+@)?([^\W\d]\w*(?:::\w+)*)(?:[\]`)(<!]|\s*$)")
# An example is a crate of its own, so it needs no import of these that the workspace has.
_NOT_OURS = KEYWORDS | PRELUDE | STANDARD_TYPES


def read_docs(file: ParsedFile, facts: FactsBuilder, comments: Iterable[Comment]) -> None:
    words: set[str] = set()
    linked: set[str] = set()
    in_example, last_end = False, 0
    for comment in comments:
        # An example that is never closed ends with its comment.
        in_example &= file.data.count(b"\n", last_end, comment.span.start) <= 2
        last_end = comment.span.end
        documentation = _DOC_COMMENT.fullmatch(comment.text)
        for line in documentation[1].splitlines() if documentation else ():
            if _FENCE.match(line):
                in_example = not in_example
            elif in_example or line.startswith("     "):
                words |= words_in(line)
            else:
                linked.update(step for link in _LINK.findall(line) for step in link.split("::"))
    facts.hint(DynamicUse.WORD, (words | linked) - _NOT_OURS)
    facts.uses.append(Uses(tuple(linked & _NOT_OURS - KEYWORDS)))
