"""Refuses a key or a name that the config does not know, and says which one was likely meant."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import get_args

from deburr.core.checks import ProjectChecks
from deburr.core.errors import DeburrError
from deburr.core.hooks import Hook
from deburr.core.linters import Linter
from deburr.core.naming import NameKind, Style
from deburr.core.settings import Convention, Override, ProjectKind, Scope, Settings, Thresholds
from deburr.core.zone import Zone
from deburr.languages.registry import LANGUAGES
from deburr.rules.registry import DETECTORS

_NAMES: Mapping[str, Collection[str]] = {
    "detector": DETECTORS,
    "language": [language.name for language in LANGUAGES],
    "zone": [zone.value for zone in Zone],
    "kind of name": [kind.value for kind in NameKind],
    "style": [style.value for style in Style],
    "kind": get_args(ProjectKind),
}
_TOP = "at the top level"
# Each table, and the keys that it takes.
_KEYS: Mapping[str, Collection[str]] = {
    _TOP: Settings.__struct_encode_fields__,
    "in `[thresholds]`": Thresholds.__struct_encode_fields__,
    "in `[[overrides]]`": Override.__struct_encode_fields__,
    "in `[[conventions]]`": Convention.__struct_encode_fields__,
    "in `[[hooks]]`": Hook.__struct_encode_fields__,
    "in `[[project-checks]]`": ProjectChecks.__struct_encode_fields__,
    "in `[linters.NAME]`": Linter.__struct_encode_fields__,
    "in `[tiers]`": _NAMES["detector"],
    "in `[zones]`": _NAMES["zone"],
    "in `[languages]`": _NAMES["language"],
}
_SHORT_FORMS = {"py": "python", "js": "javascript", "ts": "typescript", "rs": "rust"}


def check_keys(table: object) -> None:
    """A value of the wrong type is passed over: converting it gives the better message."""
    _check_rules(table, _KEYS[_TOP], "")
    languages = _table(_table(table).get("languages"))
    check_names("language", languages, "languages")
    for name, scope in languages.items():
        _check_rules(scope, Scope.__struct_encode_fields__, f"languages.{name}")
    for index, override in enumerate(_list(_table(table).get("overrides"))):
        _check_rules(override, Override.__struct_encode_fields__, f"overrides[{index}]")
    for key in ("conventions", "hooks", "project-checks"):
        for index, item in enumerate(_list(_table(table).get(key))):
            _check("key", _table(item), _KEYS[f"in `[[{key}]]`"], f"{key}[{index}]")
    for name, linter in _table(_table(table).get("linters")).items():
        _check("key", _table(linter), Linter.__struct_encode_fields__, f"linters.{name}")
    for index, hook in enumerate(_list(_table(table).get("hooks"))):
        check_names("detector", _list(_table(hook).get("detectors")), f"hooks[{index}].detectors")
    check_names("kind", [_table(table).get("kind")])
    check_names("kind", _table(_table(table).get("projects")).values(), "projects")


def check_names(noun: str, names: Iterable[object], place: str = "") -> None:
    _check(noun, names, _NAMES[noun], place)


def _check_rules(value: object, keys: Collection[str], place: str) -> None:
    table = _table(value)
    inside = f"{place}." if place else ""
    _check("key", table, keys, place)
    _check(
        "key", _table(table.get("thresholds")), Thresholds.__struct_fields__, f"{inside}thresholds"
    )
    check_names("zone", _table(table.get("zones")), f"{inside}zones")
    check_names("detector", _table(table.get("tiers")), f"{inside}tiers")
    check_names("kind of name", _table(table.get("naming")), f"{inside}naming")
    for kind, styles in _table(table.get("naming")).items():
        check_names("style", _list(styles), f"{inside}naming.{kind}")
    for key in ("disable", "enable"):
        check_names("detector", _list(table.get(key)), inside + key)


def _table(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _check(noun: str, words: Iterable[object], known: Collection[str], place: str) -> None:
    for word in words:
        if isinstance(word, str) and word not in known:
            where = f" in `{place}`" if place else ""
            raise DeburrError(f"unknown {noun} `{word}`{where}; {_advice(word, known)}")


def _advice(word: str, known: Collection[str]) -> str:
    plain = word.lower().replace("_", "-")
    plain = _SHORT_FORMS.get(plain, plain)
    # A key that is right elsewhere was more likely misplaced than misspelled.
    home = next((table for table, keys in _KEYS.items() if plain in keys), None)
    if home and plain not in known:
        return f"`{plain}` belongs {home}"
    if near := get_close_matches(plain, known, n=1):
        return f"did you mean `{near[0]}`?"
    for table, keys in _KEYS.items():
        if near := get_close_matches(plain, keys, n=1, cutoff=0.8):
            return f"did you mean `{near[0]}`, {table}?"
    return f"choose from {', '.join(known)}"
