import pytest

from support.annotated import check, check_fixes, snapshot_of

ON = ("redundant-logic",)


def python(body):
    return "def f(a, b):\n" + "".join(f"    {line}\n" for line in body.split("\n")) + "f(1, 2)\n"


def script(body):
    lines = "".join(f"  {line}\n" for line in body.split("\n"))
    return f"#- main.ts\nexport function f(a, b) {{\n{lines}}}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if a > b:\n    return True\nelse:\n    return False", "return a > b"),
        ("if a:\n    return True\nreturn False", "return bool(a)"),
        ("if a or b:\n    return False\nelse:\n    return True", "return not (a or b)"),
        ("if a.ready():\n    return False\nelse:\n    return True", "return not a.ready()"),
        ("if a == 1 or b:\n    return True\nelse:\n    return False", "return bool(a == 1 or b)"),
        ("if a:\n    b.on = True\nelse:\n    b.on = False", "b.on = bool(a)"),
        ("return True if a in b else False", "return a in b"),
        ("if not a:\n    return False\nelse:\n    return True", "return bool(a)"),
        ("if not (a < b):\n    return False\nelse:\n    return True", "return a < b"),
        ("if a not in b:\n    return False\nelse:\n    return True", "return a in b"),
        ("if a == b == 1:\n    return False\nelse:\n    return True", "return not (a == b == 1)"),
        ("if a + 'x in y':\n    return True\nreturn False", "return bool(a + 'x in y')"),
        ("return 1 if a else 1", "return 1"),
        ("if a:\n    b()\n    b()\nelse:\n    b()\n    b()", "b()\nb()"),
        ("try:\n    a()\n    b()\nexcept Exception as e:\n    raise e", "a()\nb()"),
        (
            "try:\n    a()\nexcept OSError:\n    raise\nfinally:\n    b()",
            "try:\n    a()\nfinally:\n    b()",
        ),
        (
            "try:\n    a()\nexcept OSError:\n    b()\nexcept Exception:\n    raise",
            "try:\n    a()\nexcept OSError:\n    b()",
        ),
    ],
)
def test_python_fixes(before, after):
    check_fixes(python(before), python(after), ON, unsafe=True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if (a === b) {\n  return true;\n} else {\n  return false;\n}", "return a === b;"),
        ("if (a && b) return true;\nelse return false;", "return Boolean(a && b);"),
        ("return a ? false : true;", "return !a;"),
        ("return a + b ? false : true;", "return !(a + b);"),
        ("try {\n  const c = a();\n  b(c);\n} catch (e) {\n  throw e;\n}", "const c = a();\nb(c);"),
    ],
)
def test_script_fixes(before, after):
    check_fixes(script(before), script(after), ON)


@pytest.mark.parametrize(
    "code",
    [
        python("if a():\n    b()\nelse:\n    b()"),
        python("try:\n    a('''\n    ''')\nexcept OSError:\n    raise"),
        script("try {\n  const a = 1;\n  b(a);\n} catch (e) {\n  throw e;\n}"),
        python("import numpy\nreturn True if numpy.sum(a) > b else False"),
        script("return typeof a === 'string' ? b(a) : b(a);"),
        script("try {\n  a();\n} catch ({ cause }) {\n  throw cause;\n}"),
        script("return a().catch((e) => {\n  throw e;\n});"),
    ],
)
def test_what_is_not_certain_is_left_to_the_model(code):
    check_fixes(code, "", ON)


def test_deliberate_forms_are_spared():
    check(
        """
        def row(a, b):
            if a:
                return False
            if b:
                return False
            return True
        def chain(a, b):
            if a:
                return 1
            elif b:
                return 2
            else:
                return 2
        def explained(a):
            if a:
                # Both are the same until the new tariff starts.
                return 1
            else:
                return 1
        def shielded(a):
            try:
                a()
            except KeyboardInterrupt:
                raise
            except Exception as error:
                raise ValueError from error
        def replaced(a):
            try:
                a()
            except ValueError:
                raise ValueError
        def committed(a):
            try:
                a()
            except Exception:
                raise
            else:
                a.commit()
        def waived(a):
            if a:  # noqa: SIM103
                return True
            return False
        print(row, chain, explained, shielded, replaced, committed, waived)
        """,
        also=ON,
    )


def test_go_and_rust():
    check_fixes(
        """
        #- go.mod
        module m
        #- main.go
        package main

        func Big(n int) bool {
        \tif n > 9 {
        \t\treturn true
        \t}
        \treturn false
        }

        func main() {
        \tif n := 1; Big(n) {
        \t\tprintln()
        \t} else {
        \t\tprintln()
        \t}
        }
        #- src/lib.rs
        pub fn small(n: u8) -> bool {
            if n > 9 {
                return true;
            }
            false
        }
        pub fn both(n: u8, on: bool) -> bool {
            on && if n > 9 || n < 2 { true } else { false }
        }
        """,
        """
        #- main.go
        package main

        func Big(n int) bool {
        \treturn n > 9
        }

        func main() {
        \tif n := 1; Big(n) {
        \t\tprintln()
        \t} else {
        \t\tprintln()
        \t}
        }
        #- src/lib.rs
        pub fn small(n: u8) -> bool {
            n > 9
        }
        pub fn both(n: u8, on: bool) -> bool {
            on && (n > 9 || n < 2)
        }
        """,
        ON,
    )


@pytest.mark.parametrize(
    ("condition", "first", "shown"),
    [("a > b", True, True), ("a > b", False, False), ("a and b", True, False)],
)
def test_a_guard_clause_is_shown_only_if_its_condition_is_plainly_the_value(
    condition, first, shown
):
    code = python(f"if {condition}:\n    return {first}\nreturn {not first}")
    assert [found.shown for found in snapshot_of({"main.py": code}, ON).findings] == [shown]
