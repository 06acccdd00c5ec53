"""Questions that the editor could not show. They are answered by a code action or a command."""

import asyncio
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from deburr.core.errors import DeburrError

REPLY = "deburr.reply"


class _Prompt(NamedTuple):
    question: str
    choices: Sequence[str]
    answer: asyncio.Future[str]


class OpenPrompts:
    def __init__(self) -> None:
        self._open: dict[int, _Prompt] = {}
        self._numbers = itertools.count(1)

    async def wait(self, question: str, choices: Sequence[str]) -> str:
        number = next(self._numbers)
        prompt = _Prompt(question, choices, asyncio.get_running_loop().create_future())
        self._open[number] = prompt
        try:
            return await prompt.answer
        finally:
            del self._open[number]

    def reply(self, choice: str, number: int | None) -> None:
        """Without a number, it answers the latest question."""
        prompt = self._open.get(max(self._open, default=0) if number is None else number)
        if prompt is None or prompt.answer.done():
            raise DeburrError("that question is no longer open")
        if choice not in prompt.choices:
            raise DeburrError(f"the answer must be one of: {', '.join(prompt.choices)}")
        prompt.answer.set_result(choice)

    def actions(self) -> Iterator[types.CodeAction]:
        for number, prompt in reversed(self._open.items()):
            for choice in prompt.choices:
                title = f"{choice} · {prompt.question.splitlines()[0]}"
                command = types.Command(title=title, command=REPLY, arguments=[choice, number])
                yield types.CodeAction(title, kind=types.CodeActionKind.QuickFix, command=command)
