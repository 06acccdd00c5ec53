"""The arguments of macros and attributes, which the grammar leaves as tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.span import Span
from deburr.languages.common.nodes import is_comment, parts, text
from deburr.languages.common.parsing import parse_text
from deburr.languages.rust.attributes import ItemAttributes, marks_in
from deburr.languages.rust.imports import Site, declare_module, read_use
from deburr.languages.rust.nodes import EXTERN, GRAMMAR, STRINGS, name_of
from deburr.languages.rust.vocabulary import KEYWORDS

_WHOLE = STRINGS | {"char_literal"}
_ATTRIBUTE_BEFORE = re.compile(r"# \[ ([^\[\]]*) \]")
_CAPTURE = re.compile(r"\{\s*([^\W\d]\w*)|([^\W\d]\w*)\$")


class Token(NamedTuple):
    text: str
    node: Node


class TokenMention(NamedTuple):
    """A path among tokens. "" as its first step stands for a value or a type before it."""

    steps: list[str]
    is_macro: bool
    node: Node


def tokens_in(tree: Node) -> list[Token]:
    tokens, stack = [], [tree]
    while stack:
        node = stack.pop()
        if is_comment(node):
            continue
        if node.child_count and node.type not in _WHOLE:
            stack += reversed(node.children)
        else:
            word = text(node) if node.type in _WHOLE else name_of(node)
            tokens.append(Token("crate" if word == "$crate" else word, node))
    return tokens


def mentions(tokens: list[Token]) -> Iterator[TokenMention]:
    words = ["", "", *(token.text for token in tokens), "", ""]
    index = 2
    while index < len(words) - 2:
        start, index = index, index + 1
        if not words[start].isidentifier() or words[start] in KEYWORDS:
            continue
        steps = [words[start]]
        while words[index] == "::" and words[index + 1].isidentifier():
            steps.append(words[index + 1])
            index += 2
        node, is_macro = tokens[start - 2].node, words[index] == "!"
        if words[start - 1] in (".", "::"):
            yield TokenMention(["", *steps], False, node)
        if words[start - 1] == "::":
            yield TokenMention([EXTERN, *steps], is_macro, node)
        elif words[start - 1] != "." or words[start - 2] == ".":
            yield TokenMention(steps, is_macro, node)


def captures(string: str) -> set[str]:
    """The names that a format string may read."""
    return {first or second for first, second in _CAPTURE.findall(string)}


def read_declarations(site: Site, tokens: list[Token], where: Span) -> None:
    """The `mod` and `use` items among the tokens, as `cfg_if!` and its like are given them."""
    words = [token.text for token in tokens]
    sites, start = [site], 0
    for index, word in enumerate(words):
        is_module = words[max(index - 2, 0)] == "mod" and words[index - 1].isidentifier()
        if is_module and word in ("{", ";"):
            marks = marks_in(_ATTRIBUTE_BEFORE.findall(" ".join(words[start:index])))
            # The macro may add a `pub`.
            if word == ";":
                declare_module(sites[-1], words[index - 1], where, marks, public=True)
            else:
                sites[-1].bind(words[index - 1], where, public=True, path="self")
                sites.append(sites[-1].inside(words[index - 1], marks))
        elif word == "{":
            sites.append(sites[-1])
        elif word == "}" and sites[1:]:
            sites.pop()
        elif word == "use" and ";" in words[index:]:
            public = words[index - 1] == "pub"
            _read_use(sites[-1], words[index - public : words.index(";", index) + 1], where)
        if word in ("{", "}", ";"):
            start = index


def _read_use(site: Site, words: list[str], where: Span) -> None:
    root = parse_text(GRAMMAR, " ".join(words).encode())
    for item in () if root.has_error else parts(root):
        read_use(site, item, ItemAttributes(), where)
