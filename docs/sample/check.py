"""The sample's test. The goal keeps a fix only if this still passes."""

import subprocess
import sys

if __name__ == "__main__":
    assert subprocess.check_output([sys.executable, "main.py"], text=True) == "3 x scone: $16.47\n"
