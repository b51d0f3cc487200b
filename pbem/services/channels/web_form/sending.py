"""What happens around every form that is sent: its text is kept first, and it acts only once."""

import time
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select

from pbem.db.form_tables import SentForm
from pbem.db.tables import Person
from pbem.engine.values import Fields, Json
from pbem.services.channels.web_form.drafts import (
    DrawnForm,
    changed_fields,
    clear_drafts,
    save_drafts,
)
from pbem.services.core.site import Site

_REMEMBERED = timedelta(days=1)
# Whatever began this long ago and has not ended, died with its process.
_ABANDONED = timedelta(seconds=45)
_PAUSE_SECONDS = 0.1
# No autosave of the same tab comes after the form itself.
_LAST = 2**31 - 1


@dataclass(frozen=True)
class Sending:
    """Holds one form as a person has sent it."""

    person_id: int
    form: DrawnForm
    token: str
    digest: str
    tab: str
    # The fields that a draft can hold; none if the form has no prose.
    fields: Fields


def begin_sending(site: Site, sending: Sending) -> Json | None:
    """Keeps the form's text. If it was sent before, returns the answer that it got instead.

    A copy that arrives while the first is being carried out waits for that.
    """
    person_id, form = sending.person_id, sending.form
    while True:
        with site.writing() as transaction:
            session, now = transaction.session, transaction.now
            session.get_one(Person, person_id, with_for_update={"key_share": True})
            earlier = session.get(SentForm, _key(sending))
            if earlier and earlier.answer:
                return earlier.answer
            if earlier is None or abs(now - earlier.sent_at) > _ABANDONED:
                own = delete(SentForm).filter_by(person_id=person_id)
                session.execute(own.where(SentForm.sent_at < now - _REMEMBERED))
                session.merge(SentForm(**_key(sending), sent_at=now))
                if sending.fields:
                    changed = changed_fields(
                        transaction, person_id, form, sending.fields, sending.tab
                    )
                    save_drafts(transaction, person_id, form, changed, sending.tab, _LAST)
                return None
        time.sleep(_PAUSE_SECONDS)


def finish_sending(
    site: Site, sending: Sending, answer: Json, used: Fields, remember: bool
) -> None:
    """Notes the answer to a form that has acted, and clears the drafts that it has used."""
    with site.writing() as transaction:
        if row := transaction.session.get(SentForm, _key(sending)):
            row.answer = answer
        if used:
            clear_drafts(transaction, sending.person_id, sending.form, used, remember)


def abandon_sending(site: Site, sending: Sending) -> None:
    """Lets a form that has not acted be sent again."""
    with site.writing() as transaction:
        transaction.session.execute(delete(SentForm).filter_by(**_key(sending)))


def was_sent(site: Site, person_id: int, token: str) -> bool:
    """Says whether the form with this token has acted."""
    query = select(SentForm.answer).filter_by(person_id=person_id, token=token)
    with site.reading() as transaction:
        return any(transaction.session.scalars(query))


def _key(sending: Sending) -> dict[str, str | int]:
    return {"person_id": sending.person_id, "token": sending.token, "digest": sending.digest}
