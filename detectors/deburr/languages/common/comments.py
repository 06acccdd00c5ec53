"""Comments that bear on findings: ignore comments, other linters' pragmas, switched-off code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from deburr.core.facts import Suppression
from deburr.core.source import words_in
from deburr.core.span import Span
from deburr.languages.common.dialect import Dialect
from deburr.languages.common.nodes import COMMENTS, text

_OPENER = re.compile(rb"/[/*]")
_IGNORE = re.compile(r"deburr:\s*ignore\b(?:\[([^\]]*)\])?")
_WHOLE_FILE = re.compile(r"disable(?!-)|ignore-file|file-ignore|ignore-all")
_NEXT_LINE = re.compile(rb"(?:\s*(?://|@|\#\[)[^\n]*)*\s*[^\n]*")
_MARKERS = re.compile(r"^\s*(?://+|/\*+|\*(?!/))?\s*|\s*\*/\s*$")
_CODE = re.compile(
    r"""(?:
        (?:import|export|(?:pub\s+)?(?:use|mod))\s.*(?:;|["']|\{)
      | (?:const|let|var)\s+[\w$\[\]{}, :]+=.*
      | </?[A-Z][\w.]*(?:[\s/>].*)?
      | [\w$-]+=\{.*
      | _?\s*"[\w./-]+/[\w./-]+"
      | (?:(?:return|await|defer|go|new|if|for)\s+\(?|[\w$.\[\]"', ]+?\s*(?::?=|:|=>)\s*)*
        (?:[\w$.:]+!?\((?:.*[,({;]|.*\))? | [\w$.:]+[,;] | \{.*\},)
    )\s*(?://.*)?""",
    re.VERBOSE,
)
_LONGEST_CODE_LINE = 300


def looks_like_code(line: str) -> bool:
    code = _MARKERS.sub("", line) if len(line) < _LONGEST_CODE_LINE else ""
    return bool(_CODE.fullmatch(code))


@dataclass
class Comments:
    nodes: list[Node]
    # The words of commented-out code.
    switched_off: set[str] = field(default_factory=set)
    suppressions: list[Suppression] = field(default_factory=list)
    # Where another linter was told that an unused name is meant.
    kept: list[Span] = field(default_factory=list)


def _comment_nodes(data: bytes, root: Node) -> Iterator[Node]:
    """A search of the text is much quicker than a walk over the whole tree."""
    end = 0
    while match := _OPENER.search(data, end):
        node, end = root.named_descendant_for_byte_range(*match.span()), match.end()
        if node is not None and node.type in COMMENTS:
            end = max(end, node.end_byte)
            yield node


def read_comments(data: bytes, root: Node, dialect: Dialect) -> Comments:
    comments = Comments(list(_comment_nodes(data, root)))
    for node in comments.nodes:
        comment = text(node)
        if ignore := _IGNORE.search(comment):
            detectors = tuple(re.findall(r"[\w-]+", ignore[1] or ""))
            comments.suppressions.append(Suppression(_covered(data, node), detectors))
        elif dialect.keeps_unused.search(comment):
            rest_of_file = Span(node.start_byte, len(data))
            whole = _WHOLE_FILE.search(comment)
            comments.kept.append(rest_of_file if whole else _covered(data, node))
        elif not comment.startswith(("/**", "///", "//!")):
            for line in filter(looks_like_code, comment.splitlines()):
                comments.switched_off |= words_in(line)
    return comments


def _covered(data: bytes, comment: Node) -> Span:
    """Its own line, or if it stands alone, the next line of code with any attributes."""
    start = data.rfind(b"\n", 0, comment.start_byte) + 1
    if data[start : comment.start_byte].strip(b" \t{"):
        return Span(start, comment.end_byte)
    match = _NEXT_LINE.match(data, comment.end_byte + data.startswith(b"}", comment.end_byte))
    return Span(comment.end_byte, match.end() if match else comment.end_byte)
