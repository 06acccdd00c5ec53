"""A linter of the user's, as the config gives it."""

from fnmatch import fnmatchcase
from typing import Annotated

from msgspec import Meta, Struct

from deburr.core.finding import Finding

LINT_CATEGORY = "lint"
# In a command, it stands for the files to check.
FILES = "{files}"

# A colon parts it from the rule, in the name of a finding's detector.
LinterName = Annotated[str, Meta(pattern=r"^[\w.-]+$")]
_Tier = Annotated[int, Meta(ge=1, le=4)]


class Linter(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    # It prints SARIF.
    command: Annotated[str, Meta(pattern=r"\S")]
    # Globs of the files that it checks. With none, it may report on any.
    files: tuple[str, ...] = ()
    tier: _Tier = 2
    # By rule, or by a glob of rules.
    tiers: dict[str, _Tier] = {}
    minutes: Annotated[float, Meta(gt=0)] = 5

    def __post_init__(self) -> None:
        if FILES in self.command and not self.files:
            raise ValueError(f'a command with `{FILES}` needs `files`, such as ["*.py"]')

    def tier_of(self, rule: str) -> int:
        """The rule's own entry counts first, then the longest glob."""
        matching = [pattern for pattern in self.tiers if fnmatchcase(rule, pattern)]
        usual = self.tiers[max(matching, key=len)] if matching else self.tier
        return self.tiers.get(rule, usual)


def is_linted(finding: Finding) -> bool:
    """Whether one of the user's linters reported it. Its detector is then `linter:rule`."""
    return finding.category == LINT_CATEGORY
