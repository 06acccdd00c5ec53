"""What a file is for. Every zone keeps code alive; the quiet ones get no findings."""

from enum import StrEnum


class Zone(StrEnum):
    PRODUCTION = "production"
    TEST = "test"
    EXAMPLE = "example"
    GENERATED = "generated"
    VENDORED = "vendored"
    EXCLUDED = "excluded"


UNREPORTED_ZONES = frozenset({Zone.GENERATED, Zone.VENDORED, Zone.EXCLUDED})
