"""Hashes a config, and lists the ways in which one config is looser than another."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from deburr.core.settings import Settings
from deburr.ledger.marks import short_hash
from deburr.ledger.rules import rule_of

_Key = tuple[str, ...]

# These keys affect fixes, and no finding.
_FIX_ONLY_KEYS = ("protect", "checks", "formatter", "project-checks", "hooks", "check-minutes")
# Adding to these lists produces more findings. Adding to any other produces fewer.
_STRICTER_WHEN_LONGER = ("enable", "production", "layers")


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
    return [(key, value) for key, value in leaves if key[0] not in _FIX_ONLY_KEYS]


def config_key(settings: Settings) -> str:
    """A hash without the default values, so that it stays the same when deburr gains new keys."""
    usual = _flat(Settings())
    return short_hash(json.dumps([leaf for leaf in _flat(settings) if leaf not in usual]))


def loosened(old: Settings, new: Settings) -> list[str]:
    """One line for each key whose change can hide a finding or make it weigh less."""
    before = dict(_flat(old))
    after = dict(_flat(new))
    return [
        f"{'.'.join(key)}: {change}"
        for key in sorted(before.keys() | after.keys())
        if before.get(key) != after.get(key)
        if (change := _looser(key, before, after))
    ]


def _looser(key: _Key, before: dict[_Key, Any], after: dict[_Key, Any]) -> str:
    if key[0] == "linters":
        return "" if key not in before else "changed" if key in after else "removed"
    if key[-2:-1] in (("thresholds",), ("tiers",)):
        old, new = (_figure(key, flat) for flat in (before, after))
        is_looser = new < old if key[-2] == "tiers" else new > old
        return f"{old} → {new}" if is_looser else ""
    if isinstance(before.get(key) or after.get(key), list | tuple):
        return _looser_list(key, before.get(key, ()), after.get(key, ()))
    was = before.get(key, "unset")
    now = after.get(key, "unset")
    return "" if now == "application" else f"{was} → {now}"


def _figure(key: _Key, flat: dict[_Key, Any]) -> int:
    """The effective threshold or tier: the table's, the top level's, or the detector's default."""
    return int(flat.get(key) or flat.get(key[-2:]) or rule_of(key[-1]).tier)


def _looser_list(key: _Key, old: Sequence[object], new: Sequence[object]) -> str:
    word, some, others = (
        ("without", old, new) if key[-1] in _STRICTER_WHEN_LONGER else ("with", new, old)
    )
    items = [json.dumps(item) for item in some if item not in others]
    return f"{word} {', '.join(items)}" if items else ""
