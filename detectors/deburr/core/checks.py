"""The commands of one nested project."""

from msgspec import Struct


class ProjectChecks(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    folder: str
    checks: tuple[str, ...] = ()
    # It is given the touched files, before the checks run.
    formatter: str = ""
