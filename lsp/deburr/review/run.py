"""Has the model review saved files. What it says is stored, and each scan takes it from there."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

from msgspec import Struct

from deburr.core.errors import RefusedError
from deburr.core.stop import Stop
from deburr.core.wording import counted
from deburr.fix.stopping import CancelledError
from deburr.ledger.ledger import change_reviews
from deburr.model.client import Model
from deburr.model.faults import ModelBlockedError, OutOfTokensError
from deburr.model.review import SYSTEM, Answer, prompt_for
from deburr.model.secrets import Secrets
from deburr.model.settings import ModelSettings
from deburr.review.chunks import Piece, is_new, pieces_of
from deburr.review.notes import Verified
from deburr.system.progress import watched
from deburr.tracking.scan import scan
from deburr.workspace.disk import Disk
from deburr.workspace.report import Report

DEFAULT_TOKENS = 200_000

_AT_ONCE = 4
_NO_MODEL = (
    "No model is set up, so the narratives are the detectors' own; "
    "set ANTHROPIC_API_KEY in your environment to have Claude review the code."
)


class Reviewed(Struct):
    has_model: bool = True
    # Pieces of code: asked about, known from before, and not reached.
    asked: int = 0
    cached: int = 0
    left: int = 0
    narratives: int = 0
    # The review's own findings: new, cleared, and thrown away for a false quote.
    added: int = 0
    cleared: int = 0
    dropped: int = 0
    tokens: int = 0
    # Why some were left, and whether only a person can mend that.
    obstacle: str = ""
    blocked: bool = False

    def describe(self) -> str:
        if not self.has_model:
            return _NO_MODEL
        parts = [
            f"Reviewed {counted(self.asked, 'piece')} of code for {counted(self.tokens, 'token')}"
            + f" ({self.cached:,} more unchanged since their review)" * bool(self.cached),
            f"{counted(self.narratives, 'narrative')}, {counted(self.added, 'new finding')}",
            f"{self.cleared:,} resolved" * bool(self.cleared),
            f"{self.dropped:,} dropped for quoting code that is not there" * bool(self.dropped),
            f"{self.left:,} left: {self.obstacle}" * bool(self.left),
        ]
        return "; ".join(filter(None, parts)) + "."


def review(
    disk: Disk,
    paths: Sequence[str],
    stop: Stop,
    max_tokens: int = DEFAULT_TOKENS,
    settings: ModelSettings | None = None,
) -> Reviewed:
    """`paths` are files or folders of the workspace; with none, it is all reviewed."""
    model = Model.configured(max_tokens, settings)
    if model is None:
        return Reviewed(has_model=False)
    report = scan(disk)
    pieces = pieces_of(report, [f"{path.rstrip('/')}/".lstrip("/") for path in paths])
    asked = set(report.ledger.reviews.reviewed)
    new = [piece for piece in pieces if is_new(piece, asked)]
    tally = Reviewed(cached=len(pieces) - len(new))
    _Review(disk, report, model, stop, tally).run(new)
    tally.left, tally.tokens = len(new) - tally.asked, model.tokens
    return tally


class _Review:
    def __init__(
        self, disk: Disk, report: Report, model: Model, stop: Stop, tally: Reviewed
    ) -> None:
        self._root, self._snapshot = disk.root, report.snapshot
        self._model, self._stop, self._tally = model, stop, tally
        self._secrets, self._ended = Secrets(report.snapshot), Event()
        self._spent = False

    def check(self) -> None:
        self._stop.check()
        if self._ended.is_set():
            raise CancelledError

    def run(self, pieces: Sequence[Piece]) -> None:
        """Each answer is stored as it comes, so that nothing paid for is lost."""
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            try:
                requests = [pool.submit(self._ask, piece) for piece in pieces]
                for request in watched("Reviewing", as_completed(requests), len(requests)):
                    if verified := request.result():
                        self._enter(verified)
            finally:
                self._ended.set()

    def _ask(self, piece: Piece) -> Verified | None:
        tally = self._tally
        self.check()
        if tally.blocked or self._spent:
            return None
        earlier = [note.finding for note in piece.earlier]
        prompt = prompt_for(piece.path, piece.lines, piece.untold, piece.standing, earlier)
        try:
            answer = self._model.ask_for(Answer, SYSTEM, self._secrets.hidden(prompt), self)
        except ModelBlockedError as error:
            tally.obstacle, tally.blocked = str(error), True
        except OutOfTokensError:
            self._spent = True
            tally.obstacle = (
                tally.obstacle or "the tokens ran out; another review goes on from here"
            )
        except RefusedError as error:
            tally.obstacle = tally.obstacle or f"{piece.path}: {error}"
        else:
            return Verified(piece, self._snapshot).read(answer)
        return None

    def _enter(self, verified: Verified) -> None:
        change_reviews(self._root, verified.entered_in)
        tally = self._tally
        tally.asked += 1
        tally.narratives += len(verified.narratives)
        tally.added += verified.added
        tally.cleared += verified.cleared
        tally.dropped += verified.dropped
