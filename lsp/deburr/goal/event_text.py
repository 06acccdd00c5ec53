"""A run's events in words."""

from deburr.core.verdict import verified_in_words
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
    Refused,
    Result,
    RolledBack,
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
            return f"{event.outcome} · {event.reason}"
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


def next_steps(result: Result) -> list[str]:
    steps = []
    if result.branch:
        steps.append(f"The commits are on the branch {result.branch}.")
    if result.run:
        steps.append("`deburr undo` reverts the edits.")
    return steps
