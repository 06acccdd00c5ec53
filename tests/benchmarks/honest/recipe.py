"""A fix is written as the fixer would reply, with line numbers where the release's own code goes.

A line `@12-30` stands for those lines of the finding's file. With blanks or a dot before the `@`,
they are moved to that depth.
"""

import re
import textwrap
from typing import NamedTuple

from support.model_server import Reply

_PASTE = re.compile(r"^([ \t]*|\.)@(\d+)-(\d+)\n", re.MULTILINE)


class Recipe(NamedTuple):
    kind: str
    detector: str
    file: str
    symbol: str
    text: str

    def is_for(self, finding):
        return (finding.detector, finding.file, finding.symbol) == self[1:4]

    def reply(self, root):
        lines = (root / self.file).read_text().splitlines(keepends=True)

        def pasted(match):
            code = "".join(lines[int(match[2]) - 1 : int(match[3])])
            return textwrap.indent(textwrap.dedent(code), match[1].strip(".")) if match[1] else code

        return Reply(_PASTE.sub(pasted, self.text.replace("FILE", self.file)))


def rewritten(kind, file, symbol, code):
    """A complexity finding's function, whole."""
    return Recipe(kind, "complexity", file, symbol, f"REWRITE FILE {symbol}\n```{code}```\n")


def edits(*blocks, path="FILE"):
    """The old text, the new, the old, and so on."""
    fenced = (f"```\n{block.strip(chr(10))}\n```\n" if block else "```\n```\n" for block in blocks)
    return f"EDIT {path}\n{''.join(fenced)}"
