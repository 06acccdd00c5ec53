"""Turns what a fix wants to remove or rewrite into edits, by the language's own rules."""

from collections.abc import Sequence
from dataclasses import replace

from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common.deletion import Deletion, delete, outside
from deburr.languages.common.generic_locals import declaration_in
from deburr.languages.common.nodes import ancestors, is_docstring, node_at, parts, span
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.parsing import parse
from deburr.languages.spec import Language, Part, Removal


def edits_for(language: Language, source: Source, removals: Sequence[Removal]) -> list[Edit]:
    """Of two edits that overlap, the language's own or else the outer one is made."""
    file = parse(language, source)
    file.index(file.span)
    code = [removal for removal in removals if removal.part is not Part.TEXT]
    edits = (language.remove or _remove_statements)(file, code) if code else []
    for edit in _text_edits(file, removals):
        overlapping = [old for old in edits if old.start < edit.end and edit.start < old.end]
        if not overlapping:
            edits.append(edit)
        elif not edit.text and not any(old.text for old in overlapping):
            start = min(one.start for one in (edit, *overlapping))
            end = max(one.end for one in (edit, *overlapping))
            edits = [*(old for old in edits if old not in overlapping), Edit(start, end)]
    return edits


def rewrite_function(language: Language, source: Source, name: Span, code: str) -> list[Edit]:
    """Puts a model's code in the place of the function with this name. No edits if it can't."""
    return language.rewrite(parse(language, source), name, code) if language.rewrite else []


def add_imports(language: Language, source: Source, statements: Sequence[str]) -> Source:
    """After the imports at the top of the file, or else before its first code."""
    if not statements:
        return source
    file, end = parse(language, source), None
    for node in parts(file.root):
        is_preamble = node.type == "hash_bang_line" or is_docstring(node)
        if not (is_preamble or node.type in file.roles.imports):
            break
        end = node.end_byte
    text = b"".join(statement.encode() + source.newline for statement in statements)
    if end is None:
        at = _first_code(file)
        return replace(source, data=source.data[:at] + text + source.newline + source.data[at:])
    at = source.line_start(source.line_of(end - 1) + 1)
    return replace(source, data=source.data[:at] + text + source.data[at:])


def _first_code(file: ParsedFile) -> int:
    """With the comments right above it, unless they start the file, as a shebang does."""
    node = parts(file.root)[0]
    while (above := node.prev_named_sibling) and above.end_point[0] + 1 == node.start_point[0]:
        if above.start_point[0] < 2:
            break
        node = above
    return file.line_start(node.start_byte)


def _text_edits(file: ParsedFile, removals: Sequence[Removal]) -> list[Edit]:
    """An outer edit comes before those inside it."""
    texts = [removal for removal in removals if removal.part is Part.TEXT]
    edits = [Edit(*one.span, one.text) for one in texts if one.text]
    edits += delete(file, [Deletion(one.span, Part.TEXT) for one in texts if not one.text])
    return sorted(edits, key=lambda edit: (edit.start, -edit.end))


def _remove_statements(file: ParsedFile, removals: Sequence[Removal]) -> list[Edit]:
    """For a syntax-only language. Of an unread local whose value is a call, the call stays."""
    rules = file.language.locals
    deletions: list[Deletion] = []
    edits: list[Edit] = []
    for part, where, _ in removals:
        if part is not Part.BINDING or rules is None:
            deletions.append(Deletion(where))
            continue
        around = ancestors(node_at(file.root, where))
        statement = next(node for node in around if node.type in rules.declarations)
        declaration = declaration_in(file, statement, rules)
        if declaration and declaration.call:
            edits.append(Edit(statement.start_byte, declaration.call.start, rules.discard.encode()))
        else:
            deletions.append(Deletion(span(statement)))
    return outside(edits, [one.span for one in deletions]) + delete(file, deletions)
