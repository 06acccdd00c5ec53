"""Encrypts stored data that contains project text, since not every secret can be detected."""

import hmac
import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from filelock import FileLock

from deburr.system.storage import replace_file, user_folder

_NONCE_BYTES = 12


def _cipher() -> AESGCM:
    file = user_folder("keys") / "cache"
    if not file.exists():
        # A second key would make what the first has encrypted unreadable.
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                replace_file(file, secrets.token_bytes(32), 0o600)
    return AESGCM(hmac.digest(file.read_bytes(), b"encryption", "sha256"))


def encrypted(data: bytes, context: bytes = b"") -> bytes:
    """Encrypts with this user's key. Decrypting needs the same `context`."""
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + _cipher().encrypt(nonce, data, context)


def decrypted(data: bytes, context: bytes = b"") -> bytes | None:
    """None if the data was altered, or encrypted by another user or with another context."""
    view = memoryview(data)
    try:
        return _cipher().decrypt(view[:_NONCE_BYTES], view[_NONCE_BYTES:], context)
    except (InvalidTag, ValueError):
        return None
