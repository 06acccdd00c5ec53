"""A linter of the user's, as the config gives it."""

from msgspec import Struct


class Linter(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    # It prints SARIF.
    command: str
