"""Reads the code of one item: what it names once its locals are resolved, and what it leaves."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import Kind, Uses
from deburr.core.source import words_in
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import field, parts, place, text
from deburr.languages.common.scopes import BlockScope, LocalBinding
from deburr.languages.common.walker import Walker
from deburr.languages.rust.attributes import (
    LINT_OF_LOCAL,
    UNREACHABLE_CODE,
    ItemAttributes,
    marks_of,
)
from deburr.languages.rust.imports import Site, read_extern_crate, read_use
from deburr.languages.rust.macros import Mentions
from deburr.languages.rust.nodes import SCOPED, STRINGS, attributes_of, flattened, name_of, steps_of

_NAMED = (
    "struct_item", "enum_item", "union_item", "type_item", "trait_item", "const_item",
    "static_item", "enum_variant", "associated_type", "function_signature_item", "type_binding",
    "function_type",
)  # fmt: skip
_SILENT = ("label", "lifetime", "visibility_modifier", "line_comment", "block_comment")
_BINDERS = ("identifier", "shorthand_field_identifier")


def read_code(site: Site, nodes: Iterable[Node | None], symbol: str, marks: ItemAttributes) -> Uses:
    """`marks` are those of the item, and of all that is around it."""
    return _Reader(Site(site.file, site.facts, site.folders, marks), symbol).read(nodes)


class _Reader:
    def __init__(self, site: Site, symbol: str) -> None:
        self._site = site
        self._allowed = set(site.marks.allowed)
        handlers = dict.fromkeys(_VISITORS, self._visit)
        self._walker: Walker = Walker(site.file, handlers, FactsBuilder(), symbol)
        self._mentions: Mentions = Mentions(site, self._walker)

    def read(self, nodes: Iterable[Node | None]) -> Uses:
        uses, found, site = self._walker.run(nodes), self._walker.facts, self._site
        site.facts.functions += () if site.marks.test else found.functions
        site.facts.unreachable += () if UNREACHABLE_CODE in self._allowed else found.unreachable
        unseen = self._mentions.calls_unknown_macro
        site.facts.unread_locals += [
            replace(local, doubt="a macro may read it" if unseen else "")
            for local in found.unread_locals
            if LINT_OF_LOCAL[local.kind] not in self._allowed
            and local.name not in self._mentions.quoted
        ]
        paths = {flattened(path, len(site.folders)) for path in uses.paths}
        return replace(uses, paths=tuple(sorted(paths)))

    def _visit(self, walker: Walker, node: Node, scope: BlockScope) -> None:
        _VISITORS[node.type](self, node, scope)

    def _hoist(self, node: Node, scope: BlockScope) -> None:
        """What a block imports counts for its whole file."""
        if node.type == "use_declaration":
            read_use(self._site, node, marks_of(attributes_of(node)))
        elif node.type == "extern_crate_declaration":
            read_extern_crate(self._site, node)
        else:
            self._mentions.unread(node)

    def _block(self, node: Node, scope: BlockScope) -> None:
        self._walker.visit(node.named_children, scope.inner())

    def _named(self, node: Node, scope: BlockScope) -> None:
        name = field(node, "name")
        self._walker.visit((child for child in node.named_children if child != name), scope.inner())

    def _path(self, node: Node, scope: BlockScope) -> None:
        steps, types = steps_of(node)
        self._mentions.path(steps, node)
        self._walker.visit(types, scope)

    def _call(self, node: Node, scope: BlockScope) -> None:
        callee = field(node, "function")
        if callee is not None and callee.type == "generic_function":
            callee = field(callee, "function")
        if callee is not None and callee.type == "field_expression":
            self._walker.members.add(name_of(field(callee, "field")))
        self._walker.visit(node.named_children, scope)

    def _attribute(self, node: Node, scope: BlockScope) -> None:
        self._mentions.attribute(node)
        if scope.function and node.parent:
            self._allowed |= marks_of([node.parent]).allowed
            self._mentions.quoted |= words_in(text(node))

    def _function(self, node: Node, scope: BlockScope) -> None:
        """One that stands inside another sees none of its locals."""
        self._named(node, BlockScope(None, scope.function))
        name, block = field(node, "name"), node.parent
        if scope.parent and name and block and block.type == "block" and not attributes_of(node):
            others = " ".join(text(other) for other in parts(block) if other != node)
            if name_of(name) not in words_in(others) and not name_of(name).startswith("_"):
                unused = LocalBinding(name_of(name), place=place(node, name), kind=Kind.FUNCTION)
                self._walker.bind(unused, BlockScope(None, scope.parent.function))

    def _closure(self, node: Node, scope: BlockScope) -> None:
        inner = scope.inner()
        for parameter in parts(field(node, "parameters")):
            if parameter.type == "parameter":
                self._let(parameter, inner)
            else:
                self._pattern(parameter, inner, parameter.end_byte)
        self._walker.visit((field(node, "return_type"), field(node, "body")), inner)

    def _conditional(self, node: Node, scope: BlockScope) -> None:
        inner = scope.inner()
        self._walker.visit(
            (field(node, name) for name in ("condition", "consequence", "body")), inner
        )
        self._walker.visit([field(node, "alternative")], scope)

    def _for(self, node: Node, scope: BlockScope) -> None:
        body = field(node, "body") or node.children[-1]
        self._pattern(field(node, "pattern"), scope, body.start_byte)
        self._walker.visit((field(node, "value"), body), scope)

    def _arm(self, node: Node, scope: BlockScope) -> None:
        inner, head = scope.inner(), field(node, "pattern") or node
        guard = field(head, "condition")
        for pattern in parts(head):
            if pattern != guard:
                self._pattern(pattern, inner, pattern.end_byte)
        self._walker.visit([guard, *(part for part in parts(node) if part != head)], inner)

    def _let(self, node: Node, scope: BlockScope) -> None:
        pattern = field(node, "pattern")
        is_statement = node.type == "let_declaration"
        # Under `#[cfg]` it may be absent, and then hides nothing.
        conditional = node.type != "let_condition" and bool(attributes_of(node))
        for name, binding in self._pattern(pattern, scope, node.end_byte):
            if conditional:
                self._mentions.path([binding.name], name, scope)
            elif is_statement and name.type == "identifier" and not binding.name.startswith("_"):
                binding.place = place(node, name)
        self._walker.visit((child for child in node.named_children if child != pattern), scope)

    def _pattern(
        self, pattern: Node | None, scope: BlockScope, start: int
    ) -> list[tuple[Node, LocalBinding]]:
        """Binds its names from `start` on. Returns those that it binds in one place only."""
        bound, stack = [], [pattern] if pattern else []
        while stack:
            node = stack.pop()
            # A name with a capital is a constant or a variant.
            if node.type in _BINDERS and name_of(node) == name_of(node).lower():
                bound.append((node, LocalBinding(name_of(node), start)))
                self._walker.bind(bound[-1][1], scope)
            elif node.type.endswith("_pattern") and node.type != "range_pattern":
                constructor = field(node, "type")
                stack += [child for child in node.named_children if child != constructor]
                self._walker.visit([constructor], BlockScope())
            else:
                self._walker.visit([node], scope)
        names = [binding.name for _, binding in bound]
        return [(node, binding) for node, binding in bound if names.count(binding.name) == 1]


_VISITORS: dict[str, Callable[[_Reader, Node, BlockScope], None]] = {
    **dict.fromkeys(_SILENT, lambda *_: None),
    **dict.fromkeys(_NAMED, _Reader._named),
    **dict.fromkeys((*SCOPED, "type_identifier"), _Reader._path),
    **dict.fromkeys(STRINGS, lambda self, node, _: self._mentions.string(node)),
    **dict.fromkeys(("if_expression", "while_expression"), _Reader._conditional),
    **dict.fromkeys(("let_declaration", "let_condition", "parameter"), _Reader._let),
    **dict.fromkeys(("use_declaration", "extern_crate_declaration", "mod_item"), _Reader._hoist),
    "identifier": lambda self, node, scope: self._mentions.path([name_of(node)], node, scope),
    "block": _Reader._block,
    "function_item": _Reader._function,
    "closure_expression": _Reader._closure,
    "for_expression": _Reader._for,
    "match_arm": _Reader._arm,
    "call_expression": _Reader._call,
    "attribute": _Reader._attribute,
    "macro_invocation": lambda self, node, scope: self._mentions.macro_call(node, scope),
    "macro_definition": lambda self, node, scope: self._mentions.macro_definition(node, scope),
}
