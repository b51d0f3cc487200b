"""Settling a proposal with one tap, on its author's orders page or at the arbiter's desk."""

from pbem.db.order_tables import Proposal, ProposalState
from pbem.db.tables import Seat
from pbem.i18n import _
from pbem.orders.replies import Reply
from pbem.services.core.access import load_as_member
from pbem.services.core.channel import notify
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.game import Game
from pbem.services.core.site import Site
from pbem.services.intake import settling
from pbem.services.intake.about_time import note_what_was_sent
from pbem.services.intake.submission import Intake, Policy, Submission
from pbem.services.notices.campaign import SubmissionAnswered
from pbem.services.texts.proposals import open_to_arbiters, proposals_of

_BY_BUTTON = Policy(prose="keep", proposes=True, mails="changes")


def settle_by_button(site: Site, person_id: int, slug: str, proposal_id: int, choice: str) -> bool:
    """Carries out a choice such as "parry.4", "message" or "no". Returns False if it was done."""
    kind, _dot, target = choice.partition(".")
    with site.writing() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        rows = open_to_arbiters(game) if seat.arbitrates else proposals_of(game, seat)
        row = next((row for row in rows if row.id == proposal_id), None)
        if row is None or row.state == ProposalState.TAKEN:
            return False
        if not (row.in_time or seat.arbitrates):
            raise NotFoundError
        kinds = [
            "no",
            "team",
            "message",
            "restore",
            *(k.kind for k in game.ruleset.players_keywords),
        ]
        if kind not in kinds or not (target == "" or (target.isdecimal() and len(target) < 10)):
            raise RefusedError(_("Choose from the lists."))
        reply = Reply("no") if kind == "no" else Reply(None, (kind,), int(target or 0) or None)
        if not seat.arbitrates:
            _settle_own(game, seat, row, reply)
        elif kind == "no":
            settling.discard_for(game, row)
        else:
            settling.accept_for(game, row, reply)
        return True


def _settle_own(game: Game, seat: Seat, row: Proposal, reply: Reply) -> None:
    intake = Intake(game, seat, Submission(), _BY_BUTTON)
    if reply.verdict == "no":
        settling.set_aside(intake, row)
        note_what_was_sent(intake)
        return
    settling.settle(intake, row, reply)
    if intake.receipt.refusals:
        raise RefusedError(*intake.receipt.refusals)
    settling.set_aside_outdated(intake)
    note_what_was_sent(intake)
    if intake.receipt.answers:
        seat.last_written_at = intake.written_at
        notify(SubmissionAnswered(game, seat, intake.receipt))
