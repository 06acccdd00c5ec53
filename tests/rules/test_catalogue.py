"""Every detector explains itself, and its example is true."""

import tomllib

import msgspec
import pytest

from deburr.core.settings import Settings
from deburr.rules.explain import catalogue
from deburr.rules.registry import DETECTORS
from support.annotated import snapshot_of, split_files
from support.projects import REPOSITORY


def found_in(text, name):
    files = split_files(text)
    config = msgspec.convert(tomllib.loads(files.pop("deburr.toml", "")), Settings)
    snapshot = snapshot_of(files, [name], **msgspec.structs.asdict(config))
    assert name == "syntax-error" or not any(facts.problem for facts in snapshot.facts.values())
    return [f for f in snapshot.findings if f.actionable and f.detector == name]


@pytest.mark.parametrize("name", DETECTORS)
def test_the_example_has_the_fault_until_it_is_mended(name):
    detector = DETECTORS[name]
    assert all([detector.finds, detector.spares, detector.fixed_by])
    assert found_in(detector.example.before, name)
    assert not found_in(detector.example.after, name)


def test_the_page_is_as_the_detectors_give_it():
    assert (REPOSITORY / "docs/detectors.md").read_text() == catalogue(), "run `make docs`"


def test_explain(project):
    assert "header = next(rows)" in project.run("explain", "unused-variable").stdout
    assert "did you mean `dead-code`" in project.run("explain", "deadcode", status=2).stderr
