"""Runs a goal on the shop against a real `llama-server`, which is to be on the PATH.

A tiny model is a bad fixer and a worse judge. The goal must end within its bounds all the same,
with the shop's tests green.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from support import shop
from support.model_server import own_environment
from support.projects import Project, wait_for

MINUTES, TURNS, TOKENS = 4, 4, 20_000
# For taking back a fix that was cut short, and the last scan.
GRACE_SECONDS = 30


def is_up(url):
    with suppress(OSError):
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/health")
    return None


@contextmanager
def llama_server(model):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c 4096 -n 300 -np 1 -t 1 --temp 0 --api-key dummy"
    command = ["llama-server", "-m", model, *options.split(), "--offline"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            url = f"http://127.0.0.1:{port}"
            wait_for(lambda: server.poll() is not None or is_up(url), 120)
            assert server.poll() is None, f"llama-server could not serve {model}"
            yield url
        finally:
            server.kill()


def main(model):
    with llama_server(model) as url, tempfile.TemporaryDirectory() as folder:
        os.environ.update(own_environment(url, folder))
        project = Project(Path(folder).resolve() / "shop").write(shop.SHOP)
        bounds = f"--max-minutes {MINUTES} --max-turns {TURNS} --max-tokens {TOKENS}".split()
        start = time.monotonic()
        with project.start("goal", "--format=stream-json", "--check", shop.CHECK, *bounds) as goal:
            events = [{**json.loads(line), "at": time.monotonic() - start} for line in goal.stdout]
        result = events.pop()
        # The run's clock does not count the interpreter's start.
        seconds = time.monotonic() - start - events[0]["at"]
        for event in events:
            said = event.get("reason") or event.get("diff", "")
            print(f"{event['at']:4.0f} s  {event['event']} {said}")
        print(f"{result['outcome']} after {seconds:.0f} s, {result['turns']} turns and", end=" ")
        print(f"{result['tokens']:,} tokens: {result['reason']}")
        assert result["outcome"] in ("met", "no-progress", "bound")
        assert 0 < result["tokens"] <= TOKENS and result["turns"] <= TURNS
        assert seconds <= MINUTES * 60 + GRACE_SECONDS
        subprocess.run(shop.CHECK, shell=True, cwd=project.root, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:] or sys.exit("name a GGUF file: make llama GGUF=FILE"))
