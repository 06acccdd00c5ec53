import pytest

from support.annotated import GUARD, check, check_fixes, snapshot_of

MODULE = """
    #- kit/__init__.py
    #- kit/text.py
    __all__ = ["shout", "upper"]
    def shout(): upper()
    def upper(): ...{}
"""
UNUSED = "  # <- unused-export upper"
USERS = {
    "a named import": ("from kit.text import shout\nshout()", UNUSED),
    "a star import that uses one": ("from kit.text import *\nshout()", UNUSED),
    "a star import that uses both": ("from kit.text import *\nshout(), upper()", ""),
    "an attribute": ("import kit.text\nkit.text.shout(), kit.text.upper()", ""),
    "a string": ("from kit.text import shout\nshout('kit.text.upper')", ""),
    "a lookup": ("from kit import text\ntext.shout(getattr(text, input()))", ""),
    "a reader of the list": ("from kit import text\ntext.shout(text.__all__)", ""),
}


def program(code):
    return "    #- main.py\n" + "".join(f"    {line}\n" for line in code.split("\n"))


@pytest.mark.parametrize("name", USERS)
def test_what_counts_as_a_use(name):
    code, expected = USERS[name]
    check(program(code) + MODULE.format(expected))


def test_never_in_a_library_nor_in_what_may_be_one():
    code = "from kit.text import shout\nshout()"
    check(program(code) + MODULE.format(""), kind="library")
    check(program(code).replace("main.py", "test_kit.py") + MODULE.format(""))
    private = (program(code) + MODULE.format("")).replace("text", "_text")
    check(private + "    #- pyproject.toml\n    project = { name = 'kit' }\n")


@pytest.mark.parametrize("more", ["__all__.append('x')", "print(__all__)", "__all__ += sorted([])"])
def test_not_in_a_list_that_code_changes_or_reads(more):
    check(program("from kit.text import shout\nshout()") + MODULE.format(f"\n    {more}"))


def test_what_a_package_passes_on():
    check("""
        from kit import shout, tools
        from kit.text import upper
        shout(), upper(), tools.go()
        #- kit/__init__.py
        from . import text
        from .text import shout, upper  # <- unused-export upper ?
        __all__ = ["shout", "text", "upper"]
        #- kit/text.py
        def shout(): ...
        def upper(): ...
        #- kit/tools.py
        from .text import upper  # <- unused-export upper ?
        __all__ = ["go", "upper"]
        def go(): ...
    """, with_hidden=True)  # fmt: skip


@pytest.mark.parametrize(("path", "shown"), [("kit/__init__.py", False), ("kit.py", True)])
def test_a_package_lists_its_interface_on_purpose(path, shown):
    files = {
        "main.py": f"from kit import a\na(){GUARD}",
        path: '__all__ = ["a", "b"]\ndef a(): b()\ndef b(): ...\n',
    }
    assert [(f.symbol, f.shown) for f in snapshot_of(files).findings] == [("b", shown)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('["a", "used", "b"]', '["used"]'),
        ('("used", "a", "b")', '("used",)'),
        ('("a", "b", "used")', '("used",)'),
        ('("a", "used", "b",)', '("used",)'),
        ('["a", "b"]', "[]"),
        ('["used"]\n__all__ += ("a", "b")', '["used"]\n__all__ += ()'),
        ('[\n    "a",\n    "used",\n    "b",\n]', '[\n    "used",\n]'),
        ('(\n    # Text\n    "used",\n    "a",\n    "b"\n)', '(\n    # Text\n    "used",\n)'),
        ('(\n    "a",\n    "b",\n    "used"  # Text\n)', '(\n    "used",  # Text\n)'),
    ],
)
def test_the_fix_takes_the_name_off_the_list(before, after):
    lib = "#- lib.py\nfrom os import sep{}\n__all__ = {}\na = 1\ndef used(): return a, sep\n"
    main = "#- main.py\nfrom lib import used\nused()\n"
    check_fixes(main + lib.format(", linesep as b", before), lib.format("", after))
