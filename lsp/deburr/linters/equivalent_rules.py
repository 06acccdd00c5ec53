"""Which rules of well-known linters report the same problem as one of deburr's detectors."""

import re
from functools import lru_cache

_UNUSED = "unused-import unused-variable dead-code unused-export"
# Each row: the detectors, then the rules, without the prefix of a plugin.
_EQUIVALENTS = [
    (frozenset(detectors.split()), re.compile(rules, re.VERBOSE | re.IGNORECASE))
    for detectors, rules in [
        (
            _UNUSED,
            r"""F401 | F841 | RUF059 | W061[12] | W0238 | U1000 | SC2034 | dead_code | unused
            | (no-)?unused[-_]?(imports?|vars|(local)?variables?|private[\w-]*|modules)""",
        ),
        (f"{_UNUSED} shadowed-definition", r"F811 | E0102 | no-redeclare | no-dupe-class-members"),
        ("unreachable-code", r"(PL)?W0101 | SC2317 | (no-)?unreachable([-_]code)?"),
        (
            "complexity",
            r"""C901 | (PL)?R09(1[1-57]) | (PL)?R1702
            | max-(depth|params|statements|lines-per-function)
            | (cognitive|cyclomatic)?[-_]?complexity | gocyclo | gocognit | funlen""",
        ),
        ("import-cycle", r"R0401 | no-cycle"),
        ("debug-leftover", r"T100 | W1515 | no-debugger | dbg_macro"),
        ("commented-out-code", r"ERA001 | E800 | no-commented-code | S125"),
        (
            "redundant-logic",
            r"""SIM(103|114|210|211) | RUF034 | TRY(203|302) | (PL)?R17(03|19) | W0706
            | no-useless-catch | no-unneeded-ternary | no-all-duplicated-branches
            | prefer-single-boolean-return | needless_bool | if_same_then_else""",
        ),
        ("naming", r"N8\d\d | C0103 | camelcase | naming-convention | non_\w+_case\w*"),
        ("undefined-name", r"F82[12] | E0602 | no-undef | jsx-no-undef"),
        ("unresolved-import", r"E0401 | E0611 | no-unresolved | no-missing-(import|require)"),
        (
            "swallowed-error",
            r"E722 | BLE001 | [SB]11[02] | SIM105 | W07(02|03|18) | no-empty | EmptyCatchBlock",
        ),
        ("hollow-test", r"expect-expect | assertions-in-tests"),
        ("hardcoded-secret", r"[SB]10[567] | G101 | no-secrets | no-hardcoded-\w+"),
        ("duplicate-code leftover-version", r"R0801 | no-identical-functions | dupl"),
    ]
]


@lru_cache(maxsize=4096)
def equivalent_detectors(rule: str) -> frozenset[str]:
    name = re.split("[/:]", rule)[-1]
    return next((found for found, rules in _EQUIVALENTS if rules.fullmatch(name)), frozenset())


def asks_for_deletion(rule: str) -> bool:
    return "dead-code" in equivalent_detectors(rule)


def names_a_secret(rule: str) -> bool:
    return "hardcoded-secret" in equivalent_detectors(rule) or bool(
        re.search(r"(?i)secret|passw|credential|api.?key|private.?key", rule)
    )
