"""Details of what the extractor makes of Python."""

import pytest

from deburr.core.facts import DynamicUse
from support.annotated import content


@pytest.mark.parametrize("own", ["self", 'self: "A"'])
def test_the_object_is_no_parameter_that_a_caller_must_give(own):
    [method] = content("a.py", f"class A:\n    def f({own}, a, b=1): ...\n").facts.functions
    assert method.parameters == 1


def test_layout_and_comments_are_no_part_of_a_signature():
    plain, spread = (
        content("a.py", f"def f({parameters}): ...\n").facts.functions[0].signature
        for parameters in ("a, b=1", "\n    a,\n    b=1,  # why\n")
    )
    assert plain == spread


def test_a_template_reads_each_member_of_a_chain():
    outline = content("a.py", 'x = "{user.address.city}".format(user=u)\n').facts.outline
    assert outline.hinted(DynamicUse.MEMBER) == {"address", "city"}
