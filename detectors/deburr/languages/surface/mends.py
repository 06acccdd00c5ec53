"""Plans the fixes that several readers share."""

import re

from tree_sitter import Node

from deburr.core.sightings import Mend
from deburr.core.source import words_in
from deburr.core.span import Span
from deburr.languages.common.nodes import descendants, span
from deburr.languages.surface.page import Page, is_string
from deburr.languages.surface.table import code_in


def mend(origin: int, old: Span, *parts: str | Span, dedent: int = 0) -> Mend:
    """`origin` is where the sighting starts."""
    moved = (part if isinstance(part, str) else part.shifted(-origin) for part in parts)
    return Mend(old.shifted(-origin), tuple(moved), dedent)


def is_plain(condition: str) -> bool:
    """It only looks at values: it calls nothing and assigns nothing."""
    return not re.search(
        r"(?<!\blen)(?<=[\w\])!])\(|\+\+|--|<-|(?<![=!<>])=(?!=)|[`$]|\b(?:await|yield|new|delete)\b",
        condition,
    )


def hoisted(page: Page, origin: int, whole: Node, block: Node) -> Mend | None:
    """Puts a block's statements in the place of the whole, unless that could change or lose any."""
    statements = page.statements(block)
    if not statements or page.before(whole.start_byte).strip():
        return None
    kept = Span(statements[0].start_byte, statements[-1].end_byte)
    if page.comments(whole.start_byte, kept.start) or page.comments(kept.end, whole.end_byte):
        return None
    if any(_would_clash(page, statement, whole) for statement in statements):
        return None
    if any(is_string(node) and "\n" in page.text(node) for node in descendants(block)):
        return None
    above, below = neighbours(whole)
    joins = would_join(page, above, statements[0]) or would_join(page, statements[-1], below)
    if joins or not stands_in_block(page, whole):
        return None
    indent = page.before(kept.start)
    dedent = len(indent) - len(indent.lstrip()) - len(page.before(whole.start_byte))
    return mend(origin, span(whole), kept, dedent=dedent)


def _would_clash(page: Page, statement: Node, whole: Node) -> bool:
    """It binds a name for its block alone, which the function around it has for something else."""
    text = page.text(statement)
    keyword = re.match(page.table.scoped, text)
    if keyword is None:
        return False
    function = page.function_around(whole)
    # How long a value lives can matter too, unless the table names the statements that bind.
    if function is None or not keyword[0] or "using" in keyword[0]:
        return True
    before, after = (function.start_byte, whole.start_byte), (whole.end_byte, function.end_byte)
    around = words_in(f"{page.between(*before)} {page.between(*after)}")
    bound = words_in(re.split(r" :?= |\(", text)[0]) - {"const", "let", "var"}
    return not bound.isdisjoint(around)


def stands_in_block(page: Page, statement: Node) -> bool:
    """It is not the one statement that an `if` or a loop has with no braces."""
    parent = statement.parent
    if parent and parent.type == "expression_statement":
        parent = parent.parent
    if parent is None or "else" in parent.type:
        return False
    return parent.type in page.table.blocks or parent == page.root or "switch_" in parent.type


def neighbours(statement: Node) -> tuple[Node | None, Node | None]:
    others = code_in(statement.parent)
    above = [node for node in others if node.end_byte <= statement.start_byte]
    below = [node for node in others if node.start_byte >= statement.end_byte]
    return above[-1] if above else None, below[0] if below else None


def would_join(page: Page, above: Node | None, below: Node | None) -> bool:
    """Whether two statements would be read as one, once nothing stands between them."""
    if above is None or below is None or page.text(above).endswith(";"):
        return False
    return bool(re.match(page.table.continues, page.text(below)))
