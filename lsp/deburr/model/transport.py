"""One streamed request through the Anthropic SDK, which is imported on first use."""

import asyncio
import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from deburr.core.errors import RefusedError
from deburr.core.stop import Stop
from deburr.model.budget import CHARACTERS_PER_TOKEN, TokenUsage
from deburr.model.errors import ModelBlockedError, ProtocolError, UnavailableError, error_for_status
from deburr.model.settings import DEFAULT_ENDPOINT, ModelSettings

if TYPE_CHECKING:
    from ssl import SSLContext

    from anthropic import AsyncAnthropic
    from anthropic.types import Message

_POLL_SECONDS = 0.05
# A stream that is silent for this long has died.
_SILENCE_SECONDS = 300
# In characters. No endpoint that heeds `max_tokens` comes near it.
_LONGEST_STREAM = 4_000_000
# The fields of a reply's blocks that count as output.
_WRITTEN = ("text", "thinking", "input")


class Exchange:
    """`spend` receives the tokens used, even if the request fails midway."""

    def __init__(
        self,
        settings: ModelSettings,
        request: Mapping[str, Any],
        spend: Callable[[TokenUsage], None],
    ) -> None:
        self._settings = settings
        self._request = request
        self._spend = spend

    def reply(self, stop: Stop) -> "Message":
        return asyncio.run(self._until_stopped(stop))

    async def _until_stopped(self, stop: Stop) -> "Message":
        request = asyncio.create_task(self._once())
        while not request.done():
            # Leaving `asyncio.run` cancels the request, and closes its connection.
            stop.check()
            await asyncio.wait([request], timeout=_POLL_SECONDS)
        return request.result()

    async def _once(self) -> "Message":
        import anthropic

        settings = self._settings
        name = self._request["model"]
        try:
            async with self._client() as client:
                return await self._streamed(client)
        except anthropic.APIStatusError as error:
            variable = (
                "DEBURR_MODEL" if name == settings.name(small=False) else "DEBURR_SMALL_MODEL"
            )
            failure = error_for_status(error, name, variable, settings.key)
        except anthropic.APIConnectionError as error:
            cause = type(error.__cause__ or error).__name__
            failure = UnavailableError(f"the connection to the model failed ({cause})", retries=2)
        except anthropic.CredentialsError as error:
            failure = ModelBlockedError(f"the credentials of your profile can't be used: {error}")
        except ImportError as error:
            # As for a SOCKS proxy.
            failure = ModelBlockedError(f"a package that the connection needs is missing: {error}")
        except (ModelBlockedError, RefusedError) as error:
            failure = error
        except Exception as error:
            # A proxy's error page or a garbled stream raises various errors, most not from the SDK.
            failure = ProtocolError(
                f"the endpoint did not return a valid API response ({type(error).__name__}); "
                "check ANTHROPIC_BASE_URL, and any proxy"
            )
        # Raised outside the handlers, so that it is not chained to an error that may contain the
        # key.
        raise failure

    def _client(self) -> "AsyncAnthropic":
        import anthropic

        settings = self._settings
        if not (settings.key.isascii() and settings.key.isprintable()):
            raise ModelBlockedError(
                "ANTHROPIC_API_KEY contains an invalid character; copy it again"
            )
        endpoint = settings.base_url or DEFAULT_ENDPOINT
        if not endpoint.lower().startswith(("http://", "https://")):
            raise ModelBlockedError("ANTHROPIC_BASE_URL must start with https:// or http://")
        return anthropic.AsyncAnthropic(
            api_key=settings.api_key or None,
            auth_token=None if settings.api_key else settings.auth_token or None,
            # A profile may name an endpoint. The SDK would take an empty variable for one.
            base_url=endpoint
            if settings.key or "ANTHROPIC_BASE_URL" in os.environ
            else settings.base_url or None,
            max_retries=0,
            http_client=anthropic.DefaultAsyncHttpxClient(verify=_tls()),
            timeout=anthropic.Timeout(_SILENCE_SECONDS, connect=10),
        )

    async def _streamed(self, client: "AsyncAnthropic") -> "Message":
        async with client.messages.stream(**self._request) as stream:
            partial, received = None, 0
            try:
                async for event in stream:
                    partial = stream.current_message_snapshot
                    received += len(str(event.delta)) if event.type == "content_block_delta" else 0
                    if received > _LONGEST_STREAM:
                        raise RefusedError("the reply exceeded the requested length")
                return await stream.get_final_message()
            finally:
                if partial is not None:
                    self._spend(_usage(partial))


@cache
def _tls() -> "SSLContext":
    """Cached, since loading the certificates is the slowest part of setting up a request."""
    import httpx2

    return httpx2.create_ssl_context()


def _usage(message: "Message") -> TokenUsage:
    usage = message.usage
    written = usage.output_tokens or 0
    if message.stop_reason is None:
        # An unfinished stream has no token count and is still billed, so estimate it.
        parts = (getattr(block, name, "") for block in message.content for name in _WRITTEN)
        text = sum(len(str(part)) for part in parts)
        written = max(written, text // CHARACTERS_PER_TOKEN)
    cached = (usage.cache_creation_input_tokens or 0, usage.cache_read_input_tokens or 0)
    return TokenUsage(usage.input_tokens or 0, written, *cached)
