"""Noticing that a post was edited, and what that does to its arguments."""

from collections.abc import Callable
from dataclasses import replace

from pbem.db.forum_tables import ThreadPost
from pbem.db.tables import Seat
from pbem.engine.orders import Order
from pbem.engine.texts import text_id
from pbem.engine.values import Json
from pbem.forums.posts import Post
from pbem.orders.parser import Reading
from pbem.services.core.game import Game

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
    return f"{text_id(post.words)}:{len(post.words) if post.whole else 0}"


def is_unchanged(row: ThreadPost, post: Post) -> bool:
    """Says whether a post is as we last saw it, even if the forum has now cut it short."""
    hashed, _colon, length = row.digest.rpartition(":")
    if hashed == text_id(post.words) and not post.whole:
        return True
    # A body that came whole before says nothing new by coming cut, unless it has grown.
    is_shorter = len(post.words.rstrip(".")) < int(length)
    return row.digest == digest_of(post) or (not post.whole and is_shorter)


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
