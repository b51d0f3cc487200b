"""Local servers that answer as Discourse, Discord, phpBB, SMF and a webhook's receiver do."""

import json
import re
from datetime import UTC, datetime, timedelta
from html import escape, unescape
from urllib.parse import parse_qs

from tests.support.forum_server import FakeServer, FakeThread, Reply, as_json


class FakeReceiver(FakeServer):
    path = "/hook"

    def answer(self, request):
        self.received.append((request.headers, request.body))
        return Reply(204)


class FakeDiscord(FakeServer):
    path = "/api/webhooks/1234/secret-token"

    def busy(self):
        # With no version it is v6, which counts milliseconds.
        wait = 2.5 if "/v10/" in self.requests[-1].path else 2500
        return as_json({"message": "Rate limited", "retry_after": wait, "global": False}, 429)

    def answer(self, request):
        if not re.fullmatch(r"DiscordBot \(.*, .+\)", request.headers["User-Agent"]):
            return Reply(403)
        if request.path.replace("/v10/", "/") != self.path or request.method != "POST":
            return as_json({"code": 10015}, 404)
        waits = parse_qs(request.query).get("wait") == ["true"]
        content = json.loads(request.body)["content"]
        if not 0 < len(content) <= 2000:
            return as_json({"code": 50035}, 400) if waits else Reply(204)
        self.received.append(content)
        return as_json({"id": str(len(self.received))}) if waits else Reply(204)


class FakeDiscourse(FakeThread):
    """`write` takes further fields of a post, such as post_type=4 for a whisper."""

    path = "/t/the-siege/12"
    key = "0123456789abcdef-discourse-key"
    username = "herald"
    moderated = False
    # None for staff and the topic's author. For anyone else it is 3.
    most_in_a_row = None
    seconds_between_posts, seconds_between_repeats = 5, 300

    def __init__(self, private=False):
        super().__init__()
        self.private = private

    def answer(self, request):
        given = request.headers["Api-Key"], request.headers["Api-Username"]
        needs_key = self.private or given[0] or request.method == "POST"
        if needs_key and given != (self.key, self.username):
            return as_json({"error_type": "invalid_access"}, 403)
        query = parse_qs(request.query)
        if (request.method, request.path) == ("POST", "/posts.json"):
            return self._create(json.loads(request.body))
        if request.path == "/t/12.json":
            return self._page(int(query.get("page", [1])[0]))
        if request.path == "/t/12/posts.json":
            ids = query.get("post_ids[]", [])
            posts = [post for post in self.posts.values() if str(post.number + 500) in ids]
            entries = [self._entry(post, "include_raw" in query) for post in posts[:20]]
            return as_json({"id": 12, "post_stream": {"posts": entries}})
        return as_json({"error_type": "not_found"}, 404)

    def _create(self, sent):
        raw, now = sent["raw"].strip(), datetime.now(UTC)
        own = [post for post in self.posts.values() if post.author == self.username]
        if own and now - own[-1].written_at < timedelta(seconds=self.seconds_between_posts):
            return as_json({"extras": {"wait_seconds": 5}}, 429, **{"Retry-After": "5"})
        lately = now - timedelta(seconds=self.seconds_between_repeats)
        recent = [post.text for post in own if post.written_at > lately]
        if sent["topic_id"] != 12 or not 20 <= len(raw) <= 32_000 or raw in recent:
            return as_json({"errors": ["The post was refused"]}, 422)
        latest = [post.author for post in self.posts.values()][-(self.most_in_a_row or 0) :]
        if self.most_in_a_row and latest == [self.username] * self.most_in_a_row:
            return as_json({"errors": ["No more consecutive replies are allowed."]}, 422)
        if self.moderated:
            return as_json({"action": "enqueued", "success": True})
        self.received.append(sent["raw"])
        return as_json(self._entry(self.posts[self.write(self.username, raw)], True))

    def _page(self, page):
        posts = list(self.posts.values())
        last = max(1, (len(posts) + 19) // 20)
        if page > last:
            return Reply(301, headers={"Location": f"/t/12.json?page={last}"})
        entries = [self._entry(post, False) for post in posts[(page - 1) * 20 : page * 20]]
        stream = [post.number + 500 for post in posts]
        return as_json({"id": 12, "post_stream": {"posts": entries, "stream": stream}})

    def _entry(self, post, with_raw):
        return {
            "id": post.number + 500,
            "post_number": post.number,
            "post_type": 1,
            "user_id": post.account,
            "username": post.author,
            "created_at": post.written_at.isoformat(),
            "updated_at": (post.edited_at or post.written_at).isoformat(),
            "cooked": f"<p>{escape(post.text)}</p>",
            **({"raw": post.text} if with_raw else {}),
            **post.details,
        }


_SMF_TAGS = {
    r"\[(/?)(b|i|s|li|table|tr|td)\]": r"<\1\2>",
    r"\[list type=([a-z-]+)\]": r'<ul class="bbc_list" style="list-style-type: \1;">',
    r"\[list\]": '<ul class="bbc_list">',
    r"\[/list\]": "</ul>",
    r"\[hr\]": "<hr>",
    r"\[(font|size|color)=([^\]]+)\]": r'<span style="\1: \2;" class="bbc_\1">',
    r"\[/(?:font|size|color)\]": "</span>",
    r"\[center\](.*?)\[/center\]": r'<div class="centertext">\1</div>',
    r"\[member=(\d+)\](.*?)\[/member\]": r'<a href="http://f/?u=\1" class="mention">@\2</a>',
    r"\[code\](.*?)\[/code\](?:<br />)?": (
        '<div class="codeheader"><span class="code">Code</span> <a class="codeoperation">Select'
        r'</a></div><code class="bbc_code">\1</code>'
    ),
}
_ON_SCREEN = {
    r"\[url=([^\]]+)\](.*?)\[/url\]": r'<a href="\1" class="bbc_link">\2</a>',
    r"\[img\](.*?)\[/img\]": r'<img src="\1" alt="" class="bbc_img">',
    r"\[me=([^\]]+)\](.*?)\[/me\]": r'<div class="meaction">* \1 \2</div>',
    r"(?<= )([8;])\)": r'<img src="http://f/face.png" alt="\1&#41;" class="smiley">',
}
_IN_PRINT = {
    r"\[url=([^\]]+)\](.*?)\[/url\]": r"\2 (\1)",
    r"\[img\](.*?)\[/img\]": r"(\1)",
    r"\[me=([^\]]+)\](.*?)\[/me\]": r"/me \2",
}
_MESES = "Enero Febrero Marzo Abril Mayo Junio Julio Agosto Septiembre Octubre Noviembre Diciembre"


def _as_html(bbcode, quote, unquote, more=_ON_SCREEN):
    """Like the forums, it closes the quotations that a post leaves open."""
    html = escape(bbcode).replace("\n", "<br />")
    for tag, drawn in (_SMF_TAGS | more).items():
        html = re.sub(tag, drawn, html)
    html, opened = re.subn(r"\[quote[^\[\]]*\]", quote, html)
    html, closed = re.subn(r"\[/quote\]", unquote, html)
    # A block takes the place of the line break after it.
    html = re.sub(
        r"(<ul[^>]*>|</(?:ul|li|div|blockquote|table|tr)>|<hr>|<table>)<br />", r"\1", html
    )
    return html + unquote * (opened - closed)


def _document(text, kind):
    return Reply(200, text.encode(), {"Content-Type": f"{kind}; charset=UTF-8"})


class FakePhpbb(FakeThread):
    """A forum can switch off the `statistics` that name each post's account."""

    path = "/forum/viewtopic.php?f=2&t=7"
    language = "en"

    def __init__(self, statistics=True):
        super().__init__()
        self.statistics = statistics

    def answer(self, request):
        if request.path != "/forum/app.php/feed/topic/7":
            return Reply(404)
        entries = "".join(map(self._entry, list(self.posts.values())[::-1][:15]))
        return _document(
            '<?xml version="1.0" encoding="UTF-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">'
            f"<author><name><![CDATA[The forum]]></name></author>{entries}</feed>",
            "application/atom+xml",
        )

    def _entry(self, post):
        quote = "<blockquote><div><cite>Somebody wrote:</cite>"
        body = _as_html(post.text, quote, "</div></blockquote>")
        name = escape(post.author)
        label = "Estadísticas: Publicado por" if self.language == "es" else "Statistics: Posted by"
        if self.statistics:
            body += (
                f'<p>{label} <a href="memberlist.php?mode=viewprofile&amp;u={post.account}">{name}'
                f"</a> — {post.written_at:%a %b %d, %Y %H:%M}</p>"
            )
        return (
            f"<entry><author><name><![CDATA[{name}]]></name></author>"
            f"<updated>{(post.edited_at or post.written_at).isoformat('T', 'seconds')} </updated>"
            f"<published>{post.written_at.isoformat('T', 'seconds')}</published>"
            f"<id>{self.origin}/forum/viewtopic.php?p={post.number}#p{post.number}</id>"
            f'<content type="html"><![CDATA[\n{body}<hr />\n]]></content></entry>'
        )


def _cdata(html):
    """SMF leaves CDATA for each entity."""
    inner = re.sub(r"&#?\w+;", r"]]>\g<0><![CDATA[", html)
    return f"<![CDATA[{inner}]]>".replace("<![CDATA[]]>", "")


class FakeSmf(FakeThread):
    """`write` takes topic=8 for a post elsewhere on the board."""

    path = "/smf/index.php?topic=7.0"
    language = "en"

    def __init__(self, cut=255, printpage=True, version="2.1"):
        super().__init__()
        self.cut, self.printpage, self.version = cut, printpage, version

    def answer(self, request):
        query = dict(pair.partition("=")[::2] for pair in request.query.split(";"))
        if request.path != "/smf/index.php":
            return Reply(404)
        if (query.get("action"), query.get("type")) == (".xml", "smf"):
            newest = list(self.posts.values())[::-1][: min(int(query.get("limit", 5)), 255)]
            return _document(
                '<?xml version="1.0" encoding="UTF-8"?>\n'
                '<smf:xml-feed xmlns:smf="http://www.simplemachines.org/xml/recent">'
                f"{''.join(map(self._item, newest))}</smf:xml-feed>",
                "text/xml",
            )
        page = "This feature is off."
        if query.get("action") == "printpage" and self.printpage:
            posts = [post for post in self.posts.values() if "topic" not in post.details]
            page = "".join(map(self._printed, posts))
        return _document(f"<!DOCTYPE html><html><body>{page}</body></html>", "text/html")

    def _html(self, text, more=_ON_SCREEN):
        if self.version == "2.1":
            return _as_html(text, "<blockquote><cite>Quote from: X</cite>", "</blockquote>", more)
        header = '<div class="quoteheader"><div class="topslice_quote">Quote from: X</div></div>'
        footer = '<div class="quotefooter"><div class="botslice_quote"></div></div>'
        return _as_html(text, f"{header}<blockquote>", f"</blockquote>{footer}", more)

    def _item(self, post):
        text = f"{post.text[: self.cut - 3]}..." if 0 < self.cut < len(post.text) else post.text
        today = "Hoy a las" if self.language == "es" else "Today at"
        time = f"<time>{today} {post.written_at:%I:%M:%S %p}</time>"
        if self.version == "2.1":
            time = f'<time UTC="{post.written_at:%F %T}">{self._date(post)}</time>'
        return (
            f"<recent-post>{time}<id>{post.number}</id><body>{_cdata(self._html(text))}</body>"
            "<starter><name>Founder</name><id>1</id></starter>"
            f"<poster><name>{_cdata(escape(post.author))}</name><id>{post.account}</id></poster>"
            f"<topic><id>{post.details.get('topic', 7)}</id></topic>"
            "<board><id>3</id></board></recent-post>"
        )

    def _date(self, post):
        at = post.written_at
        if self.language == "es":
            month, half = _MESES.split()[at.month - 1], f"{at:%p}".lower()
            return f"{at:%d} de {month} de {at:%Y, %I:%M:%S} {half}"
        return f"{at:%b %d, %Y, %I:%M %p}" if self.version == "2.1" else f"{at:%B %d, %Y, %r}"

    def quote(self, number):
        """What the Quote button gives."""
        post = self.posts[number]
        tag = f"quote author={post.author} link=msg={number} date={post.written_at.timestamp():.0f}"
        return f"[{tag}]\n{post.text}\n[/quote]\n"

    def copied(self, as_text=False):
        """The print page on the clipboard: as paste.js takes it, or as bare text."""
        html = "\n".join(self._printed(p) for p in self.posts.values() if "topic" not in p.details)
        lines = re.sub(
            r"<br />|</(?:div|dt|dd|li|cite|blockquote)>", "\n", re.sub(r"[\n\t]", "", html)
        )
        return unescape(re.sub(r"<[^>]*>", "", lines)) if as_text else html

    def _printed(self, post):
        header, body = ("div", "div") if self.version == "2.1" else ("dt", "dd")
        title, by, on, date = "Title", "Post by", "on", self._date(post)
        if self.language == "es":
            title, by, on = "Título", "Publicado por", "en"
        return (
            f'<{header} class="postheader">\n\t{title}: <strong>The siege</strong><br />\n'
            f"\t{by}: <strong>{escape(post.author)}</strong> {on} "
            f"<strong>{date}</strong>\n</{header}>\n"
            f'<{body} class="postbody">\n\t{self._html(post.text, _IN_PRINT)}\n</{body}>'
        )
