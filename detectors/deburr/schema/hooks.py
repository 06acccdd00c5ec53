"""What the config has run at an event of a goal."""

from msgspec import Struct


class Hook(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    event: str
