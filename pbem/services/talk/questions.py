"""A player questions a rating, and the arbiter's answer is kept beside it."""

from sqlalchemy import select

from pbem.db.bylines import name_id
from pbem.db.tables import Seat
from pbem.db.talk_tables import Query
from pbem.i18n import _
from pbem.services.core import history
from pbem.services.core.access import load_as_arbiter, load_as_member
from pbem.services.core.channel import notify
from pbem.services.core.errors import NotFoundError, RefusedError
from pbem.services.core.game import Game
from pbem.services.core.prose import checked_prose
from pbem.services.core.site import Site
from pbem.services.notices.announcements import QuestionAnswered, RatingQuestioned


def ask(site: Site, person_id: int, slug: str, turn: int, number: int, typed: str) -> None:
    """Sends the arbiters a player's one question about a published rating."""
    with site.writing() as transaction:
        game, seat = load_as_member(transaction, person_id, slug)
        game.player(seat.key)
        rated = _rated(game, number, turn, min(turn, game.campaign.turns_published))
        if rated is None:
            raise NotFoundError
        _ask(game, seat, number, *rated, typed)


def ask_about(game: Game, seat: Seat, number: int, typed: str) -> None:
    """Sends the question of a player who names the argument, and not its turn."""
    rated = _rated(game, number, 1, game.campaign.turns_published)
    if rated is None:
        raise RefusedError(_("No published report has a rating of #%(number)s.", number=number))
    _ask(game, seat, number, *rated, typed)


def answer(site: Site, person_id: int, slug: str, question_id: int, typed: str) -> None:
    """Stores an arbiter's answer to a question about a rating, and tells whoever asked."""
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        query = transaction.session.scalar(
            select(Query).filter_by(id=question_id, campaign_id=game.campaign.id)
        )
        if query is None:
            raise NotFoundError
        _answer(game, query, typed)


def answer_about(game: Game, number: int, asker: Seat | None, typed: str) -> None:
    """Answers the open question about an argument. Of several, `asker` says which."""
    query = select(Query).filter_by(campaign_id=game.campaign.id, number=number, answer=None)
    query = query.filter_by(seat=asker.key) if asker else query
    waiting = game.session.scalars(query.order_by(Query.id)).all()
    if not waiting:
        raise RefusedError(_("No question about #%(number)s awaits an answer.", number=number))
    if len({row.seat for row in waiting}) > 1:
        raise RefusedError(_("Several players have asked about it. Put a name after the number."))
    _answer(game, waiting[0], typed)


def _rated(game: Game, number: int, first: int, last: int) -> tuple[int, str] | None:
    """Returns the latest of these turns that rated an argument, and the hash of its text."""
    found = [
        (report.turn, passage.text)
        for report in history.published(game, None, first, last)
        for passage in report.index.told
        if passage.number == number and number in report.index.rated
    ]
    return found[-1] if found else None


def _ask(game: Game, seat: Seat, number: int, turn: int, rated: str, typed: str) -> None:
    about = {
        "campaign_id": game.campaign.id,
        "number": number,
        "about": rated,
        "person_id": seat.person_id,
    }
    if game.session.scalar(select(Query).filter_by(**about)):
        raise RefusedError(_("You have already asked about this rating."))
    text = checked_prose(typed)
    game.session.add(Query(**about, turn=turn, seat=seat.key, asker_name=name_id(seat), text=text))
    notify(RatingQuestioned(game, seat, number, text=text))


def _answer(game: Game, query: Query, typed: str) -> None:
    if query.answer:
        raise RefusedError(_("This question has its answer."))
    query.answer, query.answerer_name = checked_prose(typed), name_id(game.acting_arbiter)
    for seat in game.everyone:
        if seat.person_id == query.person_id:
            notify(QuestionAnswered(game, seat, query.turn, query.number, text=query.answer))
