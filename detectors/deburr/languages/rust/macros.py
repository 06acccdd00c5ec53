"""What macro calls, macro definitions, attributes and strings refer to."""

import re

from tree_sitter import Node

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag
from deburr.core.source import words_in
from deburr.languages.common.nodes import field, parts, span, text
from deburr.languages.common.scopes import BlockScope
from deburr.languages.common.walker import Walker
from deburr.languages.rust import vocabulary as known
from deburr.languages.rust.attributes import marks_in
from deburr.languages.rust.imports import EXPANDS_UNSEEN, Site
from deburr.languages.rust.nodes import BANG, STRINGS, content, steps_of
from deburr.languages.rust.shapes import Says
from deburr.languages.rust.tokens import Token, captures, mentions, read_declarations, tokens_in

_PATH = re.compile(r"[^\W\d]\w*(?:::[^\W\d]\w*)*")
_FILE = re.compile(r"[\w@./~$-]{1,200}\.[a-z]{1,6}")
_GENERATED_CODE = re.compile(r"\b(?:crate|super)::")
_PASTED = re.compile(r"\[\s*<([^\[\]<>]*)>\s*\]")
# What serde and its like call in the module that `with` names.
_CALLED_WITH = ("serialize", "deserialize", "encode", "decode")
_SHORTEST_AFFIX = 3


class Mentions:
    """Notes on a walk what its paths and tokens name."""

    def __init__(self, site: Site, walker: Walker) -> None:
        self._site, self._walker, self._facts = site, walker, site.facts
        # Words by which a macro might read a local, and whether one might without any.
        self.quoted: set[str] = set()
        self.calls_unknown_macro = False

    def path(self, steps: list[str], node: Node, scope: BlockScope | None = None) -> None:
        """Only a name that stands alone, and is given its scope, can be a local."""
        if steps[0] in ("", "Self"):
            self._walker.members.update(steps[1:])
        elif steps[1:] or steps[0] not in ("self", "super", "crate"):
            local = scope if scope and not steps[1:] else BlockScope()
            self._walker.use(".".join(steps), node, local)

    def macro_call(self, node: Node, scope: BlockScope) -> None:
        steps, _ = steps_of(field(node, "macro"))
        self._macro(steps, node)
        tokens = tokens_in(node.children[-1])
        called = self._tokens(tokens, scope) | {steps[-1]}
        if not called.isdisjoint(known.INCLUDING_MACROS):
            self._include(tokens, node)
        if called <= known.PLAIN_MACROS:
            return
        self.calls_unknown_macro = True
        self._facts.marks.add(EXPANDS_UNSEEN)
        self._unknown(tokens, node, called)
        read_declarations(self._site, tokens, span(node))

    def macro_definition(self, node: Node, scope: BlockScope) -> None:
        for rule in parts(node):
            if body := field(rule, "right"):
                tokens = tokens_in(body)
                self._unknown(tokens, body, self._tokens(tokens, scope))

    def unread(self, node: Node) -> None:
        """For code that is read no more closely than the arguments of an unknown macro."""
        tokens = tokens_in(node)
        self._unknown(tokens, node, self._tokens(tokens, None))
        read_declarations(self._site, tokens, span(node))

    def attribute(self, node: Node) -> None:
        head, *arguments = parts(node) or [node]
        steps, _ = steps_of(head)
        if text(head) in known.WORDLESS_ATTRIBUTES:
            return
        if marks_in([text(node)]).doubt:
            self._facts.marks.add(EXPANDS_UNSEEN)
        self.path(steps, node)
        if steps[-1] == "template":
            self._facts.hint(DynamicUse.INSPECTED, [EVERYTHING])
            self._facts.flag(FileFlag.LOOKS_UP_MEMBERS)
        tokens = [token for argument in arguments for token in tokens_in(argument)]
        self._tokens(tokens, None)
        self._attribute_strings(steps[-1], tokens)

    def string(self, node: Node) -> None:
        string = content(node)
        if _FILE.fullmatch(string):
            self._facts.hint(DynamicUse.STRING, [string])
        elif _GENERATED_CODE.search(string):
            self._facts.hint(DynamicUse.WORD, words_in(string))

    def _attribute_strings(self, name: str, tokens: list[Token]) -> None:
        keys = [name, name, *(token.text for token in tokens)]
        for key, token in zip(keys, tokens, strict=False):
            if token.node.type in STRINGS and key not in known.TEXT_KEYS:
                self._code_in_string(content(token.node), key, token.node)

    def _code_in_string(self, code: str, key: str, node: Node) -> None:
        for path in _PATH.findall(code):
            steps = path.split("::")
            self.path(steps, node)
            self._walker.members.update(steps)
            for name in _CALLED_WITH if key == "with" else ():
                self.path([*steps, name], node)

    def _macro(self, steps: list[str], node: Node) -> None:
        """`macro_rules!` needs no import: its name is known to all the code that follows."""
        self.path(steps, node)
        self.path([steps[-1] + BANG, steps[-1]], node)

    def _tokens(self, tokens: list[Token], scope: BlockScope | None) -> set[str]:
        """Returns the macros that they call."""
        called = set()
        for steps, is_macro, node in mentions(tokens):
            self.path(steps, node, scope)
            if is_macro:
                self._macro(steps, node)
                called.add(steps[-1])
        for token in tokens:
            if token.text == "#" and (brackets := token.node.next_sibling):
                self._attribute_strings("", tokens_in(brackets))
            elif token.node.type in STRINGS:
                self.string(token.node)
                for name in captures(token.text):
                    self.path([name], token.node, scope)
        return called

    def _unknown(self, tokens: list[Token], node: Node, called: set[str]) -> None:
        """It may put any of its words anywhere."""
        words = {token.text for token in tokens if token.text.isidentifier()} - known.KEYWORDS
        self._facts.hint(DynamicUse.WORD, words)
        self.quoted |= words_in(text(node))
        strings = [content(token.node) for token in tokens if token.node.type in STRINGS]
        # It may read code from a string, as sqlx does the types of columns.
        for path in set(_PATH.findall(" ".join(strings))):
            if "::" in path or not path.islower():
                self.path(path.split("::"), node)
        if not called.isdisjoint(known.PASTING_MACROS):
            for pattern in (*_PASTED.findall(text(node)), *strings):
                self._affixes(pattern)

    def _affixes(self, pattern: str) -> None:
        pieces = re.sub(r"[$#]\w+(?::\w+)*|\{[^{}]*\}", " * ", pattern).replace('"', "").split()
        for hint, piece in zip(
            (DynamicUse.PREFIX, DynamicUse.SUFFIX), pieces[:1] + pieces[-1:], strict=False
        ):
            if len(piece) >= _SHORTEST_AFFIX and piece.isidentifier():
                self._facts.hint(hint, [piece])
                self._facts.flag(FileFlag.LOOKS_UP_MEMBERS)

    def _include(self, tokens: list[Token], node: Node) -> None:
        strings = [content(token.node) for token in tokens if token.node.type in STRINGS]
        for name in filter(_FILE.fullmatch, strings):
            module = self._site.tell(Says.INCLUDE, detail=name)
            self._site.bind(EVERYTHING, span(node), public=True, module=module)
        # The code may be made during the build, and use any name of this file.
        self._facts.hint(DynamicUse.INSPECTED, [EVERYTHING])
