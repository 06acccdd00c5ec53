"""What the config has run at an event of a goal, or when a file is saved."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

HookEvent = Literal["post-edit", "turn-end", "stop", "save"]


class Hook(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    event: HookEvent
    type: Literal["command", "prompt", "agent"] = "command"
    command: str = ""
    prompt: str = ""
    # The matcher. With neither, the hook runs at every such event.
    paths: tuple[str, ...] = ()
    detectors: tuple[str, ...] = ()
    # Shown while it runs.
    status: str = ""
    # In seconds.
    timeout: Annotated[float, Meta(gt=0)] = 60
    # How often an agent may read or search before its verdict.
    max_steps: Annotated[int, Meta(ge=1, le=50)] = 8

    def __post_init__(self) -> None:
        needed, unwanted = ("prompt", "command") if self.asks_model else ("command", "prompt")
        if not getattr(self, needed).strip() or getattr(self, unwanted):
            raise ValueError(f"a hook of type `{self.type}` needs `{needed}`, and no `{unwanted}`")

    @property
    def asks_model(self) -> bool:
        return self.type != "command"

    @property
    def label(self) -> str:
        return f"{self.event} hook `{self.command or self.prompt}`"
