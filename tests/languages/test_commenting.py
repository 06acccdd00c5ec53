"""A comment about the line that has `HERE` stands only where it changes no code."""

import pytest

from deburr.languages.common.commenting import commented
from deburr.languages.registry import source_language


def places(path, text, words="C"):
    language = source_language(path)
    line = text[: text.index("HERE")].count("\n")
    found = commented(language, language.decode(text.encode()), line, words)
    return [new.data.decode() for new in found]


@pytest.mark.parametrize(
    ("path", "text", "first"),
    [
        ("a.py", "a = 1 + \\\n    HERE + \\\n    2\n", "# C\na = 1 + \\\n    HERE + \\\n    2\n"),
        ("a.py", "a = (1,\r\n  HERE)\r\n", "a = (1,\r\n  # C\r\n  HERE)\r\n"),
        ("a.py", 'a = """\n""" + HERE\n', 'a = """\n""" + HERE  # C\n'),
        ("a.js", "a = `\n${HERE}`;\n", "a = `\n${HERE}`;  // C\n"),
        (
            "a.js",
            "// eslint-disable-next-line\nHERE;\n",
            "// C\n// eslint-disable-next-line\nHERE;\n",
        ),
        ("a.jsx", "<p>\n  a\n  {HERE}\n</p>;\n", "<p>\n  a\n  {/* C */}\n  {HERE}\n</p>;\n"),
        ("a.tsx", "<p>\n  a\n  b {HERE}\n</p>;\n", "<p>\n  a\n  b {HERE}{/* C */}\n</p>;\n"),
        ("a.rs", "fn f() {\n  m!(1,\n  HERE);\n}\n", "fn f() {\n  m!(1,\n  // C\n  HERE);\n}\n"),
        ("a.c", "#define A \\\n  HERE \\\n  + 1\n", "// C\n#define A \\\n  HERE \\\n  + 1\n"),
        ("a.sh", "echo \\\n  HERE\n", "# C\necho \\\n  HERE\n"),
    ],
)
def test_the_first_harmless_place(path, text, first):
    assert places(path, text)[0] == first


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'a = """\nHERE\n"""\n'),
        ("a.py", 'a = """\\n\nHERE\n"""\n'),
        ("a.py", 'a = f"""\n{HERE}\n"""\n'),
        ("a.js", "a = `\n${HERE}\n`;\n"),
        ("a.jsx", "<p>\n  a\n  b {HERE} c\n  d\n</p>;\n"),
        ("a.go", "package a\n\nvar a = `\nHERE\n`\n"),
        ("a.rs", 'const A: &str = "\nHERE\n";\n'),
        ("a.rs", 'const A: &str = r#"\nHERE\n"#;\n'),
        ("a.rb", "a = <<~END\n  HERE\nEND\n"),
        ("a.sh", "cat <<END\nHERE\nEND\n"),
        ("a.php", "<p>\nHERE\n</p>\n"),
    ],
)
def test_no_comment_stands_inside_text(path, text):
    assert places(path, text) == []


def test_a_reason_can_neither_end_its_comment_nor_set_an_encoding():
    assert places("a.c", "int HERE;\n", "see C:\\")[0] == "// see C:\nint HERE;\n"
    assert places("a.php", "<?php\n$HERE = 1;\n", "a ?> b")[0] == "<?php\n// a   b\n$HERE = 1;\n"
    assert places("a.py", "HERE = 'é'\n", "coding: latin-1") == ["HERE = 'é'  # coding: latin-1\n"]
