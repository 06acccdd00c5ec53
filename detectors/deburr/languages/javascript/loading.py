"""Modules that an expression loads: `require`, `import()` and the bundlers' globs."""

import re

from tree_sitter import Node

from deburr.core.facts import Import, Timing
from deburr.core.span import Span
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import ancestors, field, has_token, parts, span, text
from deburr.languages.common.scopes import BlockScope
from deburr.languages.common.walker import Walker
from deburr.languages.javascript.nodes import (
    FUNCTIONS,
    arguments,
    callee,
    declarators,
    dotted,
    string_value,
    unwrapped,
)

# Stands in a specifier for what is computed.
ANY = "*"
_GUARDS = frozenset({"try_statement", "if_statement", "ternary_expression", "member_expression"})

_LOADERS = re.compile(
    r"import|require|require\.resolve|import\.meta\.resolve"
    r"|(?:jest|vi)\.(?:require|import)(?:Actual|Mock)"
)
_GLOBS = re.compile(r"import\.meta\.glob(?:Eager)?")
_MOCKS = re.compile(r"(?:jest|vi)\.(?:mock|doMock|unmock)")
_OWN_FOLDER = ("__dirname", "import.meta.dirname")
_LONGEST_SPECIFIER = 400


def inline_import(
    facts: FactsBuilder,
    module: str,
    where: Span,
    timing: Timing = Timing.LATER,
    *,
    optional: bool = True,
) -> str:
    """Notes an import that binds no name, and returns the key that stands for its module."""
    key = f"({module.replace('.', '·')})"
    found = Import(module, key, module, "", module, timing, read=True, optional=optional)
    facts.imports.append((found, where))
    return key


def is_guarded(load: Node) -> bool:
    """Whether the code around a `require` or an `import()` expects that it may fail."""
    return any(around.type in _GUARDS for around in ancestors(load))


def use_awaited_import(
    walker: Walker, module: str, paths: list[str], node: Node, scope: BlockScope
) -> None:
    """Notes an `import()` of which the code takes only these members."""
    key = inline_import(walker.facts, module, span(node), optional=is_guarded(node))
    # `await` calls an export of this name.
    for path in (*paths, "then"):
        walker.use(f"{key}.{path}", node, scope)


def required(node: Node | None) -> str | None:
    """The module of a plain `require("module")`."""
    if node is None or node.type != "call_expression" or text(callee(node)) != "require":
        return None
    given = arguments(node)
    return string_value(given[0]) if len(given) == 1 else None


def awaited_import(node: Node | None) -> str | None:
    """The module of a plain `await import("module")`."""
    node = node and unwrapped(node)
    call = parts(node)[0] if node and node.type == "await_expression" else None
    if call is None or call.type != "call_expression" or callee(call).type != "import":
        return None
    given = arguments(call)
    return string_value(given[0]) if len(given) == 1 else None


def destructured_names(pattern: Node | None) -> list[str]:
    """The properties that an object pattern takes. None are given unless all are spelled out."""
    names = []
    for part in parts(pattern) if pattern and pattern.type == "object_pattern" else ():
        key = field(part, "key") or field(part, "left") or part
        if key.type not in ("shorthand_property_identifier_pattern", "property_identifier"):
            return []
        names.append(text(key))
    return names


def mocked(call: Node, name: str) -> str | None:
    given = arguments(call) if _MOCKS.fullmatch(name) else []
    return string_value(given[0]) if given else None


def loaded_by(call: Node, name: str) -> list[str]:
    """The specifiers that a call of this name loads. ANY stands in them for what is computed."""
    if _LOADERS.fullmatch(name):
        return [_specifier(given) for given in arguments(call)[:1]]
    if name == "require.context":
        return [f"{_specifier(given).rstrip('/')}/{ANY}" for given in arguments(call)[:1]]
    if not _GLOBS.fullmatch(name):
        return []
    globs = [g for a in arguments(call)[:1] for g in (parts(a) if a.type == "array" else [a])]
    return [glob for glob in map(_specifier, globs) if not glob.startswith("!")]


def path_built_by(call: Node, name: str) -> str:
    """For `path.join(__dirname, "jobs")`, "./jobs". For any other call, ""."""
    steps = arguments(call) if name.removeprefix("path.") in ("join", "resolve") else []
    return _specifier(call) if steps[1:] and text(steps[0]) in _OWN_FOLDER else ""


def _specifier(node: Node, *, follow: bool = True) -> str:
    node = unwrapped(node)
    if node.end_byte - node.start_byte > _LONGEST_SPECIFIER:
        return ANY
    if text(node) in _OWN_FOLDER:
        return "."
    if node.type == "identifier":
        value = _constant(node) if follow else None
        return _specifier(value, follow=False) if value else ANY
    if node.type in ("string_fragment", "escape_sequence"):
        return text(node)
    is_sum = node.type == "binary_expression" and text(field(node, "operator")) == "+"
    if is_sum or node.type in ("string", "template_string", "template_substitution"):
        return "".join(_specifier(piece, follow=follow) for piece in parts(node))
    steps = arguments(node) if node.type == "call_expression" else []
    joins = dotted(callee(node)).removeprefix("path.") in ("join", "resolve")
    if joins and steps:
        return "/".join(_specifier(step, follow=follow) for step in steps)
    return ANY


def _constant(name: Node) -> Node | None:
    """The value of a `const` of this name in the same function."""
    for around in ancestors(name):
        if around.type in FUNCTIONS or around.type == "program":
            break
        for one in (one for part in parts(around) for one in declarators(part)):
            if text(field(one, "name")) == text(name):
                return (
                    field(one, "value") if one.parent and has_token(one.parent, "const") else None
                )
    return None
