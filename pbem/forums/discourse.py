"""Reads and posts to a Discourse topic through its API."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, ValidationError

from pbem.forums.bounds import MAX_POSTS_IN_AN_ANSWER
from pbem.forums.http import GuardedClient
from pbem.forums.markup import from_markdown
from pbem.forums.posts import ForumError, ForumTarget, Outcome, Post, ThreadReading
from pbem.forums.responses import past_time

PAGE_LENGTH = 20
# With the request for the topic, well within the 20 a minute that a user's key gets.
MAX_PAGES = 10

# Ordinary posts and those in staff colour; not small actions or whispers.
_SPOKEN_TYPES = {1, 2}
# Saving a new post touches it again.
_SETTLING = timedelta(seconds=1)
# How far the forum's clock may be behind ours.
_CLOCKS_APART = timedelta(hours=1)

_Shape = TypeVar("_Shape", bound=BaseModel)


class _Entry(BaseModel):
    post_number: Annotated[int, Field(gt=0, lt=2**31)]
    post_type: int
    user_id: int | None = None
    username: str | None = None
    raw: str | None = None
    created_at: str | None = None
    updated_at: str | None = None
    deleted_at: str | None = None
    hidden: bool | None = None
    user_deleted: bool | None = None
    wiki: bool | None = None

    @property
    def is_visible(self) -> bool:
        removed = self.hidden or self.user_deleted or self.deleted_at
        return self.post_type in _SPOKEN_TYPES and not removed


class _Ids(BaseModel):
    stream: Annotated[list[int], Field(fail_fast=True)]


class _Topic(BaseModel):
    post_stream: _Ids


class _Entries(BaseModel):
    posts: Annotated[list[_Entry], Field(fail_fast=True, max_length=MAX_POSTS_IN_AN_ANSWER)]


class _Page(BaseModel):
    post_stream: _Entries


def read_thread(web: GuardedClient, place: ForumTarget, since: int) -> ThreadReading:
    """Returns the topic's visible posts from number `since`, reading back from the newest."""
    ids = _post_ids(web, place)
    entries: list[_Entry] = []
    missed = len(ids) > PAGE_LENGTH * MAX_PAGES
    for page in islice(_pages_from_newest(web, place, ids), MAX_PAGES):
        entries += page
        if since == 0 or any(entry.post_number <= since for entry in page):
            missed = False
            break
    wanted = {entry.post_number: entry for entry in entries if entry.post_number >= since}
    return ThreadReading([_post(wanted[n]) for n in sorted(wanted) if wanted[n].is_visible], missed)


def publish(web: GuardedClient, place: ForumTarget, text: str) -> Outcome:
    """Adds a post to the topic, as the user of the place's API key."""
    forum, _, topic = place.url.rpartition("/t/")
    body = json.dumps({"topic_id": int(topic), "raw": text}).encode()
    answer = web.post(f"{forum}/posts.json", body, _headers(place))
    # Something in front of the forum may answer 200 with a page of its own.
    if not answer.body.lstrip().startswith(b"{"):
        raise ForumError("no_answer")
    return "held" if answer.json().get("action") == "enqueued" else "posted"


def was_published(
    web: GuardedClient, place: ForumTarget, text: str, since: datetime | None
) -> bool | None:
    """Returns whether this text is among our posts back to `since`, or None if too many follow."""
    ids = _post_ids(web, place)
    earliest = (since or datetime.now(UTC)) - _CLOCKS_APART
    for page in islice(_pages_from_newest(web, place, ids), MAX_PAGES):
        if any(
            # Discourse trims a post and replaces unusual spaces.
            (entry.raw or "").split() == text.split()
            and place.username.casefold() in {"", (entry.username or "").casefold()}
            for entry in page
        ):
            return True
        if any((past_time(entry.created_at) or earliest) < earliest for entry in page):
            return False
    return None if len(ids) > PAGE_LENGTH * MAX_PAGES else False


def _headers(place: ForumTarget) -> dict[str, str]:
    keys = {"Api-Key": place.key, "Api-Username": place.username} if place.key else {}
    return {"Accept": "application/json", **{name: keys[name] for name in keys if keys[name]}}


def _get(web: GuardedClient, place: ForumTarget, path: str, shape: type[_Shape]) -> _Shape:
    try:
        return shape.model_validate_json(web.get(place.url + path, _headers(place)).body)
    except ValidationError:
        raise ForumError("unreadable") from None


def _post_ids(web: GuardedClient, place: ForumTarget) -> list[int]:
    return _get(web, place, ".json", _Topic).post_stream.stream


def _pages_from_newest(
    web: GuardedClient, place: ForumTarget, ids: list[int]
) -> Iterator[list[_Entry]]:
    """By id, because numbered pages shift when a post is deleted."""
    for end in range(len(ids), 0, -PAGE_LENGTH):
        query = "".join(f"post_ids%5B%5D={each}&" for each in ids[max(0, end - PAGE_LENGTH) : end])
        yield _get(web, place, f"/posts.json?{query}include_raw=true", _Page).post_stream.posts


def _post(entry: _Entry) -> Post:
    if entry.raw is None:
        raise ForumError("unreadable")
    created, updated = past_time(entry.created_at), past_time(entry.updated_at)
    words = from_markdown(entry.raw)
    return Post(
        number=entry.post_number,
        author=entry.username or "",
        # Anybody may have written the words of a wiki post.
        account=None if entry.wiki or entry.user_id is None else str(entry.user_id),
        written_at=created or datetime.now(UTC),
        edited_at=updated if created and updated and updated - created > _SETTLING else None,
        words=words.own,
        quoted=words.quoted,
    )
