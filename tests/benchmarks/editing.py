"""The speed benchmark's typist, who drives the real server."""

import asyncio
import re
import shutil
import statistics
import time
from pathlib import Path

from benchmarks.timing import show
from deburr.core.source import Source
from deburr.languages.common.parsing import parse
from deburr.languages.python.spec import PYTHON
from support.editor import open_editor

EDITED = "django/db/models/query.py"
ANCHOR = "        clone = self._chain()\n"
TYPED = "total = self.query.count_rows(transaction.atomic, limit=3) or exceptions.FieldError"
USES = "\nfrom {0}._added import added\nfrom {0} import _spare\nprint(added, _spare.kept)\n"
PAUSE_SECONDS = 0.1
LONGEST_WAIT_SECONDS = 150
EDITS = 20_000


async def until(condition):
    """In milliseconds."""
    start = time.perf_counter()
    while not condition():
        assert time.perf_counter() - start < LONGEST_WAIT_SECONDS, "the server's answer never came"
        await asyncio.sleep(0.001)
    return (time.perf_counter() - start) * 1000


def spread(taken):
    p95 = statistics.quantiles(taken, n=20, method="inclusive")[-1]
    return f"{statistics.median(taken):.0f} ms median, {p95:.0f} ms p95"


async def typed(editor, path, old, new):
    editor.type(path, old, new)
    return await until(lambda: editor.latest(path) is not None)


async def scanned(editor):
    await until(lambda: len({sent.uri for sent in editor.published}) > 1)
    await asyncio.sleep(3)


async def keystrokes(editor, path):
    taken, line = [], f"{ANCHOR}        "
    editor.type(path, ANCHOR, f"{line}\n")
    for character in TYPED:
        await asyncio.sleep(PAUSE_SECONDS)
        taken.append(await typed(editor, path, f"{line}\n", f"{(line := line + character)}\n"))
    source, parses = Source(editor.texts[path].encode()), []
    for _ in range(9):
        start = time.perf_counter()
        parse(PYTHON, source)
        parses.append((time.perf_counter() - start) * 1000)
    show("keystroke", f"{spread(taken)}; a fresh parse takes {min(parses):.0f} ms")


def beside(path, name):
    """In Django it is in `utils`, away from the models, which are loaded by computed names."""
    return f"{path.rpartition('/')[0].replace('db/models', 'utils')}/{name}"


def add_helpers(project, path):
    project.write(f"#- {beside(path, '_spare.py')}\nkept = 1\ndef spare_helper():\n    return 1\n")
    project.write(f"#- {beside(path, '_added.py')}\nadded = 1\n")
    package = ".".join(beside(path, "").split("/")[-3:-1])
    project.append(path, USES.format(package))


async def time_changes(project, path):
    add_helpers(project, path)
    async with open_editor(project) as editor:
        editor.open(path)
        await scanned(editor)
        if ANCHOR in editor.texts[path]:
            await keystrokes(editor, path)
        await other_files(editor, path)
        await new_files(editor, project, path)


async def requests(editor, done):
    """Hover and code actions by turns."""
    taken = []
    while not done():
        diagnostic = await editor.finds(EDITED, "complexity")
        for ask in (
            editor.hover(EDITED, diagnostic.range.start),
            editor.actions(EDITED, diagnostic),
        ):
            start = time.perf_counter()
            await ask
            taken.append((time.perf_counter() - start) * 1000)
        await asyncio.sleep(PAUSE_SECONDS / 2)
    return spread(taken)


async def other_files(editor, path):
    """The only use of another file's function comes and goes."""
    taken, helper = [], beside(path, "_spare.py")
    without, with_use = "_spare.kept)", "_spare.kept, _spare.spare_helper)"
    for old, new in [(without, with_use), (with_use, without)] * 10:
        await asyncio.sleep(5 * PAUSE_SECONDS)
        editor.type(path, old, new)
        taken.append(await until(lambda new=new: bool(editor.latest(helper)) == (new == without)))
    show("to other files", spread(taken))


async def new_files(editor, project, path):
    """A file with the only use of another file's function is created and deleted by turns."""
    taken, added, helper = [], beside(path, "_added.py"), beside(path, "_spare.py")
    # After a scan, only the worst of the unopened files get diagnostics.
    editor.open(helper)
    await until(lambda: editor.latest(helper))
    (project.root / added).unlink()
    editor.report_changed(added)
    for exists in [True, False] * 10:
        await asyncio.sleep(10 * PAUSE_SECONDS)
        if exists:
            project.write(f"#- {added}\nfrom ._spare import spare_helper\nadded = spare_helper()\n")
        else:
            (project.root / added).unlink()
        editor.report_changed(added)
        taken.append(await until(lambda exists=exists: bool(editor.latest(helper)) != exists))
    show("a new or deleted file", spread(taken))


async def memory(editor):
    status = Path(f"/proc/{editor.client._server.pid}/status")
    sizes = []
    for number in range(EDITS + 1):
        if number % (EDITS // 4) == 0:
            sizes.append(int(re.search(r"VmRSS:\s*(\d+)", status.read_text())[1]) // 1024)
        start = editor.texts[EDITED].index("count_rows") + len("count_rows")
        end = editor.texts[EDITED].index("(", start)
        editor.replace(EDITED, start, end, str(number))
        if number % 5 == 0:
            await until(lambda: editor.latest(EDITED) is not None)
            del editor.published[:-50]
    show(f"memory over {EDITS:,} edits", f"{', '.join(map(str, sizes))} MB")


async def time_session(project):
    add_helpers(project, EDITED)
    shutil.rmtree(project.root / ".deburr", ignore_errors=True)
    start = time.perf_counter()
    async with open_editor(project) as editor:
        editor.open(EDITED)
        await until(lambda: editor.latest(EDITED))
        show("first diagnostics, no cache", f"{time.perf_counter() - start:.2f} s")
        wide = asyncio.create_task(scanned(editor))
        show("requests during the scan", await requests(editor, wide.done))
        goal = editor.command("deburr.runGoal", {"noModel": True, "dryRun": True})
        show("requests during a goal", await requests(editor, goal.done))
        await keystrokes(editor, EDITED)
        await other_files(editor, EDITED)
        await new_files(editor, project, EDITED)
        await memory(editor)
