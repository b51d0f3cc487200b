"""A person's choice of how their notices reach them."""

from pbem.db.tables import Delivery, Person
from pbem.i18n import _
from pbem.services.core.channel import notify
from pbem.services.core.errors import RefusedError
from pbem.services.core.site import Transaction
from pbem.services.notices.accounts import DeliveryChanged


def choose_delivery(
    transaction: Transaction,
    person: Person,
    delivery: str | int,
    hour: str | int | None = None,
    weekday: str | int | None = None,
) -> None:
    """Sets whether the person gets news at once or in a digest, and at which hour and day."""
    hour = person.digest_hour if hour is None else int(hour)
    weekday = person.digest_weekday if weekday is None else int(weekday)
    if hour not in range(24) or weekday not in range(7):
        raise RefusedError(_("The hour must be from 0 to 23."))
    chosen = Delivery(str(delivery)), hour, weekday
    if chosen != (person.delivery, person.digest_hour, person.digest_weekday):
        person.delivery, person.digest_hour, person.digest_weekday = chosen
        notify(DeliveryChanged(transaction, person))
