"""Which mail each notice becomes. Its kind is the name of its folder in `templates/mail`."""

from functools import singledispatch
from typing import Any

from sqlalchemy import delete, update

from pbem.db.mail_tables import AWAITS_ITS_RULESET, IncomingMail, OtherAddress, OutgoingMail
from pbem.db.tables import ASSISTANT, Phase, Seat
from pbem.mail.envelope import Envelope
from pbem.record.entries import Entry
from pbem.services.channels.mail.copies import send_copy
from pbem.services.channels.mail.digest_hours import send_held_mail_now
from pbem.services.channels.mail.handovers import ask_to_confirm
from pbem.services.channels.mail.outbox import (
    in_words_for,
    is_new_occasion,
    owe,
    owe_as_preferred,
    write_to_person,
    write_to_seat,
)
from pbem.services.channels.mail.quota import small_share_is_spent
from pbem.services.channels.mail.receipts import is_flooded, send_receipt
from pbem.services.channels.mail.renewal import redirect_unsent_mail, renew_reply_tokens
from pbem.services.channels.mail.talk_mail import mail_note
from pbem.services.channels.mail.turn_mail import announce_start, ask_with_report, asked_next
from pbem.services.core.changes import signed
from pbem.services.core.channel import Notice
from pbem.services.core.game import Game
from pbem.services.core.rate_limits import RateLimit
from pbem.services.notices import accounts, announcements, campaign, hurrying, timing
from pbem.services.views.seat_view import RECAP_TURNS

# A teammate can stop and start the quiet time at will.
_QUIET_WARNINGS = RateLimit("quiet warnings", 3)
# The notices that a template can tell from the reader's view alone.
_PLAIN: dict[type[campaign.CampaignNotice], str] = {
    campaign.TableFull: "table_full",
    campaign.ReviewDue: "review",
    campaign.ReviewChanged: "review",
    campaign.CampaignEnded: "verdict",
    campaign.ClosingStalled: "stalled",
}


@singledispatch
def write_letters(notice: Notice) -> None:
    """Writes the mails that a notice calls for, if any."""


write_letters.register(send_copy)
write_letters.register(ask_to_confirm)


def _still_to_tell(notice: campaign.CampaignNotice) -> list[Seat]:
    """Returns its readers, less the arbiter whose receipt tells them the same."""
    return [seat for seat in notice.readers if seat is not notice.game.gets_receipt]


@write_letters.register
def _plain(notice: campaign.CampaignNotice) -> None:
    for seat in notice.readers:
        owe_as_preferred(notice.game, seat, _PLAIN[type(notice)])


@write_letters.register
def _announcement(notice: announcements.Announcement) -> None:
    is_about_clock = isinstance(notice, announcements.Paused | announcements.Resumed)
    for seat in _still_to_tell(notice) if is_about_clock else notice.readers:
        if seat.occupant and (not notice.limit or notice.limit.take(notice.transaction, seat.id)):
            _announce(notice, seat)


def _announce(notice: announcements.Announcement, seat: Seat) -> None:
    told: dict[str, Any] = {"text": notice.text, "path": notice.page()}
    told["with_at_hand"] = isinstance(notice, announcements.ToldPrivately)
    with in_words_for(notice.game, seat):
        told |= {"news": notice.headline(), "by_reply": notice.by_reply()}
    # With no page, its reader may be about to lose the seat, and would then be owed nothing.
    write = write_to_seat if notice.page() is None else owe
    write(notice.game, seat, "announcement", **told).question = notice.question()


@write_letters.register
def _new_arbiter(notice: announcements.ArbiterChanged) -> None:
    """Moves the arbiters' reply addresses to their new seats, and announces the change."""
    seats = notice.game.arbiter, notice.game.seats[ASSISTANT]
    theirs = update(OutgoingMail).where(OutgoingMail.seat_id.in_([seat.id for seat in seats]))
    for seat in seats:
        moved = theirs.filter_by(person_id=seat.person_id).values(seat_id=seat.id)
        notice.game.session.execute(moved)
    _announcement(notice)


@write_letters.register
def _called_off(notice: announcements.CalledOff) -> None:
    """Drops what is not yet drawn, since the campaign goes, and announces that."""
    seats = OutgoingMail.seat_id.in_([seat.id for seat in notice.game.seats.values()])
    owed = delete(OutgoingMail).where(seats, OutgoingMail.mailing_id.is_not(None))
    notice.game.session.execute(owed)
    _announcement(notice)


@write_letters.register
def _invitation(notice: campaign.Invited) -> None:
    owe_as_preferred(notice.game, notice.seat, "invitation", starting=notice.has_begun)


@write_letters.register
def _start(notice: campaign.CampaignStarted) -> None:
    for seat in notice.readers:
        announce_start(notice.game, seat)


@write_letters.register
def _call(notice: campaign.TurnOpened | campaign.SeatCalled) -> None:
    for seat in notice.readers:
        if isinstance(notice, campaign.TurnOpened) and notice.follows_report:
            ask_with_report(notice.game, seat, "call")
        else:
            owe_as_preferred(notice.game, seat, "call", reports=RECAP_TURNS)


@write_letters.register
def _verdict_due(notice: campaign.VerdictDue) -> None:
    for seat in notice.readers:
        ask_with_report(notice.game, seat, "verdict_due")


@write_letters.register
def _reminder(notice: campaign.ReminderDue) -> None:
    game, seat = notice.game, notice.seat
    kind = "overdue" if seat.arbitrates else "reminder"
    occasion = f"{kind} {seat.id} {game.campaign.deadline} {game.campaign.phase == Phase.VERDICT}"
    if seat.person.reminders and is_new_occasion(game.transaction, occasion):
        owe(game, seat, kind, proposed=True).occasion = occasion


@write_letters.register
def _nudge(notice: hurrying.Nudged) -> None:
    game, seat = notice.game, notice.seat
    told: dict[str, Any] = {"arbiter": game.acting_arbiter.name, "text": notice.text}
    has_sent = seat.present_turn == game.status.turn
    owe(game, seat, "nudge", proposed=True, has_sent=has_sent, **told)


@write_letters.register
def _stand_in_awaited(notice: hurrying.StandInAwaited) -> None:
    if notice.is_nudge or notice.seat.person.reminders:
        _announce(notice, notice.seat)


@write_letters.register
def _extension(notice: campaign.DeadlineMoved) -> None:
    for seat in _still_to_tell(notice):
        # A player must not sleep through the end of a pause, nor through a loss of time.
        is_urgent = notice.cause == "resumed" and seat in notice.game.awaited
        is_urgent |= notice.cause == "shortened"
        asked = seat in notice.askers
        write = owe if is_urgent or asked else owe_as_preferred
        write(notice.game, seat, "extension", cause=notice.cause, asked=asked)


@write_letters.register
def _quiet(notice: timing.QuietTimeBegun) -> None:
    """Warns at once, since a digest might come after orders have closed."""
    if _QUIET_WARNINGS.take(notice.transaction, notice.seat.id):
        owe(notice.game, notice.seat, "quiet")


@write_letters.register
def _time_request(notice: timing.TimeRequested) -> None:
    for seat in notice.readers:
        mail = write_to_seat(notice.game, seat, "time_request", asker=notice.player.key)
        mail.question = notice.question


@write_letters.register
def _closed(notice: campaign.OrdersClosed | campaign.SecondChanceEnded) -> None:
    for seat in notice.readers:
        owe_as_preferred(notice.game, seat, "closed", proposed=True)


@write_letters.register
def _ruleset_returned(notice: campaign.RulesetReturned) -> None:
    waiting = update(IncomingMail).filter_by(status=AWAITS_ITS_RULESET)
    notice.game.session.execute(waiting.values(status="new", attempts=0))


@write_letters.register
def _sent_back(notice: campaign.SentBack) -> None:
    write_to_seat(
        notice.game,
        notice.seat,
        "sent_back",
        audience=notice.audience,
        number=notice.number,
        question=notice.question,
    )


@write_letters.register
def _report(notice: campaign.ReportPublished) -> None:
    asked = asked_next(notice.game)
    for seat in notice.readers:
        if seat not in asked:
            owe_as_preferred(notice.game, seat, "report", reports=1)


@write_letters.register
def _report_again(notice: campaign.ReportRequested) -> None:
    if not is_flooded(notice.game, notice.seat):
        owe(notice.game, notice.seat, "report", reports=1)


def _entry(game: Game, made: Entry) -> dict[str, Any]:
    entry = signed(game, made)
    return {"entry": entry.as_json(), "signed_by": getattr(entry, "arbiter", None)}


@write_letters.register
def _on_record(notice: campaign.PutOnRecord) -> None:
    for seat in _still_to_tell(notice):
        owe_as_preferred(notice.game, seat, "on_record", **_entry(notice.game, notice.entry))


@write_letters.register
def _rewound(notice: campaign.TurnRewound | campaign.SecretRedrawn) -> None:
    """Tells everyone at once that the arbiter, or a restore, has gone back.

    It calls off a turn that people may be writing for, so it waits for no digest.
    """
    for seat in _still_to_tell(notice):
        owe(notice.game, seat, "on_record", **_entry(notice.game, notice.entry))


@write_letters.register
def _note(notice: campaign.NoteWritten) -> None:
    mail_note(notice.game, notice.readers, notice.note)


@write_letters.register
def _receipt(notice: campaign.SubmissionAnswered) -> None:
    answering = notice.reply_to if isinstance(notice.reply_to, Envelope) else None
    send_receipt(notice.game, notice.seat, notice.receipt, answering)


@write_letters.register
def _sign_in(notice: accounts.SignInRequested) -> None:
    """Writes the mail with a sign-in link.

    One link is as good as another, so they do not pile up behind a spent quota.
    """
    waiting = {"person_id": notice.person.id, "kind": "sign_in", "attempts": 0}
    if small_share_is_spent(notice.transaction):
        notice.transaction.session.execute(delete(OutgoingMail).filter_by(**waiting))
    write_to_person(notice.transaction, notice.person, "sign_in", path=notice.path)


@write_letters.register
def _host_invitation(notice: accounts.AllowedToCreate) -> None:
    write_to_person(notice.transaction, notice.person, "host_invitation")


@write_letters.register
def _new_address(notice: accounts.AddressChangeRequested) -> None:
    mail = write_to_person(notice.transaction, notice.person, "new_address", address=notice.address)
    mail.recipient = notice.address


@write_letters.register
def _address_changed(notice: accounts.AddressChanging) -> None:
    redirect_unsent_mail(notice.transaction, notice.person, notice.address)
    write_to_person(notice.transaction, notice.person, "address_changed", address=notice.address)


@write_letters.register
def _account_recovering(notice: accounts.AccountRecovering) -> None:
    transaction, person = notice.transaction, notice.person
    transaction.session.execute(delete(OtherAddress).filter_by(person_id=person.id))
    if person.email != notice.address:
        redirect_unsent_mail(transaction, person, notice.address)
        write_to_person(transaction, person, "account_moved").revoked = True


@write_letters.register
def _signed_out(notice: accounts.SignedOutEverywhere) -> None:
    renew_reply_tokens(notice.transaction, notice.person)


@write_letters.register
def _new_digest_hour(notice: accounts.DeliveryChanged) -> None:
    send_held_mail_now(notice.transaction, notice.person)
