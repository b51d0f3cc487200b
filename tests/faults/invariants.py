"""What must hold once the faults have stopped and the work is done."""

from collections import Counter
from datetime import datetime

from sqlalchemy import select

from pbem.db.chain_tables import JournalEntry, StoredText
from pbem.db.mail_tables import IncomingMail
from pbem.db.order_tables import KeptText
from pbem.record.replay import MismatchError
from pbem.record.verification import verify
from pbem.services.campaigns.export import export_campaign
from pbem.services.core.game import Game

# A mail is accepted and then noted as sent; a death this close to the first may fall between them.
_DEATH_SECONDS = 3


def violations(stack, campaigns):
    for people in campaigns:
        with stack.site.reading() as transaction:
            game = Game.load(transaction, people.slug)
            query = select(JournalEntry.entry).filter_by(campaign_id=game.campaign.id)
            journal = transaction.session.scalars(query.order_by(JournalEntry.number)).all()
            yield from _orders(stack, people, game, journal)
            yield from _turns(stack, people, game, journal)
        try:
            if len(verify(export_campaign(stack.site, people.slug)).seals) != people.turns:
                yield f"{people.slug}: the export lacks a turn"
        except MismatchError as error:
            yield f"{people.slug}: the export does not verify: {error}"
    with stack.site.reading() as transaction:
        for mail_id in transaction.session.scalars(
            select(IncomingMail.id).filter_by(status="quarantined")
        ):
            yield f"mail {mail_id} was quarantined"
    yield from _repeats(stack)


def _orders(stack, people, game, journal):
    session, seats = game.session, [seat.id for seat in game.players]
    recorded = set(session.scalars(select(StoredText.text).filter_by(campaign_id=game.campaign.id)))
    kept = set(session.scalars(select(KeptText.text).where(KeptText.seat_id.in_(seats))))
    deadlines = _deadlines(journal)
    for order in people.orders:
        if order.message_id is None:
            if order.text not in recorded:
                yield f"lost from a form: {order.text}"
            continue
        mails = stack.outside.by_recipient[order.address]
        receipts = [mail for mail in mails if mail.answers == order.message_id]
        if order.text not in recorded | kept:
            yield f"lost: {order.text}"
        elif len(receipts) != 1:
            yield f"{len(receipts)} receipts: {order.text}"
        elif order.text not in recorded:
            receipt = receipts[0].read()
            if "[Refused]" not in receipt:
                yield f"neither recorded nor refused: {order.text}"
            if "orders had closed" in receipt and order.at < deadlines[order.turn - 1]:
                yield f"in time, but called late: {order.text}"


def _deadlines(journal):
    """Each turn's last."""
    deadlines = []
    for entry in journal:
        if entry.get("phase") == "orders":
            deadlines.append(None)
        elif entry["kind"] == "deadline":
            deadlines[-1] = datetime.fromisoformat(entry["deadline"]).timestamp()
    return deadlines


def _turns(stack, people, game, journal):
    events = [entry["event"] for entry in journal if entry["kind"] == "game"]
    done = Counter(event["kind"] for event in events) + Counter(e.get("phase") for e in journal)
    for step in ("orders", "review", "rolled", "published"):
        if done[step] != people.turns:
            yield f"{people.slug}: {step} {done[step]} times in {people.turns} turns"
    position = game.ruleset.load_position(journal[0]["position"])
    for event in events:
        position = game.ruleset.apply(position, game.ruleset.load_event(event))
    if position != game.position:
        yield f"{people.slug}: the journal does not replay to the position"
    for address in people.everyone:
        for turn in range(1, people.turns + 1):
            if (count := len(stack.outside.titled(address, f"Turn {turn}: the report"))) != 1:
                yield f"{address} has {count} reports of turn {turn}"


def _repeats(stack):
    for identifier, mail in stack.outside.by_id.items():
        for accepted in mail.times[:-1] if identifier not in stack.outside.vanished else ():
            if not any(abs(death - accepted) < _DEATH_SECONDS for death in stack.deaths):
                yield f"repeated with no death to explain it: {mail.subject}"
