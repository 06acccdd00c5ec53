"""Sends saved files to the model for review, and stores its answers for later scans."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

from msgspec import Struct

from deburr.core.errors import RefusedError
from deburr.core.stop import Stop
from deburr.core.wording import counted
from deburr.ledger.ledger import change_reviews
from deburr.model.client import Model
from deburr.model.errors import ModelBlockedError, OutOfTokensError
from deburr.model.review import SYSTEM, ReviewAnswer, prompt_for
from deburr.model.secrets import Secrets
from deburr.model.settings import ModelSettings
from deburr.review.chunks import ReviewChunk, chunks_of, is_new
from deburr.review.notes import CheckedAnswer
from deburr.system.progress import watched
from deburr.system.stopping import CancelledError
from deburr.tracking.scan import scan
from deburr.workspace.disk import Disk
from deburr.workspace.report import Report

DEFAULT_TOKENS = 200_000

_AT_ONCE = 4
_NO_MODEL = (
    "No model is set up, so the narratives are the detectors' own; "
    "set ANTHROPIC_API_KEY in your environment to have Claude review the code."
)


class ReviewSummary(Struct):
    has_model: bool = True
    # Chunks: reviewed now, unchanged since an earlier review, and not reached.
    asked: int = 0
    cached: int = 0
    left: int = 0
    narratives: int = 0
    # The review's findings: new, cleared, and dropped for quoting code that is not there.
    added: int = 0
    cleared: int = 0
    dropped: int = 0
    tokens: int = 0
    # Why some chunks were not reached, and whether the user must act.
    obstacle: str = ""
    blocked: bool = False

    def describe(self) -> str:
        if not self.has_model:
            return _NO_MODEL
        parts = [
            f"Reviewed {counted(self.asked, 'piece')} of code for {counted(self.tokens, 'token')}",
            f"{counted(self.narratives, 'narrative')}, {counted(self.added, 'new finding')}",
        ]
        if self.cached:
            parts[0] += f" ({self.cached:,} more unchanged since their review)"
        if self.cleared:
            parts.append(f"{self.cleared:,} resolved")
        if self.dropped:
            parts.append(f"{self.dropped:,} dropped for quoting code that is not there")
        if self.left:
            parts.append(f"{self.left:,} left: {self.obstacle}")
        return "; ".join(parts) + "."


def review(
    disk: Disk,
    paths: Sequence[str],
    stop: Stop,
    max_tokens: int = DEFAULT_TOKENS,
    settings: ModelSettings | None = None,
) -> ReviewSummary:
    """`paths` are files or folders of the workspace; with none, it is all reviewed."""
    model = Model.configured(max_tokens, settings)
    if model is None:
        return ReviewSummary(has_model=False)
    report = scan(disk)
    chunks = chunks_of(report, [f"{path.rstrip('/')}/".lstrip("/") for path in paths])
    asked = set(report.ledger.reviews.reviewed)
    new = [chunk for chunk in chunks if is_new(chunk, asked)]
    summary = ReviewSummary(cached=len(chunks) - len(new))
    _Review(disk, report, model, stop, summary).run(new)
    summary.left = len(new) - summary.asked
    summary.tokens = model.tokens
    return summary


class _Review:
    def __init__(
        self, disk: Disk, report: Report, model: Model, stop: Stop, summary: ReviewSummary
    ) -> None:
        self._root, self._snapshot = disk.root, report.snapshot
        self._model = model
        self._stop = stop
        self._summary = summary
        self._secrets = Secrets(report.snapshot)
        self._ended = Event()
        self._spent = False

    def check(self) -> None:
        self._stop.check()
        if self._ended.is_set():
            raise CancelledError

    def run(self, chunks: Sequence[ReviewChunk]) -> None:
        """Each answer is stored as it comes, so that nothing paid for is lost."""
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            try:
                requests = [pool.submit(self._ask, chunk) for chunk in chunks]
                for request in watched("Reviewing", as_completed(requests), len(requests)):
                    if checked := request.result():
                        self._enter(checked)
            finally:
                self._ended.set()

    def _ask(self, chunk: ReviewChunk) -> CheckedAnswer | None:
        summary = self._summary
        self.check()
        if summary.blocked or self._spent:
            return None
        earlier = [note.finding for note in chunk.earlier]
        prompt = prompt_for(chunk.path, chunk.lines, chunk.unexplained, chunk.known, earlier)
        try:
            answer = self._model.ask_for(ReviewAnswer, SYSTEM, self._secrets.hidden(prompt), self)
        except ModelBlockedError as error:
            summary.obstacle = str(error)
            summary.blocked = True
        except OutOfTokensError:
            self._spent = True
            summary.obstacle = (
                summary.obstacle or "the tokens ran out; run the review again to continue"
            )
        except RefusedError as error:
            summary.obstacle = summary.obstacle or f"{chunk.path}: {error}"
        else:
            return CheckedAnswer(chunk, self._snapshot).read(answer)
        return None

    def _enter(self, checked: CheckedAnswer) -> None:
        change_reviews(self._root, checked.entered_in)
        summary = self._summary
        summary.asked += 1
        summary.narratives += len(checked.narratives)
        summary.added += checked.added
        summary.cleared += checked.cleared
        summary.dropped += checked.dropped
