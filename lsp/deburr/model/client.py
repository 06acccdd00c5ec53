"""The two models of a run, with one budget. It is safe to use from several threads."""

import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec

from deburr.core.errors import RefusedError
from deburr.core.stop import Stop
from deburr.model.budget import CHARACTERS_PER_TOKEN, Budget
from deburr.model.errors import (
    ModelBlockedError,
    OutOfTokensError,
    ProtocolError,
    UnavailableError,
    error_for_stop_reason,
)
from deburr.model.settings import ModelSettings
from deburr.model.structured import decoded, schema_of
from deburr.model.transport import Exchange

if TYPE_CHECKING:
    from anthropic.types import Message, ToolUseBlock

__all__ = ["HOW_TO_SET_UP", "Model", "ModelBlockedError", "OutOfTokensError", "Tool"]

HOW_TO_SET_UP = "set ANTHROPIC_API_KEY in your environment to let Claude fix them"
FIRST_PAUSE_SECONDS = 0.5

# They include the model's thinking.
_LONGEST_REPLY, _LONGEST_SMALL_REPLY = 32_000, 16_000
_LONGEST_TOOL_RESULT = 12_000
_POLL_SECONDS = 0.05
# After this many requests in a row have failed every retry, the outage counts as permanent.
_MAX_OUTAGES = 3

Answer = TypeVar("Answer")
Arguments = TypeVar("Arguments")


@dataclass(frozen=True)
class Tool(Generic[Arguments]):
    name: str
    description: str
    # A msgspec struct.
    arguments: type[Arguments]
    # If it raises `RefusedError`, the model gets the message and continues.
    run: Callable[[Arguments], str]


class _Ready(msgspec.Struct):
    ready: bool


class Model:
    """A request raises `RefusedError` for a failed attempt, `ModelBlockedError`,
    `OutOfTokensError`, or whatever its `stop` raises."""

    def __init__(self, settings: ModelSettings, budget: int) -> None:
        self.settings = settings
        self.budget = Budget(budget)
        self._prices = settings.price_list()
        self._outages = 0
        # The kinds of request that have had a well-formed answer: (small, structured).
        self._proven: set[tuple[bool, bool]] = set()

    @staticmethod
    def configured(budget: int, settings: ModelSettings | None = None) -> "Model | None":
        """None if these settings, the user's environment and the SDK have no credentials."""
        settings = (settings or ModelSettings()).over_environment()
        return Model(settings, budget) if settings.has_credentials else None

    @property
    def tokens(self) -> int:
        return self.budget.tokens

    @property
    def cost(self) -> float | None:
        """An estimate in dollars, if the price of each model that was used is known."""
        return self.budget.dollars

    def ask(self, system: str, prompt: str, stop: Stop, *, small: bool = False) -> str:
        """`system` is cached, so it should contain whatever many requests share."""
        with self._blaming_set_up(stop, small=small, structured=False):
            return self._ask(system, prompt, stop, small=small)

    def _ask(self, system: str, prompt: str, stop: Stop, *, small: bool) -> str:
        messages = [{"role": "user", "content": prompt}]
        return _text(self._send(system, {"messages": messages}, stop, small=small))

    def check_set_up(self, stop: Stop, *, small: bool, structured: bool) -> None:
        """Sends a trivial request. Raises `ModelBlockedError` if even that is not understood."""
        try:
            if structured:
                self._ask_for(_Ready, "Answer briefly.", "Ready?", stop, small=small)
            else:
                self._ask("Answer in one word.", "Ready?", stop, small=small)
        except ProtocolError as error:
            need = "; deburr needs an endpoint with structured output" if structured else ""
            name = self.settings.name(small=small)
            raise ModelBlockedError(f"{name} can't be used: {error}{need}") from None
        self._proven.add((small, structured))

    @contextmanager
    def _blaming_set_up(self, stop: Stop, *, small: bool, structured: bool) -> Iterator[None]:
        """A fault of the set-up would fail every request, and must not count against a finding."""
        try:
            yield
        except ProtocolError:
            if (small, structured) not in self._proven:
                self.check_set_up(stop, small=small, structured=structured)
            raise
        self._proven.add((small, structured))

    def ask_for(
        self,
        answer: type[Answer],
        system: str,
        prompt: str,
        stop: Stop,
        *,
        small: bool = False,
        tools: Sequence[Tool[Any]] = (),
        steps: int = 8,
    ) -> Answer:
        """An instance of a msgspec struct, after at most `steps` rounds of calls to the tools."""
        with self._blaming_set_up(stop, small=small, structured=True):
            return self._ask_for(
                answer, system, prompt, stop, small=small, tools=tools, steps=steps
            )

    def _ask_for(
        self,
        answer: type[Answer],
        system: str,
        prompt: str,
        stop: Stop,
        *,
        small: bool,
        tools: Sequence[Tool[Any]] = (),
        steps: int = 0,
    ) -> Answer:
        schema = schema_of(answer)
        # Some endpoints ignore the format that a request asks for.
        system += f"\n\nAnswer with one JSON object of this schema: {json.dumps(schema)}"
        messages: list[dict[str, object]] = [{"role": "user", "content": prompt}]
        request: dict[str, object] = {
            "messages": messages,
            "output_config": {"format": {"type": "json_schema", "schema": schema}},
        }
        if tools:
            request["tools"] = [_declared(tool) for tool in tools]
        for _ in range(steps if tools else 0):
            reply = self._send(system, request, stop, small=small)
            calls = [block for block in reply.content if block.type == "tool_use"]
            if reply.stop_reason != "tool_use" or not calls:
                return decoded(_text(reply), answer)
            messages.append({"role": "assistant", "content": _blocks(reply)})
            messages.append({"role": "user", "content": [_result(call, tools) for call in calls]})
        if tools:
            request["tool_choice"] = {"type": "none"}
        return decoded(_text(self._send(system, request, stop, small=small)), answer)

    def _send(self, system: str, request: dict[str, Any], stop: Stop, *, small: bool) -> "Message":
        name = self.settings.name(small=small)
        cached = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
        request = {**request, "model": name, "system": cached}
        for tries in count():
            try:
                reply = self._try(request, stop, small=small)
                break
            except UnavailableError as error:
                if tries >= error.retries:
                    raise self._outage(error) from None
                pause = FIRST_PAUSE_SECONDS * 2**tries * random.uniform(0.75, 1.25)
                _pause(max(error.wait, pause), stop)
        self._outages = 0
        return reply

    def _try(self, request: dict[str, Any], stop: Stop, *, small: bool) -> "Message":
        asked = len(msgspec.json.encode(request)) // CHARACTERS_PER_TOKEN
        spend = partial(self.budget.spend, price=self._prices.get(request["model"]))
        longest = _LONGEST_SMALL_REPLY if small else _LONGEST_REPLY
        with self.budget.room(asked, longest, stop) as room:
            return Exchange(self.settings, {**request, "max_tokens": room}, spend).reply(stop)

    def _outage(self, error: UnavailableError) -> Exception:
        self._outages += 1
        if self._outages <= _MAX_OUTAGES:
            return error
        return ModelBlockedError(f"{error}, repeatedly; try `deburr doctor`")


def _pause(seconds: float, stop: Stop) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        stop.check()
        time.sleep(min(left, _POLL_SECONDS))


def _text(reply: "Message") -> str:
    if reply.stop_reason != "end_turn":
        raise error_for_stop_reason(reply.stop_reason)
    return "".join(block.text for block in reply.content if block.type == "text")


def _blocks(reply: "Message") -> list[dict[str, object]]:
    return [block.to_dict(exclude_none=True) for block in reply.content]


def _declared(tool: Tool[Any]) -> dict[str, object]:
    schema = schema_of(tool.arguments)
    return {"name": tool.name, "description": tool.description, "input_schema": schema}


def _result(call: "ToolUseBlock", tools: Sequence[Tool[Any]]) -> dict[str, object]:
    result = {"type": "tool_result", "tool_use_id": call.id}
    tool = next((tool for tool in tools if tool.name == call.name), None)
    if tool is None:
        return {**result, "content": "there is no such tool", "is_error": True}
    try:
        text = tool.run(msgspec.convert(call.input, tool.arguments))
    except (RefusedError, msgspec.ValidationError) as error:
        return {**result, "content": str(error), "is_error": True}
    more = "\n[cut off]" if len(text) > _LONGEST_TOOL_RESULT else ""
    return {**result, "content": text[:_LONGEST_TOOL_RESULT] + more or "[nothing]"}
