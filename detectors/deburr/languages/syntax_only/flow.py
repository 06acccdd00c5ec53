"""The statements that follow an exit in the same block."""

import re
from itertools import takewhile

from tree_sitter import Node

from deburr.core.facts import Unreachable
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.nodes import descendants, text
from deburr.languages.syntax_only.nodes import is_parted, parts
from deburr.languages.syntax_only.table import Flow, Table

# A build may leave out the exit, and the text of a page or a heredoc is not where its node is.
_NOT_AS_IT_SEEMS = re.compile(
    rb"""^[ \t]*#[ \t]*(?:if|el|endif)|\?>|<<[-~<]?['"\\]?[A-Z]""", re.MULTILINE
)
_SWITCH = re.compile(r"case|switch|default")
_EMPTY = ("empty_statement", "heredoc_body")


def unreachable_in(block: Node, function: str, table: Table, source: Source) -> list[Unreachable]:
    flow = table.flow
    statements = [node for node in parts(block) if node.type not in _EMPTY]
    for index, node in enumerate(statements[:-1], 1):
        word = _exit_word(node, flow) if node.type in flow.exits else ""
        if word and (span := _cut_off(node, statements[index:], block, flow, source)):
            certain = function and re.match(flow.jumps, text(node))
            retypes = flow.last_is_value and word == "throw"
            return [Unreachable(function, span, f"`{word}`", doubtful=not certain or retypes)]
    return []


def is_sure_exit(found: Unreachable, source: Source) -> bool:
    """A file may define a function of its own under the name of one that stops."""
    word = re.escape(found.after.strip("`")).encode()
    defined = rb"\b(?:def|function|local) %s\b|\b%s ?\(\) ?\{" % (word, word)
    return not (found.doubtful and re.search(defined, source.data))


def _cut_off(end: Node, rest: list[Node], block: Node, flow: Flow, source: Source) -> Span | None:
    """Of the statements after an exit, the run that could be deleted."""
    run = list(takewhile(lambda later: not _is_landing(later, flow), rest))
    if not (run and _stands_alone(end) and is_parted(end, run[0], source)):
        return None
    written = source.data[end.start_byte : run[-1].end_byte]
    if _is_defensive(_exit_word(end, flow), run, flow) or _NOT_AS_IT_SEEMS.search(written):
        return None
    # A name that is declared here is still in scope where control comes back.
    reentered = len(run) < len(rest) or _SWITCH.match(block.type)
    if reentered and any("declaration" in later.type for later in run):
        return None
    return Span(run[0].start_byte, run[-1].end_byte)


def _exit_word(node: Node, flow: Flow) -> str:
    found = re.match(f"(?:{flow.jumps})|(?:{flow.stops})", text(node))
    word = re.match(r"[\w.:]+(?: break)?", text(node)) if found else None
    return word[0] if word else ""


def _stands_alone(statement: Node) -> bool:
    """It is no condition of its block, and no job in the background."""
    after = statement.next_sibling
    if after and after.type == ";":
        after = after.next_sibling
    return not (after and after.type in ("&", "then", ":", "=>"))


def _is_landing(statement: Node, flow: Flow) -> bool:
    if statement.type in flow.landings or re.match(flow.deliberate, text(statement), re.DOTALL):
        return True
    return any(
        "label" in inner.type and inner.type in flow.landings for inner in descendants(statement)
    )


def _is_defensive(word: str, run: list[Node], flow: Flow) -> bool:
    """A `break` that ends each case, or an exit after a call that a reader may not know to end."""
    last = _exit_word(run[0], flow) if len(run) == 1 and run[0].type in flow.exits else ""
    return bool(last) and (last != "return" or word != "return")
