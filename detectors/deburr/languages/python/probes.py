"""Tells a script that tries to import a literal list of packages from a loader of any module."""

from tree_sitter import Node

from deburr.core.span import Span
from deburr.core.wording import word_set
from deburr.languages.common.nodes import ancestors, descendants, field, node_at, parts, place_of
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.python.nodes import dotted, text

_IMPORTERS = ("__import__", "import_module")
_OTHER_LOADERS = word_set("""
    import_string run_module resolve_name spec_from_file_location SourceFileLoader load_source
    run_path iter_modules walk_packages load_object load_extension
""")
_LITERAL_PARTS = word_set("list tuple set dictionary pair string comment true false none")
_CHANGES = (".append", ".extend", ".add", ".update", ".insert", " +=")


def loads_only_listed_modules(file: ParsedFile) -> bool:
    source = file.source
    if b"sys.modules" in source.data or any(map(source.has_word, _OTHER_LOADERS)):
        return False
    starts = (start for word in _IMPORTERS for start in source.offsets_of(word))
    names = [node_at(file.root, Span(start, start + 1)) for start in starts]
    calls = [call for name in names if name.type == "identifier" and (call := _call_of(name))]
    return bool(calls) and all(_is_given_a_literal(file, call) for call in calls)


def _call_of(name: Node) -> Node | None:
    callee = name.parent if place_of(name) == "attribute.attribute" else name
    return callee.parent if callee and place_of(callee) == "call.function" else None


def _is_given_a_literal(file: ParsedFile, call: Node) -> bool:
    """Every variable in its argument is that of a loop over literals."""
    argument = next(iter(parts(field(call, "arguments"))), call)
    variables = {
        text(node)
        for node in descendants(argument)
        if node.type == "identifier" and place_of(node) != "attribute.attribute"
    }
    for loop in (outer for outer in ancestors(call) if outer.type == "for_statement"):
        if _is_literal(file, field(loop, "right")):
            variables -= set(map(text, descendants(field(loop, "left") or loop)))
    return not variables


def _is_literal(file: ParsedFile, value: Node | None) -> bool:
    name = dotted(value and (field(value, "function") or value)).removesuffix(".items")
    if not name.isidentifier():
        return value is not None and _holds_only_literals(value)
    names = (node_at(file.root, Span(at, at + 1)) for at in file.source.offsets_of(name))
    values = [
        field(n.parent, "right") for n in names if n.parent and place_of(n) == "assignment.left"
    ]
    is_changed = any(f"{name}{change}".encode() in file.data for change in _CHANGES)
    return bool(values) and not is_changed and all(v and _holds_only_literals(v) for v in values)


def _holds_only_literals(value: Node) -> bool:
    return all(node.type in _LITERAL_PARTS for node in descendants(value, frozenset({"string"})))
