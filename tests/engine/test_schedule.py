from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from pydantic import ValidationError

from pbem.engine.schedule import Schedule, StoryCalendar
from pbem.i18n import speaking

MADRID = ZoneInfo("Europe/Madrid")
THURSDAY = datetime(2027, 3, 25, 10, 30, tzinfo=MADRID)


@pytest.mark.parametrize(
    ("written", "deadline"),
    [
        ({"turn_length": "1d", "deadline_hour": "21:00"}, "Fri 26 21:00"),
        ({"turn_length": "1d", "deadline_hour": "9"}, "Fri 26 09:00"),
        ({"turn_length": "1d", "deadline_hour": 23}, "Thu 25 23:00"),
        ({"turn_length": "6h", "deadline_hour": 12}, "Fri 26 12:00"),
        ({"turn_length": "1d", "rest_days": ["friday"], "deadline_hour": 23}, "Sat 27 23:00"),
        ({"turn_length": "3d", "deadline_hour": 21}, "Sun 28 21:00"),
        ({"turn_length": "2d", "rest_days": ["Sábado", "sunday"]}, "Mon 29 10:30"),
        ({"turn_length": "1d", "rest_days": ["friday"], "deadline_hour": 9}, "Sat 27 09:00"),
        ({"turn_length": "9d", "rest_days": ["sunday"]}, "Mon 05 10:30"),
    ],
)
def test_deadlines_keep_their_hour_and_skip_rest_days(written, deadline):
    found = Schedule.model_validate(written).deadline(THURSDAY, "Europe/Madrid")
    assert f"{found.astimezone(MADRID):%a %d %H:%M}" == deadline


def test_a_round_has_a_name_or_a_date():
    assert StoryCalendar(name="Día").of_round(3) == "Día 3"
    with speaking("es"):
        assert StoryCalendar(start="1944/5/1", days=7).of_round(2) == "8 de mayo de 1944"


def test_a_date_that_could_be_two_days_is_refused():
    with pytest.raises(ValidationError, match="write the year first"):
        StoryCalendar(start="01/05/1944")
