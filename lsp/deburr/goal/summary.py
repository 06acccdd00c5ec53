"""Summarises why a run ended, what it did and what is left."""

from collections.abc import Iterator

from deburr.core.verdict import Verifier, verified_in_words
from deburr.core.wording import counted
from deburr.goal.context import RunContext
from deburr.goal.goal import EndedError, Goal, Outcome
from deburr.goal.scan_state import ScanState
from deburr.model.errors import ModelBlockedError, OutOfTokensError
from deburr.system.stopping import CancelledError, OutOfTimeError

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


def summary_parts(context: RunContext, scan: ScanState, resolved: int) -> Iterator[str]:
    goal = context.goal
    loop_state = context.loop_state
    tree = context.tree
    if goal.aims:
        done = f"would fix {resolved}" if goal.dry_run else f"fixed {resolved}"
    else:
        files = counted(len(loop_state.files), "file")
        done = f"would change {files}" if goal.dry_run else f"changed {files}"
    counts = {
        "by the model, untested": loop_state.untested,
        verified_in_words([Verifier.BEHAVIOUR]): loop_state.compared,
    }
    details = ", ".join(f"{count} {how}" for how, count in counts.items() if count)
    yield f"{done} ({details})" if details else done
    yield from scan.backlog().summary(context.why_no_model)
    if tree.baseline and (failing_tests := tree.baseline.failing_tests):
        tests = counted(len(failing_tests), "test")
        yield f"{tests} failed before the run, and no fix has changed that"
    if loop_state.uncommitted:
        yield f"{counted(loop_state.uncommitted, 'cluster')} left uncommitted"
    if tree.unverified:
        yield f"edited meanwhile, and left unverified: {', '.join(tree.unverified)}"
