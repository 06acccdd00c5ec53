"""Why a fix is unsafe. A reason has a topic, so that one question can cover many fixes."""

from collections.abc import Callable
from enum import Enum, auto
from functools import wraps
from typing import ParamSpec

Parameters = ParamSpec("Parameters")


class Topic(Enum):
    """What a person must know in order to allow the fix."""

    # Another project may use the code.
    PUBLISHED = auto()
    # Some text has its name.
    MENTIONED = auto()
    # The file may be copied, generated or data.
    NOT_OURS = auto()
    # Git has no copy of the file.
    UNCOMMITTED = auto()
    # A web server may send the file to a browser.
    SERVED = auto()


class Reason(str):
    topic: Topic


def because(topic: Topic, text: str) -> str:
    """An empty text stays empty, which means that there is no reason."""
    reason = Reason(text)
    reason.topic = topic
    return reason


def about(topic: Topic) -> Callable[[Callable[Parameters, str]], Callable[Parameters, str]]:
    """Gives each reason of a rule this topic."""

    def decorate(rule: Callable[Parameters, str]) -> Callable[Parameters, str]:
        @wraps(rule)
        def with_topic(*given: Parameters.args, **keywords: Parameters.kwargs) -> str:
            return because(topic, rule(*given, **keywords))

        return with_topic

    return decorate


def topic_of(reason: str) -> Topic | None:
    return reason.topic if isinstance(reason, Reason) else None
