"""Measuring JSON before it is parsed, since each tiny value takes far more memory than text."""

import json
import re
from itertools import islice

_STRING_OR_MARK = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|([,\[{])', re.S)


def has_more_values_than(limit: int, raw: bytes) -> bool:
    """Says whether JSON holds more than about that many values."""
    if sum(map(raw.count, (b",", b"[", b"{"))) <= limit:
        return False
    if not (encoding := json.detect_encoding(raw)).startswith("utf-8"):
        raw = raw.decode(encoding, "replace").encode()
    # A value has at most a mark, a key and a string, so more of those than that is no JSON.
    found = islice(_STRING_OR_MARK.finditer(raw), 3 * limit + 3)
    marks = (match for match in found if match.lastindex)
    return next(islice(marks, limit, None), None) is not None
