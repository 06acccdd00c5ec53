"""Encrypts what deburr stores of a project's text, in which a password looks like any word."""

import hmac
import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from filelock import FileLock

from deburr.system.storage import replace_file, user_folder

NONCE_BYTES = 12


def _cipher() -> AESGCM:
    file = user_folder("keys") / "cache"
    if not file.exists():
        # A second key would make what the first has encrypted unreadable.
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                replace_file(file, secrets.token_bytes(32), 0o600)
    return AESGCM(hmac.digest(file.read_bytes(), b"encryption", "sha256"))


def encrypted(data: bytes, context: bytes = b"") -> bytes:
    """It starts with a random nonce. Only this user can read it, given the same context."""
    nonce = secrets.token_bytes(NONCE_BYTES)
    return nonce + _cipher().encrypt(nonce, data, context)


def decrypted(data: bytes, context: bytes = b"") -> bytes | None:
    """None unless this user encrypted it in this context, and nothing has altered it."""
    view = memoryview(data)
    try:
        return _cipher().decrypt(view[:NONCE_BYTES], view[NONCE_BYTES:], context)
    except (InvalidTag, ValueError):
        return None
