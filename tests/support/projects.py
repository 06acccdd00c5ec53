"""A project on disk, and the real command run in it."""

import json
import subprocess
import time
from pathlib import Path

from support.annotated import split_files
from support.forks import run_deburr

REPOSITORY = Path(__file__).parents[2]

CHAIN = """
    #- main.py
    from tools import greet, shout


    def unused():
        return shout("a")


    if __name__ == "__main__":
        print(greet("you"))
    #- tools.py
    import string


    def greet(name):
        return f"hello {name}"


    def shout(text):
        return capitals(text) + "!"


    def capitals(text):
        return string.capwords(text)
"""
CHAIN_REMOVED = {
    "main.py": b"from tools import greet\n\n\n"
    b'if __name__ == "__main__":\n    print(greet("you"))\n',
    "tools.py": b'def greet(name):\n    return f"hello {name}"\n',
}

TANGLE = """
    #- main.py
    def grade(a, b, c):
        if a:
            if b:
                if c:
                    if a > b:
                        if b > c:
                            if c > 1:
                                return "top"
        return "plain"


    if __name__ == "__main__":
        assert grade(4, 3, 2) == "top" and grade(1, 2, 3) == "plain"
"""
SWALLOWS = """def read(store):
    try:
        store.save(1)
    except Exception:
        pass


print(read)
"""
UNTANGLED = """def grade(a, b, c):
    if a and b and c and a > b > c > 1:
        return "top"
    return "plain"
"""


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir(exist_ok=True)

    def write(self, text):
        for path, source in split_files(text).items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(source.encode())
        return self

    def read(self, path):
        return (self.root / path).read_text("utf-8")

    def append(self, path, text):
        (self.root / path).write_bytes((self.read(path) + text).encode())

    def files(self):
        paths = (path.relative_to(self.root) for path in self.root.rglob("*") if path.is_file())
        return {
            path.as_posix(): (self.root / path).read_bytes()
            for path in paths
            if path.parts[0] not in (".deburr", ".git")
        }

    def start(self, *arguments):
        return subprocess.Popen(
            ["deburr", *arguments], cwd=self.root, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def run(self, *arguments, status=0, fresh=False):
        """A test of what an interpreter does as it starts needs a `fresh` one."""
        done = run_deburr(arguments, self.root, fresh=fresh)
        assert "Traceback" not in done.stderr, done.stderr
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def scan(self, *arguments):
        return json.loads(self.run("scan", "--format", "json", *arguments).stdout)

    def symbols(self):
        return sorted(finding["symbol"] for finding in self.scan()["findings"])

    def goal(self, *arguments, status=0):
        return json.loads(self.run("goal", "--format", "json", *arguments, status=status).stdout)
