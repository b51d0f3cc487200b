"""Casting a secret ballot. It has no receipt, draft or mail, and nobody can cast another's."""

from pbem.db.order_tables import Ballot
from pbem.db.tables import Phase
from pbem.engine.orders import Order
from pbem.engine.values import Fields
from pbem.i18n import _
from pbem.services.core.access import load_as_member
from pbem.services.core.errors import RefusedError
from pbem.services.core.site import Site
from pbem.services.intake.submission import Policy, Submission
from pbem.services.intake.submit import submit
from pbem.services.views.seat_view import version_for

_BALLOT = Policy(prose="refuse", proposes=False, mails="never")


def cast_ballot(site: Site, person_id: int, slug: str, fields: Fields) -> None:
    """Stores a seat's secret ballot in place of any earlier one, and marks the seat as ready."""
    with site.writing() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        questions = game.status.ballot.get(seat.key)
        is_open = game.campaign.phase == Phase.ORDERS
        if not (questions and is_open and fields.get("version") == version_for(game, seat)):
            raise RefusedError(_("This vote is not open."))
        choices = {question: fields.get(f"vote.{question}") for question in questions}
        if any(choice not in questions[question] for question, choice in choices.items()):
            raise RefusedError(_("Choose from the lists."))
        receipt = submit(game, seat, Submission(orders=[Order("ready")]), _BALLOT)
        if receipt.refusals:
            raise RefusedError(*receipt.refusals)
        transaction.session.merge(
            Ballot(campaign_id=game.campaign.id, seat_id=seat.id, choices=choices)
        )
