import pytest

from support.annotated import check, check_fixes, check_only, snapshot_of

ON = ("commented-out-code",)


def test_prose_formulas_and_examples_are_spared():
    check(
        '''
        def f(items, register):
            # Sort the items (by price) before they are shown.
            # area = width * height
            # x, y = rhs
            items.sort()
            # For example:
            #     total = sum(items)
            #     print(total)
            print(items)
            # Uncomment to trace:
            # print(items)
            if register:
                # register.tag(name, items)
                print(register)
            # print(items)  # noqa: ERA001
            return """
            # print(items)
            """
        f([], 1)
        ''',
        also=ON,
    )


def test_code_that_switches_something_off_is_for_a_person():
    check("""
        # from routes import refunds  # <- commented-out-code <module> ?
        def f(app):
            # app.include_router(refunds.router)  # <- commented-out-code f ?
            print(app)
            # Disabled until the bank answers
            # app.charge(1)  # <- commented-out-code f ?
            return [
                1,
                # app.load("two"),  # <- commented-out-code f ?
            ]
        f(1)
    """)


def test_the_last_use_of_a_definition_is_for_a_person():
    check("""
        def send_mail(to):  # <- dead-code send_mail ?
            print(to)
        # send_mail("ann")  # <- commented-out-code <module> ?
    """)


def test_no_removal_is_safe_and_what_the_comment_calls_stays_too():
    check("""
        import mail
        mail.flush()
        # mail.send_welcome("ann")  # <- commented-out-code <module> ?
        print(1)
        # mail.flush("slowly")  # <- commented-out-code <module> ?
        print(2)
        # import pdb; pdb.set_trace()  # <- commented-out-code <module> ?
        #- mail.py
        def flush(): ...
        def send_welcome(to): ...  # <- dead-code send_welcome ?
    """)


def test_a_block_is_one_finding_and_is_not_deleted_in_part():
    check("""
        # delay = load_delay("search")  # <- commented-out-code <module> ?

        # Wait for the typing to end
        # if delay:
        #     print("waiting")
        #     sleep(delay)
        print(1)
    """)


def test_python_blocks_go_whole():
    check_fixes(
        """
        def f(items):
            # for item in items:
            #     # The cheap ones go first.
            #     print(item)

            #     item.save()
            items.sort()
            # print(items)
            return items


        # def old_total(items):
        #     return sum(items)


        f([])
        """,
        """
        def f(items):
            items.sort()
            return items


        f([])
        """,
        ON,
        unsafe=True,
    )


def test_brace_languages():
    check_fixes(
        """
        #- main.js
        /**
         * const total = f([1]);
         */
        export function f(items) {
          // const sorted = items.sort();
          items.pop();
          /*
          if (items.length) {
            console.log(items);
          }
          */
          // if (items.length > 1) {
          return items;
          // }
        }
        #- src/lib.rs
        /// let total = f(1);
        pub fn f(n: u8) -> u8 {
            // let doubled = n * 2;
            n
        }
        #- go.mod
        module m
        #- main.go
        package main

        // The program is started like this:
        //
        //\tcmd := exec.Command("m")
        func main() {
        \t// fmt.Println("here")
        \tprintln()
        }
        """,
        """
        #- main.js
        /**
         * const total = f([1]);
         */
        export function f(items) {
          items.pop();
          // if (items.length > 1) {
          return items;
          // }
        }
        #- src/lib.rs
        /// let total = f(1);
        pub fn f(n: u8) -> u8 {
            n
        }
        #- main.go
        package main

        // The program is started like this:
        //
        //\tcmd := exec.Command("m")
        func main() {
        \tprintln()
        }
        """,
        ON,
        unsafe=True,
    )


def test_a_long_block_is_an_old_version_even_with_imports():
    old = "# import csv\n" + "".join(f"# rows{n} = load_rows({n})\n" for n in range(30))
    check_fixes(f"{old}print(1)\n", "print(1)\n", ["commented-out-code"], unsafe=True)


def test_a_single_debug_log_line_is_hidden():
    check("""
        #- main.js
        function total(costs) {
          // console.log("costs", costs);
          costs.sort();
          // costs.reverse();  // <- commented-out-code total ?
          return costs;
        }
        total([]);
    """)


@pytest.mark.parametrize(("note", "shown"), [("TODO: re-enable", False), ("Disabled", True)])
def test_code_that_waits_under_a_to_do_is_hidden(note, shown):
    code = f"def run(job):\n    # {note}\n    # job.send_report(1)\n    return job\nrun(1)\n"
    findings = snapshot_of({"main.py": code}, ["commented-out-code"]).findings
    assert [found.shown for found in findings] == [shown]


def test_a_sentence_that_starts_with_a_call_is_prose():
    check_only(
        "commented-out-code",
        """
        #- main.js
        start();
        // field.focus() does not work here,
        // Maybe the browser's rules prevent addEventListener()?
        """,
    )
