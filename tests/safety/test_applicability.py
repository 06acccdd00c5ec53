"""Each condition of a safe fix, with code that fails it and code that meets it."""

import pytest

from support.annotated import GUARD, snapshot_of, split_files

DETECTORS = ("redundant-logic", "debug-leftover", "commented-out-code")
LIBRARY = "#- lib.py\ndef used(): ...\ndef spare(): ...\n"
USES_LIBRARY = "import lib\nlib.used()\n"
APP = '#- package.json\n{"private": true, "type": "module", "main": "main.js"}\n'
CRATE = '#- Cargo.toml\n[package]\nname = "app"\n#- src/main.rs\n'
MODULE = "#- go.mod\nmodule app\n#- main.go\npackage main\n"


def in_function(*lines, parameters=""):
    body = "".join(f"    {line}\n" for line in lines)
    return f"def run({parameters}):\n{body}run()\n"


def in_script(*lines):
    return f"{APP}#- main.js\nrun(async (p) => {{\n{chr(10).join(lines)}\nreturn p;\n}});\n"


def reasons(text, symbol):
    """Why each shown fix of this symbol is unsafe, or "" for a safe one."""
    files = split_files(text)
    if "main.py" in files:
        files["main.py"] += GUARD
    snapshot = snapshot_of(files, DETECTORS)
    findings = snapshot.assessed(f for f in snapshot.findings if f.shown and f.symbol == symbol)
    return ["" if f.applicability == "safe" else f.applicability_reason for f in findings]


# The workspace, the symbol of a finding, and a part of the reason why its fix is unsafe.
UNSAFE = {
    # Every possible user was read.
    "a manifest that does not parse": (
        f"{APP}#- tsconfig.json\n{{oops\n#- main.js\nimport h from 'node:os';\nrun();\n",
        "h",
        "tsconfig.json might need it",
    ),
    "a project folder that is missing": (
        f"{APP}#- main.js\nimport {{ a }} from './a.js';\nimport './lib/b.js';\na();\n"
        "#- a.js\nexport function a() {}\nexport function spare() {}\n",
        "spare",
        "is missing",
    ),
    "a project folder that git ignores": (
        f"{USES_LIBRARY}import other\nother.go()\n#- other.py\nfrom models import User\n"
        f"def go(): User()\n{LIBRARY}#- .gitignore\nmodels/\n",
        "spare",
        "`models`, which other.py imports, is missing",
    ),
    **{
        f"the started module, from {getter}": (
            "import runner\ndef task_build(): ...\nrunner.run()\n"
            f"#- runner.py\nimport sys\ndef run():\n    print(vars({getter}))\n",
            "task_build",
            "runner.py:3",
        )
        for getter in ("sys.modules['__main__']", "__import__('__main__')")
    },
    "the started module, read by vendored code": (
        "from vendor import kit\ndef task_build(): ...\nkit.run()\n#- vendor/__init__.py\n"
        "#- vendor/kit.py\nimport sys\ndef run():\n    print(vars(sys.modules['__main__']))\n",
        "task_build",
        "vendor/kit.py:3",
    ),
    "the last use of an import that must stay": (
        "import lib\nlib.used()\n#- lib.py\nfrom plugins import Csv\n_KEPT = (Csv,)\n"
        "def used(): ...\n#- plugins.py\nclass Csv: ...\nprint(Csv)\n",
        "_KEPT",
        "`Csv` would go with it",
    ),
    "a function of a drop-in replacement": (
        "import a, b\na.x(), a.y(), a.spare(), b.x(), b.y()\n"
        + "".join(f"#- {n}.py\ndef x(): ...\ndef y(): ...\ndef spare(): ...\n" for n in "ab"),
        "spare",
        "may stand in for it",
    ),
    "a variable that is also unpacked": (
        in_function(
            "if p:",
            "    a, day = p",
            "else:",
            "    a = 0",
            "    day = 1",
            "return a",
            parameters="p",
        ),
        "day",
        "main.py:3 would still assign it",
    ),
    # No text mentions the name.
    "a template in a style sheet's comment": (
        f"{USES_LIBRARY}{LIBRARY}#- banner.css\n/* Build {{lib.spare}} */\n",
        "spare",
        "banner.css:1",
    ),
    "a coding agent's rule": (
        f"{USES_LIBRARY}{LIBRARY}#- .cursor/rules/db.mdc\nRun `fire lib spare`.\n",
        "spare",
        "db.mdc:1",
    ),
    "a module that its folder's index gives": (
        '#- package.json\n{"private": true, "main": "main.js"}\n#- main.js\n'
        "const lib = require('./lib');\nconst { a } = require('./lib/jobs');\nrun(a, lib.jobs);\n"
        "#- lib/index.js\nmodule.exports = require('require-directory')(module);\n"
        "#- lib/jobs.js\nexports.a = () => 1;\nexports.spare = () => 2;\n",
        "spare",
        "main.js uses its module as a value",
    ),
    "a file of any suffix": (
        f"{USES_LIBRARY}{LIBRARY}#- Snakefile\nspare()\n",
        "spare",
        "Snakefile:1",
    ),
    "a string": (f"{USES_LIBRARY}print('call spare')\n{LIBRARY}", "spare", "main.py:3"),
    "a string, after an escape": (
        f"{USES_LIBRARY}print('a\\nspare b')\n{LIBRARY}",
        "spare",
        "main.py:3",
    ),
    "a text file that is no prose": (
        f"{USES_LIBRARY}{LIBRARY}#- steps.txt\nspare\n",
        "spare",
        "steps.txt",
    ),
    "an attribute of an unknown value": (
        f"{USES_LIBRARY}input().spare\n{LIBRARY}",
        "spare",
        "main.py:3",
    ),
    "a query": ("LIMIT = 1\ninput().query('a > @LIMIT')\n", "LIMIT", "main.py:2"),
    "a query in another file": (
        in_function("floor = 1", "table.query(TEXT)", parameters="table, TEXT")
        + "#- q.py\nTEXT = 'a > @floor'\n",
        "floor",
        "q.py:1",
    ),
    "a name that a host shares between files": (
        "#- a.py\nfrom datetime import date\n#- b.py\n# MAGIC %run ./a\nprint(date.today())\n",
        "date",
        "b.py:2",
    ),
    "a pattern that looks like a binding": (
        f"{CRATE}mod gear;\nuse gear::Gear::fast;\n"
        "fn main() { match gear::now() { fast => 1, _ => 2 }; }\n"
        "#- src/gear.rs\npub enum Gear { fast, slow }\npub fn now() -> Gear { Gear::slow }\n",
        "fast",
        "src/main.rs:3",
    ),
    "a package that is installed under another name": (
        '#- package.json\n{"private": true, "main": "main.js", "dependencies": {"kit": "file:k"}}\n'
        "#- main.js\nimport { spare } from 'kit';\nimport { a } from './k/x.js';\nspare(a);\n"
        "#- k/x.js\nexport const a = 1;\nexport function spare() {}\n",
        "spare",
        "main.js:1",
    ),
    "an agent's command": (
        f"{USES_LIBRARY}{LIBRARY}#- .claude/commands/go.md\nlib.spare()\n",
        "spare",
        "go.md:1",
    ),
    "a command in prose": (
        f"{USES_LIBRARY}{LIBRARY}#- RUN.md\npython -c 'lib.spare()'\n",
        "spare",
        "RUN.md:1",
    ),
    # No reflection can reach it.
    "a loader under another name": (
        f"{USES_LIBRARY}from importlib import import_module as load\nload(input())\n{LIBRARY}",
        "spare",
        "loads modules",
    ),
    "globals under another name": (
        "def _spare(): ...\ng = globals\ng()[input()]()\n",
        "_spare",
        "module's names",
    ),
    "getattr under another name": (
        "class A:\n    def _spare(self): ...\nget = getattr\nget(A(), input())()\n",
        "A._spare",
        "computed names",
    ),
    "a key of any name": (
        f"{APP}#- main.js\nclass A {{ spare() {{}} }}\nconst i = read();\nnew A()[i]();\n",
        "A.spare",
        "computed names",
    ),
    "an object that reaches a package through a helper": (
        "import xmlrpc.server\nclass A:\n    def spare(self): ...\n"
        "def serve(it): xmlrpc.server.run([it][0])\nserve(A())\n",
        "A.spare",
        "`xmlrpc.server` could call it",
    ),
    "a function that a pickle may name": (
        f"{USES_LIBRARY}import pickle\npickle.loads(input())\n{LIBRARY}",
        "spare",
        "objects that main.py loads",
    ),
    "`this` in an exported function": (
        f"{APP}#- main.js\nimport * as all from './all.js';\nall.run();\n"
        "#- all.js\nexport function run() { this[read()](); }\nexport function spare() {}\n",
        "spare",
        "its module as a value",
    ),
    "a module that finds itself": (
        "import inspect\ndef _spare(): ...\ndef go(): print(inspect.getmodule(go))\ngo()\n",
        "_spare",
        "module's names",
    ),
    "a standard name in a module that is listed": (
        "import settings\ndef load(it): print(dir(it))\nload(settings)\n"
        "#- settings.py\nfrom logging import DEBUG\n",
        "DEBUG",
        "computed names",
    ),
    # Outside code is known not to read it.
    "an unknown package": ("import fire\ndef add(): ...\nfire.Fire()\n", "add", "uses `fire`"),
    "an import for an unknown package": (
        f"import game\nfrom lib import used\ngame.go()\n{LIBRARY}",
        "used",
        "uses `game`",
    ),
    "an undefined name": ("def draw(): screen.clear()\n", "draw", "undefined name `screen`"),
    "a test runner's hook": (
        "#- tests/test_a.py\nfrom shop import setup_module\ndef test_a(): ...\n"
        "#- shop.py\ndef setup_module(): ...\n",
        "setup_module",
        "test runner",
    ),
    "a callee that reads frames, through an alias and a wrapper": (
        "from words import shout as loud\n"
        + in_function("guest = 'Ada'", "loud(input())")
        + "#- words.py\nimport sys\ndef say(t): print(t.format(**sys._getframe(2).f_locals))\n"
        "def shout(t): say(t)\n",
        "guest",
        "caller's locals",
    ),
    "a local beside an unknown package": (
        "import stencil\n" + in_function("guest = 'Ada'", "stencil.render()"),
        "guest",
        "uses `stencil`",
    ),
    "a tool's config that the program imports too": (
        f"{APP}#- main.js\nimport {{ live }} from './config/db.js';\nrun(live);\n"
        "#- config/db.js\nexport const live = {};\nexport const staging = {};\n",
        "staging",
        "as config",
    ),
    "a fixture among tests": (
        "#- tests/test_a.py\nfrom util import db, one\ndef test_a(): one()\n"
        "#- tests/util.py\nfrom kit import hook\n@hook\ndef db(): ...\ndef one(): ...\n",
        "db",
        "test runner",
    ),
    # Evaluating it does nothing.
    "an import of an unknown package": (
        "from extension import Thing\n",
        "Thing",
        "loading `extension`",
    ),
    "an effect that a later import would bring too late": (
        "from env import a\nimport client\nimport env2\nclient.go(env2.b)\n"
        "#- env.py\nprint(1)\na = 1\n"
        "#- env2.py\nfrom env import a\nb = a\n#- client.py\ndef go(b): ...\n",
        "a",
        "loading env.py",
    ),
    "a local that keeps an attribute": (
        in_function("keep = job.tmp", "job.go()", parameters="job"),
        "keep",
        "effect",
    ),
    "a local that keeps a result": (
        "import tempfile\ndef make(): return tempfile.mkstemp()\n"
        + in_function("made = make()", "print(1)"),
        "made",
        "alive",
    ),
    "a second name for an object": (
        in_function("keep = a", "a.go()", "del a", parameters="a"),
        "keep",
        "alive",
    ),
    "a constant that reads a property": (
        f"import lib\nlib.used()\n_KEY = lib.used.key\n{LIBRARY}",
        "_KEY",
        "effect",
    ),
    "a read that subscribes": (in_script("const seen = p.value;", "draw();"), "seen", "effect"),
    "a constructor": (in_script("const made = new RegExp(p);", "draw();"), "made", "effect"),
    "destructuring": (in_script("const { a } = p;", "draw();"), "a", "destructuring"),
    "a read in try": (in_script("try { const top = window; a(); b(); } catch {}"), "top", "`try`"),
    "the last use of a trait, where warnings are errors": (
        f"{CRATE}#![deny(warnings)]\nuse other::Shout;\n"
        "pub fn spare() { 1.shout(); }\nfn main() {}\n",
        "spare",
        "last use of `Shout`",
    ),
    "a hook that subscribes": (in_script("const place = useLocation();"), "place", "effect"),
    "an own function with a well-known name": (
        in_script("const log = computed(() => 1);") + "function computed(f) { f(); }\n",
        "log",
        "effect",
    ),
    "a getter at the top level": (
        f"{APP}#- main.js\nconst url = config.url;\nrun();\n",
        "url",
        "effect",
    ),
    "an import whose failure an importer catches": (
        "try:\n    import win\nexcept ImportError:\n    win = None\nprint(win.x)\n"
        "#- win.py\nimport msvcrt\nx = 1\n",
        "msvcrt",
        "whether it is there",
    ),
    "a function's import that may fail": (
        in_function("import anthropic", "print(1)"),
        "anthropic",
        "whether it is there",
    ),
    "the last use of a hash": (
        f'{MODULE}import "crypto/sha512"\nfunc spare() {{ sha512.New() }}\nfunc main() {{}}\n',
        "spare",
        "",
    ),
    "an import that only a dead type's method uses": (
        f'{MODULE}import "a.org/codes"\ntype spare struct{{}}\n'
        "func (spare) code() int { return codes.One }\nfunc main() {}\n",
        "spare",
        "`codes` would go with it",
    ),
    "the last read of a field, where warnings are errors": (
        f"{CRATE}#![deny(warnings)]\nstruct A {{ key: u8 }}\npub fn spare(a: A) -> u8 {{ a.key }}\n"
        "fn main() { A { key: 1 }; }\n",
        "spare",
        "last use of `key`",
    ),
    "an import that would stay, where CI denies warnings": (
        f"{CRATE}use other::Id;\npub fn spare(id: Id) {{}}\nfn main() {{}}\n"
        "#- ci.yml\nrun: cargo clippy -- -D warnings\n",
        "spare",
        "last use of `Id`",
    ),
    # It is the project's to edit.
    "a library with no build system": (
        '#- pyproject.toml\n[project]\nname = "python-acme"\n'
        '[project.scripts]\na = "acme.cli:main"\n'
        "#- acme/__init__.py\n#- acme/cli.py\ndef main(): ...\ndef spare(): ...\n",
        "spare",
        "published",
    ),
    "another's copyright": ("# Copyright 2009 Someone Else\nimport os\n", "os", "copy of another"),
    "a folder with its own licence": (
        "import kit.a\nkit.a\n#- kit/a.py\nimport os\n#- kit/LICENSE\nMIT\n",
        "os",
        "copy of another",
    ),
    "git's attributes": (
        "import os\n#- .gitattributes\nmain.py linguist-generated\n",
        "os",
        "copy of another",
    ),
    "a generator's header": (
        "# Form generated from reading a ui file\nimport os\n",
        "os",
        "generated",
    ),
    "a fixture": ("#- tests/fixtures/test_one.py\nimport os\n", "os", "data"),
    "a file among tests that is none": ("#- tests/E401.py\nimport os\n", "os", "data"),
    "an example that tests walk": (
        "#- examples/two.py\nimport os\n#- tests/test_a.py\ndef test_a(): open('examples')\n",
        "os",
        "data",
    ),
    "a test of line numbers": (
        "#- tests/test_log.py\nimport os\ndef test_a(log): assert log() == 'test_log.py:2'\n",
        "os",
        "by its number",
    ),
    "what only copied code imports": (
        "import kit\nkit.x\n#- kit.py\n# Copy from https://a.org/kit\nimport part\nx = part.x\n"
        "#- part.py\nimport os\nx = 1\n",
        "os",
        "copy of another",
    ),
    "production code that is read as text": (
        f'{CRATE}mod demo;\nfn main() {{ demo::run(include_str!("demo.rs")); }}\n'
        "#- src/demo.rs\npub fn run(a: &str) {}\nfn spare() {}\n",
        "spare",
        "data",
    ),
    # It is not a sign of a bug.
    "arithmetic": (
        in_function("total = a + 1", "print(a)", parameters="a"),
        "total",
        "forgotten step",
    ),
    "a parameter's last use": (in_function("pair = [a]", parameters="a"), "pair", "parameter `a`"),
    "a function that is switched off": (in_function("return", "print(1)"), "run", "switched"),
    "the rest of a skipped test": (
        "#- test_a.py\nfrom unittest import SkipTest\n"
        "def test_a():\n    raise SkipTest\n    input().check()\n",
        "test_a",
        "rest of a test",
    ),
    "the rest of an inline test": (
        f"{CRATE}fn main() {{}}\n#[test]\nfn sums() {{\n    main();\n    return;\n"
        "    assert_eq!(1 + 1, 2);\n}\n",
        "sums",
        "rest of a test",
    ),
    "equal branches": (
        in_function("return 1 if a else 1", parameters="a"),
        "run",
        "meant to differ",
    ),
    "a count that is out of reach": (
        in_function("while a < 3:", "    break", "    a += 1", parameters="a"),
        "run",
        "meant to run",
    ),
    # A rewrite relies on nothing uncertain.
    "a comparison of unknown values": (
        in_function("return True if a < 1 else False", parameters="a"),
        "run",
        "plain boolean",
    ),
    "a shadowed conversion": (
        "from numpy import bool\n" + in_function("return True if a else False", parameters="a"),
        "run",
        "relies on `bool`",
    ),
    "a named boolean type": (
        f"{MODULE}type B bool\n"
        "func f(ok bool) B {\n\tif ok {\n\t\treturn true\n\t}\n\treturn false\n}\n"
        "func main() { f(true) }\n",
        "f",
        "plain boolean",
    ),
    "a temporary in a tail expression": (
        f"{CRATE}fn f() -> bool {{\n    let m = make();\n"
        "    if m.lock().len() > 0 {\n        return true;\n    }\n"
        "    false\n}\nfn main() { f(); }\n",
        "f",
        "plain boolean",
    ),
    "commented-out code": (
        in_function("print(1)", "# print(run(2))", "print(3)"),
        "run",
        "a parser can't tell",
    ),
}

SAFE = {
    "an imported module, where the started one is read": (
        f"{USES_LIBRARY}import sys\nprint(sys.modules['__main__'].__file__)\n{LIBRARY}",
        "spare",
    ),
    "prose and comments": (
        f"{USES_LIBRARY}# spare was here\n{LIBRARY}#- README.md\nSee spare.\n#- a.yml\n# spare\n",
        "spare",
    ),
    "a comment in a style sheet": (f"{USES_LIBRARY}{LIBRARY}#- a.css\n/* spare */\n", "spare"),
    **{
        name: (
            f"{APP}#- main.js\nimport {{ a }} from './title.js';\n{code}\na();\n#- title.js\n"
            "export { z } from 'zod';\nexport function a() {}\nexport function spare() {}\n",
            "spare",
        )
        for name, code in {
            "a framework's generated types": "import './$types';",
            "a router's generated types": "import './+types/root';",
            "a class of a CSS module": "import styles from './a.module.css';\nrun(styles.title);",
            "a package's name, passed on": "import { z } from './title.js';\nrun(z);",
        }.items()
    },
    "a docstring": (f'"""It has no spare part."""\n{USES_LIBRARY}{LIBRARY}', "spare"),
    "a local of the same name": (f"{USES_LIBRARY}print(lambda spare: spare)\n{LIBRARY}", "spare"),
    "a keyword of the same name": (f"{USES_LIBRARY}print(spare=1)\n{LIBRARY}", "spare"),
    "an import whose name is a common word": (
        "import json\nprint('application/json', input().json())\n",
        "json",
    ),
    "a well-known package": ("import requests\ndef spare(): ...\nrequests.get('a')\n", "spare"),
    "a private name beside an unknown package": (
        "import fire\ndef _spare(): ...\nfire.Fire()\n",
        "_spare",
    ),
    "a lookup of another prefix": (
        "class A:\n    def _spare(self): ...\ngetattr(A(), 'on_' + input())()\n",
        "A._spare",
    ),
    "a loader of another package": (
        f"{USES_LIBRARY}import importlib\nimportlib.import_module('plugins.' + input())\n{LIBRARY}",
        "spare",
    ),
    "one of two names from a module with effects": (
        "from env import a, b\nprint(b)\n#- env.py\nprint(1)\na, b = 1, 2\n",
        "a",
    ),
    "a result that is plain data": (
        "def count():\n    print(0)\n    return 1\n" + in_function("total = count()", "print(1)"),
        "total",
    ),
    "a call that stays": (in_script("await save(); const saved = await save();"), "saved"),
    "the project's own notice": (
        "# Copyright 2020 Acme\nimport os\n#- LICENSE\nCopyright (c) 2019 Acme\n",
        "os",
    ),
    "a test's import of plain code": (
        "#- tests/test_a.py\nfrom shop import total\ndef test_a(): ...\n"
        "#- shop.py\ndef total(): ...\n",
        "total",
    ),
    "a test's import of a plain helper": (
        "#- tests/test_a.py\nfrom util import wait\ndef test_a(): ...\n"
        "#- tests/util.py\ndef wait(): ...\n",
        "wait",
    ),
    "a line number in a comment": ("import os\n#- tests/test_a.py\n# See main.py:2.\n", "os"),
    "a package's pure function": (
        f"{APP}#- main.js\nimport {{ ref }} from 'vue';\nconst n = ref(1);\nrun(ref);\n",
        "n",
    ),
    "a test for identity": (
        in_function("return True if a is None else False", parameters="a"),
        "run",
    ),
}


@pytest.mark.parametrize("name", UNSAFE)
def test_unsafe(name):
    text, symbol, reason = UNSAFE[name]
    found = reasons(text, symbol)
    assert found and all(found)
    assert any(reason in one for one in found), found


@pytest.mark.parametrize("name", SAFE)
def test_safe(name):
    assert "" in reasons(*SAFE[name])


def test_a_common_word_in_a_config_file_makes_the_fix_unsafe_and_hides_nothing():
    text = "class Job:\n    def retry(self): ...\nJob()\n#- ci.yml\nretry: 2\n"
    assert reasons(text, "Job.retry") == ["a config file has a word like its name"]
