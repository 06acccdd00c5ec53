"""Asks the judge model about the part of a condition that no scan or command can decide."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from deburr.core.errors import RefusedError
from deburr.core.finding import FindingFilter
from deburr.core.source import content_hash
from deburr.core.stop import Stop
from deburr.core.zone import UNREPORTED_ZONES
from deburr.fix.attempts import ATTEMPTS
from deburr.goal.goal import Emit, Goal, Judged, ParsedCondition
from deburr.languages.registry import language_of
from deburr.model.client import Model
from deburr.model.goal.judge import ConditionVerdict, judge_condition
from deburr.model.secrets import Secrets
from deburr.model.tools import may_be_sent
from deburr.workspace.snapshot import Snapshot

_PAGE_BYTES = 60_000


class Ruling(NamedTuple):
    verdict: ConditionVerdict
    # The files that the verdict is about.
    files: list[str]


class ConditionJudge:
    def __init__(
        self, goal: Goal, model: Model, stop: Stop, emit: Emit, record: Callable[[str], None]
    ) -> None:
        self._goal = goal
        self._terms = goal.terms or ParsedCondition()
        self._model = model
        self._stop = stop
        self._emit = emit
        self._record = record
        # Cached by evidence, so that an inconsistent judge can't end the run by chance.
        self._verdicts: dict[str, ConditionVerdict] = {}

    def rule(self, snapshot: Snapshot, proven: str) -> Ruling:
        """The first page that is not met decides. Raises `RefusedError` if there is no verdict."""
        ruling = Ruling(ConditionVerdict("there is no source file to read", "impossible"), [])
        pages = list(self._pages(snapshot))
        secrets = Secrets(snapshot)
        for number, files in enumerate(pages, 1):
            texts = (f"=== {path}\n{snapshot.sources[path].data.decode()}" for path in files)
            page = "\n".join(texts)
            key = content_hash(page.encode())
            if key not in self._verdicts:
                heading = f"What the scan and the commands say: {proven}"
                evidence = f"{heading}\n\nSource, page {number} of {len(pages)}:\n{page}"
                self._verdicts[key] = self._ask(secrets.hidden(evidence))
            ruling = Ruling(self._verdicts[key], files)
            if ruling.verdict.verdict != "met":
                break
        self._emit(Judged(ruling.verdict.verdict, ruling.verdict.reason))
        return ruling

    def _ask(self, evidence: str) -> ConditionVerdict:
        self._record(evidence)
        for _ in range(ATTEMPTS - 1):
            with suppress(RefusedError):
                return judge_condition(self._model, self._terms.judged, evidence, self._stop)
        return judge_condition(self._model, self._terms.judged, evidence, self._stop)

    def _pages(self, snapshot: Snapshot) -> Iterator[list[str]]:
        scope = FindingFilter(self._terms.evidence or self._goal.paths)
        page = list[str]()
        size = 0
        for path in filter(scope.reaches, sorted(snapshot.detections)):
            if path not in snapshot.sources or snapshot.zone(path) in UNREPORTED_ZONES:
                continue
            if not may_be_sent(snapshot, path):
                if language_of(path):
                    raise RefusedError(f"{path} can't be read: {snapshot.facts[path].problem}")
                continue
            length = len(snapshot.sources[path].data)
            if page and size + length > _PAGE_BYTES:
                yield page
                page = []
                size = 0
            page.append(path)
            size += length
        if page:
            yield page
