"""The same logic gets the same measures in every structural language."""

import pytest

from deburr.core.settings import Thresholds
from support.annotated import check, content

BRACES = """
    for (%(loop)s) {
        if (%(v)sa && %(v)sb && %(v)sc) { one(); }
        else if (%(v)sb || %(v)sc) { two(); }
        else { while (%(v)sc) { three(); } }
    }
"""
C_BODY = BRACES % {"loop": "int i = 0; i < a; i++", "v": ""}
SAME = {
    "A.java": "class A { int f(int a, int b, int... c) {" + C_BODY + "} }",
    "A.cs": "class A { int f(int a, int b, int c = 1) {" + C_BODY + "} }",
    "a.c": "static int *f(int a, int b, ...) {" + C_BODY + "}",
    "a.cpp": "template <class T> T &A<T>::f(int a, int b, int c = 1) {" + C_BODY + "}",
    "a.h": "namespace n { class A { int f(int a, int b) {" + C_BODY + "} }; }",
    "A.kt": "class A {\nfun f(a: X, b: X, c: X = 1) {"
    + BRACES % {"loop": "i in a", "v": ""}
    + "}}",
    "A.scala": "class A {\ndef f(a: X, b: X)(implicit c: X) = {"
    + BRACES % {"loop": "i <- a", "v": ""}
    + "}}",
    "a.php": "<?php class A { function f($a, $b, $c = 1) {"
    + BRACES.replace("else if", "elseif") % {"loop": ";;", "v": "$"}
    + "} }",
    "A.swift": """
        struct A { func f(a: X, b: X, c: X = 1) {
            for i in a {
                if a && b && c { one() } else if b || c { two() } else { while c { three() } }
            }
        } }""",
    "a.rb": """
        class A
          def f(a, b, c = 1)
            a.each do |i|
              if a && b && c then one
              elsif b || c then two
              else three while c
              end
            end
          end
        end""",
    "a.lua": """
        A.f = function(a, b, ...)
          for i in a do
            if a and b and c then one() elseif b or c then two() else while c do three() end end
          end
        end""",
    "a.sh": """
        f() {
          for i in $a; do
            if a && b && c; then one; elif [[ $b || $c ]]; then two; else while c; do :; done; fi
          done
        }""",
}


def functions_of(path, text):
    facts = content(path, text).facts
    assert not facts.problem and not facts.unparsed
    return facts.functions


@pytest.mark.parametrize("path", SAME)
def test_measures_agree(path):
    [f] = functions_of(path, SAME[path])
    assert f.symbol == ("f" if path in ("a.c", "a.sh") else "A.f")
    assert (f.cyclomatic, f.cognitive, f.nesting) == (8, 10, 3)
    assert f.parameters == (0 if path == "a.sh" else 2)


@pytest.mark.parametrize(
    ("path", "text", "symbols"),
    [
        (
            "A.java",
            "class A { A() {} abstract void g(); class B { void f() { r(() -> 1); } } }",
            "A.A B.f",
        ),
        (
            "A.cs",
            "class A { int P { get; set; } int Q { get { return 1; } } int R => 1; }",
            "A.Q A.R",
        ),
        (
            "a.cpp",
            "TEST(Suite, Case) {}\nbool operator<(A a, A b) {}\nA::~A() {}",
            "Case operator< A.~A",
        ),
        ("A.kt", "class A { fun f() {} }\nfun String.g() = 1\n", "A.f g"),
        ("A.swift", "extension A {\n var v: Int { 1 }\n init() {}\n}", "A.v A.init"),
        ("a.rb", "module M\n def self.f; 1; end\nend\nget '/' do\n 1\nend", "M.f <anonymous>"),
        ("a.lua", "function M:f() local t = { g = function() x() end } x(t) end", "M.f M.f.g"),
        ("a.sh", "function app::start { :; }", "app::start"),
    ],
)
def test_functions_are_named_as_a_reader_would(path, text, symbols):
    assert [f.symbol for f in functions_of(path, text)] == symbols.split()


def test_an_override_has_no_say_in_its_parameters():
    [f] = functions_of("A.java", "class A { @Override void f(int a, int b) {} }")
    assert f.parameters == 0


def test_a_long_block_of_routes_is_no_long_function():
    check("#- routes.rb\nApp.routes.draw do\n" + "  get 'a'\n" * 200 + "end\n")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("A.java", "class A {\n// deburr: ignore[complexity] a parser\n@A\nvoid f() {\n%s}}"),
        ("a.c", "/* deburr: ignore */\nstatic int\nf(void) {\n%s}"),
        ("a.rb", "def f # deburr: ignore[complexity]\n%send"),
        ("a.lua", "-- deburr: ignore[complexity]\n-- More.\nfunction f()\n%send"),
    ],
)
def test_an_ignore_comment_declines_a_finding(path, text):
    text, limits = text % ("g();\n" * 200), Thresholds(lines=100)
    check(f"#- {path}\n{text}", thresholds=limits)
    with pytest.raises(AssertionError, match="complexity"):
        check(f"#- {path}\n{text.replace('deburr', 'other')}", thresholds=limits)


def test_a_string_is_no_ignore_comment():
    assert not content("A.java", 'class A { String s = "// deburr: ignore"; }').facts.suppressions
