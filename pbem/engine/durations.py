"""Lengths of time as people write them: 48h, 3d, 90m, 1 día 12 horas."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from pbem.engine.texts import fold
from pbem.i18n import _

MAX_DAYS = 366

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


@dataclass(frozen=True)
class Duration:
    """Days are calendar days, which keep the hour across a change of the clocks."""

    days: int
    seconds: int

    @classmethod
    def parse(cls, typed: str) -> "Duration":
        written = fold(typed)
        if not re.fullmatch(LENGTH, written):
            raise ValueError(_("write a whole number and a unit, such as 48h, 3d or 90m"))
        parts = [
            (_COUNTS.get(count.strip()) or int(count), _UNITS[unit])
            for count, unit in _PART.findall(written)
        ]
        days = sum(count * unit[0] for count, unit in parts)
        seconds = sum(count * unit[1] for count, unit in parts)
        if not 0 < days * 86400 + seconds <= MAX_DAYS * 86400:
            raise ValueError(
                _("must be more than nothing and at most %(days)s days", days=MAX_DAYS)
            )
        return cls(days, seconds)

    def after(self, start: datetime, zone: str) -> datetime:
        local = start.astimezone(ZoneInfo(zone))
        # Adding no days would forget which of a repeated hour this is.
        day = local + timedelta(days=self.days) if self.days else local
        return day.astimezone(UTC) + timedelta(seconds=self.seconds)

    def __str__(self) -> str:
        minutes, seconds = divmod(self.seconds, 60)
        parts = zip((self.days, *divmod(minutes, 60), seconds), "dhms", strict=True)
        return " ".join(f"{count}{unit}" for count, unit in parts if count)
