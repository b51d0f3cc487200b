"""Keeping a text that its author may mean to be confidential from being published unawares."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.db.order_tables import ProposalState
from pbem.engine.keywords import Keyword
from pbem.engine.orders import Order
from pbem.engine.protocol import Passage
from pbem.engine.texts import text_id
from pbem.i18n import _
from pbem.services.intake.submission import Intake
from pbem.services.texts.proposals import add_proposal, proposals_of
from pbem.services.texts.readings import hints_at, try_orders


def guard_confidences(intake: Intake, before: Sequence[Passage]) -> None:
    """Lets one word make an argument confidential or public, and warns where that is in doubt.

    `before` is what stood when the submission came.
    """
    keyword = next((k for k in intake.keywords.values() if k.confidential), None)
    if keyword is None or intake.policy.is_public:
        return
    receipt = intake.receipt
    written = [a.order for a in receipt.recorded if a.number and a.order.text]
    own = [order for order in written if order.target is None]
    for order in own:
        _remember(intake, order)
    # A form asks in so many words who is to read the text.
    if intake.policy.prose != "understand":
        return
    offers = filter(None, (receipt.question, receipt.convertible))
    offered = [replace(o.readings[0], text=o.text) for o in offers if o.readings]
    stood = {p.text for p in before if (p.author, p.kind) == (intake.seat.key, keyword.kind)}
    is_displaced = bool(stood - {p.text for p in intake.game.standing if p.kind == keyword.kind})
    for order in (*own, *offered):
        is_public = order.kind not in (keyword.kind, "team", "message")
        is_hinted = hints_at(keyword, intake.submission.text) or hints_at(keyword, order.text)
        if is_public and (is_hinted or is_displaced):
            receipt.remarks.insert(0, _warning(intake, keyword, order))
            return


def _remember(intake: Intake, order: Order) -> None:
    """Makes an argument the text that a bare keyword speaks of, and forgets what it replaced."""
    game, seat = intake.game, intake.seat
    standing = {passage.text for passage in game.standing}
    rows = proposals_of(game, seat)
    for row in rows:
        if row.state == ProposalState.TAKEN and text_id(row.text) not in standing:
            game.session.delete(row)
    if all((row.state, row.text) != (ProposalState.TAKEN, order.text) for row in rows):
        state = ProposalState.TAKEN
        add_proposal(game, seat, state, order.text, [order], hidden=True, in_time=True)


def _warning(intake: Intake, keyword: Keyword, order: Order) -> str:
    game, confidential = intake.game, Order(keyword.kind, text=order.text)
    warning = _(
        "Take care: as %(heading)s, everyone will read this text in the report.",
        heading=game.heading(order),
    )
    if order.target or try_orders(game, intake.seat, confidential).refusal:
        return warning + " " + _("It cannot be kept secret.")
    heading = game.heading(confidential)
    remedy = _("To keep it secret, reply with just this: %(heading)s", heading=heading)
    return f"{warning} {remedy}"
