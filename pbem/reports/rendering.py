"""Reports and mails are written once, against a small set of blocks that each format supplies."""

import re
from collections.abc import Mapping, MutableMapping
from contextlib import nullcontext
from datetime import datetime, timedelta
from functools import cache, lru_cache, partial
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

import css_inline
from babel.dates import format_date, format_timedelta, get_day_names
from babel.numbers import format_decimal
from jinja2 import ChoiceLoader, Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension
from markupsafe import Markup

from pbem import i18n
from pbem.engine.texts import MAX_TEXT_LENGTH
from pbem.engine.zones import zone_name
from pbem.orders.purposes import keywords_explained
from pbem.reports.game_templates import GameLoader, GameMacros
from pbem.reports.guides import help_path
from pbem.reports.mail_blocks import BODY, Blocks, Ready, mark, once, repeated
from pbem.reports.order_names import fixed_order_name
from pbem.reports.prose import as_lines, as_markdown
from pbem.reports.reach import mail_only, opens
from pbem.reports.story import Story
from pbem.reports.summaries import sentences
from pbem.resources import TEMPLATES

Format = Literal["text", "html", "forum"]


class RenderedMail(NamedTuple):
    """Holds a mail's subject and its two bodies."""

    subject: str
    text: str
    html: str


def render(template: str, style: Format, context: Mapping[str, Any]) -> str:
    """Returns a template rendered in one format."""
    story = context.get("view") or context.get("story")
    with i18n.in_terms(story.ruleset.terms) if isinstance(story, Story) else nullcontext():
        rendered = environment(style).get_template(template).render(context)
    return tidied(rendered) if style == "text" else rendered.strip() + "\n"


def tidied(text: str) -> str:
    """Returns plain text with one blank line between paragraphs, and one line end at its close."""
    return re.sub(r"\n\n\n+", "\n\n", text).strip() + "\n"


def render_page(template: str, context: Mapping[str, Any]) -> str:
    """Returns HTML that stands alone, styled in the one way that mail programs respect."""
    return inlined(render(template, "html", context))


def inlined(html: str) -> str:
    """Returns a page with the styles of mail written into its tags."""
    return _inliner().inline(html)


def subject_of(kind: str, context: Mapping[str, Any]) -> str:
    """Returns the subject of a kind of mail."""
    return " ".join(render(f"mail/{kind}/subject.j2", "text", context).split())


def render_mail(kind: str, context: Mapping[str, Any]) -> RenderedMail:
    """Returns a kind of mail as text and as HTML."""
    subject = subject_of(kind, context)
    context = {**context, "subject": subject}
    body = f"mail/{kind}/body.j2"
    return RenderedMail(subject, render(body, "text", context), render_page(body, context))


@cache
def environment(style: Format) -> Environment:
    """Returns the Jinja environment of one format, with the filters and `f`, its blocks."""
    jinja = _Environment(
        loader=ChoiceLoader([FileSystemLoader(TEMPLATES), GameLoader()]),
        autoescape=style != "text",
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.i18n", "jinja2.ext.do", _Unindent],
    )
    jinja.install_gettext_callables(i18n._, i18n.ngettext, newstyle=True)  # type: ignore[attr-defined]
    # Jinja's own copies the template's context at each call.
    jinja.globals["_"] = partial(_translated, str if style == "text" else Markup)
    jinja.filters.update(
        moment=moment,
        short_moment=short_moment,
        day=day,
        span=span,
        full_day=full_day,
        decimal=decimal,
        brief=brief,
        sentences=sentences,
        clipped=clipped,
        signed=signed,
        lines=as_lines,
        markdown=as_markdown,
    )

    game_macros = cache(partial(GameMacros, jinja))

    def blocks(story: Story, name: str) -> GameMacros:
        return game_macros(story.ruleset.name, name)

    jinja.globals.update(style=style, language=i18n.language.get, blocks=blocks, weekdays=weekdays)
    jinja.globals.update(help_path=help_path, keywords_explained=keywords_explained)
    jinja.globals.update(mail_only=mail_only, opens=opens, fixed_order_name=fixed_order_name)
    jinja.globals.update(once=once, repeated=repeated, ready=Ready, body_mark=partial(mark, BODY))
    jinja.globals["f"] = Blocks(jinja.get_template(f"reports/formats/{style}.j2").module)
    return jinja


def _translated(kind: type[str], message: str, /, **values: object) -> str:
    """Returns a message translated and filled in. As `Markup`, it escapes what it is given."""
    return kind(i18n._(message)) % values


def moment(instant: datetime, zone: str) -> str:
    """Returns an instant's date and time in the reader's language and zone."""
    return _moment_in(i18n.language.get(), instant, zone)


# A deadline is in every mail of its turn, several times.
@lru_cache(maxsize=1024)
def _moment_in(language: str, instant: datetime, zone: str) -> str:
    local = instant.astimezone(ZoneInfo(zone))
    return f"{format_date(local, 'full', locale=language)}, {local:%H:%M} ({zone_name(zone)})"


def short_moment(instant: datetime, zone: str) -> str:
    """Returns an instant's date and time in few enough letters to go above each message."""
    local = instant.astimezone(ZoneInfo(zone))
    return f"{format_date(local, 'medium', locale=i18n.language.get())}, {local:%H:%M}"


def day(instant: datetime, zone: str) -> str:
    """Returns an instant's date in the reader's language and zone."""
    return format_date(instant.astimezone(ZoneInfo(zone)), "long", locale=i18n.language.get())


def span(length: timedelta) -> str:
    """Returns a length of time in one round unit, such as "3 days" or "36 hours"."""
    return format_timedelta(length, threshold=2, locale=i18n.language.get())


def full_day(iso_date: str) -> str:
    """Returns a date with its day of the week, in the reader's language."""
    return format_date(datetime.fromisoformat(iso_date), "full", locale=i18n.language.get())


def weekdays() -> list[tuple[int, str]]:
    """Returns the days of the week by number, in the reader's language."""
    return sorted(get_day_names(locale=i18n.language.get()).items())


def brief(text: str, length: int = 280) -> str:
    """Returns a text on one line, cut at a word if it is too long."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[:length].rsplit(" ", 1)[0] + "…"


def clipped(text: str) -> str:
    """Returns any argument whole, but not the megabytes that a mail can bring."""
    return text if len(text) <= 2 * MAX_TEXT_LENGTH else text[: 2 * MAX_TEXT_LENGTH] + " […]"


def decimal(number: float, with_sign: bool = False) -> str:
    """Returns a number with one decimal, as the reader's language writes it."""
    return format_decimal(number, "+0.0;−0.0" if with_sign else "0.0", locale=i18n.language.get())


def signed(number: int) -> str:
    """Returns a whole number with its sign, or "±0"."""
    return f"{number:+d}".replace("-", "−") if number else "±0"


@cache
def mail_styles() -> str:
    """Returns the style sheet of mail."""
    return (TEMPLATES / "mail" / "mail.css").read_text(encoding="utf-8")


@cache
def _inliner() -> css_inline.CSSInliner:
    return css_inline.CSSInliner(extra_css=mail_styles(), load_remote_stylesheets=False)


class _Environment(Environment):
    """Gives every template the same globals, where Jinja would chain a map of its own to them."""

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return super().make_globals(d) if d else self.globals


class _Unindent(Extension):
    """Strips the indentation from a template's source.

    Templates are indented to be read; that indentation must not reach a plain-text mail.
    """

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^[ ]+", "", source)
