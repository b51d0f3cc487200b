"""Storing and listing the texts that are no orders yet. They last as long as their turn."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from sqlalchemy import bindparam, delete, select

from pbem.db.order_tables import AWAITING_A_YES, Proposal, ProposalState
from pbem.db.tables import Seat
from pbem.engine.orders import Order
from pbem.reports.views import Proposed
from pbem.services.core.game import Game
from pbem.services.texts.readings import legal_readings, targets_of

# Past this many in a turn, a seat's oldest can be found only among its kept texts or messages.
MAX_PROPOSALS = 20

_OF_CAMPAIGN = select(Proposal).filter_by(campaign_id=bindparam("campaign")).order_by(Proposal.id)
_OF_SEAT = _OF_CAMPAIGN.filter_by(seat_id=bindparam("seat"))
_ONE_OF_SEAT = _OF_SEAT.with_only_columns(Proposal.id).limit(1)
_ARBITER_MAY_TAKE = (*AWAITING_A_YES, ProposalState.LATE, ProposalState.SENT)


def proposals_of(game: Game, seat: Seat) -> Sequence[Proposal]:
    """Returns the seat's proposals, oldest first."""
    whose = {"campaign": game.campaign.id, "seat": seat.id}
    # Most seats have none, and the ORM would flush all that has changed to find that out.
    if game.transaction.connection.scalar(_ONE_OF_SEAT, whose) is None:
        return []
    return game.session.scalars(_OF_SEAT, whose).all()


def open_to_arbiters(game: Game) -> list[Proposal]:
    """Returns the proposals that an arbiter may see and take, oldest first."""
    rows = game.session.scalars(_OF_CAMPAIGN, {"campaign": game.campaign.id})
    return [row for row in rows if not row.hidden and row.state in _ARBITER_MAY_TAKE]


def add_proposal(
    game: Game,
    seat: Seat,
    state: ProposalState,
    text: str,
    orders: Sequence[Order] = (),
    *,
    hidden: bool,
    in_time: bool,
) -> Proposal:
    """Stores a proposal, in place of any that the seat has with the same text."""
    session, earlier = game.session, proposals_of(game, seat)
    for index, other in enumerate(reversed(earlier), start=1):
        if other.text == text or index >= MAX_PROPOSALS:
            session.delete(other)
    row = Proposal(
        campaign_id=game.campaign.id,
        seat_id=seat.id,
        state=state,
        text=text,
        hidden=hidden,
        in_time=in_time,
    )
    set_orders(row, orders)
    session.add(row)
    session.flush()
    return row


def orders_of(row: Proposal) -> list[Order]:
    """Returns its likeliest reading, with its text, and the orders that wait for it."""
    orders = [Order(**stored) for stored in row.orders]
    return [replace(orders[0], text=row.text), *orders[1:]] if orders else []


def set_orders(row: Proposal, orders: Sequence[Order]) -> None:
    """Stores a proposal's likeliest reading and the orders that wait on it, without texts."""
    row.orders = [asdict(replace(order, text="", line=0)) for order in orders]


def forget_proposals(game: Game) -> None:
    """Deletes the campaign's proposals. Their texts are among the kept texts or the messages."""
    game.session.execute(delete(Proposal).filter_by(campaign_id=game.campaign.id))


def proposal_view(game: Game, row: Proposal) -> Proposed:
    """Returns a proposal as pages and mails show it, with every reading that it could have."""
    seat = next(seat for seat in game.players if seat.id == row.seat_id)
    is_open = game.may_change_orders and row.state != ProposalState.LEFT_OUT
    asks = row.state in AWAITING_A_YES
    readings = legal_readings(game, seat, row.text, replacing=not asks) if is_open else []
    likeliest = [replace(order, text="") for order in orders_of(row)[:1]]
    others = [
        r for r in readings if (r.kind, r.target) not in [(o.kind, o.target) for o in likeliest]
    ]
    readings = [*likeliest, *others] if is_open or asks else []
    return Proposed(
        id=row.id,
        seat=seat.key,
        state=row.state,
        text=row.text,
        readings=readings,
        targets=targets_of(game, readings),
        asks=asks,
        hidden=row.hidden,
        may_restore=row.cut_from is not None and game.may_change_orders,
    )


def awaiting_a_yes(game: Game, seat: Seat) -> Proposed | None:
    """Returns the seat's latest text that may be an argument and awaits its yes, if any."""
    rows = [row for row in proposals_of(game, seat) if row.state in AWAITING_A_YES]
    arguments = [row for row in rows if orders_of(row)[0].kind not in ("team", "message")]
    return proposal_view(game, arguments[-1]) if arguments else None


def proposals_shown_to(game: Game, seat: Seat) -> list[Proposed]:
    """Returns what this player or arbiter can still settle, what awaits a yes first."""
    if not game.may_change_orders:
        return []
    if seat.arbitrates:
        rows = open_to_arbiters(game)
    else:
        own = proposals_of(game, seat)
        rows = [row for row in own if row.in_time and row.state != ProposalState.TAKEN]
    listed = [proposal_view(game, row) for row in rows]
    useful = [proposed for proposed in listed if proposed.readings or proposed.may_restore]
    return sorted(useful, key=lambda proposed: not proposed.asks)


def seats_with_unsettled_texts(game: Game) -> list[Seat]:
    """Returns the players with a text that awaits a yes, and that the arbiter may see."""
    rows = [row for row in open_to_arbiters(game) if row.state != ProposalState.OVERHEARD]
    waiting = {row.seat_id for row in rows if row.state in AWAITING_A_YES}
    return [seat for seat in game.players if seat.id in waiting]
