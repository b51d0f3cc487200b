"""Uses a forum's pages as a member's browser does: with cookies, and by filling in its forms."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Protocol
from urllib.parse import urlencode, urljoin

from lxml import etree, html

from pbem.forums.bounds import check_html
from pbem.forums.guard import split_url
from pbem.forums.http import GuardedClient
from pbem.forums.posts import ForumError, ForumTarget, Member, Outcome
from pbem.forums.responses import Response

_MAX_COOKIES = 30
_MAX_COOKIE_LENGTH = 4096


@dataclass(frozen=True)
class Form:
    """Holds where a form is sent, and what its page had filled in."""

    action: str = field(repr=False)
    fields: dict[str, str] = field(repr=False)
    charset: str


@dataclass(frozen=True)
class Page:
    """Holds a forum's page, whatever its status, since forums explain their refusals in one."""

    url: str = field(repr=False)
    response: Response

    def values(self, path: str) -> list[str]:
        """Returns the attributes or texts that an XPath selects."""
        return [str(value) for value in self._tree.xpath(path)]

    def has(self, path: str) -> bool:
        """Says whether an XPath selects anything."""
        return bool(self._tree.xpath(f"boolean({path})"))

    def words(self, path: str) -> str:
        """Returns the text inside what an XPath selects."""
        return " ".join(self.values(f"({path})//text()"))

    def form(self, name: str) -> Form | None:
        """Returns the form with that id, with its hidden fields and subject."""
        path = f"(//form[@id='{name}'])[1]"
        if not (action := self.values(f"{path}/@action")):
            return None
        inputs = self._tree.xpath(f"{path}//input[@name][@type='hidden' or @name='subject']")
        fields = {each.get("name"): each.get("value", "") for each in inputs}
        return Form(self.resolve(action[0]), fields, self.response.charset)

    def resolve(self, address: str) -> str:
        """Returns the full address that a link on this page means."""
        try:
            return urljoin(self.url, address)
        except ValueError:
            raise ForumError("unreadable") from None

    @property
    def leads_to(self) -> str | None:
        """Returns where it redirects, if it does so as forums do after taking a form."""
        location = self.response.headers.get("location")
        return self.resolve(location) if location and self.response.status in (302, 303) else None

    def require_answer(self) -> None:
        """Raises ForumError if the server was too busy or too broken to answer."""
        if self.response.status == 429 or self.response.status >= 500:
            self.response.require_success()

    @cached_property
    def _tree(self) -> html.HtmlElement:
        parser = html.HTMLParser(encoding="utf-8")
        try:
            page = self.response.text().encode(errors="replace")
            check_html(page.decode())
            return html.document_fromstring(page, parser)
        except etree.LxmlError:
            return html.Element("html")


class Browser(GuardedClient):
    """Keeps one forum's cookies. They and its forms go to that forum's origin, and to no other."""

    def __init__(
        self, web: GuardedClient, forum: str, cookies: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(web._allowed, web._seconds)
        self.forum = forum
        self.cookies = dict(cookies or {})
        self._home = split_url(forum)[0]

    def open(self, url: str) -> Page:
        """Returns the page at which an address and its redirects end."""
        return Page(*self._follow(url))

    def submit(self, form: Form, typed: Mapping[str, str]) -> Page:
        """Sends a form once, and follows no redirect, so that what was typed goes no further."""
        if split_url(form.action)[0] != self._home:
            raise ForumError("moved")
        fields = {**form.fields, **typed}
        body = urlencode(fields, encoding=form.charset, errors="xmlcharrefreplace").encode()
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Referer": f"{self.forum}/"}
        deadline = time.monotonic() + self._seconds
        page = Page(form.action, self._exchange(form.action, headers, body, deadline))
        page.require_answer()
        if page.response.status in (301, 307, 308):
            raise ForumError("moved")
        return page

    def _exchange(
        self, url: str, headers: Mapping[str, str], body: bytes | None, deadline: float
    ) -> Response:
        if split_url(url)[0] != self._home:
            return super()._exchange(url, headers, body, deadline)
        if self.cookies:
            headers = {**headers, "Cookie": "; ".join(map("=".join, self.cookies.items()))}
        response = super()._exchange(url, headers, body, deadline)
        for cookie in response.cookies:
            pair = cookie.partition(";")[0].strip()
            name, _, value = pair.partition("=")
            has_room = name in self.cookies or len(self.cookies) < _MAX_COOKIES
            # PHP removes a cookie by giving it this value.
            if value in ("", "deleted"):
                self.cookies.pop(name, None)
            elif has_room and pair.isprintable() and len(pair) <= _MAX_COOKIE_LENGTH:
                self.cookies[name] = value
        return response


class MemberPages(Protocol):
    """Knows one forum program's pages by their ids and fields, which no language changes."""

    def member_of(self, browser: Browser) -> Member | None:
        """Returns who the browser is signed in as, or None for a guest."""

    def asks_to_sign_in(self, page: Page) -> bool:
        """Says whether the forum gave its sign-in form in place of a page."""

    def sign_in(self, browser: Browser, name: str, password: str) -> None:
        """Sends the sign-in form once, and raises ForumError if it is refused."""

    def reply(self, browser: Browser, place: ForumTarget, text: str) -> Outcome:
        """Adds a post to the topic, with no smileys."""

    def holds(
        self, browser: Browser, place: ForumTarget, stamp: str, since: datetime | None
    ) -> bool | None:
        """Returns whether a post has that word, or None if there is no telling."""
