import pytest

from support.annotated import check, check_fix, fixed


def test_a_constant_that_drains_or_validates_is_for_a_person():
    check("""
        import enum, os, re, sys
        from lib import rows
        class Colour(enum.Enum): ...
        SIZES = (1, 2)
        LINES = list(sys.stdin)  # <- dead-code LINES ?
        TOTAL = sum(rows)  # <- dead-code TOTAL ?
        SEEN = [row for row in rows]  # <- dead-code SEEN ?
        COPY = [*rows]  # <- dead-code COPY ?
        TEXT = "".join(rows)  # <- dead-code TEXT ?
        PORT = int(os.getenv("PORT"))  # <- dead-code PORT ?
        PROBE = getattr(os, "fork")  # <- dead-code PROBE ?
        HOST = os.getenv("HOST")  # <- dead-code HOST
        LARGEST = max(SIZES)  # <- dead-code LARGEST
        COLOURS = list(Colour)  # <- dead-code COLOURS
        WORD = re.compile("a+", re.IGNORECASE)  # <- dead-code WORD
        NEVER = float("inf")  # <- dead-code NEVER
        print(SIZES, Colour, rows)
        #- lib.py
        rows = iter("ab")
    """)


def test_a_shim_that_warns_of_its_deprecation_is_for_callers_elsewhere():
    check("""
        import warnings
        def _old(): warnings.warn("use new", DeprecationWarning)
    """)


def test_no_string_becomes_a_docstring():
    check_fix(
        '''
        import os
        import re

        """Notes."""
        class x:
            def _spare(self): ...
            """More notes."""
            def __call__(self):
                first = 1
                "Still more."
                if self:
                    other = 2
                    "Not first in a function."
        ''',
        '''
        pass

        """Notes."""
        class x:
            pass
            """More notes."""
            def __call__(self):
                pass
                "Still more."
                if self:
                    "Not first in a function."
        ''',
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b'def x(): a = 1; b = 2; "text"; c = 3\n', b'def x(): pass; "text"\n'),
        (b'"""Docs."""\nimport os\n"text"\nx = 1\n', b'"""Docs."""\n"text"\nx = 1\n'),
    ],
)
def test_on_one_line_and_below_a_docstring(before, after):
    assert fixed(before) == after
