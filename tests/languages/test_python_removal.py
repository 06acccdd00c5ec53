"""Each fix is also tried with CRLF, CR and a BOM."""

import pytest

from support.annotated import check_fix, fixed

IMPORTS = [
    ("import os, sys, re\nsys.exit()\n", "import sys\nsys.exit()\n"),
    ("import os; import sys; import re\nsys.exit()\n", "import sys\nsys.exit()\n"),
    ("from os import sep, \\\n    name\nprint(sep)\n", "from os import sep\nprint(sep)\n"),
    ("from os import (name,\n  sep)\nprint(sep)\n", "from os import (sep)\nprint(sep)\n"),
    (
        "from os import (\n    name,\n    sep,\n    path,\n)\nprint(sep)\n",
        "from os import (\n    sep,\n)\nprint(sep)\n",
    ),
    (
        "from os import (\n    name,  # why\n    sep,  # how\n    path\n)\nprint(sep)\n",
        "from os import (\n    # why\n    sep,  # how\n)\nprint(sep)\n",
    ),
    ("import os  # for paths\nprint(1)\n", "print(1)\n"),
    ("import os  # type: ignore\nprint(1)\n", "print(1)\n"),
    ('"""Doc."""\n\nimport os\n\n\nprint(1)\n', '"""Doc."""\n\n\nprint(1)\n'),
    ("#!/bin/python\nimport os\nprint(1)\n", "#!/bin/python\nprint(1)\n"),
    ("if input():\n\timport os\n\timport re\n", "if input():\n\timport re\n"),
    ("if input(): import os; import re\n", "if input(): import re\n"),
    (
        "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    import os\n\nprint(1)\n",
        "print(1)\n",
    ),
    (
        "import sys\nif sys.platform == 'win32':\n    import os\nelse:\n    import re\nprint()\n",
        "print()\n",
    ),
    ("print('é')\nimport os", "print('é')\n"),
]


@pytest.mark.parametrize(("before", "after"), IMPORTS)
def test_imports(before, after):
    check_fix(before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("v = s.pop()  # drop one", "s.pop()  # drop one"),
        ("v: int = s.pop()", "s.pop()"),
        ("v = s.lazy", "pass"),
        ("v = s.get(0).strip()", "pass"),
        ("v = {0: s()}", "v = {0: s()}"),
        ("v = s(1,\n          2)", "s(1,\n      2)"),
        ("v = [*s]", "pass"),
        ("v = yield s", "yield s"),
        ("v = (  # why\n        s()\n    )", "(  # why\n        s()\n    )"),
        ("v = w = s()\n    print(w)", "w = s()\n    print(w)"),
        ("w = v = s()\n    print(w)", "w = s()\n    print(w)"),
        ("v = {'a': [s, 1 + 2]}", "pass"),
        ("v = [\n        1,  # one\n    ]\n    s()", "s()"),
        ("v = 1\n    s()\n    v = 2", "s()"),
        ("v = 1\n    w = v\n    s()", "s()"),
        ("with s as v, s as w: w()", "with s, s as w: w()"),
        ("try: v = s()\n    except OSError as e: pass", "try: s()\n    except OSError: pass"),
        ("if s:\n        v = 1", "if s:\n        v = 1"),
        (
            "return\n    # why\n    s()  # how\n    if s:\n        s()",
            "return",
        ),
        ("return; s()", "return"),
    ],
)
def test_inside_a_function(before, after):
    check_fix(*(f"def x(s):\n    {body}\n" for body in (before, after)), unsafe=True)


def test_a_definition_takes_its_own_comments_and_no_others():
    check_fix(
        '''
        # Written by someone.
        def first():
            pass


        # ---- helpers ----
        def second():
            pass


        # About x.
        def x():
            return Box()  # a box


        # About third.
        @staticmethod
        def third():
            # Inside.
            pass
            # Still inside.

        # A loose remark.

        LIMIT = 3  # its own
        """Its docstring."""


        class Box:
            def _a(self):
                pass

            # About size.
            def __len__(self):
                return 0

            def _b(self):
                pass


        print(x)
        ''',
        """
        # Written by someone.


        # ---- helpers ----


        # About x.
        def x():
            return Box()  # a box


        # A loose remark.


        class Box:
            # About size.
            def __len__(self):
                return 0


        print(x)
        """,
    )


def test_a_heading_goes_with_its_section_and_the_comment_of_a_group_stays():
    check_fix(
        "print()\n# In seconds.\nA = 1\nx = 2\n\n\n# Cache helpers\ndef f(): ...\n",
        "print()\n# In seconds.\nx = 2\n",
    )


def test_a_class_keeps_a_body():
    check_fix("class x:\n    def _a(self): ...\n\n    def _b(self): ...\n", "class x:\n    pass\n")


def test_a_coding_line_is_honoured():
    before = "# coding: latin-1\nimport os\nprint('é')\n".encode("latin-1")
    assert fixed(before) == before.replace(b"import os\n", b"")


def test_mixed_line_ends_stay_as_they_are():
    assert fixed(b"print(1)\r\nimport os\nprint(2)\n\x0c\r\n") == b"print(1)\r\nprint(2)\n\x0c\r\n"
