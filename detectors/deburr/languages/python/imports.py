"""Import statements: what each name binds, when it runs, and why it may be there unread."""

import re

from tree_sitter import Node

from deburr.core.facts import EVERYTHING, Import, Timing
from deburr.core.source import Source
from deburr.languages.common.nodes import field
from deburr.languages.python.conventions import is_conventional
from deburr.languages.python.nodes import IMPORTS, is_string_statement, parts, text

_MAIN_GUARD = re.compile(r"""__name__\s*(==|in)\W*__main__|__main__['"]\s*==\s*__name__""")
_CATCHES = re.compile(r"suppress|[rR]aises|[wW]arns")


def is_main_guard(node: Node) -> bool:
    return node.type == "if_statement" and bool(_MAIN_GUARD.search(text(field(node, "condition"))))


def is_type_checking(node: Node) -> bool:
    condition = text(field(node, "condition")) if node.type == "if_statement" else ""
    return condition.rpartition(".")[2] == "TYPE_CHECKING" and " " not in condition


def read_imports(statement: Node, *, local: bool) -> list[tuple[Import, Node]]:
    """Each name that the statement binds, with the node that binds it."""
    timing, probe = _context(statement)
    source = _path(field(statement, "module_name"))
    found = []
    for node in statement.children_by_field_name("name"):
        path, alias = _path(field(node, "name") or node), text(field(node, "alias"))
        name = alias or path.partition(".")[0]
        module, member = (source, path) if source else (path, "")
        whole_module = path if alias else name
        bound_module = "" if source else whole_module
        key = f"{name}@{module.replace('.', '/')}:{member}" if local else name
        purpose = "it tests whether the import works" if probe else ""
        if alias == path:
            purpose = "it is re-exported"
        elif member and not local and is_conventional(name, method=False):
            purpose = "frameworks look this name up"
        imported = Import(name, key, module, member, bound_module, timing, purpose, optional=probe)
        found.append((imported, node))
    for node in parts(statement):
        if node.type == "wildcard_import":
            star = Import(EVERYTHING, EVERYTHING, source, EVERYTHING, "", timing, optional=probe)
            found.append((star, node))
    return found


def _path(node: Node | None) -> str:
    return "".join(text(node).replace("\\", "").split())


def _context(statement: Node) -> tuple[Timing, bool]:
    """When the statement runs, and whether the code around it expects it to fail."""
    timing, probe = Timing.ALWAYS, False
    child, parent = statement, statement.parent
    while parent is not None and parent.type != "module":
        if parent.type == "function_definition":
            timing = Timing.NEVER if timing is Timing.NEVER else Timing.LATER
            return timing, probe or _only_imports(parent)
        if child.type == "block" and is_type_checking(parent):
            timing = Timing.NEVER
        elif child.type == "block" and is_main_guard(parent) and timing is not Timing.NEVER:
            timing = Timing.LATER
        elif timing is Timing.ALWAYS:
            timing = Timing.CONDITIONAL
        probe = probe or _expects_failure(parent, child)
        child, parent = parent, parent.parent
    return timing, probe


def _expects_failure(parent: Node, child: Node) -> bool:
    if parent.type == "with_statement":
        return bool(_CATCHES.search(text(parts(parent)[0])))
    if parent.type != "try_statement":
        return False
    handlers = [clause for clause in parts(parent) if clause.type.startswith("except")]
    if child.type != "block":
        # A fallback in the handler stands or falls with the import that it backs up.
        return child.type.startswith("except") and "import " in text(field(parent, "body"))
    return bool(handlers)


def _only_imports(function: Node) -> bool:
    """Then its caller must be the one that expects the failure."""
    body = [node for node in parts(field(function, "body")) if not is_string_statement(node)]
    return all(node.type in IMPORTS or text(node) in ("return", "return True") for node in body)


def import_statement(found: Import, module: str, source: Source) -> str:
    if found.member:
        alias = f" as {found.name}" if found.name != found.member else ""
        return f"from {module} import {found.member}{alias}"
    is_aliased = found.name != module.partition(".")[0]
    return f"import {module} as {found.name}" if is_aliased else f"import {module}"
