"""Random edits, saves and goals, after which the editor must show what a cold scan finds."""

import ast
import asyncio
import random
import re
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from deburr.tracking.scan import open_disk, scan
from support.editor import embedded_editor, eventually, open_editor
from support.processes import serving

FILES = [f"part{number}.py" for number in range(6)]
LINES = [
    "import os\n",
    "import part{file}\n",
    "from part{file} import step{name}\n",
    "print(step{name}('é😀'))\n",
    "part{file}.step{name}(os)\n",
    "LIMIT{name} = {file}\n",
    "def step{name}(a):\n    return step{other}(a)\n",
    "def step{name}(a):\n    spare = 1\n    try:\n        a()\n    except:\n        pass\n",
]
MAIN = (
    "".join(f"import {name[:-3]}\n" for name in FILES[:4]) + 'if __name__ == "__main__":\n    0\n'
)


def parses(text):
    with suppress(SyntaxError):
        return bool(ast.parse(text))
    return False


class Typist:
    def __init__(self, editor, seed):
        self.editor, self.chance = editor, random.Random(seed)
        self.edits, self.unsaved, self._good = 0, set(), {}

    def replace(self, path, start, end, text):
        self.editor.replace(path, start, end, text)
        self.unsaved.add(path)
        self.edits += 1

    def reload(self):
        """As an editor does with each saved buffer whose file has changed."""
        for path in sorted(self.editor.texts.keys() - self.unsaved):
            if (text := self.editor.project.read(path)) != self.editor.texts[path]:
                self.editor.replace(path, 0, len(self.editor.texts[path]), text)

    def mend(self, path):
        if not parses(text := self.editor.texts[path]):
            self.replace(path, 0, len(text), self._good.get(path, ""))

    def save(self, path):
        self.editor.save(path)
        self.unsaved.discard(path)

    async def write(self, path):
        chance, text = self.chance, self.editor.texts[path]
        if parses(text):
            self._good[path] = text
        starts = [*(line.start() for line in re.finditer(r"^\S", text, re.MULTILINE)), len(text)]
        index, deed = chance.randrange(len(starts)), chance.random()
        at, numbers = starts[index], {key: chance.randrange(6) for key in ("file", "name", "other")}
        line = chance.choice(LINES).format(**numbers)
        if deed < len(text) / 2000:
            self.replace(path, at, starts[min(index + 1, len(starts) - 1)], "")
        elif deed < 0.85:
            self.replace(path, at, at, line)
        elif deed < 0.93:
            self.replace(path, at, at, chance.choice(["(", "'''", "def ", "\x0c"]))
        else:
            for offset, character in enumerate(line, at):
                self.replace(path, offset, offset, character)
                await asyncio.sleep(0.002)

    async def act(self):
        editor, path, deed = self.editor, self.chance.choice(FILES), self.chance.random()
        self.reload()
        if path not in editor.texts:
            editor.open(path)
        elif deed < 0.03:
            editor.close(path)
            self.unsaved.discard(path)
        elif deed < 0.15:
            self.save(path)
        elif deed < 0.35:
            self.mend(path)
        else:
            await self.write(path)
        await asyncio.sleep(self.chance.choice([0, 0.002, 0.02]))


def shown(editor):
    latest = {sent.uri: sent.diagnostics for sent in editor.published}
    return Counter(
        (uri.rpartition("/")[2], d.range.start.line + 1, d.code, d.message.split(" · ", 2)[2])
        for uri, diagnostics in latest.items()
        for d in diagnostics
    )


async def soak(editor, edits, sample=lambda: None):
    typist, goals = Typist(editor, seed=edits), []
    while typist.edits < edits:
        if not goals or goals[-1].done():
            goals.append(editor.command("deburr.runGoal", {"noModel": True}))
            sample()
        await typist.act()
    results = await asyncio.gather(*goals)
    assert not [result for result in results if "died" in result["reason"]]
    for path in FILES:
        typist.reload()
        if path not in editor.texts:
            editor.open(path)
        typist.mend(path)
        typist.save(path)
    editor.close(FILES[0])

    copy = editor.project.root.with_name("copy")
    shutil.copytree(editor.project.root, copy, ignore=shutil.ignore_patterns(".deburr"))
    cold = Counter(
        (f.file, f.line, f.detector, f.message) for f in scan(open_disk(copy)).actionable
    )
    with suppress(TimeoutError):
        await eventually(lambda: shown(editor) == cold)
    assert shown(editor) == cold and len(cold) > 5
    return results


def start(project):
    return project.write(
        "".join(f"#- {name}\nimport os\n" for name in FILES) + f"#- main.py\n{MAIN}"
    )


async def test_a_short_soak(project, caplog):
    async with embedded_editor(start(project), watches=False) as editor:
        await soak(editor, 300)
    assert not [record for record in caplog.records if record.exc_info]


@pytest.mark.long
@pytest.mark.timeout(1800)
async def test_ten_thousand_edits(project):
    sizes = []

    def sample():
        [server] = serving()
        status = Path(f"/proc/{server}/status").read_text()
        sizes.append(int(re.search(r"VmRSS:\s*(\d+)", status)[1]) // 1024)

    async with open_editor(start(project), "utf-8", watches=False) as editor:
        results = await soak(editor, 10_000, sample)
    fixed, warm = sum(result["resolved"] for result in results), sizes[len(sizes) // 2]
    print(f"\n{len(results)} goals fixed {fixed}; the server went from {warm} to {sizes[-1]} MB")
    # Caches of a fixed size are still filling.
    assert fixed and sizes[-1] < 1.15 * warm
