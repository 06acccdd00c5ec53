"""The commands that read the findings and decide about them."""

from argparse import ArgumentParser

from deburr.cli.grammar.options import AddCommand, number

_REF = "a git ref; `main...` is where this branch left main"


def add_commands(command: AddCommand) -> None:
    _add_readers(command)
    _add_plan(command)
    _add_decisions(command)


def _formats(command: ArgumentParser, *others: str) -> ArgumentParser:
    command.add_argument("--format", choices=["text", "json", *others], default="text")
    return command


def _add_limit(command: ArgumentParser, of: str) -> None:
    summary = f"list only N {of}; 0 lists all, as when piped"
    command.add_argument("--limit", type=number(int, 0), metavar="N", help=summary)


def _add_readers(command: AddCommand) -> None:
    scan = command("scan", "list the findings and the score", "deburr.cli.scan:scan")
    add = _formats(scan, "sarif", "github").add_argument
    add("--all", action="store_true", help="add doubtful, declined and past findings")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add("--since", metavar="REF", help=f"only what is new or worse than at {_REF}")
    _add_limit(scan, "clusters of each kind")

    _formats(command("status", "show the scores, their gap and trend", "deburr.cli.status:status"))

    gate = command("gate", "fail if strict debt rose since a git ref", "deburr.cli.gate:gate")
    add = _formats(gate, "sarif", "github").add_argument
    add("--since", required=True, metavar="REF", help=_REF)
    add("--tracked", action="store_true", help="leave out the files that git does not track")

    review = command("review", "have the model review the code", "deburr.cli.review:review")
    add = _formats(review).add_argument
    add("paths", nargs="*", metavar="PATH", help="by default all, the most indebted first")
    add("--max-tokens", type=number(int, 0), metavar="N", help="default: 200,000")

    report = command("report", "write the report as one HTML page", "deburr.cli.report:report")
    report.add_argument("-o", "--output", metavar="FILE", help="default: .deburr/report.html")


def _add_plan(command: AddCommand) -> None:
    upcoming = command("next", "show the cluster to fix next", "deburr.cli.next:next_cluster")
    add = _formats(upcoming, "prompt", "brief").add_argument
    add("--bugs", action="store_true", help="only probable bugs")
    add("--path", dest="paths", action="append", metavar="P", help="only this file or folder")
    add("--detector", dest="detectors", action="append", metavar="D", help="only this detector")

    show = command("show", "show a finding, and how it is weighed", "deburr.cli.next:show_target")
    _formats(show, "prompt").add_argument("target", metavar="ID|CLUSTER")

    plan = command("plan", "list, reorder, start and finish the queue", "deburr.cli.plan:plan")
    add = _formats(plan).add_argument
    actions = ["list", "move", "reset", "start", "done", "block", "todo"]
    add("action", nargs="?", choices=actions, default="list", help="`reset` undoes a move")
    add("target", nargs="?", metavar="ID|CLUSTER")
    add("position", nargs="?", type=number(int, 1), metavar="N", help="for `move`; by default 1")
    add("--reason", metavar="TEXT", help="for `block`")
    _add_limit(plan, "clusters")


def _add_decisions(command: AddCommand) -> None:
    wontfix = command("wontfix", "decline a finding", "deburr.cli.scan:wontfix")
    wontfix.add_argument("id", metavar="ID")
    wontfix.add_argument("--reason", required=True, metavar="TEXT")
    reopen = command(
        "reopen", "take back a wontfix, or unblock a finding", "deburr.cli.scan:reopen"
    )
    reopen.add_argument("id", metavar="ID")
    scope = command(
        "accept-scope",
        "drop the stale findings after an honest change of scope",
        "deburr.cli.scan:accept_scope",
    )
    scope.add_argument("--reason", required=True, metavar="TEXT")
