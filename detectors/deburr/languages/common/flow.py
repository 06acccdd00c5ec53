"""Finds the statements that follow an exit in the same block."""

import re
from itertools import takewhile

from tree_sitter import Node

from deburr.core.facts import Unreachable
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.nodes import descendants, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.spec import Exit, Flow

# A build may leave out the exit, and the text of a page or a heredoc is not where its node is.
_NOT_AS_IT_SEEMS = re.compile(
    rb"""^[ \t]*#[ \t]*(?:if|el|endif)|\?>|<<[-~<]?['"\\]?[A-Z]""", re.MULTILINE
)
_SWITCH = re.compile(r"case|switch|default")
_EMPTY = ("empty_statement", "heredoc_body")


def unreachable_in(file: ParsedFile, statements: list[Node], function: str) -> Unreachable | None:
    flow = file.language.flow
    for index, node in enumerate(statements[:-1], 1):
        end = flow.exit_of(node) if flow.exit_of else _keyword_exit(node, flow)
        if end is None:
            continue
        rest = statements[index:]
        if flow.removable_after:
            run = flow.removable_after(node, rest)
        else:
            run = _removable_after(file, node, [one for one in rest if one.type not in _EMPTY])
        if run:
            where = Span(run[0].start_byte, run[-1].end_byte)
            return Unreachable(function, where, end.description, end.doubtful or not function)
    return None


def may_be_own_function(found: Unreachable, source: Source) -> bool:
    """A file may define a function of its own under the name of one that stops."""
    word = re.escape(found.after.strip("`")).encode()
    defined = rb"\b(?:def|function|local) %s\b|\b%s ?\(\) ?\{" % (word, word)
    return found.doubtful and bool(re.search(defined, source.data))


def are_separate(file: ParsedFile, first: Node, second: Node) -> bool:
    """Whether two statements look like two. A grammar may split one without seeing an error."""
    if first.end_point[0] == second.start_point[0]:
        return b";" in file.data[first.end_byte - 1 : second.start_byte]
    ended = file.data[first.end_byte - 1 : first.end_byte] == b";"
    return ended or second.start_point[1] <= first.start_point[1]


def _keyword_exit(node: Node, flow: Flow) -> Exit | None:
    word = _exit_word(node, flow)
    if not word:
        return None
    # Without the statements after a `throw`, the block's value has another type.
    changes_type = flow.last_is_value and word == "throw"
    return Exit(f"`{word}`", doubtful=changes_type or not re.match(flow.jumps, text(node)))


def _exit_word(node: Node, flow: Flow) -> str:
    if node.type not in flow.exits or not re.match(
        f"(?:{flow.jumps})|(?:{flow.stops})", text(node)
    ):
        return ""
    word = re.match(r"[\w.:]+(?: break)?", text(node))
    return word[0] if word else ""


def _removable_after(file: ParsedFile, end: Node, rest: list[Node]) -> list[Node]:
    flow = file.language.flow
    run = list(takewhile(lambda later: not _is_jump_target(later, flow), rest))
    if not (run and _stands_alone(end) and are_separate(file, end, run[0])):
        return []
    written = file.data[end.start_byte : run[-1].end_byte]
    if _is_defensive(end, run, flow) or _NOT_AS_IT_SEEMS.search(written):
        return []
    # A name that is declared here is still in scope where control comes back.
    reentered = len(run) < len(rest) or (end.parent and _SWITCH.match(end.parent.type))
    if reentered and any("declaration" in later.type for later in run):
        return []
    return run


def _stands_alone(statement: Node) -> bool:
    """It is not the condition of its block, nor a job in the background."""
    after = statement.next_sibling
    if after and after.type == ";":
        after = after.next_sibling
    return not (after and after.type in ("&", "then", ":", "=>"))


def _is_jump_target(statement: Node, flow: Flow) -> bool:
    if statement.type in flow.jump_targets or re.match(flow.deliberate, text(statement), re.DOTALL):
        return True
    inside = descendants(statement)
    return any("label" in node.type and node.type in flow.jump_targets for node in inside)


def _is_defensive(end: Node, run: list[Node], flow: Flow) -> bool:
    """A `break` that ends each case, or an exit after a call that a reader may not know to end."""
    last = _exit_word(run[0], flow) if len(run) == 1 else ""
    return bool(last) and (last != "return" or _exit_word(end, flow) != "return")
