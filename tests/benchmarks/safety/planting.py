"""Ordinary dead code of each kind that a goal removes, in seeded places of production files."""

import random
import re
import textwrap
from typing import NamedTuple

from deburr.languages.common.parsing import parse
from deburr.languages.registry import source_language

EACH_KIND = 5
KINDS = ("import", "local", "unreachable", "function", "class", "constant", "chain")

# `name` stands for a new word, `Name` for it with a capital and `NAME` in capitals. In an
# application, what follows `^` becomes public in half of the plants.
_PYTHON = {
    "import": ("import colorsys as name", "from json import loads as name"),
    "local": ("name = 0", "name = []", "name = 'pending'"),
    "unreachable": ("print('name')", "return 'name'"),
    "function": (
        "def ^_name(value):\n    return [value, value]",
        "def ^_format_name(items, limit=3):\n    return ', '.join(map(str, items[:limit]))",
    ),
    "class": (
        "class ^_NameError(ValueError):\n    pass",
        "class ^_NameBox:\n    def __init__(self, item):\n        self.item = item",
    ),
    "constant": ("^_NAME_LIMIT = 3 * 1024", "^_NAME_TABLE = {'low': (1, 2), 'high': (3, 4)}"),
    "chain": (
        "^_NAME_STEP = 2\n\n\ndef ^_name_next(value):\n    return value + ^_NAME_STEP",
        "def ^_name_clean(text):\n    return text.strip()\n\n\n"
        "def ^_name_words(text):\n    return ^_name_clean(text).split()",
    ),
}
_JAVASCRIPT = {
    "import": ("const name = require('path');", "const { EOL: name } = require('os');"),
    "local": ("const name = 0;", "let name = [];"),
    "unreachable": ("console.log('name');",),
    "function": (
        "function name(value) {\n  return [value, value];\n}",
        "const nameOf = (items) => items[0];",
    ),
    "class": ("class NameError extends Error {}", "class NameBox {\n  constructor() {}\n}"),
    "constant": ("const NAME_LIMIT = 3 * 1024;", "const nameDefaults = { retries: 2 };"),
    "chain": (
        "const NAME_STEP = 2;\n\nfunction nameNext(value) {\n  return value + NAME_STEP;\n}",
    ),
}
_MODULE_IMPORTS = ("import { sep as name } from 'path';", "import * as name from 'os';")
_TYPESCRIPT = _JAVASCRIPT | {
    "import": _MODULE_IMPORTS,
    "function": (
        "^function name(value: number): number[] {\n  return [value, value];\n}",
        "^const nameOf = (items: string[]): string => items[0];",
    ),
    "class": ("^class NameError extends Error {}", "^interface NameShape {\n  width: number;\n}"),
    "chain": (
        "const NAME_STEP = 2;\n\n^function nameNext(n: number) {\n  return n + NAME_STEP;\n}",
    ),
}
# Go has no unused imports: its compiler refuses them, and deburr has no such finding.
_GO = {
    "local": ("name := 1", 'var name = "pending"'),
    "unreachable": ('println("name")',),
    "function": ("func ^nameTwice(value int) []int {\n\treturn []int{value, value}\n}",),
    "class": (
        "type ^nameBox struct {\n\titems []int\n}",
        "type ^nameShape interface {\n\tArea() int\n}",
    ),
    "constant": ("const ^nameLimit = 3 * 1024", 'var ^nameTable = map[string]int{"low": 1}'),
    "chain": ("const nameStep = 2\n\nfunc ^nameNext(value int) int { return value + nameStep }",),
}
_RUST = {
    "import": ("use std::collections::BinaryHeap as Name;", "use std::env as name;"),
    "local": ("let name = 1;", 'let name = "pending";'),
    "unreachable": ('println!("name");',),
    "function": ("^fn name(count: usize) -> usize {\n    count * 2\n}",),
    "class": (
        "#[derive(Debug, Clone)]\n^struct NameBox {\n    size: usize,\n}",
        "^enum NameMode {\n    Fast,\n    Careful(u8),\n}",
    ),
    "constant": ("^const NAME_LIMIT: usize = 64;", 'static NAME_TABLE: [&str; 1] = ["on"];'),
    "chain": ("const NAME_STEP: u8 = 2;\n\n^fn name_next(n: u8) -> u8 {\n    n + NAME_STEP\n}",),
}
_FORMS = {".py": _PYTHON, ".js": _JAVASCRIPT, ".ts": _TYPESCRIPT, ".go": _GO, ".rs": _RUST}
_FORMS |= {".cjs": _JAVASCRIPT, ".tsx": _TYPESCRIPT}
_MADE_PUBLIC = {".py": (r"\^_", ""), ".go": (r"\^n", "N"), ".rs": (r"\^", "pub ")}

_FUNCTIONS = {
    *("function_definition", "function_declaration", "function_expression", "function_item"),
    *("method_definition", "method_declaration", "arrow_function"),
}
_BLOCKS = {"block", "statement_block", "statement_list"}
_SIMPLE_STATEMENT = re.compile(r"(if|for|return)_statement|(lexical|let|short_var)_declaration")
_DEFINITION = re.compile(r"(function|class|decorated|method|struct|impl|export|variable)_\w+")
_IMPORT = re.compile(r"import_\w+|use_declaration")


class Planted(NamedTuple):
    kind: str
    file: str
    word: str
    code: str


def plant(subject, root):
    rng = random.Random(subject.name)
    paths = sorted({path for glob in subject.sources.split() for path in root.glob(glob)})
    paths = [path for path in paths if not path.name.endswith("_test.go")]
    places = {path: _places(path) for path in rng.sample(paths, min(len(paths), 60))}
    planted, insertions = [], []
    for kind in KINDS:
        able = [path for path in places if kind in _FORMS[path.suffix] and places[path][kind]]
        for path in rng.choices(able, k=EACH_KIND) if able else ():
            offset, indent = rng.choice(places[path][kind])
            word = "".join(rng.choice(letters) for letters in ("bdfgklmnprstvz", "aeiou") * 4)
            code = _code(kind, path, word, rng, subject.application and rng.random() < 0.5)
            lines = textwrap.indent(f"{code}\n", indent)
            insertions.append((path, offset, lines if indent or kind == "import" else f"\n{lines}"))
            planted.append(Planted(kind, path.relative_to(root).as_posix(), word, code))
    # At one offset, the deepest plant must end up first, or it would leave its block.
    insertions.sort(key=lambda one: (*one[:2], len(one[2].lstrip(" \t")) - len(one[2])))
    for path, offset, lines in reversed(insertions):
        data = path.read_bytes()
        path.write_bytes(data[:offset] + lines.encode() + data[offset:])
    return planted


def _code(kind, path, word, rng, public):
    forms = _FORMS[path.suffix][kind]
    if kind == "import" and path.suffix == ".js" and re.search(r"(?m)^import ", path.read_text()):
        forms = _MODULE_IMPORTS
    code = rng.choice(forms)
    if public:
        code = re.sub(*_MADE_PUBLIC.get(path.suffix, (r"\^", "export ")), code)
    code = code.replace("^", "").replace("name", word)
    return code.replace("Name", word.title()).replace("NAME", word.upper())


def _places(path):
    """By kind: each offset of a line's start, and the indentation, at which a plant can go."""
    language = source_language(path.name)
    data = path.read_bytes()
    top = parse(language, language.decode(data)).root.named_children

    def after(nodes):
        return [(data.find(b"\n", n.end_byte) + 1, _indent(data, n)) for n in alone(nodes)]

    def alone(nodes):
        ends_line = [n for n in nodes if data[n.end_byte : n.end_byte + 1] == b"\n"]
        return [node for node in ends_line if not _indent(data, node).strip()]

    statements = list(_statements(top))
    simple = alone(node for node in statements if _SIMPLE_STATEMENT.fullmatch(node.type))
    imports = [node for node in top if _IMPORT.fullmatch(node.type) or _requires(node)]
    between = after(node for node in top if _DEFINITION.fullmatch(node.type))
    return dict.fromkeys(KINDS, between) | {
        # What a package's `__init__.py` imports, it publishes.
        "import": [] if path.name == "__init__.py" else after(imports[-1:]),
        "local": [(node.start_byte - node.start_point[1], _indent(data, node)) for node in simple],
        "unreachable": after(node for node in statements if _returns(node)),
    }


def _statements(top):
    """Those in the blocks of functions, outside Rust's inline modules, which hold its tests."""
    pending = [(node, False) for node in top if node.type != "mod_item"]
    while pending:
        node, in_function = pending.pop()
        if in_function and node.type in _BLOCKS:
            yield from node.named_children
        inside = node.type in _FUNCTIONS or (in_function and node.type != "class_definition")
        pending += ((child, inside) for child in node.named_children)


def _indent(data, node):
    return data[node.start_byte - node.start_point[1] : node.start_byte].decode()


def _requires(node):
    return re.fullmatch(rb"(const|var) [^=]+= require\([^()]+\);?", node.text)


def _returns(node):
    return node.type == "return_statement" or re.fullmatch(rb"(?s)return\b.*;", node.text)
