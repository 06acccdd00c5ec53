"""A loopback server that speaks the streamed Messages API to the real SDK."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    text: str = ""
    status: int = 200
    stop_reason: str | None = "end_turn"
    # The reply waits until this is set.
    held: threading.Event | None = None


def code(source, **options):
    return Reply(f"Here it is.\n\n```python\n{source}```\n", **options)


def _events(reply):
    usage = {"input_tokens": 100, "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": []}
    yield {"type": "message_start", "message": {**message, "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    delta = {"type": "text_delta", "text": reply.text}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    if reply.stop_reason:
        yield {"type": "content_block_stop", "index": 0}
        delta = {"stop_reason": reply.stop_reason}
        yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": 50}}
        yield {"type": "message_stop"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        reply = server.replies[min(len(server.requests), len(server.replies)) - 1]
        if reply.held:
            reply.held.wait(120)
        if reply.status == 200:
            kind = "text/event-stream"
            body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _events(reply))
        else:
            kind = "application/json"
            body = json.dumps({"type": "error", "error": {"type": "error", "message": reply.text}})
        with suppress(ConnectionError):
            self.send_response(reply.status)
            self.send_header("content-type", kind)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *arguments):
        """Keeps the tests' output clean."""


class ModelServer(ThreadingHTTPServer):
    """Gives its `replies` in order, and then the last one again."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.requests = [Reply()], []

    def prompt(self, index):
        return self.requests[index]["messages"][0]["content"]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        for reply in self.replies:
            if reply.held:
                reply.held.set()
        self.shutdown()
        self.server_close()
