"""What documentation comments use: the code of their examples, and the targets of their links."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from deburr.core.facts import DynamicUse, Uses
from deburr.core.source import words_in
from deburr.languages.common.nodes import field, text
from deburr.languages.common.sheet import Sheet
from deburr.languages.rust.vocabulary import KEYWORDS, PRELUDE, STANDARD_TYPES

_FENCE = re.compile(r"[\s*]*(?:```|~~~)")
_LINK = re.compile(r"(?:\[`?|\]\(`?|\]:\s*)(?:\w+@)?([^\W\d]\w*(?:::\w+)*)(?:[\]`)(<!]|\s*$)")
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
    sheet.hint(DynamicUse.WORD, (words | linked) - _NOT_OURS)
    sheet.uses.append(Uses(tuple(linked & _NOT_OURS - KEYWORDS)))
