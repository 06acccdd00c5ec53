"""What documentation comments use: the code of their examples, and the targets of their links."""

from collections.abc import Iterable

from tree_sitter import Node

from deburr.languages.braces.nodes import text
from deburr.languages.braces.sheet import Sheet
from deburr.languages.rust.vocabulary import KEYWORDS, PRELUDE, STANDARD_TYPES
from deburr.schema.patterns import regex
from deburr.syntax.facts import Hint, Uses
from deburr.syntax.nodes import field
from deburr.syntax.source import words_in

_FENCE = regex(r"[\s*]*(?:```|~~~)")
_LINK = regex(r"(?:\[`?|\]\(`?|\]:\s*)(?:\w+@)?([^\W\d]\w*(?:::\w+)*)(?:[\]`)(<!]|\s*$)")
# An example is a crate of its own, so it needs no import of these that the workspace has.
_NOT_OURS = KEYWORDS | PRELUDE | STANDARD_TYPES


def read_docs(sheet: Sheet, comments: Iterable[Node]) -> None:
    words: set[str] = set()
    linked: set[str] = set()
    in_example, last_row = False, -1
    for comment in comments:
        # An example that is never closed ends with its comment.
        in_example &= comment.start_point[0] <= last_row + 1
        last_row = comment.end_point[0]
        for line in text(field(comment, "doc")).splitlines():
            if _FENCE.match(line):
                in_example = not in_example
            elif in_example or line.startswith("     "):
                words |= words_in(line)
            else:
                linked.update(step for link in _LINK.findall(line) for step in link.split("::"))
    sheet.hint(Hint.WORD, (words | linked) - _NOT_OURS)
    sheet.uses.append(Uses(tuple(linked & _NOT_OURS - KEYWORDS)))
