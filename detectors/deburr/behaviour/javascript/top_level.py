"""Sorts the top level of a JavaScript or TypeScript file into definitions, imports and exports."""

from tree_sitter import Node

from deburr.behaviour import ir
from deburr.behaviour.javascript.lowering import (
    DECLARATIONS,
    FUNCTION_DECLARATIONS,
    WITHOUT_EFFECT,
    expression,
    function,
    statement,
    string_in,
    unsupported,
)
from deburr.behaviour.modules import Definition, Module, line_of
from deburr.languages.common.nodes import child_of_type, descendants, field, parts
from deburr.languages.common.parsed_file import ParsedFile

_DEFAULT = "default"
_MODULE_EXPORTS = ir.Attribute(ir.Name("module"), "exports")


def lower(path: str, file: ParsedFile) -> Module:
    return _TopLevel(path, file).read()


class _TopLevel:
    def __init__(self, path: str, file: ParsedFile) -> None:
        self._file = file
        self._exports: dict[str, ir.Name | ir.Import] = {}
        self._module = Module(path, exports=self._exports)

    def read(self) -> Module:
        module = self._module
        for node in parts(self._file.root):
            if node.type == "import_statement":
                self._import(node)
            elif node.type == "export_statement":
                self._export(node)
            else:
                self._declare(node)
        exported = {one.name for one in self._exports.values() if isinstance(one, ir.Name)}
        # A plain script's names are global.
        is_module = bool(self._exports or module.imports)
        for definition in module.definitions.values():
            definition.is_private |= (
                is_module and not definition.owner and definition.name not in exported
            )
        code = [
            *(one.node for one in module.definitions.values()),
            *(one for one, _ in module.statements),
        ]
        for lowered in code:
            if assigned := ir.assigned_names(lowered, into_functions=True):
                module.reassigned |= assigned & ir.free_names(lowered)
        return module

    def _import(self, node: Node) -> None:
        file, imports = self._file, self._module.imports
        source, clause = (
            string_in(file, field(node, "source")),
            child_of_type(node, "import_clause"),
        )
        if _is_for_types(node):
            return
        if clause is None:
            self._add_statement(
                node, ir.Call(ir.Name("import"), (ir.Import(source),), for_effect=True)
            )
        for part in descendants(clause) if clause else ():
            if part.type == "import_specifier" and not _is_for_types(part):
                name = field(part, "name")
                imports[file.text(field(part, "alias") or name)] = ir.Import(
                    source, file.text(name)
                )
            elif part.type == "namespace_import":
                imports[file.text(parts(part)[0])] = ir.Import(source)
            elif part.parent == clause and part.type == "identifier":
                imports[file.text(part)] = ir.Import(source, _DEFAULT)

    def _export(self, node: Node) -> None:
        file, source = self._file, field(node, "source")
        is_default = any(child.type in (_DEFAULT, "=") for child in node.children)
        if declaration := field(node, "declaration"):
            for name in self._declare(declaration):
                self._exports[_DEFAULT if is_default else name] = ir.Name(name)
        elif is_default:
            self._export_default(node, parts(node)[-1])
        elif clause := child_of_type(node, "export_clause"):
            for part in parts(clause):
                name = file.text(field(part, "name"))
                value = ir.Import(string_in(file, source), name) if source else ir.Name(name)
                self._exports[file.text(field(part, "alias")) or name] = value
        elif whole := child_of_type(node, "namespace_export"):
            self._exports[file.text(parts(whole)[0])] = ir.Import(string_in(file, source))
        elif source:
            self._module.stars.append(string_in(file, source))

    def _export_default(self, statement_node: Node, value: Node) -> None:
        lowered = expression(self._file, value)
        if not isinstance(lowered, ir.Name):
            self._define(_DEFAULT, statement_node, lowered)
        self._exports[_DEFAULT] = lowered if isinstance(lowered, ir.Name) else ir.Name(_DEFAULT)

    def _declare(self, node: Node) -> list[str]:
        """Returns the names that the statement defines."""
        file, name = self._file, self._file.text(field(node, "name"))
        if node.type in DECLARATIONS:
            return [name for declarator in parts(node) for name in self._variables(declarator)]
        if node.type in FUNCTION_DECLARATIONS:
            self._define(name, node, function(file, node)).is_hoisted = True
        elif node.type.endswith("class_declaration"):
            self._class(name, node)
        elif node.type == "enum_declaration":
            self._define(name, node, unsupported(file, node))
        else:
            if node.type not in WITHOUT_EFFECT:
                self._add_statement(node, statement(file, node))
            return []
        return [name]

    def _variables(self, declarator: Node) -> list[str]:
        target, value = (
            expression(self._file, field(declarator, one)) for one in ("name", "value")
        )
        if imports := _required(target, value):
            self._module.imports |= imports
        elif isinstance(target, ir.Name):
            self._define(target.name, declarator, value)
        else:
            self._add_statement(declarator, ir.Assign(target, value))
        return ir.names_in(target)

    def _add_statement(self, node: Node, lowered: ir.Node) -> None:
        exports = _commonjs_exports(lowered)
        self._exports |= exports
        # A directive such as "use client" is a constant.
        if not exports:
            self._module.statements.append((lowered, line_of(node)))

    def _define(self, name: str, node: Node, lowered: ir.Node) -> Definition:
        definition = Definition(self._module.path, name, lowered, line_of(node))
        self._module.define(definition)
        return definition

    def _class(self, name: str, node: Node) -> None:
        file, heritage = self._file, child_of_type(node, "class_heritage")
        extends = child_of_type(heritage, "extends_clause") or heritage
        bases = [one for one in parts(extends)[:1] if one.type != "implements_clause"]
        # Those of the members too, since a framework may read them all.
        decorators = (
            [one for one in descendants(node.parent or node) if one.type == "decorator"]
            if b"@" in (node.text or b"")
            else []
        )
        for member in parts(field(node, "body")):
            if member.type not in WITHOUT_EFFECT and member.type != "decorator":
                self._member(name, member)
        lowered = ir.Class(
            tuple(expression(file, one) for one in bases),
            tuple(unsupported(file, one) for one in decorators),
        )
        self._define(name, node, lowered)

    def _member(self, owner: str, node: Node) -> None:
        file = self._file
        name = file.text(field(node, "name") or field(node, "property")) or "<body>"
        is_field = node.type.endswith("field_definition")
        member = self._define(
            f"{owner}.{name}", node, expression(file, field(node, "value") if is_field else node)
        )
        marks = {file.text(child) for child in node.children[:3]}
        member.is_private, member.is_static = (
            "private" in marks or name[0] == "#",
            "static" in marks,
        )
        member.is_hoisted = not is_field


def _is_for_types(node: Node) -> bool:
    """The compiler erases such an import, so its name has no value."""
    return any(child.type == "type" for child in node.children)


def _required(target: ir.Node, value: ir.Node) -> dict[str, ir.Import]:
    """The imports of `const a = require("x")` and `const { a, b } = require("x")`."""
    match value, target:
        case ir.Call(ir.Name("require"), (ir.Constant(str(source)),)), ir.Name(name):
            return {name: ir.Import(source, _DEFAULT)}
        case ir.Call(ir.Name("require"), (ir.Constant(str(source)),)), ir.Mapping():
            return {one.name: ir.Import(source, key) for key, one in _plain_entries(target).items()}
    return {}


def _commonjs_exports(statement_node: ir.Node) -> dict[str, ir.Name]:
    match statement_node:
        case ir.Assign(target, ir.Name() as value) if target == _MODULE_EXPORTS:
            return {_DEFAULT: value}
        case ir.Assign(target, ir.Mapping() as listed) if target == _MODULE_EXPORTS:
            return _plain_entries(listed)
        case ir.Assign(ir.Attribute(owner, name), ir.Name() as value):
            return {name: value} if owner in (_MODULE_EXPORTS, ir.Name("exports")) else {}
    return {}


def _plain_entries(mapping: ir.Mapping) -> dict[str, ir.Name]:
    """Empty unless every value is a name."""
    found = {}
    for entry in mapping.entries:
        match entry:
            case ir.Entry(ir.Constant(str(key)), ir.Name() as value):
                found[key] = value
            case _:
                return {}
    return found
