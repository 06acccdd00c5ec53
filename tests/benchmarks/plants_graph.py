"""Plants for the detectors that read the graph, and for `complexity`."""

import json
import posixpath
from functools import partial

from benchmarks.plant import Plant, Where
from support.annotated import split_files

_SOURCES = {
    "python": ("cookiecutter/[a-z]*.py", "src/marshmallow/[a-z]*.py"),
    "typescript": ("src/[a-z]*.ts", "src/internal/util/*.ts"),
}


def _module(root, rng, language):
    globs = _SOURCES[language]
    paths = next(found for glob in globs if len(found := sorted(root.glob(glob))) > 8)
    return rng.choice([path for path in paths if not path.name.endswith((".d.ts", "index.ts"))])


def _append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text((path.read_text() if path.exists() else "") + text)


def _load(user, path):
    """In a dead feature, findings are hidden."""
    python = path.suffix == ".py"
    _append(user, f"\nfrom . import {path.stem}\n" if python else f"\nimport './{path.stem}';\n")


def _relative(root, *paths):
    return [path.relative_to(root).as_posix() for path in paths]


def _missing_name(language, form, root, rng, word):
    target = _module(root, rng, language)
    importer = target.with_stem(word)
    _append(importer, form.format(module=target.stem, word=word))
    return _relative(root, importer)


def _new_module(language, code, root, rng, word):
    beside = _module(root, rng, language)
    module = beside.with_stem(word)
    _append(module, code)
    _load(beside, module)
    return _relative(root, module)


def _application(files, root, rng, word):
    """In a project of its own, since a library's routes and members are its users' to use."""
    texts = split_files(files.replace("NAME", word))
    for path, text in texts.items():
        _append(root / word / path, text)
    return [posixpath.join(word, next(iter(texts)))]


def _cycle(language, length, root, rng, word):
    beside = _module(root, rng, language)
    files = [beside.with_stem(f"{word}{index}") for index in range(length)]
    for index, path in enumerate(files):
        other = files[index - 1].stem
        python = f"from .{other} import {other}\n{path.stem} = {other}\n"
        script = f"import {{ {other} }} from './{other}';\nexport const {path.stem} = {other};\n"
        _append(path, python if language == "python" else script)
    _load(beside, files[0])
    return _relative(root, *files)


def _crossing(language, form, root, rng, word):
    beside = _module(root, rng, language)
    high, low = (beside.with_stem(f"{level}_{word}") for level in ("high", "low"))
    _append(high, "limit = 1\n" if language == "python" else "export const limit = 1;\n")
    _append(low, form.format(high=high.stem))
    (root / "deburr.toml").write_text('layers = ["high_*", "low_*"]\n')
    _load(beside, low)
    return _relative(root, low)


def _only_tested(language, code, use, root, rng, word):
    module = _module(root, rng, language)
    module = module.with_stem(f"_{word}")
    user = _module(root, rng, language)
    test = root / "tests" / f"test_{word}.py"
    _append(module, "def in_use(): ...\n" + code.replace("NAME", word))
    _append(user, f"\nfrom ._{word} import in_use\nin_use()\n")
    imported = f"from {module.parent.name} import _{word} as subject"
    _append(test, f"{imported}\ndef test_it():\n    assert {use.replace('NAME', word)}\n")
    return _relative(root, module)


def _dependency(name, root, rng, word):
    """Each in a project of its own, so that one plant's finding does not count for another."""
    name, folder = name.replace("NAME", word), root / word
    if (root / "go.mod").exists():
        files = {"go.mod": f"module {word}\n\nrequire {name} v1.0.0\n", "a.go": "package a\n"}
    elif (root / "Cargo.toml").exists():
        manifest = f'[package]\nname = "{word}"\n[dependencies]\n{name} = "1"\n'
        files = {"Cargo.toml": manifest, "src/lib.rs": "pub fn a() {}\n"}
    elif (root / "package.json").exists():
        manifest = json.dumps({"dependencies": {name: "1"}})
        files = {"package.json": manifest, "index.js": "console.log(1);\n"}
    else:
        files = {"requirements.txt": f"{name}\n", "app.py": "print(1)\n"}
    for path, text in files.items():
        _append(folder / path, text)
    return [posixpath.join(word, next(iter(files)))]


def _each(detector, language, where, *codes):
    return [Plant(detector, language, code, where) for code in codes]


def _made(detector, language, function, *choices):
    return [Plant(detector, language, partial(function, *choice)) for choice in choices]


def _nested(head, opening, closing, innermost):
    levels = "".join(f"{'    ' * depth}{opening % depth}\n" for depth in range(1, 8))
    return f"{head}\n{levels}{'    ' * 8}{innermost}\n{closing * 8}"


_BODY = "    a = 1\n    b = a + 1\n    return b\n"
_TEN = [f"p{index}" for index in range(10)]
_PY, _TS = "python", "typescript"
_FLASK = "#- app.py\nimport flask\napp = flask.Flask(__name__)\n%s#- requirements.txt\nflask\n"
_START, _ROUTE = 'if __name__ == "__main__":\n    app.run()\n', "@%s.get('/')\ndef NAME(): %s\n"
_NODE = '#- package.json\n{"private": true, "scripts": {"start": "tsx main.ts"}}\n'
_MAIN = f"#- NAME.ts\n%s\n#- main.ts\nimport './NAME';\n{_NODE}"

PLANTS = [
    *_each("undefined-name", _PY, Where.BODY, "NAME.info('a')", "print(f'{NAME}')", "del Name.a"),
    *_each("undefined-name", _PY, Where.TOP, "class Name(NameBase): ...", "@NAME\ndef f(): ..."),
    *_each("undefined-name", _TS, Where.BODY, "NAME(1);", "console.log(`${NAME}`);", "NAME.a++;"),
    *_each("undefined-name", _TS, Where.BODY, "console.log({ NAME });", "throw new Name();"),
    *_each("unresolved-import", _PY, Where.TOP, "from .NAME import a", "from . import NAME"),
    *_each("unresolved-import", _PY, Where.BODY, "from .NAME.inner import b"),
    *_each("unresolved-import", _TS, Where.TOP, "import './NAME';", "export * from '../NAME';"),
    *_each("unresolved-import", _TS, Where.BODY, "import('./NAME');"),
    *_made("unresolved-import", _PY, _missing_name, (_PY, "from .{module} import {word}\n")),
    *_made("unresolved-import", _TS, _missing_name, (_TS, "import {{{word}}} from './{module}';")),
    *_made("syntax-error", _PY, _new_module, (_PY, "for a in ():\nprint(a)\n"), (_PY, "return\n")),
    *_made("syntax-error", _TS, _new_module, (_TS, "let a;\nconst a = 1;\n"), (_TS, "f((1);\n")),
    *_each(
        "shadowed-definition", _PY, Where.TOP,
        "def NAME(): return 1\ndef NAME(a): return a",
        "class Name: ...\nclass Name:\n    a = 1",
        "class Name:\n    async def a(self): ...\n    def b(self): ...\n    def a(self): ...",
        "@NAME.get('/a')\ndef NAME1(): ...\n@NAME.get('/a')\ndef NAME2(): ...",
        "@NAME.put('/{id}')\ndef NAME1(id): ...\n@NAME.put('/all')\ndef NAME2(): ...",
    ),
    *_each(
        "shadowed-definition", _TS, Where.TOP,
        "function NAME() {}\nfunction NAME(a) {}",
        "export class Name {\n  a() {}\n  b() {}\n  async a() {}\n}",
    ),
    *_made(
        "test-only-code", _PY, _only_tested,
        (_PY, f"def NAME(a):\n{_BODY}", "subject.NAME(1)"),
        (_PY, f"async def _NAME(a):\n{_BODY}", "subject._NAME"),
        (_PY, f"class CNAME:\n  def a(self):\n{_BODY}", "subject.CNAME().a()"),
    ),
    *_made("unused-dependency", _PY, _dependency, ["pandas>=2"], ["NAME-kit"], ["beautifulsoup4"]),
    *_made("unused-dependency", _TS, _dependency, ["left-pad"], ["@NAME/core"], ["uuid"]),
    *_made("unused-dependency", "go", _dependency, ["example.com/NAME"], ["gopkg.in/NAME.v2"]),
    *_made("unused-dependency", "rust", _dependency, ["NAME"], ["serde-NAME"]),
    *_made(
        "layer-violation", _PY, _crossing,
        (_PY, "from .{high} import limit\n"), (_PY, "def f():\n    from . import {high}\n"),
    ),
    *_made(
        "layer-violation", _TS, _crossing,
        (_TS, "export {{ limit }} from './{high}';\n"), (_TS, "import('./{high}');\n"),
    ),
    *_made(
        "missing-file", _PY, _application,
        [_FLASK % (_ROUTE % ("app", "return flask.render_template('NAME.html')") + _START)],
        [_FLASK % f"rows = open('NAME.csv').read()\n{_START}"],
    ),
    *_made("missing-file", _TS, _application, [_MAIN % "fs.readFileSync('NAME.csv');"]),
    *_made(
        "unregistered-route", _PY, _application,
        [_FLASK % (_START + _ROUTE % ("app", "..."))],
    ),
    *_made(
        "unregistered-route", _TS, _application,
        [_MAIN % "import { Router } from 'express';\nconst r = Router();\nr.get('/', f);"],
    ),
    *_made(
        "unused-member", _TS, _application,
        [_MAIN % "enum E { A = 1, NAME2 = 2 }\nf(E.A);"],
        [_MAIN % "class C {\n  private NAMEs = 0;\n}\nnew C();"],
    ),
    *_made("import-cycle", _PY, _cycle, (_PY, 2), (_PY, 5)),
    *_made("import-cycle", _TS, _cycle, (_TS, 2), (_TS, 5)),
    *_each(
        "complexity", _PY, Where.TOP,
        _nested("def NAME(a):", "if a > %d:", "", "return a"), f"def NAME({', '.join(_TEN)}): ...",
    ),
    *_each(
        "complexity", _TS, Where.TOP,
        _nested("function NAME(a) {", "while (a > %d) {", "}", "a--;"),
        f"const NAME = (a) => {' || '.join(f'a.{name} && a.x' for name in _TEN)};",
    ),
    *_each("complexity", "go", Where.TOP, _nested("func NAME(a int) {", "if a > %d {", "}", "a++")),
    *_each("complexity", "rust", Where.TOP, _nested("fn NAME(a: u8) {", "if a > %d {", "}", "f()")),
]  # fmt: skip
