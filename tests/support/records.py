"""Tampering with an export."""

from pbem.record.chain import GENESIS, next_hash


def resealed(export):
    """The export with its chain made anew, so that only the rules and the dice can tell."""
    head = GENESIS
    for sealed in export["entries"]:
        head = sealed["hash"] = next_hash(head, sealed["entry"])
    return export | {"head": head}
