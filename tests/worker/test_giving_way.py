"""A long task lets the rest of its queue go between its pieces."""

from sqlalchemy import select

from benchmarks.publishing import publish
from pbem.config import IN_PROCESS_BROKER
from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Phase
from pbem.services.core import pieces
from pbem.services.core.game import Game
from pbem.services.turn import pacing
from pbem_worker.app import create_celery
from tests.support.table import EVERYONE


def test_another_campaigns_turn_closes_and_is_told_of_while_a_report_is_drawn(table, monkeypatch):
    table.close()
    table.create(slug="other", title="Another")
    before = len(table.mails())
    publish(table)
    with table.site.writing() as transaction:
        pacing.close_early(Game.load(transaction, "other"))
        assert Game.load(transaction, "other").campaign.phase == Phase.ORDERS
    monkeypatch.setattr(pieces, "PIECE_SECONDS", 0)
    create_celery(table.site, IN_PROCESS_BROKER).tasks["pbem.draw_mail"].run()
    with table.site.reading() as transaction:
        drawn = select(OutgoingMail.list_name, OutgoingMail.kind).filter_by(sent_at=None)
        rows = transaction.session.execute(drawn.order_by(OutgoingMail.text_bundle_id)).all()
    assert ("other", "review") in rows[: -len(EVERYONE)]
    assert len(table.mails()) == before + len(rows)
