"""`deburr server`."""

from argparse import ArgumentParser, Namespace

DESCRIPTION = """\
Runs the language server on standard input and output. Your editor starts this
command.
"""
EXAMPLES = """\
deburr server
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="ignored; some clients pass it")


def run(arguments: Namespace) -> int:
    # Imported here, so that `--help` does not load pygls.
    from deburr.server.stdio import serve

    serve()
