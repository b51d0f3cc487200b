"""Posts that the arbiter copies from a forum which we cannot read.

A preview enters them just as confirming does, and then rolls its transaction back.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Literal
from zoneinfo import ZoneInfo

from pbem.db.chains import load_texts
from pbem.db.order_tables import ProposalState
from pbem.db.tables import Seat
from pbem.engine.texts import fold, text_id
from pbem.engine.values import SeatId
from pbem.forums.markup import MARKUPS
from pbem.forums.pasted import PastedPost, TopicPageError, split_pasted
from pbem.forums.posts import ForumError
from pbem.i18n import _, language
from pbem.orders.banter import is_banter
from pbem.orders.parser import MAX_LENGTH, MAX_LINES, Reading
from pbem.orders.scrubbing import scrub
from pbem.reports.forum_posts import OWN_MARK
from pbem.reports.receipts import Receipt
from pbem.services.channels.forums.nicknames import remember_nickname, seats_by_name
from pbem.services.channels.forums.post_reading import POSTS, hear_post, read_post
from pbem.services.core import history
from pbem.services.core.access import load_as_arbiter
from pbem.services.core.errors import RefusedError
from pbem.services.core.game import Game
from pbem.services.core.names import names_at
from pbem.services.core.site import Site
from pbem.services.intake.submission import Submission
from pbem.services.intake.submit import submit
from pbem.services.texts.proposals import proposals_of

MAX_PASTED_POSTS = 100
MAX_PASTED_TAGS = 5_000

# Why a post is credited to nobody. The first two cannot be overruled.
Doubt = Literal["ours", "quotation", "earlier_turn", "sent_before", "unknown"]


@dataclass(frozen=True)
class Pasted:
    """Holds one post of a pasted thread, and what the rules make of it."""

    author: str
    written_at: datetime | None
    words: str
    reading: Reading
    seat: SeatId | None
    doubt: Doubt | None
    # Whether it matters whose it is.
    may_count: bool
    receipt: Receipt | None = None
    # The number and text of each argument that it displaces.
    replaces: Sequence[tuple[int, str]] = ()


@dataclass(frozen=True)
class Paste:
    """Holds what some pasted posts would do, or have done."""

    posts: list[Pasted]
    is_bare_text: bool
    is_recorded: bool = False

    @property
    def digest(self) -> str:
        """Returns a hash of the outcome, by which to know that it is the one that was shown."""
        outcomes = [
            (post.seat, post.replaces, [(a.order, bool(a.refusal)) for a in post.receipt.answers])
            for post in self.posts
            if post.receipt
        ]
        return text_id(repr(outcomes))


class _RehearsalError(Exception):
    """Rolls the transaction back, with its mail and jobs."""


def preview_paste(
    site: Site, person_id: int, slug: str, text: str, markup: str, choices: Mapping[str, str]
) -> Paste:
    """Returns what the rules would do with each pasted post, and changes nothing.

    `choices` may have `seat.N` for any post.
    """
    return _paste(site, person_id, slug, text, markup, choices, seen=None)


def take_paste(
    site: Site, person_id: int, slug: str, text: str, markup: str, choices: Mapping[str, str]
) -> Paste:
    """Submits pasted posts, unless they would now do something else than their preview showed.

    `choices` also has that preview's `turn`, and its digest as `seen`.
    """
    # The players' receipts are in their own languages, so the arbiter is shown a rehearsal.
    shown = preview_paste(site, person_id, slug, text, markup, choices)
    if shown.digest != choices.get("seen"):
        return shown
    if _paste(site, person_id, slug, text, markup, choices, shown.digest).is_recorded:
        return replace(shown, is_recorded=True)
    return preview_paste(site, person_id, slug, text, markup, choices)


def _paste(
    site: Site,
    person_id: int,
    slug: str,
    text: str,
    markup: str,
    choices: Mapping[str, str],
    seen: str | None,
) -> Paste:
    with site.reading() as transaction:
        pieces = _split(load_as_arbiter(transaction, person_id, slug), text, markup)
    try:
        with site.writing() as transaction:
            game = load_as_arbiter(transaction, person_id, slug)
            turn = str(game.status.turn)
            if choices.get("turn", turn) != turn or not game.may_change_orders:
                raise RefusedError(_("The orders of this turn can no longer change."))
            entry = _Entry(game, pieces, language.get() if seen is None else None)
            posts = [entry.enter(post, _choice(choices, n)) for n, post in enumerate(pieces)]
            paste = Paste(posts, is_bare_text=any(post.loss for post in pieces))
            if paste.digest != seen:
                raise _RehearsalError
    except _RehearsalError:
        return paste
    return replace(paste, is_recorded=True)


def _choice(choices: Mapping[str, str], index: int) -> str | None:
    """Returns the seat chosen for a post, "" for nobody, or None to go by its author."""
    chosen = choices.get(f"seat.{index}")
    # Naming the author of one post names that of the rest.
    return None if not chosen and f"unknown.{index}" in choices else chosen


def _opening_of_the_turn(game: Game) -> datetime:
    last = game.status.turn - 1
    published = history.publication_times(game, last).get(last)
    opened = published[0] if published else history.creation_time(game)
    # A forum may print no seconds.
    return opened.replace(second=0, microsecond=0)


def _split(game: Game, text: str, markup: str) -> list[PastedPost]:
    if markup not in MARKUPS:
        raise RefusedError(_("Choose from the lists."))

    @cache
    def is_heading(line: str) -> bool:
        reading = read_post(game, line)
        return bool(reading.orders or reading.problems)

    names = [*seats_by_name(game), *(arbiter.name for arbiter in game.arbiters)]
    now = game.now.astimezone(ZoneInfo(game.campaign.timezone))
    fits = len(text) <= MAX_LENGTH and text.count("\n") <= MAX_LINES
    fits = fits and text.count("[") <= MAX_PASTED_TAGS
    try:
        pieces = split_pasted(text, names, markup, now, is_heading) if fits else None
    except TopicPageError:
        reason = _(
            "This is a copy of the topic's page, where a post cannot be told from what it quotes. "
            "Use the Quote button of each post, or copy SMF's print page."
        )
        raise RefusedError(reason, field="text.posts") from None
    except ForumError:
        pieces = None
    if pieces is None:
        raise RefusedError(_("That is too much at once. Paste fewer posts."), field="text.posts")
    if len(pieces) > MAX_PASTED_POSTS:
        limit = _("Paste at most %(limit)s posts at once.", limit=MAX_PASTED_POSTS)
        raise RefusedError(limit, field="text.posts")
    return pieces


class _Entry:
    """Enters one paste's posts in order, so that each meets what the earlier ones did."""

    def __init__(self, game: Game, posts: list[PastedPost], told_in: str | None) -> None:
        self._game = game
        self._sent = Submission(scribe=game.acting_arbiter, language=told_in)
        self._all_words = "\n".join(post.words.own for post in posts)
        self._seats = {fold(name): seat for name, seat in seats_by_name(game).items()}
        self._opened_at = _opening_of_the_turn(game)
        texts = [o.text for post in posts for o in read_post(game, post.words.own).orders if o.text]
        known = load_texts(game.session, game.campaign, map(text_id, texts))
        self._past_texts = set(known) - {passage.text for passage in game.standing}

    def enter(self, post: PastedPost, choice: str | None) -> Pasted:
        game, reading = self._game, read_post(self._game, post.words.own)
        author = self._seats.get(fold(post.author))
        doubt = self._doubt(post, reading, author)
        shown = Pasted(
            post.author, post.written_at, scrub(post.words.own), reading, None, doubt, False
        )
        if doubt in ("ours", "quotation"):
            return shown
        seat = game.player(choice) if choice else None if doubt or choice == "" else author
        if seat is None or not seat.occupant:
            is_plain = not (post.words.quoted or reading.orders or reading.problems)
            is_idle = is_plain and (doubt != "unknown" or is_banter(reading.loose, names_at(game)))
            return replace(shown, may_count=bool(choice == "" or not is_idle))
        if seat is not author and post.author:
            remember_nickname(game, seat, post.author)
            if author is None:
                self._seats[fold(post.author)] = seat
        return self._submit(seat, post, replace(shown, seat=seat.key, may_count=choice is not None))

    def _submit(self, seat: Seat, post: PastedPost, shown: Pasted) -> Pasted:
        game = self._game
        asked = {
            text_id(row.text)
            for row in proposals_of(game, seat)
            if row.state == ProposalState.OVERHEARD or row.text in self._all_words
        }
        heard = hear_post(game, seat, post.words, self._sent, asked)
        if not heard.sign:
            return shown
        before = [passage for passage in game.standing if passage.author == seat.key]
        # A paste may hold posts that an earlier one brought.
        policy = replace(POSTS, mails="changes")
        receipt = submit(game, seat, heard.submission, policy, heard.receipt())
        after = {(passage.number, passage.kind, passage.text) for passage in game.standing}
        gone = [p for p in before if (p.number, p.kind, p.text) not in after]
        texts = load_texts(game.session, game.campaign, [passage.text for passage in gone])
        replaces = [(passage.number, texts.get(passage.text, "")) for passage in gone]
        return replace(shown, may_count=True, receipt=receipt, replaces=replaces)

    def _doubt(self, post: PastedPost, reading: Reading, author: Seat | None) -> Doubt | None:
        if OWN_MARK in post.words.own:
            return "ours"
        if post.loss == "quotation":
            return "quotation"
        if post.written_at and post.written_at < self._opened_at:
            return "earlier_turn"
        if any(text_id(order.text) in self._past_texts for order in reading.orders):
            return "sent_before"
        return None if author else "unknown"
