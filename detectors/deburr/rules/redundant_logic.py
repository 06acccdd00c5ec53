"""`redundant-logic`: a choice or a handler that makes no difference."""

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.sightings import Sign
from deburr.rules.detector import Detector, Example, FileData, Loss
from deburr.rules.reporting import finding, mended_or, plan_mends, sighted

_RULES = (
    r"SIM(?:103|114|21[01])|RUF034|TRY(?:203|302)|try-except-raise|W0706|simplifiable-if|R17(?:03|19)"
    r"|(?i:useless-?(?:catch|ternary))|unneeded-ternary|duplicated-branches|needless_bool"
    r"|if_same_then_else|S1008|gosimple|dupBranchBody|gocritic"
)
_FAULTS = {
    Sign.BOOLEAN_BRANCHES: ("branches in `{}` only spell out their condition", 0.2),
    Sign.SAME_BRANCHES: ("both branches in `{}` are the same, so the condition does nothing", 0.5),
    Sign.RETHROW: ("a handler in `{}` only throws the error again", 0.25),
}


def detect_redundant_logic(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        finding(one, message.format(one.symbol), mended_or(one, Fix.MODEL), severity)
        for one in sighted(data, _FAULTS, _RULES)
        for message, severity in [_FAULTS[one.sign]]
    ]


REDUNDANT_LOGIC = Detector(
    name="redundant-logic",
    tier=2,
    category="structure",
    why="A reader looks for a difference that is not there, or one was meant and is missing.",
    how="Use the condition as the value, keep one of the equal branches, or drop the handler.",
    detect=detect_redundant_logic,
    finds="Branches that only give true and false, branches that are the same, and a handler "
    "that only rethrows.",
    spares="The last of a chain of cases or a row of checks; branches that have a comment or "
    "narrow a type; a rethrow that keeps an error from a later handler.",
    fixed_by="Mechanical, or else the model. It is safe where the types are certain.",
    example=Example(
        before="def is_set(value):\n    if value is not None:\n        return True\n    else:\n"
        "        return False\n\n\nprint(is_set(20))\n",
        after="def is_set(value):\n    return value is not None\n\n\nprint(is_set(20))\n",
    ),
    may_lose=frozenset({Loss.ERRORS, Loss.PARAMETER_USES, Loss.STRINGS}),
    plan_fix=plan_mends,
)
