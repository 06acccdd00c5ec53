"""Facts by content hash. It is disposable, and one that this user did not write is ignored."""

import hashlib
import hmac
import logging
import secrets
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

from deburr.ledger.storage import data_folder, replace_file
from deburr.syntax.facts import FileFacts
from deburr.workspace.user_state import user_folder

_SIGNATURE_BYTES = 32
_FACT_MAKERS = (
    "deburr.syntax",
    "deburr.languages",
    *(f"tree_sitter_{name}" for name in ("go", "javascript", "python", "rust", "typescript")),
)
_log = logging.getLogger(__name__)


@cache
def _code_version() -> bytes:
    """Any change to the code that makes facts empties the cache."""
    digest = hashlib.sha256()
    for spec in filter(None, map(find_spec, _FACT_MAKERS)):
        for file in sorted(Path(spec.origin or "").parent.rglob("*.py")):
            digest.update(f"{file.name} {file.stat().st_mtime_ns} {file.stat().st_size}".encode())
    return digest.digest()


def _signature(payload: bytes) -> bytes:
    key_file = user_folder("keys") / "cache"
    if not key_file.exists():
        replace_file(key_file, secrets.token_bytes(32))
    return hmac.digest(key_file.read_bytes() + _code_version(), payload, "sha256")


def read_cache(root: Path) -> dict[str, FileFacts]:
    file = root / ".deburr/cache/facts"
    try:
        data = file.read_bytes() if file.is_file() else b""
        signature, payload = data[:_SIGNATURE_BYTES], data[_SIGNATURE_BYTES:]
        if data and hmac.compare_digest(signature, _signature(payload)):
            return msgspec.msgpack.decode(payload, type=dict[str, FileFacts])
    except OSError as error:
        _log.debug("the cache was not read: %s", error)
    return {}


def write_cache(root: Path, facts: Mapping[str, FileFacts]) -> None:
    payload = msgspec.msgpack.encode(facts)
    try:
        replace_file(data_folder(root, "cache") / "facts", _signature(payload) + payload)
    except OSError as error:
        _log.debug("the cache was not written: %s", error)
