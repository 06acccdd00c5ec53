"""Stands in, on Windows, for the few POSIX programs that the tests' checks and hooks call."""

import os
import re
import sys
import time


def _cat(*files):
    for file in files or [0]:
        with open(file, "rb") as stream:
            sys.stdout.buffer.write(stream.read())


def _grep(option, pattern, *files):
    assert option == "-q"
    for file in files:
        with open(file, encoding="utf-8") as stream:
            if re.search(pattern, stream.read(), re.MULTILINE):
                return 0
    return 1


def _test(*words):
    *negation, option, path = words
    exists = {"-e": os.path.exists, "-f": os.path.isfile}[option](path)
    return int(exists == bool(negation))


def _touch(*files):
    for file in files:
        open(file, "ab").close()


_TOOLS = {
    "cat": _cat,
    "false": lambda *_: 1,
    "grep": _grep,
    "sleep": lambda seconds: time.sleep(float(seconds)),
    "test": _test,
    "touch": _touch,
    "true": lambda *_: 0,
}


def install(folder):
    for name in _TOOLS:
        (folder / f"{name}.cmd").write_text(f'@"{sys.executable}" -I -S "{__file__}" {name} %*\n')


if __name__ == "__main__":
    sys.exit(_TOOLS[sys.argv[1]](*sys.argv[2:]))
