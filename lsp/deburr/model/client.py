"""One request to the model, through the Anthropic SDK, which is imported on first use."""

import asyncio
import os
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deburr.schema.errors import RefusedError
from deburr.schema.stop import Stop

if TYPE_CHECKING:
    from anthropic import APIStatusError
    from anthropic.types import Message

HOW_TO_SET_UP = "set ANTHROPIC_API_KEY in your environment to let Claude fix them"
DEFAULT_MODEL = "claude-sonnet-5-6"

_CREDENTIALS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
_LONGEST_REPLY = 32_000
_SHORTEST_USEFUL_REPLY = 256
_CHARACTERS_PER_TOKEN = 3
_POLL_SECONDS = 0.05
_REMEDIES = {
    401: "the API refused the key; check ANTHROPIC_API_KEY",
    402: "the API asks for payment; check the account's billing",
    403: "the key may not use this model; check its permissions",
    404: "the API does not know the model; set DEBURR_MODEL to one that it does",
}
_SPENT = re.compile(r"credit balance|spend.?limit|usage limit", re.IGNORECASE)


class ModelBlockedError(Exception):
    """Only a person can mend it. The message says how."""


class OutOfTokensError(Exception):
    """What is left of the budget would not pay for a request."""


@dataclass
class Model:
    """The endpoint and the key come from the user's environment, where the SDK finds them."""

    name: str
    budget: int
    tokens: int = 0

    @staticmethod
    def configured(budget: int) -> "Model | None":
        if not any(map(os.environ.get, _CREDENTIALS)):
            return None
        return Model(os.environ.get("DEBURR_MODEL") or DEFAULT_MODEL, budget)

    def ask(self, system: str, prompt: str, stop: Stop) -> str:
        asked = len(system + prompt) // _CHARACTERS_PER_TOKEN
        room = min(self.budget - self.tokens - asked, _LONGEST_REPLY)
        if room < _SHORTEST_USEFUL_REPLY:
            raise OutOfTokensError
        message = asyncio.run(self._until_stopped(system, prompt, room, stop))
        usage = message.usage
        cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
        self.tokens += usage.input_tokens + usage.output_tokens + cached
        if message.stop_reason != "end_turn":
            raise RefusedError(f"the reply was not complete (stop reason: {message.stop_reason})")
        return "".join(block.text for block in message.content if block.type == "text")

    async def _until_stopped(self, system: str, prompt: str, room: int, stop: Stop) -> "Message":
        request = asyncio.create_task(self._request(system, prompt, room))
        while not request.done():
            # Leaving `asyncio.run` cancels the request, and closes its connection.
            stop.check()
            await asyncio.wait([request], timeout=_POLL_SECONDS)
        return request.result()

    async def _request(self, system: str, prompt: str, room: int) -> "Message":
        import anthropic

        try:
            async with (
                anthropic.AsyncAnthropic() as client,
                client.messages.stream(
                    model=self.name,
                    max_tokens=room,
                    system=system,
                    messages=[{"role": "user", "content": prompt}],
                ) as stream,
            ):
                return await stream.get_final_message()
        except anthropic.APIStatusError as error:
            raise _classified(error) from error
        except Exception as error:
            # A cut stream or a proxy's page comes up as any of several errors, not all the SDK's.
            raise RefusedError(f"the request to the model failed: {error!r}") from error


def _classified(error: "APIStatusError") -> Exception:
    if _SPENT.search(error.message):
        return ModelBlockedError("the account's credit or spend limit is used up")
    if remedy := _REMEDIES.get(error.status_code):
        return ModelBlockedError(remedy)
    return RefusedError(f"the model's API answered with status {error.status_code}")
