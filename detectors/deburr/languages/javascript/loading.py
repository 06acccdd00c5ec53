"""Modules that an expression loads: `require`, `import()` and the bundlers' globs."""

import re

from tree_sitter import Node

from deburr.languages.braces.nodes import parts, text
from deburr.languages.braces.sheet import Sheet
from deburr.languages.javascript.nodes import arguments, callee, dotted, string_value, unwrapped
from deburr.schema.span import Span
from deburr.syntax.facts import Import, Timing
from deburr.syntax.nodes import field

# The module that a file is itself.
OWN_MODULE = "<self>"
# Stands in a specifier for what is computed.
ANY = "*"

_LOADERS = re.compile(
    r"import|require|require\.resolve|import\.meta\.resolve"
    r"|(?:jest|vi)\.(?:require|import)(?:Actual|Mock)"
)
_GLOBS = re.compile(r"import\.meta\.glob(?:Eager)?")
_MOCKS = re.compile(r"(?:jest|vi)\.(?:mock|doMock|unmock)")
_LONGEST_SPECIFIER = 400


def inline_import(sheet: Sheet, module: str, where: Span, timing: Timing = Timing.LATER) -> str:
    """Notes an import that binds no name, and returns the key that stands for its module."""
    key = f"({module.replace('.', '·')})"
    sheet.imports.append((Import(module, key, module, "", module, timing, read=True), where))
    return key


def required(node: Node | None) -> str | None:
    """The module of a plain `require("module")`."""
    if node is None or node.type != "call_expression" or text(callee(node)) != "require":
        return None
    given = arguments(node)
    return string_value(given[0]) if len(given) == 1 else None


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


def _specifier(node: Node) -> str:
    node = unwrapped(node)
    if node.end_byte - node.start_byte > _LONGEST_SPECIFIER:
        return ANY
    if node.type in ("string", "template_string"):
        pieces = node.named_children
        return "".join(ANY if p.type == "template_substitution" else text(p) for p in pieces)
    if node.type == "binary_expression" and text(field(node, "operator")) == "+":
        return "".join(map(_specifier, parts(node)))
    if node.type == "call_expression" and dotted(callee(node)) in ("path.join", "path.resolve"):
        steps = arguments(node)
        if steps and text(steps[0]) == "__dirname":
            return "/".join(map(_specifier, steps))
    return "." if text(node) == "__dirname" else ANY
