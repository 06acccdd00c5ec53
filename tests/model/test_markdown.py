import pytest

from deburr.core.markdown import code_span, fenced


@pytest.mark.parametrize(
    ("text", "fence"), [("a = 1", "```"), ("`a` ``b``", "```"), ("```\na\n`````", "``````")]
)
def test_no_text_closes_its_fence(text, fence):
    assert fenced(text, "py") == f"{fence}py\n{text}\n{fence}"


@pytest.mark.parametrize(
    ("text", "span"), [("@a *b*", "`@a *b*`"), ("a\n\n# b", "`a # b`"), ("`a", "`` `a ``")]
)
def test_no_text_leaves_its_code_span(text, span):
    assert code_span(text) == span
