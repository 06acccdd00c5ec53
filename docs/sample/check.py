"""The sample's test. The goal keeps a fix only if this still passes."""

import io
from contextlib import redirect_stdout

from main import main

if __name__ == "__main__":
    with redirect_stdout(io.StringIO()) as printed:
        main()
    assert printed.getvalue() == "3 x scone: $16.47\n"
