import threading

from lsprotocol import types

from support.editor import embedded_editor, eventually
from support.model_server import Reply, answer

CARTS = """
    #- main.py
    from carts import get_total

    print(get_total([]), "not under review")
    #- carts.py
    def get_total(cart):
        cart.clear()
        return 0
"""
REMARK = {"kind": "misleading-name", "line": 2, "quote": "cart.clear()", "why": "W", "how": "H"}


def review(editor, path):
    return editor.command("deburr.reviewFile", editor.uri(path))


async def test_a_review_sends_one_file_and_its_remark_becomes_a_diagnostic(project, model):
    model.replies = [answer(remarks=[REMARK | {"message": "a getter empties the cart"}])]
    async with embedded_editor(project.write(CARTS)) as editor:
        editor.open("carts.py")
        assert (await review(editor, "carts.py"))["added"] == 1
        found = await editor.finds("carts.py", "review")
        assert "1 new finding" in editor.messages[-1]
        assert "a getter empties the cart" in found.message
        assert "matters.** W" in await editor.hover("carts.py", found.range.start)
        editor.type("carts.py", "def ", "# mine\ndef ")
        assert (await editor.finds("carts.py", "review")).range.start.line == 2
        assert "save carts.py first" in (await review(editor, "carts.py"))["error"]
    assert len(model.requests) == 1 and "not under review" not in model.prompt(0)


async def test_a_review_says_what_stands_in_its_way(project, model, monkeypatch):
    model.replies = [Reply(status=401)]
    async with embedded_editor(project.write(CARTS)) as editor:
        assert "only a source file" in (await review(editor, "notes.txt"))["error"]
        editor.open("carts.py")
        assert (await review(editor, "carts.py"))["blocked"]
        assert "deburr.setKey" in editor.messages[-1]
        monkeypatch.delenv("ANTHROPIC_API_KEY")
        await review(editor, "carts.py")
        assert "No model is set up" in editor.messages[-1]


async def test_a_review_can_be_cancelled(project, model):
    model.replies = [Reply(held=threading.Event())]
    async with embedded_editor(project.write(CARTS)) as editor:
        editor.open("carts.py")
        reviewing = review(editor, "carts.py")
        await eventually(lambda: model.requests)
        [token] = editor.client.progress_reports
        editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
        assert await reviewing is None
