"""Turns a linter's diagnostics for one file into findings, without duplicates."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from deburr.core.finding import Finding, Fix, Narrative, Status
from deburr.core.linters import LINT_CATEGORY, Linter
from deburr.core.settings import Settings
from deburr.languages.registry import language_of
from deburr.ledger.marks import short_hash
from deburr.ledger.normalize import ZONE_WEIGHTS, FileContext
from deburr.linters.equivalent_rules import asks_for_deletion, equivalent_detectors, names_a_secret
from deburr.linters.records import Lint, LinterDiagnostic, LinterRun, lines_by_text

_SEVERITY = {"error": 0.5, "warning": 0.35}
_LEAST_SEVERITY = 0.2


def lint_findings(
    lint: Lint, site: FileContext, settings: Settings, own: Sequence[Finding]
) -> Iterator[Finding]:
    """`own` are deburr's findings in the file.

    If two linters agree, the first in the config wins.
    """
    by_linter = lint.said_of(site.path)
    if not by_linter or site.zone not in ZONE_WEIGHTS or site.facts.problem:
        return
    covered = {(f.detector, line) for f in own for line in range(f.line, f.end_line + 1)}
    reported: dict[tuple[int, object], str] = {}
    ordinals: Counter[tuple[str, str]] = Counter()
    for name in filter(by_linter.__contains__, settings.linters):
        for diagnostic in _relocated(lint.runs[name], site):
            detectors = equivalent_detectors(diagnostic.rule)
            line = diagnostic.line
            if any((detector, line) in covered for detector in detectors):
                continue
            keys = [(line, detectors or diagnostic.rule), (line, diagnostic.message)]
            if any(reported.get(key, name) != name for key in keys):
                continue
            reported.update(dict.fromkeys(keys, name))
            found = _finding(name, settings.linters[name], lint.runs[name], diagnostic, site)
            subject = found.detector, found.symbol
            ordinals[subject] += 1
            yield replace(found, id=short_hash(*found.subject, ordinals[subject]))


def _relocated(run: LinterRun, site: FileContext) -> Iterator[LinterDiagnostic]:
    """Moves each diagnostic with its line if the file has changed, and drops it if the line has."""
    source = site.sources[site.path]
    if run.digests.get(site.path) == source.digest:
        yield from run.diagnostics[site.path]
        return
    numbers = lines_by_text(source)
    for found in run.diagnostics[site.path]:
        if len(equals := numbers.get(found.anchor.text, [])) == found.anchor.equals:
            line = equals[found.anchor.ordinal]
            end_line = min(found.end_line + line - found.line, len(source.line_starts))
            yield replace(found, line=line, end_line=end_line)


def _finding(
    name: str, linter: Linter, run: LinterRun, found: LinterDiagnostic, site: FileContext
) -> Finding:
    detector = f"{name}:{found.rule}"
    facts = site.facts
    language = language_of(site.path)
    start = site.sources[site.path].offset(found.line, found.column)
    ignored = found.suppressed or any(
        comment.span.start <= start <= comment.span.end
        and (not comment.detectors or not {name, detector}.isdisjoint(comment.detectors))
        for comment in facts.suppressions
    )
    about, link = run.rules.get(found.rule, ("", ""))
    # Code is never deleted automatically only because a linter calls it unused.
    is_manual = asks_for_deletion(found.rule) or names_a_secret(found.rule) or language is None
    why = f"It breaks the rule {found.rule} of {name}" + (f": {about}" if about else "")
    how = f"Change the code so that {name} accepts it." + (f" See {link}" if link else "")
    return Finding(
        id="",
        detector=detector,
        tier=linter.tier_of(found.rule),
        category=LINT_CATEGORY,
        language=language.name if language else "text",
        file=site.path,
        line=found.line,
        column=found.column,
        end_line=found.end_line,
        end_column=found.end_column,
        symbol=found.symbol or site.path.rpartition("/")[2],
        message=found.message,
        confidence=0.9,
        impact=round(_SEVERITY.get(found.level, _LEAST_SEVERITY) * ZONE_WEIGHTS[site.zone], 3),
        count=1,
        status=Status.WONTFIX if ignored else Status.OPEN,
        cluster=f"{detector}:{site.path.rpartition('/')[0] or '.'}",
        fix=Fix.MANUAL if is_manual else Fix.MODEL,
        fingerprint=found.fingerprint,
        narrative=Narrative(why, how),
    )
