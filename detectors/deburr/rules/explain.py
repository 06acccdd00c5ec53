"""Each detector's own text, as Markdown: for `deburr explain`, the editors and the docs."""

import re
import textwrap
from collections.abc import Iterator

from deburr.languages.registry import language_of
from deburr.rules.detector import Detector
from deburr.rules.registry import DETECTORS

_WIDTH = 100
_INTRODUCTION = """\
# Detectors

`deburr explain NAME` prints one of these sections, and `make docs` writes this page. Those marked
*bug* are probable bugs, and lead every listing. For precision, see
[Benchmarks](benchmarks.md#precision). To change a tier or switch a detector off, see
[Configuration](configuration.md).
"""


def by_tier() -> list[Detector]:
    return sorted(DETECTORS.values(), key=lambda detector: detector.tier)


def example_files(text: str) -> dict[str, str]:
    first, *rest = re.split(r"(?m)^#- (.+)\n", textwrap.dedent(text).lstrip("\n"))
    return ({"main.py": first} if first else {}) | dict(zip(rest[::2], rest[1::2], strict=True))


def explanation(name: str) -> str:
    """With no heading."""
    detector = DETECTORS[name]
    paragraphs = [
        f"T{detector.tier} · {detector.category} · finds {detector.finds.rstrip('.')}.",
        f"**Why it matters.** {detector.why}",
        f"**How to fix it** ({detector.fixed_by}). {detector.how}",
        f"**Left alone.** {detector.spares}",
    ]
    wrapped = (textwrap.fill(text, _WIDTH, break_on_hyphens=False) for text in paragraphs)
    return "\n\n".join([*wrapped, *_example(detector)]) + "\n"


def _example(detector: Detector) -> Iterator[str]:
    if detector.example is None:
        return
    before, after = map(example_files, detector.example)
    named = len({*before, *after}) > 1
    yield "Before:"
    yield from _blocks(before, named=named)
    changed = {path: text for path, text in after.items() if text != before.get(path)}
    gone = ", ".join(f"`{path}`" for path in before if path not in after)
    without = f", without {gone}" if gone else ""
    yield f"After{without}:" if changed else f"After, {gone} {'are' if ',' in gone else 'is'} gone."
    yield from _blocks(changed, named=named)


def _blocks(files: dict[str, str], *, named: bool) -> Iterator[str]:
    for path, text in files.items():
        language = language_of(path)
        title = f"{language.comments.marker if language else '#'} {path}\n" if named else ""
        yield f"```{language.name if language else 'text'}\n{title}{text.rstrip()}\n```"


def catalogue() -> str:
    rows = [
        f"| T{d.tier} | [`{d.name}`](#{d.name}){' *bug*' if d.category == 'bug' else ''} "
        f"| {d.finds.rstrip('.')} | {d.fixed_by} |\n"
        for d in by_tier()
    ]
    table = "".join(["| Tier | Detector | Finds | Fix |\n| --- | --- | --- | --- |\n", *rows])
    sections = (f"## {d.name}\n\n{explanation(d.name)}" for d in by_tier())
    return "\n".join([_INTRODUCTION, table, *sections])
