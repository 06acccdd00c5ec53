from support.annotated import check, check_fixes

ON = ("debug-leftover",)


def test_python_debuggers_are_found_and_output_is_not():
    check("""
        import pdb
        def f(x):
            breakpoint()  # <- debug-leftover f
            pdb.set_trace()  # <- debug-leftover f
            __import__("ipdb").set_trace()  # <- debug-leftover f
            print(x, "breakpoint()")  # breakpoint()
            x.breakpoint()
        f(1)
    """)


def test_a_debugger_that_is_a_feature_is_spared():
    check(
        """
        import pdb
        def start_debugger():
            pdb.set_trace()
        def run(options):
            if options.pdb:
                pdb.set_trace()
            breakpoint()  # noqa: T100
            breakpoint()  # noqa
            breakpoint()  # noqa: E501 # <- debug-leftover run
        run(start_debugger)
        """,
    )


def test_a_name_like_a_crash_handlers_only_makes_the_fix_unsafe():
    check("""
        def abort_order(order):
            breakpoint()  # <- debug-leftover abort_order ?
            print(order)
        abort_order(1)
    """)


def test_a_function_of_the_same_name_is_no_debugger():
    check("def breakpoint():\n    return 768\nbreakpoint()\n", also=ON)


def test_python_fixes_leave_valid_code():
    check_fixes(
        """
        def f(items):
            import pdb; pdb.set_trace()
            for item in items:
                if item == 5:
                    breakpoint()
                print(item); breakpoint()
            if len(items) and items.pop():
                breakpoint()
        f([])
        """,
        """
        def f(items):
            for item in items:
                print(item)
            if len(items) and items.pop():
                breakpoint()
        f([])
        """,
        ON,
    )


def test_a_block_that_several_fixes_empty_keeps_a_statement():
    before = "def f():\n    breakpoint()\n    import os\n    breakpoint()\nf()\n"
    check_fixes(before, "def f():\n    pass\nf()\n", ON)


def test_javascript_fixes_leave_valid_code():
    check_fixes(
        """
        #- main.js
        export function f(x) {
          debugger;
          if (x > 1) debugger;
          if (x()) debugger;
          // eslint-disable-next-line no-debugger
          debugger;
          return x.debugger;
        }
        """,
        """
        #- main.js
        export function f(x) {
          if (x()) debugger;
          // eslint-disable-next-line no-debugger
          debugger;
          return x.debugger;
        }
        """,
        ON,
    )


def test_rust_keeps_the_value_that_dbg_passes_on():
    check_fixes(
        """
        #- src/main.rs
        fn main() {
            let a = dbg!(1 + 2);
            dbg!(&a);
            dbg!(next());
            println!("{}", dbg!(a + 1) * 2);
        }
        #[allow(clippy::dbg_macro)]
        fn next() -> u8 {
            dbg!(1)
        }
        """,
        """
        #- src/main.rs
        fn main() {
            let a = 1 + 2;
            next();
            println!("{}", (a + 1) * 2);
        }
        #[allow(clippy::dbg_macro)]
        fn next() -> u8 {
            dbg!(1)
        }
        """,
        ON,
    )


def test_go_loses_the_import_with_the_call():
    check_fixes(
        """
        #- go.mod
        module m
        #- main.go
        package main

        import "runtime"

        func main() {
        \truntime.Breakpoint()
        \tprintln(1)
        }
        """,
        """
        #- main.go
        package main

        func main() {
        \tprintln(1)
        }
        """,
        ON,
    )


def test_text_that_is_not_code_has_no_debugger():
    check(
        """
        #- main.rb
        puts DATA.read
        __END__
        binding.pry
        #- main.jsx
        console.log(<p>debugger</p>);
        """,
        also=ON,
    )


def test_a_property_named_like_the_keyword():
    check(
        """
        #- main.js
        window.contents.debugger.attach();
        console.log({ debugger: 1 });
    """,
        also=ON,
    )
