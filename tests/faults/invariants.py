"""What must hold once the faults have stopped and the work is done."""

import re
from collections import Counter
from itertools import pairwise

from sqlalchemy import select

from pbem.db.mail_tables import IncomingMail
from pbem.db.order_tables import KeptText
from pbem.db.tables import Phase
from pbem.engine.texts import text_id
from pbem.record.replay import MismatchError
from pbem.record.verification import verify
from pbem.services.campaigns.export import export_of
from pbem.services.core.game import Game
from tests.faults.history import History

# A mail is accepted and then noted as sent; a death this close to the first may fall between them.
_DEATH_SECONDS = 3


def violations(stack, campaigns):
    for people in campaigns:
        try:
            yield from (f"{people.slug}: {found}" for found in _of_campaign(stack, people))
        except Exception as error:
            yield f"{people.slug}: could not be checked: {error!r}"
    with stack.site.reading() as transaction:
        for mail_id in transaction.session.scalars(
            select(IncomingMail.id).filter_by(status="quarantined")
        ):
            yield f"mail {mail_id} was quarantined"
    yield from _repeats(stack)


def reports_amiss(stack, people):
    for name in ("chief", "aide", *people.names):
        for turn in range(1, people.turn + 1):
            reports = stack.outside.titled(people.address(name), f"Turn {turn}: the report")
            if len(reports) != 1:
                yield f"{name} has {len(reports)} reports of turn {turn}"


def _of_campaign(stack, people):
    with stack.site.reading() as transaction:
        game = Game.load(transaction, people.slug)
        history = History(game)
        yield from _orders(stack, people, game, history)
        yield from _arrivals(people, history)
        # One that got stuck has been reported as that.
        if people.has_ended:
            yield from _last_words(people, history)
            yield from _turns(people, game, history)
            yield from (amiss := list(reports_amiss(stack, people)))
            yield from _thread(people.topic, history) if people.topic else ()
            yield from () if amiss else people.own_violations(history.events)


def _orders(stack, people, game, history):
    """Each that was acknowledged counts once, or is refused with good reason and kept."""
    seats = [seat.id for seat in game.players]
    kept = set(game.session.scalars(select(KeptText.text).where(KeptText.seat_id.in_(seats))))
    entered, receipts = Counter(history.entered), _receipts(stack, people)
    for order in people.orders:
        times, answers = entered[text_id(order.text)], receipts.get(order.message_id or order.text)
        if times > 1:
            yield f"counted {times} times: {order.text}"
        if not order.acknowledged_at:
            continue
        if not times and (order.channel != "mail" or order.text not in kept):
            yield f"lost ({order.channel}): {order.text}"
        elif order.channel != "web" and len(answers or ()) != 1:
            yield f"{len(answers or ())} receipts: {order.text}"
        elif not times and "[Refused]" not in answers[0].read():
            yield f"neither recorded nor refused: {order.text}"
        elif not times and not (_may_be_late(people, order) or _may_be_overtaken(people, order)):
            yield f"in time, but refused: {order.text}"


def _receipts(stack, people):
    """By the Message-ID that they answer or, for a post, by the text that they record."""
    receipts = {}
    for name in people.names:
        for mail in stack.outside.by_recipient[people.address(name)]:
            keys = [mail.answers]
            if people.topic and "Receipt" in mail.subject:
                keys += re.findall(r"Your text:\s+(Order .*)", mail.read().text)
            for key in keys:
                receipts.setdefault(key, []).append(mail)
    return receipts


def _may_be_late(people, order):
    return order.acknowledged_at >= people.deadlines.get(order.turn, float("inf"))


def _may_be_overtaken(people, order):
    """A form is taken at once, and so before its writer's unread mail."""
    later = people.orders[people.orders.index(order) + 1 :]
    form = order.turn, order.name, "web"
    return order.overtaken or any((o.turn, o.name, o.channel) == form for o in later)


def _arrivals(people, history):
    """A campaign's mails are read in order of arrival, whoever wrote them, and so are its posts."""
    places = {text: place for place, text in enumerate(history.entered)}
    for channel in ("mail", "forum"):
        read = [
            order
            for order in people.orders
            if order.channel == channel and not order.overtaken and text_id(order.text) in places
        ]
        for first, second in pairwise(read):
            if places[text_id(first.text)] > places[text_id(second.text)]:
                yield f"read out of order: {second.text} before {first.text}"


def _last_words(people, history):
    """Of a seat's rewrites, the last that reached us in time is the one that stands."""
    entered, last = set(history.entered), {}
    for order in people.orders:
        is_sure = order.acknowledged_at and not _may_be_late(people, order)
        if not order.overtaken and (is_sure or text_id(order.text) in entered):
            last[order.turn, order.name] = order
    for order in last.values():
        if text_id(order.text) not in history.stood:
            yield f"the last does not stand: {order.text}"


def _turns(people, game, history):
    for step in ("orders", "review", "rolled", "published"):
        if history.steps[step] != people.turn:
            yield f"{step} {history.steps[step]} times in {people.turn} turns"
    if game.campaign.phase != Phase.ENDED:
        yield "it has not ended"
    if history.position != game.position:
        yield "the journal does not replay to the position"
    try:
        if len(verify(export_of(game)).seals) != people.turn:
            yield "the export lacks a turn"
    except MismatchError as error:
        yield f"the export does not verify: {error}"


def _thread(topic, history):
    """Each report is posted once and in its place, and nothing else is posted twice."""
    turns = list(enumerate(history.secrets, start=1))
    posted = [turn for post in topic.received for turn, secret in turns if secret in post]
    if posted != [turn for turn, _secret in turns]:
        yield f"the thread has the reports of turns {posted}"
    for post, times in Counter(topic.received).items():
        if times > 1:
            yield f"posted {times} times: {' '.join(post.split())[:80]}"


def _repeats(stack):
    for mail in list(stack.outside.by_id.values()):
        for copy in mail.copies[:-1]:
            if not copy.cut_off and not any(
                began - _DEATH_SECONDS < copy.at < ended + _DEATH_SECONDS
                for began, ended in stack.outages
            ):
                yield f"repeated with no death to explain it: {mail.subject}"
