"""The one grammar of lengths of time: 48h, 1w, 1d 12h, "un día y 12 horas"."""

import re

_UNITS = {
    **dict.fromkeys(["w", "week", "weeks", "semana", "semanas"], (7, 0)),
    **dict.fromkeys(["d", "day", "days", "dia", "dias"], (1, 0)),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours", "hora", "horas"], (0, 3600)),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes", "minuto", "minutos"], (0, 60)),
    **dict.fromkeys(["s", "sec", "second", "seconds", "seg", "segundo", "segundos"], (0, 1)),
}
_COUNTS = {
    **dict.fromkeys(["a", "an", "one", "un", "una"], 1),
    **dict.fromkeys(["two", "dos"], 2),
    **dict.fromkeys(["three", "tres"], 3),
}
_COUNT = rf"[0-9]{{1,8}} ?|(?:{'|'.join(_COUNTS)}) "
_UNIT = rf"(?:{'|'.join(_UNITS)})(?![a-z])"
_PART = re.compile(rf"({_COUNT})({_UNIT})")
# A whole length, in text with no accents. The order language uses it too.
LENGTH = rf"(?:{_COUNT}){_UNIT}(?:,? ?(?:(?:y|and) )?(?:{_COUNT}){_UNIT}){{0,4}}"


def days_and_seconds(written: str) -> tuple[int, int]:
    """Adds up the parts of a text that matches `LENGTH`."""
    parts = [
        (_COUNTS.get(count.strip()) or int(count), _UNITS[unit])
        for count, unit in _PART.findall(written)
    ]
    return sum(n * unit[0] for n, unit in parts), sum(n * unit[1] for n, unit in parts)


def spelt(days: int, seconds: int) -> str:
    """Returns a length in its plain spelling, such as "1d 12h"."""
    minutes, seconds = divmod(seconds, 60)
    parts = zip((days, *divmod(minutes, 60), seconds), "dhms", strict=True)
    return " ".join(f"{count}{unit}" for count, unit in parts if count)
