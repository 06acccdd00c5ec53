"""Turns the items of a file, and of the modules written inside it, into definitions."""

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import Definition, DynamicUse, FileFlag, Kind, Place, Uses
from deburr.core.source import words_in
from deburr.core.span import Span
from deburr.languages.common.binder import statements_in
from deburr.languages.common.facts_builder import merged_uses
from deburr.languages.common.nodes import field, parts, span, text
from deburr.languages.rust import imports
from deburr.languages.rust.attributes import DEAD_CODE, ItemAttributes, inner_attributes, marks_of
from deburr.languages.rust.imports import Site
from deburr.languages.rust.nodes import flattened, is_public, name_of, steps_of, visibility
from deburr.languages.rust.reader import read_code
from deburr.languages.rust.shapes import Says

ALLOWED_AROUND = "dead code is allowed in its module"
_KINDS = {
    "function_item": Kind.FUNCTION,
    "struct_item": Kind.TYPE,
    "enum_item": Kind.TYPE,
    "union_item": Kind.TYPE,
    "type_item": Kind.ALIAS,
    "trait_item": Kind.TRAIT,
    "const_item": Kind.VARIABLE,
    "static_item": Kind.VARIABLE,
    "macro_definition": Kind.MACRO,
}
# A type may reach other modules through a signature, with no mention of its name.
_KEPT_TO_ONE_MODULE = (Kind.FUNCTION, Kind.VARIABLE)
_NO_OWNER = "_"


def read_item(site: Site, group: list[Node]) -> None:
    """`group` is an item after its attributes."""
    item = group[-1]
    marks = marks_of([*group[:-1], *inner_attributes(field(item, "body"))])
    if item.type == "use_declaration":
        imports.read_use(site, item, marks)
    elif item.type == "extern_crate_declaration":
        imports.read_extern_crate(site, item)
    elif item.type == "mod_item":
        _module(site, group, marks)
    elif item.type == "impl_item":
        _impl(site, group, marks)
    elif item.type in _KINDS and name_of(field(item, "name")) != "_":
        _definition(site, group, marks)
    else:
        foreign = parts(field(item, "body")) if item.type == "foreign_mod_item" else []
        site.facts.other_names |= {name_of(field(node, "name")) for node in foreign} - {""}
        site.facts.uses.append(read_code(site, group, "", marks.within(site.marks)))


def _module(site: Site, group: list[Node], marks: ItemAttributes) -> None:
    item, facts = group[-1], site.facts
    name, body = name_of(field(item, "name")), field(item, "body")
    facts.uses.append(read_code(site, group[:-1], "", site.marks))
    if body is None:
        imports.declare_module(site, name, span(item), marks, public=is_public(item))
        return
    site.bind(name, span(item), public=is_public(item), path="self")
    if marks.doubt:
        facts.hint(DynamicUse.WORD, words_in(text(body)))
    for inner in statements_in(site.file, body):
        read_item(site.inside(name, marks), inner)


def _definition(site: Site, group: list[Node], marks: ItemAttributes) -> None:
    item = group[-1]
    name, kind = name_of(field(item, "name")), _KINDS[item.type]
    if kind is Kind.TRAIT:
        uses = _block_uses(site, group, name, marks.within(site.marks))
    else:
        uses = read_code(site, group, name, marks.within(site.marks))
    if kind is Kind.MACRO:
        site.tell(Says.MACRO, name)
    if name == "main" and kind is Kind.FUNCTION:
        site.facts.flag(FileFlag.RUNS)
    _define(site, group, name, kind, uses, marks)


def _define(
    site: Site, group: list[Node], symbol: str, kind: Kind, uses: Uses, marks: ItemAttributes
) -> None:
    item = group[-1]
    name = field(item, "name") or item
    doubt = marks.doubt or site.marks.doubt or _meant(item, kind, marks)
    if marks.doubt or marks.test:
        uses = merged_uses([uses, _named_by_parts(item)])
    # A constant with no value is an assertion, which the compiler checks.
    implicit = marks.entry or (kind is Kind.VARIABLE and text(field(item, "type")) == "()")
    movable = kind in _KEPT_TO_ONE_MODULE and not (site.folders or implicit or "." in symbol)
    definition = Definition(
        symbol,
        kind,
        uses,
        private=not is_public(item),
        implicit=implicit,
        doubt=doubt,
        hold=_hold(site, item),
        exported=movable and not doubt and visibility(item) is not None,
    )
    site.facts.definitions.append((definition, _place(group, name)))


def _named_by_parts(item: Node) -> Uses:
    """A macro may find a fixture by the name of a parameter, and a type by that of a variant."""
    names = [field(node, "pattern") for node in parts(field(item, "parameters"))]
    names += [field(node, "name") for node in parts(field(item, "body"))]
    return Uses(tuple(name_of(node) for node in names if node and node.type == "identifier"))


def _hold(site: Site, item: Node) -> str:
    if DEAD_CODE in site.marks.allowed:
        return ALLOWED_AROUND
    takes_nothing = item.type == "function_item" and not parts(field(item, "parameters"))
    is_like_test = site.marks.test and takes_nothing and "assert" in text(item)
    return "it looks like a test that has lost its `#[test]`" if is_like_test else ""


def _meant(item: Node, kind: Kind, marks: ItemAttributes) -> str:
    name = name_of(field(item, "name"))
    if DEAD_CODE in marks.allowed:
        return imports.MEANT
    if name.startswith("_"):
        return "its name says that it is meant"
    looks_like_local = kind in (Kind.VARIABLE, Kind.TYPE) and name.islower()
    return "a pattern may name it" if looks_like_local else ""


def _place(group: list[Node], name: Node) -> Place:
    lines = group[-1].end_point[0] - group[0].start_point[0] + 1
    return Place(Span(group[0].start_byte, group[-1].end_byte), span(name), lines)


def _head(group: list[Node]) -> list[Node]:
    item = group[-1]
    skipped = (field(item, "body"), field(item, "name"))
    return [*group[:-1], *(node for node in item.named_children if node not in skipped)]


def _members(site: Site, item: Node) -> list[list[Node]]:
    body = field(item, "body")
    return list(statements_in(site.file, body)) if body else []


def _block_uses(site: Site, group: list[Node], owner: str, marks: ItemAttributes) -> Uses:
    """A trait, like an impl of one, is used or unused as a whole."""
    uses = [read_code(site, _head(group), owner, marks)]
    for member in _members(site, group[-1]):
        symbol = f"{owner}.{name_of(field(member[-1], 'name'))}"
        uses.append(read_code(site, member, symbol, marks_of(member[:-1]).within(marks)))
    return merged_uses(uses)


def _owner(site: Site, item: Node) -> str:
    """The path of the type that an impl lives and dies with."""
    target = field(item, "type")
    while target is not None and target.type == "reference_type":
        target = field(target, "type")
    steps, _ = steps_of(target)
    parameters = {name_of(field(node, "name")) for node in parts(field(item, "type_parameters"))}
    if not steps or not steps[0] or steps[0] in parameters:
        return _NO_OWNER
    return flattened(".".join(steps), len(site.folders))


def _impl(site: Site, group: list[Node], marks: ItemAttributes) -> None:
    item, facts = group[-1], site.facts
    owner, around = _owner(site, item), marks.within(site.marks)
    every = [(member, marks_of(member[:-1])) for member in _members(site, item)]
    if any(one.entry or one.doubt for one in (around, *(own for _, own in every))):
        # Whatever uses a method unseen uses its type.
        facts.uses.append(Uses((owner,)))
    if field(item, "trait"):
        uses = [_block_uses(site, group, owner, around)]
    else:
        uses = [read_code(site, _head(group), owner, around)]
        inner = replace(site, marks=around)
        for member, own in every:
            uses += _method(inner, member, owner, replace(own, allowed=own.allowed | marks.allowed))
    block = Definition(f"{owner}.impl", Kind.METHOD, merged_uses(uses), False, implicit=True)
    facts.definitions.append((block, _place(group, field(item, "type") or item)))


def _method(site: Site, group: list[Node], owner: str, marks: ItemAttributes) -> list[Uses]:
    """Returns the uses of a member that is no definition, such as a macro call."""
    item = group[-1]
    symbol = f"{owner}.{name_of(field(item, 'name'))}"
    uses = read_code(site, group, symbol, marks.within(site.marks))
    if item.type not in ("function_item", "const_item"):
        return [uses]
    kind = Kind.METHOD if item.type == "function_item" else Kind.VARIABLE
    _define(site, group, symbol, kind, uses, marks)
    return []
