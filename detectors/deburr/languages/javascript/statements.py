"""Reads one top-level statement."""

from tree_sitter import Node

from deburr.core.facts import Definition, FileFlag, Kind, export_key
from deburr.languages.common.nodes import descendants, field, has_token, parts, text
from deburr.languages.javascript import marks
from deburr.languages.javascript.definitions import KINDS, JavaScriptReader
from deburr.languages.javascript.effects import has_effects
from deburr.languages.javascript.loading import required
from deburr.languages.javascript.marks import DEFAULT
from deburr.languages.javascript.modules import (
    export_path,
    load_for_effect,
    read_export_list,
    read_import,
    read_require,
)
from deburr.languages.javascript.nodes import (
    DECLARATIONS,
    FUNCTIONS,
    bound_names,
    declarators,
    dotted,
    key_name,
)

# The alias of `Name.property = value`, until the last pass knows what `Name` is.
ATTACHED = "<attached>"


def read_statement(reader: JavaScriptReader, statement: Node) -> None:
    if statement.type in ("import_statement", "export_statement"):
        reader.facts.marks.add(marks.ES_MODULE)
    if statement.type == "hash_bang_line":
        reader.facts.flag(FileFlag.STARTS)
    elif statement.type == "import_statement":
        read_import(reader.facts, statement)
    elif statement.type == "export_statement":
        _export(reader, statement)
    elif statement.type == "expression_statement":
        _expression(reader, statement)
    else:
        _declare(reader, statement, statement)


def _declare(reader: JavaScriptReader, node: Node, whole: Node) -> list[Node]:
    """Returns the names that the node declares."""
    name = field(node, "name")
    if node.type in KINDS and name:
        reader.declaration(node, name, whole)
        return [name]
    if node.type in DECLARATIONS:
        found = declarators(node)
        own = [one for one in found if whole != node or not read_require(reader.facts, one)]
        types = (field(one, "type") for one in found if one not in own)
        reader.facts.uses += [reader.uses([one]) for one in types if one]
        return [n for one in own for n in reader.variable(one, one if found[1:] else whole)]
    _run(reader, node)
    if node.type == "ambient_declaration" and not _declared_names(node):
        # It adds to the global scope or to another module, with no need to be imported.
        reader.facts.flag(FileFlag.RUNS)
    reader.facts.other_names.update(map(text, _declared_names(node)))
    return _declared_names(node)


def _declared_names(node: Node) -> list[Node]:
    """Those of a namespace, an import alias or a `declare`, which are never reported."""
    inner = parts(node)[0] if node.type == "ambient_declaration" else node
    if inner.type in DECLARATIONS:
        return [name for one in declarators(inner) for name in bound_names(field(one, "name"))]
    name = parts(inner)[0] if inner.type == "import_alias" else field(inner, "name")
    while name and name.type in ("nested_identifier", "member_expression"):
        name = parts(name)[0]
    return [name] if name and name.type != "string" else []


def _run(reader: JavaScriptReader, node: Node) -> None:
    reader.run_on_load([node])
    if any(inner.type == "call_expression" for inner in descendants(node, FUNCTIONS)):
        reader.facts.flag(FileFlag.RUNS)


def _export(reader: JavaScriptReader, statement: Node) -> None:
    declaration, value = field(statement, "declaration"), field(statement, "value")
    if declaration:
        names = _declare(reader, declaration, statement)
        plain = [field(one, "name") for one in declarators(declaration)] == names[:1]
        removable = declaration.type in KINDS or (plain and len(names) == 1)
        for name in names:
            exported = DEFAULT if has_token(statement, DEFAULT) else text(name)
            purpose = "" if removable else marks.SHARED_EXPORT
            export_path(reader.facts, exported, text(name), name, purpose)
    elif value:
        keyword = next(child for child in statement.children if child.type == DEFAULT)
        reader.run_on_load([part for part in parts(statement) if part != value])
        _offer(reader, DEFAULT, value, statement, keyword)
    elif field(statement, "source") or has_token(statement, "export_clause"):
        read_export_list(reader.facts, statement)
    else:
        reader.run_on_load([statement])


def _offer(reader: JavaScriptReader, name: str, value: Node, whole: Node, at: Node) -> None:
    if value.type in ("identifier", "shorthand_property_identifier"):
        export_path(reader.facts, name, text(value), whole)
    else:
        reader.value(export_key(name), value, whole, at)


def _expression(reader: JavaScriptReader, statement: Node) -> None:
    inner = parts(statement)[0]
    left, right = field(inner, "left"), field(inner, "right")
    if module := required(inner):
        reader.facts.marks.add(marks.LOADS_AS_COMMON_JS)
        load_for_effect(reader.facts, module, statement)
    elif inner.type == "assignment_expression" and left and right:
        _assignment(reader, statement, left, right)
    else:
        _declare(reader, inner, statement)


def _assignment(reader: JavaScriptReader, statement: Node, left: Node, right: Node) -> None:
    owner, _, name = dotted(left).rpartition(".")
    if dotted(left) == "module.exports":
        reader.facts.marks.add(marks.LOADS_AS_COMMON_JS)
        _module_exports(reader, right)
    elif owner in ("exports", "module.exports"):
        reader.facts.marks.add(marks.LOADS_AS_COMMON_JS)
        _offer(reader, name, right, statement, field(left, "property") or left)
    elif owner and not has_effects(right):
        root = owner.partition(".")[0]
        uses = reader.uses([left, right], dotted(left))
        found = Definition(root, Kind.VARIABLE, uses, private=True, alias=ATTACHED)
        reader.add(found, statement, left)
    else:
        reader.run_on_load([statement])


def _module_exports(reader: JavaScriptReader, value: Node) -> None:
    for item in parts(value) if value.type == "object" else [value]:
        key = field(item, "key") or field(item, "name")
        if item.type == "shorthand_property_identifier":
            _offer(reader, text(item), item, item, item)
        elif item != value and key and key_name(key).isidentifier():
            _offer(reader, key_name(key), field(item, "value") or item, item, key)
        else:
            reader.run_on_load([item])
