"""A rewrite that keeps what a program does never turns an unsafe deletion into a safe one.

Each program reaches a definition in a way that no reference shows. It is written with random
aliases, variable names and helpers, and run, to prove that it does need the definition.
"""

import random
import shutil
import subprocess
import sys

import pytest

from support.annotated import GUARD, settle, snapshot_of

NAMES = ["i", "k", "n", "idx", "index", "name", "key", "row", "self_", "it", "x1", "data"]
# The needed name comes from outside, so that no text of the program has it.
NEEDED = "needed"


class Python:
    """Writes the parts of a program, each in one of several equal ways."""

    main, command = "main.py", (sys.executable, "-B")

    def __init__(self, rng):
        self.rng, self.names = rng, rng.sample(NAMES, len(NAMES))
        self.head, self.helpers = ["import sys"], []

    def imported(self, module, member):
        alias = self.names.pop()
        line, spelled = self.rng.choice(
            [
                (f"import {module}", f"{module}.{member}"),
                (f"import {module} as {alias}", f"{alias}.{member}"),
                (f"from {module} import {member}", member),
                (f"from {module} import {member} as {alias}", alias),
            ]
        )
        self.head.append(line)
        return self.renamed(spelled)

    def module(self, name):
        alias = self.rng.choice([name, self.names.pop()])
        self.head.append(f"import {name}" if alias == name else f"import {name} as {alias}")
        return alias

    def builtin(self, name):
        return self.imported("builtins", name) if self.rng.random() < 0.3 else self.renamed(name)

    def renamed(self, value):
        if self.rng.random() < 0.5:
            return value
        self.head.append(f"{(name := self.names.pop())} = {value}")
        return name

    def passed(self, value):
        for _ in range(self.rng.randrange(3)):
            helper = f"pass{len(self.helpers)}"
            self.helpers.append(f"def {helper}(value):\n    return [value][0]\n")
            self.head.append(f"from helpers import {helper}")
            value = f"{helper}({value})"
        return value

    def files(self, code, others=None):
        main = "\n".join([*self.head, code]) + GUARD
        return {"main.py": main, "helpers.py": "".join(self.helpers), **(others or {})}


class JavaScript(Python):
    main, command = "main.mjs", ("node",)

    def __init__(self, rng):
        super().__init__(rng)
        self.head = []

    def renamed(self, value):
        self.head.append(f"const {(name := self.names.pop())} = {value};")
        return name

    def passed(self, value):
        for _ in range(self.rng.randrange(3)):
            helper, alias = f"pass{len(self.helpers)}", self.names.pop()
            self.helpers.append(f"export function {helper}(value) {{ return [value].pop(); }}\n")
            self.head.append(f"import {{ {helper} as {alias} }} from './helpers.mjs';")
            value = f"{alias}({value})"
        return value

    def files(self, code, others=None):
        main = "\n".join([*self.head, code, ""])
        return {"main.mjs": main, "helpers.mjs": "".join(self.helpers), **(others or {})}


LIBRARY = {"lib.py": f"def used(): ...\ndef {NEEDED}(): ...\n"}
CLASS = f"class Api:\n    def {NEEDED}(self): ...\n"


def method_by_name(p):
    return p.files(f"{CLASS}{p.builtin('getattr')}({p.passed('Api()')}, sys.argv[1])()")


def method_by_getter(p):
    caller = p.imported("operator", "methodcaller")
    return p.files(f"{CLASS}{caller}({p.renamed('sys.argv[1]')})({p.passed('Api()')})")


def object_given_to_a_package(p):
    resolve = p.imported("xmlrpc.server", "resolve_dotted_attribute")
    return p.files(f"{CLASS}{resolve}({p.passed('Api()')}, sys.argv[1])()")


def module_as_a_value(p):
    lib = p.module("lib")
    return p.files(f"{lib}.used()\n{p.builtin('vars')}({p.passed(lib)})[sys.argv[1]]()", LIBRARY)


def module_by_name(p):
    load, used = p.imported("importlib", "import_module"), p.imported("lib", "used")
    loaded = p.passed(f"{load}(sys.argv[2])")
    return p.files(f"{used}()\n{p.builtin('getattr')}({loaded}, sys.argv[1])()", LIBRARY)


def own_names(p):
    table = p.passed(f"{p.builtin('globals')}()")
    return p.files(f"def {NEEDED}(): ...\n{table}[sys.argv[1]]()")


def callers_locals(p):
    reader = {"lib.py": "import sys\ndef get(name): return sys._getframe(1).f_locals[name]\n"}
    call = f"{p.imported('lib', 'get')}({p.passed('sys.argv[1]')})"
    return p.files(f"def run():\n    {NEEDED} = 1\n    {call}\nrun()", reader)


def script_method(p):
    key, api = p.renamed("process.argv[2]"), p.passed("new Api()")
    return p.files(f"class Api {{ {NEEDED}() {{}} }}\n{api}[{key}]();\nexport {{}};")


def script_namespace(p):
    p.head.append(f"import * as {(lib := p.names.pop())} from './lib.mjs';")
    library = {"lib.mjs": f"export function used() {{}}\nexport function {NEEDED}() {{}}\n"}
    key = p.renamed("process.argv[2]")
    return p.files(f"{lib}.used();\n{p.passed(lib)}[{key}]();", library)


PROGRAMS = {
    **dict.fromkeys(
        [
            *(method_by_name, method_by_getter, object_given_to_a_package, module_as_a_value),
            *(module_by_name, own_names, callers_locals),
        ],
        Python,
    ),
    **dict.fromkeys([script_method, script_namespace], JavaScript),
}


def runs(folder, writer, files):
    for path, text in files.items():
        (folder / path).write_text(text)
    command = [*writer.command, writer.main, NEEDED, "lib"]
    return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.__name__)
def test_the_needed_definition_stays(program, tmp_path):
    writer = PROGRAMS[program]
    for seed in range(40):
        files = program(writer(random.Random(f"{program.__name__} {seed}")))
        settled = settle(snapshot_of(files)).sources
        after = {path: settled[path].data.decode() for path in files}
        assert NEEDED in "".join(after.values()), files
        if seed < 3 and shutil.which(writer.command[0]):
            assert runs(tmp_path, writer, after), after
            without = {path: text.replace(NEEDED, "other") for path, text in after.items()}
            assert not runs(tmp_path, writer, without)
