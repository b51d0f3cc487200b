"""The web's forms, as the rest of the services see them."""

from sqlalchemy import select

from pbem.db.form_tables import FieldDraft
from pbem.db.tables import Person
from pbem.engine.values import Json
from pbem.services.core.channel import Channel
from pbem.services.core.site import Transaction


class WebFormChannel(Channel):
    """Only answers what it is asked, so it takes no notices."""

    def personal_data(self, transaction: Transaction, person: Person) -> Json:
        drafts = select(FieldDraft.page, FieldDraft.field, FieldDraft.text, FieldDraft.saved_at)
        own = transaction.session.execute(drafts.filter_by(person_id=person.id))
        return {"form_drafts": [row._asdict() for row in own]}
