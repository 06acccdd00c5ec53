"""`deburr server`."""

from argparse import Namespace

from deburr.server.stdio import serve


def serve_stdio(arguments: Namespace) -> int:
    serve()
