"""Hash chains: each entry seals the one before it."""

import hashlib
import json

from pbem.engine.values import Json

GENESIS = "0" * 64


def next_hash(previous: str, entry: Json) -> str:
    """Returns the hash that seals an entry onto the chain whose head is `previous`."""
    written = json.dumps(entry, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(f"{previous}\n{written}".encode()).hexdigest()
