"""Writing private messages into an account's outbox.

Whoever has the account's password can read them, so they hold no sign-in link and no objectives.
"""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from sqlalchemy import delete

from pbem.db.forum_login_tables import OutgoingMessage
from pbem.db.forum_tables import ForumAccount, Thread
from pbem.db.tables import Seat
from pbem.i18n import _, speaking
from pbem.reports.forum_posts import render_posts
from pbem.reports.receipts import Receipt
from pbem.reports.rendering import brief
from pbem.reports.timing import OrdersAhead
from pbem.services.channels.forums.bulletins import without_objectives
from pbem.services.channels.forums.places import inbox_of, threads_of
from pbem.services.channels.forums.ties import ties_in
from pbem.services.core.game import Game
from pbem.services.core.links import Links, for_mail_readers
from pbem.services.core.preferences import language_of, zone_of
from pbem.services.core.rate_limits import RateLimit
from pbem.services.core.site import Job, Transaction
from pbem.services.texts.readings import likeliest_order
from pbem.services.views.seat_view import RECAP_TURNS, view_for

# By default SMF lets an account send 20 an hour, which one member must not use up.
_TO_ONE_MEMBER = RateLimit("private messages", 10)
_REMEMBERED = timedelta(days=60)
# With "Re: " and the stamp, within the 80 characters of SMF's box.
_LONGEST_SUBJECT = 62
_LONGEST_TITLE = 30


class _KeylessLinks(Links):
    def signing_in(self, path: str) -> str:
        return self.plain(path)


def write_receipt(game: Game, thread: Thread, seat: Seat, receipt: Receipt) -> None:
    """Sends a seat the receipt that it gets by mail, if it can get private messages."""
    if not inbox_of(thread):
        return
    told = {"receipt": receipt, "proposed": receipt.question, "audience": receipt.audience}
    told_in = {"frame": "reports/messages/frame.j2", **told}
    reports = RECAP_TURNS if receipt.asks_for("status") else 0
    question = "ahead" if receipt.offers_ahead else None
    with speaking(language_of(seat)):
        texts = _render(game, seat, "mail/receipt/body.j2", reports, told_in)
        for row in _write(game, thread, seat, "receipt", _("Receipt"), texts):
            row.audience = receipt.audience
            row.question = f"proposal {receipt.question.id}" if receipt.question else question


def owe_calls(game: Game, seats: Sequence[Seat]) -> None:
    """Owes seats their calls by private message, once for each account where they have asked.

    A call's row has no text until `owed_calls.py` draws it.
    """
    asked = {}
    for thread in filter(inbox_of, threads_of(game)):
        ties = ties_in(game, thread)
        for seat in seats:
            if (tie := ties.get(seat.id)) and tie.wants_calls:
                asked[thread.login_id, seat] = thread, tie
    for (_login_id, seat), (thread, tie) in asked.items():
        with speaking(language_of(seat)):
            subject = _("Turn %(turn)s: your orders", turn=game.status.turn)
        _write(game, thread, seat, "call", subject, [""], tie)


def call_texts(game: Game, seat: Seat) -> list[str]:
    """Returns a seat's call, in as many messages as it takes."""
    context = {"likeliest": partial(likeliest_order, game, seat)}
    with speaking(language_of(seat)):
        return _render(game, seat, "reports/messages/call.j2", RECAP_TURNS, context)


def continue_message(transaction: Transaction, first: OutgoingMessage, texts: list[str]) -> bool:
    """Queues more parts of a message, and returns False if that member has had too many."""
    subject = first.subject.removesuffix(f" ({first.stamp})")
    rows = queue_messages(transaction, first.login_id, first.recipient, subject, texts)
    for row in rows:
        row.seat_id, row.kind = first.seat_id, first.kind
        row.turn, row.phase = first.turn, first.phase
    return bool(rows)


def write_notice(game: Game, thread: Thread, seat: Seat, subject: str, text: str) -> None:
    """Sends a seat a few words about its campaign."""
    _write(game, thread, seat, "notice", subject, notice_texts(text))


def notice_texts(text: str, lines: tuple[str, ...] = ()) -> list[str]:
    """Returns a short text, and any lines under it, in SMF's markup."""
    return render_posts("reports/bulletins/notice.j2", "smf", {"text": text, "lines": lines})


def queue_messages(
    transaction: Transaction, login_id: int, recipient: str, subject: str, texts: list[str]
) -> list[OutgoingMessage]:
    """Puts texts in the outbox and returns their rows, unless that member has had too many."""
    if not _TO_ONE_MEMBER.take(transaction, login_id, recipient, amount=len(texts)):
        return []
    old = OutgoingMessage.written_at < transaction.now - _REMEMBERED
    transaction.session.execute(delete(OutgoingMessage).filter_by(login_id=login_id).where(old))
    rows = []
    for text in texts:
        stamp = secrets.token_hex(4)
        row = OutgoingMessage(login_id=login_id, recipient=recipient, stamp=stamp, kind="notice")
        row.subject, row.text = f"{brief(subject, _LONGEST_SUBJECT)} ({stamp})", text
        row.written_at = row.send_at = transaction.now
        rows.append(row)
    transaction.session.add_all(rows)
    transaction.jobs.add(Job("send_messages"))
    return rows


def _render(
    game: Game, seat: Seat, template: str, reports: int, context: Mapping[str, Any]
) -> list[str]:
    view, receipt = without_objectives(view_for(game, seat, reports)), context.get("receipt")
    if receipt and receipt.asks_for("status"):
        # What was sent ahead is hidden from the arbiter, who has the account's password.
        view = replace(view, timing=replace(view.timing, ahead=OrdersAhead()))
    frame = {
        "view": view,
        "zone": zone_of(seat),
        "links": _KeylessLinks(game.site, seat.person),
        "mailto": lambda *_parts: "",
    }
    with for_mail_readers(game.site):
        return render_posts(template, "smf", {**frame, **context})


def _write(
    game: Game,
    thread: Thread,
    seat: Seat,
    kind: str,
    subject: str,
    texts: list[str],
    tie: ForumAccount | None = None,
) -> list[OutgoingMessage]:
    login, tie = inbox_of(thread), tie or ties_in(game, thread).get(seat.id)
    if not (login and tie and tie.account):
        return []
    subject = f"[{brief(game.campaign.title, _LONGEST_TITLE)}] {subject}"
    rows = queue_messages(game.transaction, login.id, tie.account, subject, texts)
    for row in rows:
        row.seat_id, row.kind = seat.id, kind
        row.turn, row.phase = game.status.turn, game.campaign.phase
    return rows
