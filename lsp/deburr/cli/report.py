"""`deburr report`."""

from argparse import Namespace

from deburr.cli.scan import scanned
from deburr.cli.terminal import show
from deburr.report.html.page import report_page
from deburr.system.storage import data_folder, replace_file

_NAME = "report.html"


def report(arguments: Namespace) -> int:
    root, found = scanned(arguments)
    page = report_page(root, found).encode(errors="replace")
    if arguments.output:
        path = arguments.folder / arguments.output
        path.write_bytes(page)
    else:
        replace_file(path := data_folder(root) / _NAME, page)
    show([f"Wrote {path.resolve()}"])
    return 0
