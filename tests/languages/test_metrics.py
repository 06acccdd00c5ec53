"""One function, written in each language, has one complexity."""

import pytest

from deburr.languages.registry import LANGUAGES, source_language
from support.annotated import content

# A loop around `if a and b and c`, `else if`, `else`; then a switch of four cases, if there is one.
C_LIKE = """while (n) { if (a && b && c) { x(); } else if (d) { y(); } else { z(); } }
    switch (n) { case 1: x(); case 2: y(); case 3: z(); default: w(); }"""
BODIES = {
    "a.py": """def f(n):
    while n:
        if a and b and c: x()
        elif d: y()
        else: z()
    match n:
        case 1: x()
        case 2: y()
        case 3: z()
        case _: w()
""",
    "a.js": f"function f(n) {{ {C_LIKE} }}",
    "a.ts": f"function f(n: number) {{ {C_LIKE} }}",
    "a.vue": f"<script>function f(n) {{ {C_LIKE} }}</script>",
    "a.svelte": f"<script>function f(n) {{ {C_LIKE} }}</script>",
    "a.c": f"void f(int n) {{ {C_LIKE} }}",
    "a.cpp": f"void f(int n) {{ {C_LIKE} }}",
    "A.java": f"class A {{ void f(int n) {{ {C_LIKE} }} }}",
    "A.cs": f"class A {{ void F(int n) {{ {C_LIKE} }} }}",
    "a.php": f"<?php function f($n) {{ {C_LIKE} }}",
    "a.go": """package a
func f(n int) {
    for n > 0 { if a && b && c { x() } else if d { y() } else { z() } }
    switch n { case 1: x(); case 2: y(); case 3: z(); default: w() }
}""",
    "a.rs": """fn f(n: u8) {
    while n > 0 { if a && b && c { x() } else if d { y() } else { z() } }
    match n { 1 => x(), 2 => y(), 3 => z(), _ => w() }
}""",
    "a.kt": """fun f(n: Int) {
    while (n > 0) { if (a && b && c) { x() } else if (d) { y() } else { z() } }
    when (n) { 1 -> x(); 2 -> y(); 3 -> z(); else -> w() }
}""",
    "a.swift": """func f(n: Int) {
    while n > 0 { if a && b && c { x() } else if d { y() } else { z() } }
    switch n {
    case 1: x()
    case 2: y()
    case 3: z()
    default: w()
    }
}""",
    "a.scala": """def f(n: Int) = {
  while (n > 0) { if (a && b && c) { x() } else if (d) { y() } else { z() } }
  n match { case 1 => x(); case 2 => y(); case 3 => z(); case _ => w() }
}""",
    "a.rb": """def f(n)
  while n
    if a && b && c then x elsif d then y else z end
  end
  case n
  when 1 then x
  when 2 then y
  when 3 then z
  else w
  end
end""",
    "a.sh": """f() {
  while n; do
    if a && b && c; then x; elif d; then y; else z; fi
  done
  case $1 in 1) x;; 2) y;; 3) z;; *) w;; esac
}""",
    # Lua has no switch. A second loop counts the same.
    "a.lua": """function f(n)
  while n do
    if a and b and c then x() elseif d then y() else z() end
  end
  while n do w() end
end""",
}


def test_every_language_has_a_case():
    assert {source_language(path).name for path in BODIES} == {one.name for one in LANGUAGES}


@pytest.mark.parametrize("path", BODIES)
def test_the_same_function_has_the_same_complexity(path):
    [function] = content(path, BODIES[path]).facts.functions
    assert (function.cyclomatic, function.cognitive, function.nesting) == (7, 7, 2)


def test_lines_leave_out_the_docstring_and_inner_functions():
    code = 'def f():\n    """A\n    b."""\n    def g():\n        a()\n        b()\n    return g\n'
    assert {f.symbol: f.lines for f in content("a.py", code).facts.functions} == {"f": 3, "f.g": 3}


NESTED_IN_ELSE = {
    "a.py": "def f():\n    if a: x()\n    else:\n        if b: y()\n",
    "a.js": "function f() { if (a) { x(); } else { if (b) { y(); } } }",
    "a.rb": "def f\n  if a\n    x\n  else\n    if b\n      y\n    end\n  end\nend\n",
    "a.sh": "f() {\n  if a; then x\n  else\n    if b; then y; fi\n  fi\n}\n",
    "a.lua": "function f() if a then x() else if b then y() end end end",
}


@pytest.mark.parametrize("path", NESTED_IN_ELSE)
def test_an_if_inside_an_else_block_is_nested(path):
    [function] = content(path, NESTED_IN_ELSE[path]).facts.functions
    assert (function.cyclomatic, function.cognitive, function.nesting) == (3, 4, 2)


def test_let_else_counts_as_a_guard():
    [function] = content("a.rs", "fn f() { let Some(a) = b else { return }; }").facts.functions
    assert (function.cyclomatic, function.cognitive, function.nesting) == (2, 1, 1)
