"""Parses a file, from scratch or from the last tree of an open document."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module

import tree_sitter
from tree_sitter import Node, Parser, Tree

from deburr.core.facts import InvalidSyntax
from deburr.core.source import Source
from deburr.core.span import Span, smallest_edit
from deburr.languages.common.nodes import first_error, span
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.spec import Grammar, Language

_BRACES = {"{": 1, "${": 1, "#{": 1, "}": -1}
_BRACKETS = {("{", "}"): _BRACES, ("(", ")"): {"(": 1, ")": -1}, ("[", "]"): {"[": 1, "]": -1}}
_CONFLICT = re.compile(rb"(?ms)^<{7} .*?^={7}\r?$.*?^>{7} ")


@cache
def load(grammar: Grammar) -> tree_sitter.Language:
    return tree_sitter.Language(getattr(import_module(grammar.package), grammar.function)())


def parse_text(grammar: Grammar, data: bytes) -> Node:
    return Parser(load(grammar)).parse(data).root_node


def parse(language: Language, source: Source, previous: ParsedFile | None = None) -> ParsedFile:
    """With the first preprocessor whose text parses, or else the one that loses least."""
    language = language.grammar.sibling(source.parsable) or language
    attempts: dict[bytes, ParsedFile] = {}
    for text in _preprocessed(language, source):
        if text in attempts:
            continue
        tree = _reparsed(language, text, previous)
        # Error recovery depends on the old tree, and the result must equal a cold scan's.
        if tree is None or tree.root_node.has_error:
            tree = Parser(load(language.grammar)).parse(text)
        if not tree.root_node.has_error:
            return ParsedFile(language, source, tree, text)
        unparsed = _whole_lines(source, _errors(tree.root_node, language))
        attempts[text] = ParsedFile(language, source, tree, text, unparsed)
    return min(attempts.values(), key=_unparsed_bytes)


def parse_if_valid(
    language: Language, source: Source, previous: ParsedFile | None
) -> ParsedFile | None:
    """None for a syntax error. That is quicker than `parse`, which then starts from scratch."""
    for text in _preprocessed(language, source):
        tree = _reparsed(language, text, previous) or Parser(load(language.grammar)).parse(text)
        if not tree.root_node.has_error:
            return ParsedFile(language, source, tree, text)
    return None


def parse_every_branch(language: Language, source: Source) -> ParsedFile:
    """With all branches of each `#if`, at the price of errors: a gate must see what a fix drops."""
    language = language.grammar.sibling(source.parsable) or language
    text = next(_preprocessed(language, source))
    return ParsedFile(language, source, Parser(load(language.grammar)).parse(text), text)


def why_unusable(file: ParsedFile) -> str:
    """Tells a broken file from one of which the grammar can't parse some part."""
    if not file.root.has_error:
        return ""
    line = file.source.line_of(first_error(file.root).start_byte) + 1
    is_lost = file.unparsed and (file.language.grammar.is_complete or _surplus(file.root, _BRACES))
    if file.language.has_graph or is_lost:
        return f"syntax error, or a form that the grammar does not know, at line {line}"
    if _unparsed_bytes(file) * 2 > len(file.data):
        return f"the grammar can't read most of it, from line {line}"
    return ""


def invalid_syntax(file: ParsedFile) -> InvalidSyntax | None:
    if file.root.has_error and (conflict := _CONFLICT.search(file.data)):
        return InvalidSyntax(conflict.start(), "it has an unresolved merge conflict")
    if file.language.invalid_syntax:
        return file.language.invalid_syntax(file)
    return unbalanced_brackets(file) if file.language.has_graph else None


def unbalanced_brackets(file: ParsedFile) -> InvalidSyntax | None:
    """Error recovery can misread a string, so the text must be as unbalanced as the tokens."""
    for (opening, closing), tokens in _BRACKETS.items() if file.root.has_error else ():
        in_text = file.parsed_text.count(opening.encode()) - file.parsed_text.count(
            closing.encode()
        )
        if in_text and in_text == _surplus(file.root, tokens):
            lone, other = (opening, closing) if in_text > 0 else (closing, opening)
            return InvalidSyntax(first_error(file.root).start_byte, f"a `{lone}` has no `{other}`")
    return None


def blanked(text: bytes) -> bytes:
    """For a preprocessor: spaces, on the same lines."""
    return re.sub(rb"[^\n]", b" ", text)


def _preprocessed(language: Language, source: Source) -> Iterator[bytes]:
    for preprocess in language.grammar.preprocessors:
        text = preprocess(source.parsable)
        # Several grammars want a line end after the last statement.
        yield text if text.endswith(b"\n") else text + b"\n"


def _reparsed(language: Language, text: bytes, previous: ParsedFile | None) -> Tree | None:
    if previous is None or previous.language is not language or previous.root.has_error:
        return None
    old = previous.parsed_text
    if old == text:
        return previous.tree
    start, old_end, inserted = smallest_edit(old, text)
    new_end = start + len(inserted)
    tree = previous.tree.copy()
    tree.edit(
        start_byte=start,
        old_end_byte=old_end,
        new_end_byte=new_end,
        start_point=_point(old, start),
        old_end_point=_point(old, old_end),
        new_end_point=_point(text, new_end),
    )
    return Parser(load(language.grammar)).parse(text, tree)


def _point(data: bytes, offset: int) -> tuple[int, int]:
    return data.count(b"\n", 0, offset), offset - data.rfind(b"\n", 0, offset) - 1


def _unparsed_bytes(file: ParsedFile) -> int:
    return sum(end - start for start, end in file.unparsed)


def _errors(root: Node, language: Language) -> Iterator[Span]:
    """A function with an error in it is lost whole."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.is_missing or node.type in language.nodes.functions:
            yield span(node)
        elif not node.is_error:
            stack += [child for child in node.children if child.has_error]
        elif language.grammar.is_complete or not _only_wraps_function(node, language):
            yield span(node)


def _only_wraps_function(error: Node, language: Language) -> bool:
    """Kotlin's grammar does so to the last member of a class that closes on the same line."""
    only = error.children[0] if error.child_count == 1 else None
    return only is not None and only.type in language.nodes.functions and not only.has_error


def _whole_lines(source: Source, spans: Iterator[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for where in sorted(spans):
        start = source.line_start(source.line_of(where.start))
        end = source.line_start(source.line_of(max(where.end - 1, where.start)) + 1)
        if merged and start <= merged[-1].end:
            previous = merged.pop()
            start, end = previous.start, max(end, previous.end)
        merged.append(Span(start, end))
    return tuple(merged)


def _surplus(root: Node, brackets: Mapping[str, int]) -> int:
    """How many more open than close. A subtree with no error is balanced, and is not entered."""
    depth, stack = 0, [root]
    while stack:
        for child in stack.pop().children:
            if not child.is_missing:
                depth += brackets.get(child.type, 0)
                if child.has_error:
                    stack.append(child)
    return depth
