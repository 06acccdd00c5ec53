"""What a file's syntax shows by itself, for the detectors that need no graph."""

from msgspec import Struct


class Sightings(Struct, frozen=True, array_like=True):
    pass
