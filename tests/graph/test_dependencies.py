import pytest

from deburr.languages.dependencies import as_lines, names_any


@pytest.mark.parametrize(
    ("word", "package", "named"),
    [
        ("Flask_Cors.CORS", "flask_cors", True),
        ("flask-cors", "flask_cors", True),
        ("../node_modules/@scope/kit/a.css", "@scope/kit", True),
        (".eslint", "eslint", True),
        ("my-eslint/node_modules/eslint", "eslint", True),
        ("eslint-plugin", "eslint", False),
        ("run eslint", "eslint", False),
        ("eslinté", "eslint", False),
        ("", "@", False),
    ],
)
def test_a_word_names_a_package_only_from_its_start(word, package, named):
    assert names_any(as_lines(["İİİ", word, "last"]), ["other", package]) is named
