"""What linking a file asked of the module resolver.

When a file is added or removed there is a new resolver. Links stay valid if it gives the same
answers, and asking is much cheaper than linking.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeVar

from deburr.languages.resolver import ModuleResolver

Answer = TypeVar("Answer")
# The name of a resolver's method, and its arguments.
Question = tuple[str, tuple[str, ...]]
Answers = Mapping[Question, object]

_NO_ANSWER = object()


class AnswerLog:
    def __init__(self) -> None:
        self.answers: dict[Question, object] = {}

    def ask(self, method: Callable[..., Answer], *arguments: str) -> Answer:
        answer = self.answers[method.__name__, arguments] = method(*arguments)
        return answer


def files_with_other_answers(by_file: Mapping[str, Answers], resolver: ModuleResolver) -> set[str]:
    @cache
    def answer(name: str, arguments: tuple[str, ...]) -> object:
        try:
            return getattr(resolver, name)(*arguments)
        except KeyError:
            # It is about a module that is gone.
            return _NO_ANSWER

    return {
        path
        for path, answers in by_file.items()
        if any(answer(*question) != old for question, old in answers.items())
    }
