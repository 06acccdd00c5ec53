"""How long work learns that it must end."""

from typing import Protocol


class Stop(Protocol):
    def check(self) -> None:
        """Raises if the work was cancelled or is out of time."""
