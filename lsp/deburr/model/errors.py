"""The errors of a model request."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from deburr.core.errors import RefusedError

if TYPE_CHECKING:
    from anthropic import APIStatusError


class ModelBlockedError(Exception):
    """The user must act, for example by correcting the key. The message says how."""


class OutOfTokensError(Exception):
    """The remaining token budget is too small for a request."""


class TooLongError(RefusedError):
    """The request does not fit the model's context. A smaller one may."""


class DeclinedError(RefusedError):
    """The fixer sees no honest fix, and hands the finding to a person."""

    PREFIX = "the model declined: "

    def __init__(self, reason: str) -> None:
        super().__init__(self.PREFIX + reason)


class ProtocolError(RefusedError):
    """A request was rejected, or its answer is malformed. The set-up may be at fault."""


class CutOffError(RefusedError):
    """The reply reached its length limit."""


class UnavailableError(RefusedError):
    """A temporary API failure. It does not count against the finding."""

    def __init__(self, message: str, *, wait: float = 0, retries: int = 5) -> None:
        super().__init__(message)
        # The delay that the API asked for, in seconds, and how many retries are worthwhile.
        self.wait, self.retries = wait, retries


_SPENT = re.compile(r"credit.balance|spend.?limit|usage.limit|billing_error", re.IGNORECASE)
_TOO_LONG = re.compile(r"too.long|too.large|context.(window|size|length|limit)", re.IGNORECASE)
# An error in mid-stream comes with status 200, and only its type tells what it is.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "permission_error": 403,
    "not_found_error": 404,
}
_TRANSIENT_STATUSES = (200, 408, 409, 429)
_LONGEST_QUOTE = 200


def error_for_status(error: "APIStatusError", model: str, variable: str, key: str) -> Exception:
    """`variable` is the setting that names this model."""
    status = error.status_code
    if status == 200:
        status = _STATUS_OF_TYPE.get(error.type or "", status)
    detail = " ".join(str(error.api_message or error.message).split())
    detail = detail.replace(key, "[key]") if key else detail
    signs = f"{error.type} {error.error_code} {detail}"
    remedies = {
        401: f"the API refused the key; check {'ANTHROPIC_API_KEY' if key else 'your profile'}",
        402: "the API asks for payment; check the account's billing",
        403: f"the key may not use the model {model}; check its permissions, or set {variable}",
        404: f"the API does not know the model {model}; check {variable} and ANTHROPIC_BASE_URL",
    }
    if _SPENT.search(signs):
        return ModelBlockedError("the account's credit or spend limit is used up; raise it")
    if status in remedies:
        return ModelBlockedError(remedies[status])
    if status == 413 or (status == 400 and _TOO_LONG.search(signs)):
        return TooLongError("the request is too long for the model's context")
    what = "broke off" if error.status_code == 200 else f"answered with status {status}"
    message = f"the model's API {what}: {detail[:_LONGEST_QUOTE]}".rstrip(": ")
    return _temporary_or_not(error, status, message)


def _temporary_or_not(error: "APIStatusError", status: int, message: str) -> Exception:
    should_retry = error.response.headers.get("x-should-retry") if error.status_code != 200 else ""
    if should_retry == "true":
        return UnavailableError(message, wait=_retry_after(error))
    if status in _TRANSIENT_STATUSES or status >= 500:
        if should_retry == "false":
            return UnavailableError(message, retries=0)
        return UnavailableError(message, wait=_retry_after(error))
    return ProtocolError(message)


def _retry_after(error: "APIStatusError") -> float:
    with suppress(ValueError):
        return max(0.0, float(error.response.headers.get("retry-after", "")))
    return 0.0


def error_for_stop_reason(reason: str | None) -> Exception:
    if reason == "model_context_window_exceeded":
        return TooLongError("the request and its reply are too long for the model's context")
    if reason == "refusal":
        return RefusedError("the model declined to answer")
    if reason == "max_tokens":
        return CutOffError("the reply hit the length limit; make a smaller change")
    return RefusedError(f"the reply was not complete (stop reason: {reason})")
