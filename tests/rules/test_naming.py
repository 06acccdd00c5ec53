from functools import partial

import pytest

from support import annotated

# A variable's finding is hidden by default.
check = partial(annotated.check, with_hidden=True)

ON = ("naming",)


def test_python():
    check("""
        import unittest
        from html.parser import HTMLParser
        def totalCost(items):  # <- naming totalCost
            itemCount = len(items)  # <- naming itemCount ?
            userId = 1
            Model = dict(userId=userId)
            return itemCount, Model
        def LoadConfig(): ...  # <- naming LoadConfig
        def Field(): return forms.CharField()
        def Widget(): ...  # <- naming Widget
        def to_JSON(): ...
        def GetHandle():
            return unittest.kernel.GetHandle()
        def oldName(): ...  # noqa: N802
        class order_line:  # <- naming order_line
            def addItem(self): ...  # <- naming order_line.addItem
        class cached:
            def __get__(self): ...
        class Links(HTMLParser):
            def handleTag(self): ...
        class Case(unittest.TestCase):
            def setUp(self): ...
        print(totalCost, LoadConfig, Field, Widget, to_JSON, oldName, order_line().addItem)
        print(GetHandle, cached, Links, Case)
    """)


def test_names_that_are_no_members():
    check(
        """
        maxRetries = 3  # <- naming maxRetries ?
        def run():
            def onDone(): ...  # <- naming onDone
            class Local(dict):
                def onLoad(self): ...
            return onDone, Local
        class Reply:
            userName = ""
        print(maxRetries, run, Reply)
        #- main.js
        export function load_page() {}  // <- naming load_page
        export function Page() {
          const handle_click = () => 1;  // <- naming handle_click ?
          function on_done() {}  // <- naming on_done
          return handle_click() + on_done();
        }
    """,
        disable=("orphan-file", "dead-code"),
    )


def test_a_file_may_keep_to_another_style():
    names = [
        f"{verb}Item" for verb in ("add", "get", "put", "drop", "find", "move", "sort", "copy")
    ]
    code = "".join(f"def {name}(): ...\n" for name in names)
    check(f"{code}print({', '.join(names)})\n", also=ON)


def test_the_config_sets_the_styles():
    check(
        """
        def totalCost(): ...
        def total_price(): ...  # <- naming total_price
        class order_line: ...
        print(totalCost, total_price, order_line)
        """,
        naming={"function": ("camelCase",), "type": ("any",)},
    )


def test_other_languages():
    check("""
        #- main.ts
        function total_cost(row) {  // <- naming total_cost
          const item_count = row.length;  // <- naming item_count ?
          const user_id = 1;
          const created_at = row.created_at;
          const MAX_ITEMS = 3;
          return [item_count + MAX_ITEMS, created_at, { user_id }];
        }
        class orderLine extends Object {  // <- naming orderLine
          on_load() {}
        }
        console.log(total_cost, new orderLine().on_load());
        #- go.mod
        module m
        #- main.go
        package main
        func total_cost() int {  // <- naming total_cost
        \titem_count := 1  // <- naming item_count ?
        \treturn item_count
        }
        func old_name() {} //nolint:revive
        func main() { total_cost(); old_name() }
        #- src/main.rs
        const maxItems: u8 = 3;  // <- naming maxItems
        struct order_line;  // <- naming order_line
        fn totalCost() -> u8 {  // <- naming totalCost
            let itemCount = maxItems;  // <- naming itemCount ?
            itemCount
        }
        #[no_mangle]
        pub extern "C" fn onLoad() {}
        #[allow(non_snake_case)]
        impl order_line {
            fn oldName(&self) {}
        }
        fn main() { totalCost(); order_line.oldName(); }
    """)


def test_a_capitalized_function_is_spared_only_if_it_makes_an_object():
    check('''
        from base import MAX_LIMIT, FieldInfo
        def GetLimit():  # <- naming GetLimit
            """Will return Nothing."""
            return MAX_LIMIT
        def Field():
            info = FieldInfo()
            return info
        print(GetLimit, Field)
    ''')


def test_a_variable_is_shown_only_where_the_config_sets_its_style():
    code = "maxRetries = 3{}\nprint(maxRetries)\n"
    annotated.check(code.format(""), also=ON)
    annotated.check(code.format("  # <- naming maxRetries"), naming={"variable": ("snake_case",)})


def test_a_javascript_workspace_may_keep_to_another_style():
    def file(name, mark=""):
        return f"#- {name}.js\nfunction load_{name}() {{}}{mark}\nload_{name}();\n"

    annotated.check_only("naming", file("cart", "  // <- naming load_cart"))
    annotated.check_only("naming", "".join(file(f"part{letter}") for letter in "abcdefghijkl"))


def test_a_function_in_capitals_has_an_outside_name():
    check("""
        def CDLHAMMER(prices): return prices
        def closePrice(prices): return prices  # <- naming closePrice
        def open_price(prices): return prices
        def high_price(prices): return prices
        print(CDLHAMMER, closePrice, open_price, high_price)
    """)


@pytest.mark.parametrize(("count", "reported"), [(3, 3), (8, 0)])
def test_a_workspace_may_have_its_own_style_for_classes(count, reported):
    files = {f"m{n}.py": f"class Log_handler{n}: ...\n" for n in range(count)}
    files |= {f"n{n}.py": f"class LogReader{n}: ...\n" for n in range(30)}
    findings = annotated.snapshot_of(files, ["naming"]).findings
    assert sum(found.detector == "naming" for found in findings) == reported
