"""A loopback server that speaks the streamed Messages API to the real SDK.

    model.replies = [code(FUNCTION), edit("a.py", "old", "new") + create("b.py", "text")]
    model.small_replies = [tool_call("read_file", path="a.py"), answer(met=True)]
    model.verdicts = [veto("it drops a branch")]

`replies` are the large model's, `verdicts` those of the judge of fixes, who approves by default,
and `small_replies` the small model's to any other question. Each list is given in order, and then
its last again. An entry may be a function from the request's prompt to a reply.
"""

import json
import os
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from deburr.model.settings import DEFAULT_SMALL_MODEL


@dataclass
class Reply:
    text: str = ""
    status: int = 200
    stop_reason: str | None = "end_turn"
    # The reply waits until this is set.
    held: threading.Event | None = None
    # The name of a tool to call, and its arguments.
    tool: tuple[str, dict] | None = None
    # The type and the code of an error. With status 200 it comes in mid-stream.
    error: str = ""
    error_code: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    # Sent in place of a message; and whether the connection is cut half way through.
    page: str = ""
    cut: bool = False
    tokens: tuple[int, int] = (100, 50)
    # The text is sent as a thinking block.
    is_thought: bool = False

    def __add__(self, other):
        return replace(self, text=f"{self.text}\n{other.text}")


def _fenced(text):
    return f"````\n{text.removesuffix(chr(10))}\n````\n" if text else "````\n````\n"


def code(source, **options):
    """The function that the finding is in, with any new helpers and imports."""
    return Reply(f"Here it is.\n\n```python\n{source}```\n", **options)


def rewrite(path, source):
    return Reply(f"REWRITE {path}\n{_fenced(source)}")


def edit(path, old, new):
    return Reply(f"EDIT {path}\n{_fenced(old)}{_fenced(new)}")


def create(path, text):
    return Reply(f"CREATE {path}\n{_fenced(text)}")


def answer(**fields):
    """For `Model.ask_for`."""
    return Reply(json.dumps(fields))


def tool_call(name, **arguments):
    return Reply(stop_reason="tool_use", tool=(name, arguments))


def approve():
    return replace(answer(reason="the same results", behaviour_kept=True), tokens=(20, 5))


def veto(reason):
    return replace(answer(reason=reason, behaviour_kept=False), tokens=(20, 5))


def own_environment(url, home):
    """What a program sets to reach this endpoint, and no key or state of the user's."""
    cleared = [name for name in os.environ if name.startswith(("ANTHROPIC_", "DEBURR_", "XDG_"))]
    own = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy", "HOME": str(home)}
    return dict.fromkeys(cleared, "") | own | {"no_proxy": f"127.0.0.1,{os.getenv('no_proxy', '')}"}


def _error(reply):
    details = {"details": {"error_code": reply.error_code}} if reply.error_code else {}
    error = {"type": reply.error or "error", "message": reply.text, **details}
    return {"type": "error", "error": error}


def _events(reply):
    usage = {"input_tokens": reply.tokens[0], "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": []}
    yield {"type": "message_start", "message": {**message, "usage": usage}}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}
    if reply.is_thought:
        block = {"type": "thinking", "thinking": "", "signature": ""}
        delta = {"type": "thinking_delta", "thinking": reply.text}
    if reply.tool:
        block = {"type": "tool_use", "id": "call", "name": reply.tool[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.tool[1])}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    if reply.error:
        yield _error(reply)
    elif reply.stop_reason:
        yield {"type": "content_block_stop", "index": 0}
        delta = {"stop_reason": reply.stop_reason}
        yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": reply.tokens[1]}}
        yield {"type": "message_stop"}


def _body(reply):
    if reply.page:
        return "text/html", reply.page
    if reply.status != 200:
        return "application/json", json.dumps(_error(reply))
    events = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(reply))
    return "text/event-stream", "".join(events)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        key = self.headers["x-api-key"] or self.headers["authorization"]
        self.server.keys.append(key.removeprefix("Bearer "))
        reply = self.server.reply_to(request)
        if reply.held:
            reply.held.wait(120)
        kind, text = _body(reply)
        body = text.encode()
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for header in {
                "content-type": kind,
                "content-length": len(body),
                **reply.headers,
            }.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if reply.cut else body)

    def log_message(self, *arguments):
        """Keeps the tests' output clean."""


class ModelServer(ThreadingHTTPServer):
    """It keeps what it was asked: `requests`, `judged`, `small_requests`, and their `keys`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.verdicts, self.small_replies = [Reply()], [approve()], [Reply()]
        self.requests, self.judged, self.small_requests, self.keys = [], [], [], []
        # If so, it answers the trivial request that tests the set-up, whatever else it does.
        self.is_set_up, self.probes = True, []
        self._lock = threading.Lock()

    def reply_to(self, request):
        if request["messages"][0]["content"] == "Ready?" and self.is_set_up:
            self.probes.append(request)
            return answer(ready=True)
        if "behaviour_kept" in str(request.get("output_config")):
            asked, replies = self.judged, self.verdicts
        elif request["model"] == DEFAULT_SMALL_MODEL:
            asked, replies = self.small_requests, self.small_replies
        else:
            asked, replies = self.requests, self.replies
        with self._lock:
            asked.append(request)
            reply = replies[min(len(asked), len(replies)) - 1]
        reply = reply(request["messages"][0]["content"]) if callable(reply) else reply
        if reply.tokens[1] > request["max_tokens"]:
            tokens = reply.tokens[0], request["max_tokens"]
            return replace(reply, stop_reason="max_tokens", tokens=tokens)
        return reply

    def prompt(self, index):
        return self.requests[index]["messages"][0]["content"]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        for reply in (*self.replies, *self.verdicts, *self.small_replies):
            if getattr(reply, "held", None):
                reply.held.set()
        self.shutdown()
        self.server_close()
