"""Dice that anyone can check: commit to a secret, roll from it, reveal it."""

import hashlib
import hmac
import secrets
from typing import NamedTuple

# The largest multiple of six that fits a byte; higher bytes would favour the low faces.
_FAIR_BYTES = 252


def new_secret() -> str:
    """Returns 256 random bits in hexadecimal, from which a turn's dice are drawn."""
    return secrets.token_hex(32)


def commitment(secret: str) -> str:
    """Returns the secret's SHA-256 hash, which is published before anyone writes."""
    return hashlib.sha256(bytes.fromhex(secret)).hexdigest()


class Throw(NamedTuple):
    """Holds a die with each step of its working."""

    message: str
    digest: bytes
    byte: int
    face: int


def throw(secret: str, slug: str, turn: int, number: int, text_digest: str, nth: int) -> Throw:
    """Returns the `nth` die of an argument, with each step that derives it from the secret."""
    message = f"{slug}:{turn}:{number}:{text_digest}:{nth}"
    digest = hmac.digest(bytes.fromhex(secret), message.encode(), "sha256")
    byte = next(byte for byte in digest if byte < _FAIR_BYTES)
    return Throw(message, digest, byte, byte % 6 + 1)
