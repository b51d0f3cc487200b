"""The API, as the rest of the services see it."""

from sqlalchemy import select

from pbem.db.api_tables import ApiToken
from pbem.db.tables import Person
from pbem.engine.values import Json
from pbem.services.core.channel import Channel
from pbem.services.core.site import Transaction


class ApiChannel(Channel):
    """Lets programs play by token. It only answers what it is asked, so it takes no notices."""

    def personal_data(self, transaction: Transaction, person: Person) -> Json:
        tokens = select(ApiToken.name, ApiToken.created_at).filter_by(person_id=person.id)
        return {"api_tokens": [row._asdict() for row in transaction.session.execute(tokens)]}
