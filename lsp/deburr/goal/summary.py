"""Summarises why a run ended, what it did and what is left."""

from collections import Counter
from collections.abc import Iterator, Sequence

from deburr.core.verdict import Verifier, verified_in_words
from deburr.core.wording import counted
from deburr.goal.backlog import Backlog
from deburr.goal.context import RunContext
from deburr.goal.goal import EndedError, Goal, Outcome, Summary
from deburr.goal.scan_state import ScanState
from deburr.model.errors import ModelBlockedError, OutOfTokensError
from deburr.system.stopping import CancelledError, OutOfTimeError
from deburr.workspace.redaction import redacted

RUN_ENDING_ERRORS = (
    EndedError,
    CancelledError,
    OutOfTimeError,
    OutOfTokensError,
    ModelBlockedError,
)


def ending_of(error: Exception, goal: Goal) -> EndedError:
    match error:
        case EndedError():
            return error
        case CancelledError():
            return EndedError(Outcome.CANCELLED, "cancelled")
        case OutOfTimeError():
            return EndedError(Outcome.BOUND, f"{goal.max_minutes:g} minutes ran out")
        case OutOfTokensError():
            return EndedError(Outcome.BOUND, f"{goal.max_tokens:,} tokens ran out")
    return EndedError(Outcome.BLOCKED, str(error))


def what_was_done(context: RunContext, resolved: int) -> str:
    goal, loop_state = context.goal, context.loop_state
    if goal.aims:
        done = f"would fix {resolved}" if goal.dry_run else f"fixed {resolved}"
    else:
        files = counted(len(loop_state.files), "file")
        done = f"would change {files}" if goal.dry_run else f"changed {files}"
    counts = {
        "by the model, untested": loop_state.untested,
        verified_in_words([Verifier.BEHAVIOUR]): loop_state.verified.get(Verifier.BEHAVIOUR),
    }
    details = ", ".join(f"{count} {how}" for how, count in counts.items() if count)
    return f"{done} ({details})" if details else done


def what_is_left(context: RunContext, backlog: Backlog) -> Iterator[str]:
    loop_state, tree = context.loop_state, context.tree
    yield from backlog.summary(context.why_no_model)
    if tree.baseline and (failing_tests := tree.baseline.failing_tests):
        tests = counted(len(failing_tests), "test")
        yield f"{tests} failed before the run, and no fix has changed that"
    if loop_state.uncommitted:
        yield f"{counted(loop_state.uncommitted, 'cluster')} left uncommitted"
    if tree.unverified:
        yield f"edited meanwhile, and left unverified: {', '.join(tree.unverified)}"


def next_command(context: RunContext, backlog: Backlog, ending: EndedError) -> str:
    goal = context.goal
    if goal.dry_run:
        return ""
    if ending.outcome in (Outcome.BLOCKED, Outcome.CANCELLED):
        return "deburr goal --resume"
    if ending.outcome is Outcome.BOUND:
        return f"deburr goal --resume {_higher_limit(goal, ending.cause)}"
    if goal.worktree and context.folder:
        return f"git merge {context.folder.branch}"
    if backlog.for_questions():
        return "deburr decide"
    return "deburr next" if len(backlog) else ""


def _higher_limit(goal: Goal, cause: str) -> str:
    if "tokens" in cause:
        return f"--max-tokens {2 * goal.max_tokens}"
    if "minutes" in cause:
        return f"--max-minutes {2 * goal.max_minutes:g}"
    return f"--max-turns {2 * goal.max_turns}"


def summary_of(
    context: RunContext, scan: ScanState, ending: EndedError, left: Sequence[str], command: str
) -> Summary | None:
    state = context.loop_state
    if not state.files:
        return None
    ran = (*context.goal.until, *(check.command for check in context.checks.selected(state.files)))
    return Summary(
        cause=redacted(ending.cause),
        lines_removed=state.lines_removed,
        lines_added=state.lines_added,
        changed_files=len(state.files - state.removed_files),
        removed_files=tuple(sorted(state.removed_files)),
        fixes=dict(Counter(fix.detector for fix in state.fixes).most_common()),
        verified=dict(state.verified),
        untested=state.untested,
        checks=tuple(map(redacted, ran)) if Verifier.CHECKS in state.verified else (),
        score_before=state.score_before or 0,
        score_after=scan.report.score.lenient,
        commits=len(state.commits),
        left=tuple(map(redacted, left)),
        next_command=command,
        dry_run=context.goal.dry_run,
    )
