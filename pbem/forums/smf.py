"""Reads an SMF topic from the feed of recent posts."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from xml.etree.ElementTree import Element

from pbem.forums.feeds import child_text, parse_feed, parse_id
from pbem.forums.html_words import read_html, unescaped, words_of_html
from pbem.forums.http import GuardedClient
from pbem.forums.posts import ForumError, ForumTarget, Post, ThreadReading
from pbem.forums.responses import past_time
from pbem.forums.smf_printpage import PrintedPost, Stamp, possible_starts, printed_posts, stamp

FEED_LENGTH = 255

_LINK_OR_PICTURE = re.compile(r"<(?:a|img|iframe)\s")
_TAG = re.compile(r"<[^<>]*+>")
_NOT_LETTER = re.compile(r"\W")
# The cut may fall inside an entity.
_DOUBTFUL_LETTERS = 8


def read_thread(web: GuardedClient, place: ForumTarget, since: int) -> ThreadReading:
    """Returns the topic's posts from number `since`.

    Those that the feed cut short are completed from the print page, where that is unambiguous.
    That page also has the posts which other topics have pushed out of the feed.
    """
    script, _, start = place.url.rpartition("?topic=")
    topic = parse_id(start.partition(".")[0])
    # Naming the topic narrows the feed to its board, which the address does not tell.
    feed = f"{script}?action=.xml;sa=recent;type=smf;topic={start};limit={FEED_LENGTH}"
    # Beside a topic, `c` changes nothing but the key of SMF's cache, so the answer is fresh.
    answer = web.get(f"{feed};c={datetime.now(UTC):%H%M%S%f}")
    recent = sorted(parse_feed(answer.text(), "xml-feed").findall("recent-post"), key=_number)
    items = [item for item in recent if parse_id(child_text(item, "topic/id")) == topic]
    posts = [_post(item) for item in items]
    span = (_number(recent[0]), _number(recent[-1])) if recent else (0, 0)
    has_dropped = len(recent) >= FEED_LENGTH and 0 < since < span[0]
    dropped: list[PrintedPost] = []
    if has_dropped or any(p.number >= since and not (p.whole and p.printed_time) for p in posts):
        printed = _print_page(web, f"{script}?action=printpage;topic={start}")
        starts = possible_starts([_stamp(item) for item in items], printed) if items else []
        posts = [
            _completed(post, item, [printed[at + n] for at in starts])
            for n, (post, item) in enumerate(zip(posts, items, strict=True))
        ]
        if has_dropped and (starts or not items):
            dropped = printed[: starts[-1]] if items else printed
    wanted = [post for post in posts if post.number >= since]
    return ThreadReading(wanted, has_dropped, span, [*map(_unnumbered, dropped)])


def _number(item: Element) -> int:
    return parse_id(child_text(item, "id"))


def _stamp(item: Element) -> Stamp:
    return stamp(unescaped(child_text(item, "poster/name")), item.findtext("time", ""))


def _post(item: Element) -> Post:
    body = child_text(item, "body")
    member = parse_id(child_text(item, "poster/id"))
    # Only 2.1 has this; the time that 2.0 shows is in an unknown zone and language.
    time = item.find("time[@UTC]")
    written_at = None if time is None else past_time(f"{time.get('UTC')}Z")
    words = read_html(body)
    return Post(
        number=_number(item),
        author=unescaped(child_text(item, "poster/name")),
        # Every guest is member 0.
        account=str(member) if member else None,
        written_at=written_at or datetime.now(UTC),
        edited_at=None,
        words=words.own,
        whole=not _may_be_cut(body),
        quoted=words.quoted,
        printed_time="" if time is None else words_of_html(time.text or ""),
    )


def _may_be_cut(body: str) -> bool:
    """SMF cuts the BBCode, adds three dots and then closes any open tags.

    Length tells nothing: the limit is a setting, and counts tags that are no longer here.
    """
    return unescaped(_TAG.sub("", body)).rstrip().endswith("...")


def _print_page(web: GuardedClient, url: str) -> list[PrintedPost]:
    try:
        page = web.get(url).text()
        # On a page that broke off, the last post may be half there.
        return printed_posts(page) if "</html>" in page else []
    except ForumError as error:
        if error.cause == "busy":
            raise
        return []


def _unnumbered(printed: PrintedPost) -> Post:
    own, quoted = printed.words
    now = datetime.now(UTC)
    return Post(0, printed.author, None, now, None, own, quoted=quoted, printed_time=printed.time)


def _completed(post: Post, item: Element, candidates: list[PrintedPost]) -> Post:
    if len(times := {printed.time for printed in candidates}) == 1:
        post = replace(post, printed_time=times.pop())
    if post.whole:
        return post
    # The print page spells links and pictures out, and a tag that was cut shows as text.
    comparable = _LINK_OR_PICTURE.split(child_text(item, "body"), maxsplit=1)[0]
    opening = _letters(words_of_html(comparable).partition("[")[0])[:-_DOUBTFUL_LETTERS]
    texts = {
        printed.words
        for printed in candidates
        if (opening or printed.stamp.clock) and _letters(printed.words.own).startswith(opening)
    }
    if len(texts) != 1:
        return post
    own, quoted = texts.pop()
    return replace(post, words=own, quoted=quoted, whole=True)


def _letters(words: str) -> str:
    return _NOT_LETTER.sub("", words)
