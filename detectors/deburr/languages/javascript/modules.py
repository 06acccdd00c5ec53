"""Reads the statements that import and re-export, in ES modules and in CommonJS."""

import re

from tree_sitter import Node

from deburr.core.facts import EVERYTHING, FOR_EFFECT, Import, Timing, Uses, export_key
from deburr.core.source import Source
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import field, has_token, parts, span, text
from deburr.languages.javascript import marks
from deburr.languages.javascript.loading import required
from deburr.languages.javascript.marks import DEFAULT
from deburr.languages.javascript.nodes import chain, key_name, string_value


def _timing(*nodes: Node) -> Timing:
    return Timing.NEVER if any(has_token(node, "type") for node in nodes) else Timing.ALWAYS


def _bind(
    facts: FactsBuilder, name: str, module: str, member: str, where: Node, timing: Timing
) -> None:
    found = Import(name, name, module, member, "" if member else module, timing)
    facts.imports.append((found, span(where)))


def load_for_effect(facts: FactsBuilder, module: str, where: Node) -> None:
    key = f"<{module}>"
    found = Import(key, key, module, "", module, Timing.ALWAYS, purpose=FOR_EFFECT)
    facts.imports.append((found, span(where)))


def export_path(facts: FactsBuilder, name: str, path: str, where: Node, purpose: str = "") -> None:
    """Offers what a path of this file means under a name."""
    found = Import(
        name, export_key(name), "", "", "", Timing.NEVER, purpose=purpose, public=True, path=path
    )
    facts.imports.append((found, span(where)))
    facts.marks.add(path.partition(".")[0])


def _specifier(node: Node) -> tuple[str, str]:
    """The name, and the name after `as`. The JavaScript grammar has no node for `default`."""
    words = [child for child in node.children if child.type != "comment"]
    renamed = len(words) > 2 and words[-2].type == "as"
    return key_name(words[-3 if renamed else -1]), key_name(words[-1])


def read_import(facts: FactsBuilder, statement: Node) -> None:
    clause = parts(statement)[0]
    module = string_value(field(statement, "source") or field(clause, "source")) or ""
    timing = _timing(statement)
    if clause.type == "import_require_clause":
        _bind(facts, text(parts(clause)[0]), module, "", statement, timing)
        return
    items = [
        item
        for part in (parts(clause) if clause.type == "import_clause" else ())
        for item in (parts(part) if part.type == "named_imports" else [part])
    ]
    for item in items:
        if item.type == "import_specifier":
            member, name = _specifier(item)
            _bind(facts, name, module, member, item, _timing(statement, item))
        elif item.type == "namespace_import":
            _bind(facts, text(parts(item)[0]), module, "", item, timing)
        else:
            _bind(facts, text(item), module, DEFAULT, item, timing)
    if not items:
        load_for_effect(facts, module, statement)


def read_export_list(facts: FactsBuilder, statement: Node) -> None:
    """`export { a, b as c }` or `export *`, from another module or of this file's own names."""
    module, clause = string_value(field(statement, "source")), parts(statement)[0]
    if module is None:
        for item in parts(clause):
            export_path(facts, *_specifier(item)[::-1], item)
        return
    offers = [(EVERYTHING, EVERYTHING, statement)]
    if clause.type == "namespace_export":
        offers = [("", key_name(clause.children[-1]), statement)]
    elif clause.type == "export_clause":
        offers = [(*_specifier(item), item) for item in parts(clause)]
    for member, name, where in offers:
        key = EVERYTHING if member == EVERYTHING else export_key(name)
        timing = _timing(statement, where)
        found = Import(name, key, module, member, "" if member else module, timing, public=True)
        facts.imports.append((found, span(where)))
    if not offers:
        load_for_effect(facts, module, statement)


def read_require(facts: FactsBuilder, declarator: Node) -> bool:
    """Reads `name = require(...)` and its plain variants. False for any other declarator."""
    target, value = field(declarator, "name"), field(declarator, "value")
    call, members = chain(value) if value else (None, [])
    module = required(call)
    if module is None or target is None or len(members) > (target.type == "identifier"):
        return False
    if target.type == "identifier":
        bindings = [(text(target), "".join(members), declarator)]
    else:
        bindings = [(*_destructured(item), item) for item in parts(target)]
        if target.type != "object_pattern" or not all(name and key for name, key, _ in bindings):
            return False
    for name, member, where in bindings:
        _bind(facts, name, module, member, where, Timing.ALWAYS)
    # The module may be an object or a class, whose members these are.
    facts.uses.append(Uses(members=tuple(member for _, member, _ in bindings if member)))
    facts.marks.add(marks.LOADS_AS_COMMON_JS)
    return bool(bindings)


def _destructured(item: Node) -> tuple[str, str]:
    if item.type == "shorthand_property_identifier_pattern":
        return text(item), text(item)
    value = field(item, "value") if item.type == "pair_pattern" else None
    plain = value is not None and value.type == "identifier"
    return (text(value), key_name(field(item, "key"))) if plain else ("", "")


def import_statement(found: Import, module: str, source: Source) -> str:
    """ "" for a file that is no ES module, and for a component, whose script is not at its top."""
    code = source.data.decode()
    if code.lstrip().startswith("<") or not re.search(r"(?m)^(?:import|export)\b", code):
        return ""
    if found.member in ("", "default"):
        clause = found.name if found.member else f"* as {found.name}"
    else:
        alias = f" as {found.name}" if found.name != found.member else ""
        clause = f"{{ {found.member}{alias} }}"
    kind = "import type" if found.timing is Timing.NEVER else "import"
    style = re.search(r"""\bfrom (["'])[^"'\n]*\1(;?)""", code)
    quote, end = style.groups() if style else ('"', ";")
    return f"{kind} {clause} from {quote}{module}{quote}{end}"
