"""The command line in this process, which saves its start."""

import contextlib
import io
import json

from deburr.cli.main import main


def command(project, *arguments, status=0):
    """All that it printed."""
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        code = main(["-C", str(project.root), *arguments])
    assert code == status, output.getvalue()
    return output.getvalue()


def command_json(project, *arguments, status=0):
    return json.loads(command(project, *arguments, "--format", "json", status=status))
