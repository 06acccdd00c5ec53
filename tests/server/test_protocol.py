"""Malformed, out-of-order and cancelled messages, as bytes."""

import asyncio
import json
import random
import subprocess
import threading

from deburr.server.factory import DeburrServer
from support.editor import connect, eventually
from support.model_server import code
from support.projects import TANGLE, UNTANGLED

PARSE, REQUEST, METHOD, PARAMS, TOO_EARLY, CANCELLED = (
    -32700,
    -32600,
    -32601,
    -32602,
    -32002,
    -32800,
)
EXECUTE = "workspace/executeCommand"
NOWHERE = {"textDocument": {"uri": "file:///no.py"}, "position": {"line": 0, "character": 0}}


def message(method, params=None, **more):
    return {"jsonrpc": "2.0", "method": method, "params": params, **more}


class Wire:
    def __init__(self):
        self.server, self.heard, self._last_id = DeburrServer(), [], 0
        connect(self.server.protocol, lambda body: self.heard.append(json.loads(body)))

    def send(self, data):
        self.server.protocol.receive(data if isinstance(data, bytes) else json.dumps(data).encode())

    async def answer(self, identifier):
        def find():
            answers = (m for m in self.heard if "method" not in m and m["id"] == identifier)
            return next(answers, None)

        self.heard.remove(found := await eventually(find))
        return found["error"]["code"] if "error" in found else found["result"]

    async def ask(self, method, params=None):
        self._last_id += 1
        self.send(message(method, params, id=self._last_id))
        return await self.answer(self._last_id)

    async def start(self, project):
        await self.ask("initialize", {"capabilities": {}, "rootUri": project.root.as_uri()})
        self.send(message("initialized", {}))
        return self


async def test_messages_out_of_turn_are_refused(project):
    wire = Wire()
    assert await wire.ask("textDocument/hover", NOWHERE) == TOO_EARLY
    assert await wire.ask("initialize", {}) == PARAMS
    bad = {"capabilities": {}, "initializationOptions": {"maxUnopened": "many"}}
    assert await wire.ask("initialize", bad) == PARAMS
    await wire.start(project)
    assert await wire.ask("initialize", {"capabilities": {}}) == REQUEST
    assert await wire.ask("textDocument/hover", NOWHERE) is None
    assert await wire.ask("shutdown") is None
    assert await wire.ask("textDocument/hover", NOWHERE) == REQUEST


async def test_each_malformed_request_gets_its_error_and_the_server_carries_on(project):
    wire = await Wire().start(project)
    for body, identifier, error in [
        (b"{", None, PARSE),
        (b"\xff\xfe\xfd", None, PARSE),
        (b"[" * 100_000, None, PARSE),
        (b"[]", None, REQUEST),
        ({"id": 70, "method": "shutdown"}, 70, REQUEST),
        (message(5, id=71), 71, REQUEST),
        (message("shutdown", id=[1]), None, REQUEST),
        (message("textDocument/didSave", NOWHERE, id="a"), "a", REQUEST),
    ]:
        wire.send(body)
        assert await wire.answer(identifier) == error
    for method, params, error in [
        ("no/such", {}, METHOD),
        ("textDocument/rename", {}, METHOD),
        ("textDocument/hover", {"position": 1}, PARAMS),
        ("textDocument/hover", {**NOWHERE, "position": {"line": -1, "character": 0}}, PARAMS),
        (EXECUTE, {"command": "deburr.nothing"}, PARAMS),
        (EXECUTE, {"command": "deburr.fixCluster"}, PARAMS),
        (EXECUTE, {"command": "deburr.fixCluster", "arguments": [7]}, PARAMS),
        (EXECUTE, {"command": "deburr.status", "arguments": [1]}, PARAMS),
        (EXECUTE, {"command": "deburr.runGoal", "arguments": [{"maxTurn": 1}]}, PARAMS),
    ]:
        assert await wire.ask(method, params) == error
    assert await wire.ask(EXECUTE, {"command": "deburr.queue"}) == []
    wire.server.end()


def damaged(value, chance):
    if chance.random() < 0.08:
        return chance.choice([None, -1, 2**40, 1.5, True, "", "\ud800", "file:///\0", [], {}, [[]]])
    if isinstance(value, dict):
        return {key: damaged(v, chance) for key, v in value.items() if chance.random() > 0.03}
    return [damaged(item, chance) for item in value] if isinstance(value, list) else value


async def test_every_damaged_request_is_answered_and_none_with_an_internal_error(project):
    wire, chance = await Wire().start(project.write(TANGLE)), random.Random(1)
    document = {"uri": (project.root / "main.py").as_uri(), "version": 1, "languageId": "python"}
    place = {"start": {"line": 0, "character": 5}, "end": {"line": 99, "character": 99}}
    params = {
        "textDocument": {**document, "text": project.read("main.py")},
        "contentChanges": [{"range": place, "text": "é(\n"}],
        "position": place["start"],
        "range": place,
        "context": {"diagnostics": [], "only": ["quickfix"]},
    }
    for _ in range(300):
        change = chance.choice(["didOpen", "didOpen", "didChange", "didClose"])
        wire.send(message(f"textDocument/{change}", damaged(params, chance)))
        request = chance.choice(["hover", "codeAction", "codeLens"])
        answer = await wire.ask(f"textDocument/{request}", damaged(params, chance))
        assert answer == PARAMS or not isinstance(answer, int)
    wire.send(message("textDocument/didOpen", params))
    assert len(await wire.ask(EXECUTE, {"command": "deburr.queue"})) == 1
    wire.server.end()


async def test_a_cancelled_command_is_answered_and_applies_nothing(project, model):
    model.replies = [code(UNTANGLED, held=threading.Event())]
    wire = await Wire().start(project.write(TANGLE))
    [cluster] = await wire.ask(EXECUTE, {"command": "deburr.queue"})
    fix = {"command": "deburr.fixCluster", "arguments": [cluster["name"]]}
    wire.send(message(EXECUTE, fix, id="slow"))
    await eventually(lambda: model.requests)
    for identifier in ("unknown", "slow"):
        wire.send(message("$/cancelRequest", {"id": identifier}))
    assert await wire.answer("slow") == CANCELLED
    model.replies[0].held.set()
    await wire.ask(EXECUTE, {"command": "deburr.queue"})
    assert "workspace/applyEdit" not in [sent.get("method") for sent in wire.heard]
    wire.server.end()


async def test_the_process_survives_bad_framing_and_ends_with_its_input():
    def framed(data, header="Content-Length: {}"):
        body = json.dumps(data).encode()
        return f"{header.format(len(body))}\r\n\r\n".encode() + body

    stream = [
        b"noise\r\n\r\nContent-Length: x\r\n\r\n",
        framed(message("shutdown", id=1), "Content-Length: 9"),
        framed(message("initialize", {"capabilities": {}}, id=2), "content-length:{}\r\nX: y"),
    ]
    done = await asyncio.to_thread(
        subprocess.run, ["deburr", "server"], input=b"".join(stream), capture_output=True
    )
    assert str(PARSE).encode() in done.stdout and b'"hoverProvider"' in done.stdout
    assert (done.returncode, done.stderr) == (1, b"")
