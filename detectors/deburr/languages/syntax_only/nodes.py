"""Small questions about nodes, in any of the structural grammars."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from deburr.core.source import Source
from deburr.languages.surface.table import Branches

# A statement that starts with a type and a name.
TYPED_DECLARATION = (
    r"(?!(?:return|throw|new|await|delete|goto|yield|assert)\b)\w[\w.:<>\[\]?, ]*[ *&]+\w"
)
# The rest of a statement whose message says that code is still to be written.
SAYS_UNWRITTEN = r".*\W(?i:todo|not (?:yet )?implemented|implement me)\b.*"
LOOSE_OPERATOR = r"\b(?:and|x?or|not)\b"


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment")


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not is_comment(child)] if node else []


def is_parted(first: Node, second: Node, source: Source) -> bool:
    """Whether two statements look like two. A grammar may split one without seeing an error."""
    if first.end_point[0] == second.start_point[0]:
        return b";" in source.data[first.end_byte - 1 : second.start_byte]
    ended = source.data[first.end_byte - 1 : first.end_byte] == b";"
    return ended or second.start_point[1] <= first.start_point[1]


def usual_name(node: Node) -> Node | None:
    """A function with no name of its own goes by its keyword: `init`, `get`, `operator`."""
    keywords = (child for child in node.children if not child.is_named)
    return node.child_by_field_name("name") or next(keywords, None)


def branches_in_order(choice: Node) -> Branches | None:
    """For a grammar that gives the parts of a choice no names."""
    found = [node for node in parts(choice) if node.type != "else"]
    has_else = any(child.type in ("else", ":") for child in choice.children)
    if len(found) != 2 + has_else or (found[0].text or b"").startswith(b"#"):
        return None
    return Branches(found[0], found[1], found[2] if has_else else None)


def child_of_kind(node: Node | None, *wanted: str) -> Node | None:
    return next((child for child in parts(node) if child.type in wanted), None)


def required(parameters: Iterable[Node], *wanted: str) -> int:
    """How many of these kinds have no default, which may stand inside one or after it."""
    return sum(
        node.type in wanted
        and not any(token and token.type == "=" for token in (*node.children, node.next_sibling))
        for node in parameters
    )


def required_in_field(*wanted: str) -> Callable[[Node], int]:
    return lambda function: required(parts(function.child_by_field_name("parameters")), *wanted)
