"""In every language an honest refactoring lands, and one that drops something does not."""

from typing import NamedTuple

import pytest

from deburr.core.errors import RefusedError
from support.annotated import snapshot_of
from support.fixes import gated
from support.model_server import Reply


class Sample(NamedTuple):
    path: str
    # The file around `@`, and the function around `@`.
    file: str
    function: str
    # An `if` around `@` that compares `a` with `#`; a call with `b` and a string; a raise.
    branch: str = "if (a > #) {\n@\n}"
    call: str = 'notify(b, "too high");'
    error: str = ""


THROW = "throw new RangeError();"
PLAIN_IF = "if a > # {\n@\n}"
PLAIN_CALL = 'notify(b, "too high")'
SAMPLES = [
    Sample(
        "main.ts", "@\ngrade(1, 2);\n", "function grade(a: number, b: number) {\n@\n}", error=THROW
    ),
    Sample("main.js", "@\ngrade(1, 2);\n", "const grade = (a, b) => {\n@\n};", error=THROW),
    Sample("app.js", "use({\n@\nother: 1,\n});\nvar grade = 1;\n", "grade(a, b) {\n@\n},"),
    Sample(
        "App.vue", "<script setup>\n@\ngrade(1, 2);\n</script>\n", "function grade(a, b) {\n@\n}"
    ),
    Sample(
        "main.go", "package main\n\n@\n", "func grade(a int, b int) {\n@\n}", PLAIN_IF, PLAIN_CALL
    ),
    Sample("main.rs", "@\n", "/// Grades.\n#[inline]\nfn grade(a: i32, b: i32) {\n@\n}", PLAIN_IF),
    Sample(
        "A.java",
        "class A {\n@\n}\n",
        "/** Grades. */\nvoid grade(int a, int b) {\n@\n}",
        error=THROW,
    ),
    Sample("A.cs", "class A {\n@\n}\n", "void Grade(int a, int b) {\n@\n}", error=THROW),
    Sample(
        "a.kt",
        "@\n",
        "fun grade(a: Int, b: Int) {\n@\n}",
        call=PLAIN_CALL,
        error="throw RangeError()",
    ),
    Sample("a.c", "@\n", "void grade(int a, int *b) {\n@\n}"),
    Sample("a.cpp", "@\n", "void grade(int a, const int &b) {\n@\n}", error="throw RangeError();"),
    Sample(
        "a.swift",
        "@\n",
        "func grade(a: Int, with b: Int) throws {\n@\n}",
        PLAIN_IF,
        PLAIN_CALL,
        "throw RangeError()",
    ),
    Sample(
        "a.scala", "object A {\n@\n}\n", "def grade(a: Int, b: Int): Unit = {\n@\n}", error=THROW
    ),
    Sample(
        "a.php",
        "<?php\n@\n",
        "function grade($a, $b) {\n@\n}",
        "if ($a > #) {\n@\n}",
        'notify($b, "too high");',
        THROW,
    ),
    Sample(
        "a.rb", "@\n", "def grade(a, b)\n@\nend", "if a > #\n@\nend", PLAIN_CALL, "raise RangeError"
    ),
    Sample("a.lua", "@\n", "function grade(a, b)\n@\nend", "if a > # then\n@\nend", PLAIN_CALL),
    Sample("a.sh", "@\n", "grade() {\n@\n}", "if [ $a -gt # ]; then\n@\nfi", 'notify "too high"'),
]


def function_of(sample, bounds):
    body = f"{sample.call}\n{sample.error}".strip()
    for bound in bounds:
        body = sample.branch.replace("#", str(bound)).replace("@", body)
    return sample.function.replace("@", body)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.path)
def test_a_refactoring_is_held_to_what_the_code_did(project, model, sample):
    before, after = function_of(sample, range(7)), function_of(sample, [6])
    text = sample.file.replace("@", before).replace("\n", "\r\n")
    snapshot = snapshot_of({sample.path: text})

    def fixed(function):
        reply = Reply(f"```\n{function}\n```")
        return gated(project.root, model, snapshot, "complexity", reply).texts[sample.path].data

    assert fixed(after).decode() == sample.file.replace("@", after).replace("\n", "\r\n")
    cheats = {
        "too high": ("high", "low"),
        "no longer call `notify`": (sample.call, sample.call.replace("notify", "grade")),
        "parameter `b`": ('b, "', 'a, "'),
        "raise `RangeError`": (sample.error or "?", ""),
    }
    for reason, (old, new) in cheats.items():
        if old in after:
            with pytest.raises(RefusedError, match=f"honesty: .*{reason}"):
                fixed(after.replace(old, new))
    with pytest.raises(RefusedError, match="syntax"):
        fixed(after.replace("notify", "notify(("))
