"""What the mechanical fixes of several syntax detectors share."""

import re

from tree_sitter import Node

from deburr.core.matches import MatchFix
from deburr.core.source import words_in
from deburr.core.span import Span
from deburr.languages.common.nodes import descendants, is_string_part, parts, span
from deburr.languages.common.parsed_file import ParsedFile

_ACTS = re.compile(
    r"(?<!\blen)(?<=[\w\])!])\(|\+\+|--|<-|(?<![=!<>])=(?!=)|[`$]|\b(?:await|yield|new|delete)\b"
)


def replacing(origin: int, old: Span, *new: str | Span, dedent: int = 0) -> MatchFix:
    """`origin` is where the match starts."""
    moved = (part if isinstance(part, str) else part.shifted(-origin) for part in new)
    return MatchFix(old.shifted(-origin), tuple(moved), dedent)


def only_reads(expression: str) -> bool:
    """It calls nothing and assigns nothing."""
    return not _ACTS.search(expression)


def hoisting(file: ParsedFile, origin: int, whole: Node, block: Node) -> MatchFix | None:
    """Puts a block's statements in the place of the whole, unless that could change or lose any."""
    statements = file.statements(block)
    if not statements or file.before(whole.start_byte).strip():
        return None
    kept = Span(statements[0].start_byte, statements[-1].end_byte)
    if file.comments(whole.start_byte, kept.start) or file.comments(kept.end, whole.end_byte):
        return None
    if any(_would_clash(file, statement, whole) for statement in statements):
        return None
    if any(is_string_part(node) and "\n" in file.text(node) for node in descendants(block)):
        return None
    above, below = neighbours(whole)
    joins = would_join(file, above, statements[0]) or would_join(file, statements[-1], below)
    if joins or not stands_in_block(file, whole):
        return None
    indent = file.before(kept.start)
    dedent = len(indent) - len(indent.lstrip()) - len(file.before(whole.start_byte))
    return replacing(origin, span(whole), kept, dedent=dedent)


def stands_in_block(file: ParsedFile, statement: Node) -> bool:
    """It is not the single statement of an `if` or a loop that has no braces."""
    parent = statement.parent
    if parent and parent.type == "expression_statement":
        parent = parent.parent
    if parent is None or "else" in parent.type:
        return False
    return parent.type in file.roles.blocks or parent == file.root or "switch_" in parent.type


def neighbours(statement: Node) -> tuple[Node | None, Node | None]:
    others = parts(statement.parent)
    above = [node for node in others if node.end_byte <= statement.start_byte]
    below = [node for node in others if node.start_byte >= statement.end_byte]
    return above[-1] if above else None, below[0] if below else None


def would_join(file: ParsedFile, above: Node | None, below: Node | None) -> bool:
    """Whether two statements would be read as one, once nothing stands between them."""
    if above is None or below is None or file.text(above).endswith(";"):
        return False
    return bool(re.match(file.idioms.continues_line, file.text(below)))


def _would_clash(file: ParsedFile, statement: Node, whole: Node) -> bool:
    """It binds a name for its block alone, which the function around it uses for something else."""
    text = file.text(statement)
    keyword = re.match(file.idioms.block_scoped, text)
    if keyword is None:
        return False
    function = file.function_around(whole)
    # How long a value lives can matter too, unless the spec names the statements that bind.
    if function is None or not keyword[0] or "using" in keyword[0]:
        return True
    before = file.between(function.start_byte, whole.start_byte)
    after = file.between(whole.end_byte, function.end_byte)
    bound = words_in(re.split(r" :?= |\(", text)[0]) - {"const", "let", "var"}
    return not bound.isdisjoint(words_in(f"{before} {after}"))
