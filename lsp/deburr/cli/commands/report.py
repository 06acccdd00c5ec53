"""`deburr report`."""

from argparse import ArgumentParser, Namespace

from deburr.cli.exit_status import ExitStatus
from deburr.cli.scanning import scanned
from deburr.cli.terminal import show
from deburr.report.html.page import report_page
from deburr.system.storage import data_folder, replace_file

DESCRIPTION = """\
Writes one self-contained HTML page with the scores, a map of the debt, the
trend, the import cycles, the queue and past runs.
"""
EXAMPLES = """\
deburr report
deburr report -o report.html
"""

_NAME = "report.html"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="default: .deburr/report.html")


def run(arguments: Namespace) -> int:
    root, found = scanned(arguments)
    page = report_page(root, found).encode(errors="replace")
    if arguments.output:
        path = arguments.folder / arguments.output
        path.write_bytes(page)
    else:
        replace_file(path := data_folder(root) / _NAME, page)
    show([f"Wrote {path.resolve()}"])
    return ExitStatus.OK
