"""One module for each command, listed in `deburr.cli.arguments`.

Each has a `DESCRIPTION`, `EXAMPLES`, `add_arguments(parser)` and `run(arguments)`, which returns
the exit status.
"""
