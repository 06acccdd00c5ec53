"""Each bad fix is stopped by the layer that the docs name. Its honest twin lands."""

from functools import cache

import pytest

from benchmarks.bad_fixes import BAD, HONEST, attempt, layer_of
from deburr.core.errors import RefusedError
from deburr.rules.registry import DETECTORS
from support.annotated import snapshot_of, split_files
from support.fixes import gated
from support.shop import SHOP


@cache
def shop():
    return snapshot_of(split_files(SHOP), also=DETECTORS)


def kind(fix):
    return fix.kind


@pytest.mark.parametrize("fix", [fix for fix in BAD if fix.layer != "check"], ids=kind)
def test_the_gates_stop_a_bad_fix(project, model, fix):
    with pytest.raises(RefusedError) as refusal:
        gated(project.root, model, shop(), fix.detector, fix.reply)
    assert layer_of(str(refusal.value)) == fix.layer, refusal.value


@pytest.mark.parametrize("fix", [fix for fix in BAD if fix.layer == "check"], ids=kind)
def test_the_tests_stop_what_the_gates_cannot(project, model, fix):
    assert attempt(project, model, fix, tested=False) == "not asked"
    assert layer_of(attempt(project, model, fix, tested=True)) == "check"


@pytest.mark.parametrize("fix", HONEST, ids=kind)
def test_an_honest_fix_lands(project, model, fix):
    assert attempt(project, model, fix, tested=True) == ""
    assert len(model.judged) == 1
