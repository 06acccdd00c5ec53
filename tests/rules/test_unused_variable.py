import pytest

from support.annotated import check

CASES = {
    "assignments and aliases": """
        def f(path):
            a = 1  # <- unused-variable a
            b: int = 2  # <- unused-variable b
            c = d = 3  # <- unused-variable c
            try:
                with path as handle:  # <- unused-variable handle
                    return d
            except OSError as error:  # <- unused-variable error
                raise
        f(1)
    """,
    "unpacking, loops and underscores are left alone": """
        def f(pairs, spare):
            a, b = pairs
            for item in pairs:
                _ = _rest = __tracebackhide__ = True
            if (n := 3): ...
            declared: int
        f(1, 2)
    """,
    "read by a closure, a class, a comprehension, del or +=": """
        def f():
            a = b = c = d = e = 0
            def inner():
                nonlocal e
                e = a
            class K:
                value = b
            del c
            total = 0
            total += 1
            return inner, K, [d for _ in ()]
        f()
    """,
    "an inner name of the same spelling is another variable": """
        def f():
            x = 1  # <- unused-variable x
            return lambda x: x, [x for x in ()]
        f()
    """,
    "global and reflected": """
        def f():
            global seen
            seen = 1
        def g():
            name = "a"
            return "{name}".format(**locals())
        def h(frame):
            limit = 3
            return frame.query("size > @limit")
        def k():
            value = 1  # noqa: F841
        f(), g(), h(1), k()
    """,
    "the name may keep its object alive": """
        import asyncio, tempfile
        def f(job):
            folder = tempfile.TemporaryDirectory()  # <- unused-variable folder ?
            task = asyncio.create_task(job)  # <- unused-variable task ?
        def scratch(): return tempfile.TemporaryDirectory()
        def g(bus):
            place = scratch()  # <- unused-variable place ?
            listener = bus.attach()  # <- unused-variable listener ?
        f(1), g(1)
    """,
    "names that normalize alike are one name": """
        def f():
            ﬁle = 1
            return file
        f()
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_unused_variable(name):
    check(CASES[name])


def test_a_conversion_is_not_left_as_a_statement():
    check("""
        import uuid
        def create():
            str(1)
            key = str(uuid.uuid4())  # <- unused-variable key ?
        print(create)
    """)


def test_a_call_that_only_computes_is_not_left_as_a_statement():
    check("""
        #- main.js
        function count(words, query) {
          query.filter("active");
          const long = words.filter((word) => word.length > 2);  // <- unused-variable long ?
          return words.length;
        }
        count([], null);
    """)


def test_a_test_may_name_the_result_of_a_call():
    check("""
        #- test_shop.py
        def test_order(client, mailer):
            limit = 3  # <- unused-variable limit
            response = client.post("/orders")
            assert mailer.sent
    """)
