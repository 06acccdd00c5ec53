"""Names a config, and says how one is looser than another."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from deburr.ledger.marks import short_hash
from deburr.ledger.rules import rule_of
from deburr.schema.settings import Settings

_Key = tuple[str, ...]

# They bear on fixes, and on no finding.
_BESIDE_THE_POINT = ("protect", "checks", "formatter", "project-checks", "hooks", "check-minutes")


def _leaves(value: object, key: _Key = ()) -> Iterator[tuple[_Key, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, (*key, name))
    elif key == ("overrides",) and isinstance(value, list | tuple):
        for table in value:
            yield from _leaves(table | {"paths": ()}, (f"overrides[{', '.join(table['paths'])}]",))
    elif value:
        yield key, value


def _flat(settings: Settings) -> list[tuple[_Key, Any]]:
    leaves = _leaves(msgspec.to_builtins(settings))
    return [(key, value) for key, value in leaves if key[0] not in _BESIDE_THE_POINT]


def config_key(settings: Settings) -> str:
    """It leaves out the defaults, so that a later deburr with more keys gives the same."""
    usual = _flat(Settings())
    return short_hash(json.dumps([leaf for leaf in _flat(settings) if leaf not in usual]))


def loosened(old: Settings, new: Settings) -> list[str]:
    """One line for each key whose change can hide a finding or make it weigh less."""
    before, after = dict(_flat(old)), dict(_flat(new))
    return [
        f"{'.'.join(key)}: {change}"
        for key in sorted(before.keys() | after.keys())
        if before.get(key) != after.get(key)
        if (change := _looser(key, before, after))
    ]


def _looser(key: _Key, before: dict[_Key, Any], after: dict[_Key, Any]) -> str:
    table = key[-2] if len(key) > 1 else ""
    old: Any
    new: Any
    old, new = (flat.get(key) or flat.get(key[-2:]) for flat in (before, after))
    if table == "thresholds":
        return f"{old} → {new}" if new > old else ""
    if table == "tiers":
        old, new = (tier or rule_of(key[-1]).tier for tier in (old, new))
        return f"{old} → {new}" if new < old else ""
    old, new = before.get(key), after.get(key)
    if key[0] == "linters":
        return "" if not old else "changed" if new else "removed"
    if not isinstance(old or new, list | tuple):
        return "" if new == "application" else f"{old or 'unset'} → {new or 'unset'}"
    gained = [json.dumps(item) for item in new or () if item not in (old or ())]
    lost = [json.dumps(item) for item in old or () if item not in (new or ())]
    if key[-1] in ("enable", "production", "layers"):
        return f"without {', '.join(lost)}" * bool(lost)
    return f"with {', '.join(gained)}" * bool(gained)
