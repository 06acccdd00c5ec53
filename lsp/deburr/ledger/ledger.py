"""The stored ledger as one value."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec

from deburr.ledger.decisions import Decisions
from deburr.ledger.plan import Plan
from deburr.ledger.state import State, identify
from deburr.ledger.storage import data_folder, load, load_or_set_aside, save
from deburr.schema.errors import DeburrError
from deburr.schema.finding import Finding


@dataclass(frozen=True)
class Ledger:
    state: State = field(default_factory=State)
    plan: Plan = field(default_factory=Plan)
    decisions: Decisions = field(default_factory=Decisions)

    @cached_property
    def findings(self) -> list[Finding]:
        return [entry.finding for entry in self.state.entries]

    @cached_property
    def _by_file(self) -> dict[str, list[Finding]]:
        grouped = defaultdict(list)
        for finding in self.findings:
            grouped[finding.file].append(finding)
        return dict(grouped)

    def label(self, findings: Sequence[Finding], exists: Callable[[str], bool]) -> list[Finding]:
        """A whole scan's findings, with their lasting ids and the decisions about them."""
        return self.decisions.applied_to(identify(findings, self.findings, exists))

    def label_file(self, path: str, findings: Sequence[Finding]) -> list[Finding]:
        """The same for one file, at a cost that does not grow with the workspace."""
        known = self._by_file.get(path, [])
        return self.decisions.applied_to(identify(findings, known, lambda _: True))


def read_ledger(root: Path) -> Ledger:
    folder = root / ".deburr"
    return Ledger(
        load_or_set_aside(folder / "state.json", State),
        load_or_set_aside(folder / "plan.json", Plan),
        read_decisions(root),
    )


def read_decisions(root: Path) -> Decisions:
    try:
        return load(root / ".deburr/decisions.json", Decisions) or Decisions()
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        # No scan can make these anew, so the file is left for a person to mend.
        raise DeburrError(f".deburr/decisions.json is damaged: {error}") from error


def write_ledger(root: Path, ledger: Ledger) -> None:
    """The caller holds the run lock."""
    folder = data_folder(root)
    save(folder / "state.json", ledger.state)
    save(folder / "plan.json", ledger.plan)
