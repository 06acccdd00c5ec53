"""What linking a file asked of the module resolver.

When a file is added or removed there is a new resolver. Links stay valid if it gives the same
answers, and asking is much cheaper than linking.
"""

from collections.abc import Callable, Mapping
from typing import TypeVar

from deburr.languages.resolver import ModuleResolver

Answer = TypeVar("Answer")
# The name of a resolver's method, and its arguments.
Question = tuple[str, tuple[str, ...]]
Answers = Mapping[Question, object]


class AnswerLog:
    def __init__(self) -> None:
        self.answers: dict[Question, object] = {}

    def ask(self, method: Callable[..., Answer], *arguments: str) -> Answer:
        answer = self.answers[method.__name__, arguments] = method(*arguments)
        return answer


def gives_same_answers(resolver: ModuleResolver, answers: Answers) -> bool:
    try:
        for (name, arguments), answer in answers.items():
            if getattr(resolver, name)(*arguments) != answer:
                return False
    except KeyError:
        # It is about a module that is gone.
        return False
    return True
