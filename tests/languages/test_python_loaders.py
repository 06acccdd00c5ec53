"""Which calls load modules by computed names."""

import pytest

from deburr.core.facts import FileFlag
from support.annotated import content


@pytest.mark.parametrize(
    ("code", "loads"),
    [
        ("from pydoc import locate\nlocate(input())\n", True),
        ("def load(name):\n    import pydoc\n    return pydoc.locate(name)\n", True),
        ("from more_itertools import locate\nlocate(input())\n", False),
    ],
)
def test_only_pydocs_locate_loads_a_module(code, loads):
    assert content("a.py", code).facts.outline.has(FileFlag.LOADS_ANY_MODULE) == loads
