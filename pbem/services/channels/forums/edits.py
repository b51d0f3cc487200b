"""Noticing that a post was edited, and what that does to its arguments."""

from collections.abc import Callable
from dataclasses import replace

from pbem.db.forum_tables import ThreadPost
from pbem.db.order_tables import AWAITING_A_YES, ProposalState
from pbem.db.tables import Seat
from pbem.engine.orders import Order
from pbem.engine.texts import text_id
from pbem.engine.values import Json
from pbem.forums.posts import Post
from pbem.orders.parser import Reading
from pbem.orders.talk import is_courtesy, split_courtesies, split_label
from pbem.reports.forum_posts import OWN_MARK
from pbem.services.core.game import Game
from pbem.services.core.names import names_at
from pbem.services.texts.proposals import orders_of, proposals_of

# Which of the post's earlier arguments an order stands for, the surest sign first.
_SIGNS: tuple[Callable[[Order, Json], bool], ...] = (
    lambda order, _argument: order.target is not None,
    lambda order, argument: argument["text"] == text_id(order.text),
    lambda _order, _argument: True,
)


def digest_of(post: Post) -> str:
    """Returns the hash of a post's words, and its length if it came whole.

    No cut copy of the post can exceed that length.
    """
    # An order may be typed inside a quotation of ours.
    ours = "".join(text for text in post.quoted if OWN_MARK in text and post.whole)
    return f"{text_id(post.words + ours)}:{len(post.words) if post.whole else 0}"


def is_unchanged(row: ThreadPost, post: Post) -> bool:
    """Says whether a post is as we last saw it, even if the forum has now cut it short."""
    hashed, _colon, length = row.digest.rpartition(":")
    if hashed == text_id(post.words) and (not post.whole or int(length)):
        return True
    # A body that came whole before says nothing new by coming cut, unless it has grown.
    is_shorter = len(post.words.rstrip(".")) < int(length)
    return row.digest == digest_of(post) or (not post.whole and is_shorter)


def follow_proposal(game: Game, seat: Seat, row: ThreadPost, is_open: bool) -> None:
    """Drops the question about a post's earlier words, or notes the argument that they became."""
    for proposal in proposals_of(game, seat):
        if text_id(proposal.text) != row.proposed:
            continue
        if proposal.state in AWAITING_A_YES and is_open:
            game.session.delete(proposal)
        for passage in game.standing if proposal.state == ProposalState.TAKEN else ():
            if (passage.author, passage.text) == (seat.key, row.proposed):
                facts = {"kind": passage.kind, "target": orders_of(proposal)[0].target}
                facts |= {"number": passage.number, "text": passage.text, "is_prose": True}
                row.arguments, row.proposed = [*row.arguments, facts], None


def with_confirmed_prose(game: Game, row: ThreadPost, reading: Reading) -> Reading:
    """Returns an edited post's reading, in which text that needed a yes does not need another."""
    kind = next((argument["kind"] for argument in row.arguments if argument.get("is_prose")), None)
    names = names_at(game)
    has_heading = any(o.text for o in reading.orders) or any(
        p.text for p in reading.problems if not p.private
    )
    if not kind or has_heading or is_courtesy(reading.loose, names):
        return reading
    story, _courtesies = split_courtesies(reading.loose, names)
    _label, story = split_label(story, game.ruleset.players_keywords, names)
    return replace(reading, orders=(Order(kind, text=story), *reading.orders), loose="")


def as_rewrites(game: Game, seat: Seat, row: ThreadPost, reading: Reading) -> list[Order]:
    """Returns the orders that an edited post amounts to.

    An edit rewrites the post's arguments, and withdraws those that it no longer holds.
    """
    standing = {p.number: p.text for p in game.standing if p.author == seat.key}
    earlier = [argument for argument in row.arguments if argument["number"] in standing]
    matched: dict[int, Json] = {}
    for sign in _SIGNS:
        for place, order in enumerate(reading.orders):
            same = [a for a in earlier if _may_rewrite(order, a) and sign(order, a)]
            if same and place not in matched:
                matched[place] = same[0]
                earlier.remove(same[0])
    orders = []
    for place, order in enumerate(reading.orders):
        if (was := matched.get(place)) is None:
            orders.append(order)
        # If it was left as it was, whatever its author has sent since stands.
        elif was["text"] != text_id(order.text):
            orders.append(replace(order, target=was["target"] or was["number"]))
    # A slip in a heading must not take the argument under it out of the game.
    dropped = [] if reading.problems else [a for a in earlier if standing[a["number"]] == a["text"]]
    return [*(Order("withdraw", argument["number"]) for argument in dropped), *orders]


def _may_rewrite(order: Order, argument: Json) -> bool:
    target = argument["target"] or argument["number"]
    return order.kind == argument["kind"] and order.target in (None, target)
