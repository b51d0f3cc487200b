"""A Discourse with a topic for each campaign. It can be down or slow, or hang up."""

import time
from dataclasses import replace

from tests.support.forum_server import FakeServer, Reply
from tests.support.forums import FakeDiscourse

IS_DOWN, IS_SLOW, HANGS_UP = "forum is down", "forum is slow", "forum takes a post and hangs up"
_DOWN_SECONDS, _SLOW_SECONDS = 2, 2


class Topic(FakeDiscourse):
    """It takes any post at any time, so that only the product can keep one from repeating."""

    seconds_between_posts = seconds_between_repeats = 0


class Forum(FakeServer):
    def __init__(self, mischief):
        super().__init__()
        self._mischief, self._topics, self._down_until = mischief, {}, 0

    def new_topic(self, slug):
        topic = self._topics[slug] = Topic()
        topic.origin = f"{self.origin}/{slug}"
        topic.write("chief", "Every topic has an opening post.")
        return topic

    def write(self, slug, author, text):
        """Players reach it even while the game cannot."""
        with self._lock:
            self._topics[slug].write(author, text)

    def take(self, request):
        _root, slug, path = request.path.split("/", 2)
        possible = [HANGS_UP] if request.method == "POST" else []
        fault = None
        if time.monotonic() >= self._down_until:
            fault = self._mischief.strike(*possible, IS_SLOW, IS_DOWN, where=slug)
        if fault == IS_DOWN:
            self._down_until = time.monotonic() + _DOWN_SECONDS
        if time.monotonic() < self._down_until:
            return None, Reply(503)
        if fault == IS_SLOW:
            time.sleep(_SLOW_SECONDS)
        with self._lock:
            reply = self._topics[slug].answer(replace(request, path=f"/{path}"))
        return "drop" if fault == HANGS_UP else None, reply
