import re

from deburr.workspace.config import read_settings
from deburr.workspace.disk import Disk
from support.projects import REPOSITORY


def test_deburr_finds_nothing_in_its_own_source():
    """A finding that a comment or a decision declines counts too."""
    settings = read_settings(REPOSITORY)
    assert settings == type(settings)(exclude=("tests/cases/", "docs/sample/"))
    snapshot = Disk(REPOSITORY, settings, use_cache=False).refresh()
    assert snapshot.live_lines() > 10_000
    assert not any(detection.crashed for detection in snapshot.detections.values())
    assert [f"{f.file}:{f.line} {f.message}" for f in snapshot.findings if f.shown] == []


def test_no_pattern_has_a_possessive_group():
    """Python's patch releases disagree on what such a group matches."""
    sources = [path for root in ("detectors", "lsp") for path in (REPOSITORY / root).rglob("*.py")]
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert len(sources) > 100
    assert [path.name for path in sources if possessive.search(path.read_text())] == []
