"""A run's events in words."""

from deburr.core.verdict import Verifier, verified_in_words
from deburr.core.wording import counted
from deburr.goal.goal import (
    AnyEvent,
    Checking,
    Committed,
    Estimated,
    HookStarted,
    Judged,
    Kept,
    Notice,
    Outcome,
    Refused,
    Result,
    RolledBack,
    Summary,
    TurnStarted,
    Understood,
)


def first_line(text: str) -> str:
    return text.strip().partition("\n")[0]


def describe_event(event: AnyEvent) -> str:
    """Empty for an event that only a program needs."""
    match event:
        case Understood():
            return "\n".join(event.lines)
        case TurnStarted():
            left = f": {counted(event.remaining, 'finding')} left" if event.remaining else ""
            return f"turn {event.turn}{left}"
        case Estimated():
            return _describe_estimate(event)
        case Checking():
            return f"checking: {', '.join(event.commands)}"
        case Kept():
            return _describe_kept(event)
        case Refused():
            return f"refused {len(event.findings) or 'the edit'}: {first_line(event.reason)}"
        case RolledBack():
            return f"rolled the turn back: {first_line(event.reason)}"
        case HookStarted():
            return event.status
        case Judged():
            return f"judge: {event.verdict}: {first_line(event.reason)}"
        case Committed():
            return f"committed {event.commit[:10]} {event.subject}"
        case Notice():
            return event.text
        case Result():
            return f"{outcome_label(event)} · {event.reason}"
    return ""


def _describe_kept(event: Kept) -> str:
    files = counted(len(event.files), "file")
    if event.findings:
        text = f"fixed {counted(len(event.findings), 'finding')} in {files}"
    else:
        text = f"changed {files}"
    return f"{text} ({verified_in_words(event.verified_by)})"


def _describe_estimate(event: Estimated) -> str:
    cost = "price unknown" if event.cost is None else f"${event.cost:,.2f}"
    text = (
        f"estimate for {counted(event.findings, 'finding')}: "
        f"{event.tokens:,} tokens (limit {event.max_tokens:,}), {cost}, "
        f"{event.minutes:g} minutes (limit {event.max_minutes:g})"
    )
    is_over = event.tokens > event.max_tokens or event.minutes > event.max_minutes
    return (
        f"{text}; the fixes that remove the most debt for a token come first" if is_over else text
    )


def outcome_label(result: Result) -> str:
    """A run that has fixed all that it can has made progress, whatever its outcome is called."""
    has_fixed = result.resolved or result.summary
    return "finished" if result.outcome is Outcome.NO_PROGRESS and has_fixed else result.outcome


def headline(summary: Summary) -> str:
    verbs = ("Would fix", "Would change") if summary.dry_run else ("Fixed", "Changed")
    done = f"{verbs[0]} {counted(sum(summary.fixes.values()), 'finding')}"
    if not summary.fixes:
        done = f"{verbs[1]} {counted(summary.changed_files, 'file')}"
    sizes = [f"{counted(summary.lines_removed, 'line')} removed"]
    sizes += [f"{summary.lines_added:,} added"] if summary.lines_added else []
    if summary.removed_files:
        sizes.append(f"{counted(len(summary.removed_files), 'file')} deleted")
    return f"{done}: {', '.join(sizes)}"


def evidence_in_words(summary: Summary) -> str:
    parts = [
        f"{summary.verified[one]:,} {verified_in_words([one])}"
        for one in Verifier
        if one in summary.verified
    ]
    parts += [f"{summary.untested:,} untested"] if summary.untested else []
    return ", ".join(parts) + ("" if summary.checks else "; no test ran")


def result_lines(result: Result) -> list[str]:
    """What was done, then what is left, then what to do next."""
    summary = result.summary
    lines = _summary_lines(result, summary) if summary else [describe_event(result)]
    if result.branch:
        lines.append(f"The commits are on the branch {result.branch}.")
    if result.run:
        lines.append("`deburr undo` reverts the edits.")
    if summary and summary.next_command:
        lines.append(f"Next: {summary.next_command}")
    return lines


def _summary_lines(result: Result, summary: Summary) -> list[str]:
    rows = {
        "fixes": ", ".join(f"{count:,} {name}" for name, count in summary.fixes.items()),
        "score": f"from {summary.score_before:g} to {summary.score_after:g}",
        "evidence": evidence_in_words(summary),
        "commits": str(summary.commits or ""),
        "left": "; ".join(summary.left),
    }
    lines = (f"  {name:<10}{text}" for name, text in rows.items() if text)
    return [headline(summary), *lines, f"{outcome_label(result)} · {summary.cause}"]
