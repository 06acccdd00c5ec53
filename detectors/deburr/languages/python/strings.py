"""What a string may say about the names in the code."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat

from tree_sitter import Node

from deburr.core.facts import DynamicUse
from deburr.core.source import words_in
from deburr.languages.common.nodes import field
from deburr.languages.python.nodes import literal, text

# "f{i}" would otherwise cast doubt on every name that starts with an f.
_SHORTEST_AFFIX = 3
_LONGEST_TOKEN = 200
_TOKEN = re.compile(rf"[\w./:-]{{1,{_LONGEST_TOKEN}}}")
# "__main__:app", or the end of f"{module}:app".
_IN_THIS_PROGRAM = re.compile(r"(?:__main__[.:]|:)([A-Za-z_]\w*)")
_COMMAND = re.compile(r"\.py\b|-m |:(?<=\w:)[A-Za-z_]")
_TEMPLATE_MEMBER = re.compile(r"\.(?<=[\w)\]{]\.)([A-Za-z_]\w*)")
_PATTERN = re.compile(r"([\w.]*)(?:(?:%s|%\(\w+\)s|%d|\{\w*\})[\w.]*?)+(?<=[sd}])(\w*)")
_DOCTEST = re.compile(r"^\s*(?:>>>|\.\.\.) (.*)", re.MULTILINE)
_ENDS_IN_SCRIPT = re.compile(r"""[^+\s]\s*["'/][\w-]+\.py["'][\s)]*$|^["'][\w-]+\.py["']$""")
_QUOTED = re.compile(r"""["'].*["']""", re.DOTALL)
PATH = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*")


def string_hints(content: str) -> Iterable[tuple[DynamicUse, str]]:
    if content.isalpha() and len(content) <= _LONGEST_TOKEN:
        return [(DynamicUse.STRING, content)]
    is_token = " " not in content and _TOKEN.fullmatch(content)
    return _token_hints(content) if is_token else _text_hints(content)


def _token_hints(content: str) -> Iterator[tuple[DynamicUse, str]]:
    yield DynamicUse.STRING, content
    if content[0] in "_:" and (own := _IN_THIS_PROGRAM.match(content)):
        yield DynamicUse.WORD, own[1]
    if content[-1] == "_" or content[0] == "_":
        yield from affix_hints(content if content[-1] == "_" else "", content)


def _text_hints(content: str) -> Iterator[tuple[DynamicUse, str]]:
    if "{" in content or "%" in content:
        if "." in content:
            yield from zip(repeat(DynamicUse.MEMBER), _TEMPLATE_MEMBER.findall(content))
        if len(content) < 80 and " " not in content and (pattern := _PATTERN.fullmatch(content)):
            yield from affix_hints(*pattern.groups())
    if _COMMAND.search(content):
        yield from zip(repeat(DynamicUse.STRING), _TOKEN.findall(content))
    if "import " in content or ">>> " in content:
        # Code in a string: given to `exec`, `timeit` or a child interpreter.
        yield from _code_hints(content)


def quoted_types(node: Node) -> list[str]:
    quoted = _QUOTED.search(text(node))
    return PATH.findall(quoted[0]) if quoted else []


def spells_script(value: Node) -> bool:
    """Whether the expression ends in the whole name of a source file: `HERE / "job.py"`."""
    end = text(value)[-200:]
    return ".py" in end and bool(_ENDS_IN_SCRIPT.search(end))


def doctest_hints(docstring: str) -> Iterator[tuple[DynamicUse, str]]:
    if ">>> " in docstring:
        for line in _DOCTEST.findall(docstring):
            yield from ((DynamicUse.WORD, word) for word in words_in(line))


def _code_hints(content: str) -> Iterator[tuple[DynamicUse, str]]:
    if re.search(r"(?:^|;|\\n)\s*(?:from [\w.]+ )?import \w", content, re.MULTILINE):
        yield from ((DynamicUse.WORD, word) for word in words_in(content.replace("\\n", " ")))
    else:
        yield from doctest_hints(content)


def affix_hints(prefix: str, suffix: str) -> Iterator[tuple[DynamicUse, str]]:
    if len(prefix) >= _SHORTEST_AFFIX and prefix.isidentifier():
        yield DynamicUse.PREFIX, prefix
    if len(suffix) >= _SHORTEST_AFFIX and f"_{suffix}".isidentifier():
        yield DynamicUse.SUFFIX, suffix


def affixes(node: Node) -> tuple[str, str]:
    """The fixed start and end of a string that an expression builds."""
    if node.type == "string":
        content = node.named_children[1:-1]
        ends = [text(end) if end.type == "string_content" else "" for end in content]
        return (ends[0], ends[-1]) if ends else ("", "")
    if node.type == "binary_operator" and text(field(node, "operator")) == "+":
        first = node
        while first.type == "binary_operator" and (left := field(first, "left")):
            first = left
        return literal(first) or "", literal(field(node, "right")) or ""
    function = field(node, "function")
    template = literal(field(function, "object") if function else field(node, "left")) or ""
    pattern = _PATTERN.fullmatch(template[:80])
    return (pattern[1], pattern[2]) if pattern else ("", "")
