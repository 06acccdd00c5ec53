"""A run as the text of a pull request, in Markdown."""

from collections.abc import Iterator, Sequence

from deburr.core.markdown import code_span
from deburr.core.wording import counted
from deburr.goal.event_text import evidence_in_words, headline
from deburr.goal.goal import Summary
from deburr.goal.records import RunRecord
from deburr.ledger.rules import rule_of
from deburr.workspace.redaction import redacted

_MAX_LISTED = 50


def pull_request_text(record: RunRecord | None, files: Sequence[str]) -> str:
    """A removal, a crashed run and a run of an earlier release have only their files."""
    result = record.result if record else None
    if record and result and result.summary:
        lines = _lines(record, result.summary, headline(result.summary))
    else:
        lines = _listed(f"deburr changed {counted(len(files), 'file')}", files)
    return redacted("\n".join(lines).strip()) + "\n"


def _lines(record: RunRecord, summary: Summary, title: str) -> Iterator[str]:
    yield f"**{title}**\n"
    yield f"The score went from {summary.score_before:g} to {summary.score_after:g}. "
    yield f"Evidence: {evidence_in_words(summary)}.\n"
    if summary.fixes:
        yield "| Fixes | Kind | What it finds |\n| ---: | --- | --- |"
        for name, count in summary.fixes.items():
            finds = rule_of(name).finds.replace("|", "\\|")
            yield f"| {count:,} | {code_span(name).replace('|', ' ')} | {finds} |"
    yield from _listed("Checks that passed", summary.checks)
    yield from _listed("Commits", [subject for _, subject in record.loop_state.commits])
    yield from _listed("Removed files", summary.removed_files)
    yield from _listed("Left", summary.left)


def _listed(heading: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield f"\n### {heading}\n"
        yield from (f"- {code_span(item)}" for item in items[:_MAX_LISTED])
    if len(items) > _MAX_LISTED:
        yield f"- and {len(items) - _MAX_LISTED:,} more"
