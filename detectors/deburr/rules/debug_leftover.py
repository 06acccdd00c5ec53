"""`debug-leftover`: a call that stops the program in a debugger."""

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.sightings import Sign
from deburr.core.zone import Zone
from deburr.rules.detector import EVERY_LOUD_ZONE, Detector, Example, FileData, Loss
from deburr.rules.reporting import finding, mended_or, plan_mends, sighted

_RULES = r"T100|[dD]ebugger|dbg_macro|forgotten-debug|W1515|forbidigo"


def detect_debug_leftover(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        finding(one, f"`{one.detail}` is left in `{one.symbol}`", mended_or(one, Fix.MODEL), 0.6)
        for one in sighted(data, {Sign.DEBUGGER}, _RULES)
        if not any(function.symbol == one.detail for function in data.facts.functions)
        # An example shows its values with the likes of `dbg!`.
        if not (data.zone is Zone.EXAMPLE and one.detail.endswith("!"))
    ]


DEBUG_LEFTOVER = Detector(
    name="debug-leftover",
    tier=1,
    category="unused",
    why="It halts the program, or fills its output, wherever that next runs.",
    how="Delete the call, and keep any value that it passes on.",
    detect=detect_debug_leftover,
    zones=EVERY_LOUD_ZONE,
    unnecessary=True,
    finds="A debugger call: `breakpoint()`, `pdb.set_trace()`, `debugger`, `dbg!`, "
    "`runtime.Breakpoint()`.",
    spares="`print`, `console.log` and other output; a call in a function, or under a condition, "
    "that is named for debugging; a function of that name which the file defines.",
    fixed_by="Mechanical. An `if` that held only the call goes with it.",
    example=Example(
        before="def total(costs):\n    breakpoint()\n    return sum(costs)\n\n\n"
        "print(total([1]))\n",
        after="def total(costs):\n    return sum(costs)\n\n\nprint(total([1]))\n",
    ),
    may_lose=frozenset({Loss.CALLS, Loss.STRINGS, Loss.PARAMETER_USES}),
    plan_fix=plan_mends,
)
