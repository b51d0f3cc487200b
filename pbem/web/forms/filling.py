"""Putting drafts and refusals into a rendered page, so that no template has to, in any game."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lxml import html
from lxml.html import HtmlElement
from lxml.html.builder import E

from pbem.engine.texts import canonical
from pbem.engine.values import TEXT_FIELD, Fields
from pbem.i18n import _
from pbem.services.channels.web_form.drafts import Draft
from pbem.services.core.digests import digest_of
from pbem.services.core.errors import RefusedError
from pbem.web.forms.controls import Control, controls_of
from pbem.web.forms.previews import previews_of
from pbem.web.forms.state import STATE, TOKEN, FormState

# Templates mark with this the form that takes a seat's returned orders.
_TAKES_RETURNED = "data-returned"


@dataclass(frozen=True)
class Refused:
    """Holds a form that was refused, and why."""

    error: RefusedError
    state: FormState | None
    fields: Fields


@dataclass
class Filling:
    """Fills the forms of one page."""

    page: str
    query: str
    slug: str
    drafts: Sequence[Draft]
    refused: Refused | None = None
    person: int | None = None
    # The form that this page answers. Its route has put the posted values back itself.
    answered: FormState | None = None
    returned: Fields = field(default_factory=dict)
    _placed: set[str] = field(default_factory=set)

    def filled(self, rendered: str) -> str:
        """Returns the page with its forms filled in, and any text that has no box shown above."""
        document = html.document_fromstring(rendered)
        counts: Counter[str] = Counter()
        for form in document.xpath("//form[@method='post']"):
            name = form.get("id") or form.get("action") or self.page
            version = form.xpath("string(.//input[@name='version']/@value)")
            state = FormState.model_construct(
                page=self.page,
                query=self.query,
                name=name,
                index=counts[name],
                slug=self.slug,
                person=self.person,
                version=str(version),
                remembers="data-remembers" in form.attrib,
            )
            counts[name] += 1
            self._fill(form, state)
        self._show_unplaced(document)
        return str(html.tostring(document, doctype="<!doctype html>", encoding="unicode"))

    def _fill(self, form: HtmlElement, state: FormState) -> None:
        controls = controls_of(form)
        state.bases = {n: digest for n, c in controls.items() if (digest := digest_of(c.value))}
        prose = [state.bases.get(name, "") for name, c in controls.items() if c.is_prose]
        state.context = digest_of("".join(prose))
        if (
            any(control.is_typed for control in controls.values())
            and "data-secret" not in form.attrib
        ):
            state.drafted = [name for name, control in controls.items() if control.is_drafted]
        if self.answered and self.answered.name == state.name:
            state.seen = list(state.bases.values())
            state.bases, state.context = self.answered.bases, self.answered.context
            self._placed |= {canonical(control.value) for control in controls.values()}
        else:
            drafts = self._drafts_of(form, state, controls)
            for name in drafts.keys() & controls.keys():
                self._put(form, controls[name], drafts[name], state)
        for preview in form.xpath(".//*[@data-preview]") if state.seen else ():
            _show_preview(preview, {name: control.value for name, control in controls.items()})
        if self.refused and self._is_the_refused_one(state):
            _mark_faults(form, controls, self.refused.error)
        written = state.model_dump_json(exclude_defaults=True)
        form.append(E.input(type="hidden", name=STATE, value=written))
        form.append(E.input(type="hidden", name=TOKEN, value=secrets.token_urlsafe(12)))

    def _drafts_of(
        self, form: HtmlElement, state: FormState, controls: Mapping[str, Control]
    ) -> dict[str, Draft]:
        """Returns what each field should show: refused input, a draft, or returned orders."""
        place, drafts = (state.name, state.turn), {}
        for name, text in self.returned.items() if _TAKES_RETURNED in form.attrib else ():
            # Once anything stands again, the returned choices are for another text.
            base = "" if name.startswith(TEXT_FIELD) else state.bases.get(name, "")
            drafts[name] = Draft(*place, name, text, base)
        drafts |= {d.field: d for d in self.drafts if (d.form, d.turn) == place}
        if self.refused and self.refused.state and self._is_the_refused_one(state):
            drawn = self.refused.state.drawn
            for name, control in ((n, c) for n, c in controls.items() if c.is_drafted):
                is_tick = control.first.get("type") == "checkbox"
                text = self.refused.fields.get(name, "")
                if (is_tick or name in self.refused.fields) and digest_of(text) != drawn.base_of(
                    name
                ):
                    drafts[name] = Draft(*place, name, canonical(text), drawn.typed_over(name))
        return drafts

    def _put(self, form: HtmlElement, control: Control, draft: Draft, state: FormState) -> None:
        stored = canonical(control.value)
        self._placed.add(draft.text)
        if draft.text == stored:
            return
        if not draft.sent and draft.base == state.drawn.typed_over(draft.field):
            control.first.set("data-stored", stored)
            control.set(draft.text)
            state.seen = [*state.seen, digest_of(draft.text)]
            _mark_as_unsent(form, draft.field)
        elif control.is_prose and draft.text not in stored:
            # What has been sent since takes the box.
            control.wrapper.addnext(_offer(draft))
        else:
            return
        control.reveal()

    def _is_the_refused_one(self, state: FormState) -> bool:
        sent = self.refused.state if self.refused else None
        if sent is None or (sent.name, sent.turn) != (state.name, state.turn):
            return False
        return sent.index == state.index

    def _show_unplaced(self, document: HtmlElement) -> None:
        texts = [d.text for d in self.drafts if d.field.startswith(TEXT_FIELD) and not d.sent]
        if self.refused:
            posted, state = self.refused.fields, self.refused.state
            texts += [
                canonical(text)
                for name, text in posted.items()
                if name.startswith(TEXT_FIELD)
                and not (state and digest_of(text) == state.bases.get(name))
            ]
        unplaced = [text for text in dict.fromkeys(texts) if text and text not in self._placed]
        for card in document.xpath("//*[@id='unplaced']"):
            if not unplaced:
                card.drop_tree()
                continue
            putting_away = card[-1]
            for text in unplaced:
                putting_away.addprevious(_verbatim(text))
                putting_away.append(E.input(type="hidden", name=f"draft.{digest_of(text)}"))
            if not any(draft.text in unplaced for draft in self.drafts):
                putting_away.drop_tree()


def _verbatim(text: str) -> HtmlElement:
    return E.p(text, {"class": "prose verbatim", "dir": "auto"})


def _offer(draft: Draft) -> HtmlElement:
    title = _("An earlier text of yours") if draft.sent else _("A text of yours that was not sent")
    button = {"type": "button", "class": "quiet small", "hidden": "", "data-put-into": draft.field}
    return E.details(
        {"class": "minor other-text", "open": ""},
        E.summary(title),
        _verbatim(draft.text),
        E.p(E.button(_("Put it in the box"), button)),
    )


def _mark_as_unsent(form: HtmlElement, name: str) -> None:
    for badge in form.xpath(".//*[@data-stands-for=$name]", name=name):
        badge.set("data-stored", badge.text or "")
        badge.text = badge.get("data-changed")
        badge.set("class", "badge open")
    if "data-secret" not in form.attrib and not form.xpath(".//*[@data-draft-notice]"):
        notice = _("This is a draft. It does not count until you send it.")
        form.insert(0, E.p(notice, {"class": "notice open", "data-draft-notice": ""}))


def _show_preview(preview: HtmlElement, fields: Fields) -> None:
    if rendered := previews_of(fields).get(preview.get("data-preview")):
        preview.attrib.pop("hidden", None)
        preview.find_class("prose")[0].extend(html.fragment_fromstring(rendered, "div"))


def _mark_faults(form: HtmlElement, controls: Mapping[str, Control], error: RefusedError) -> None:
    """Names each field at fault in the page's notice, and repeats the notice beside the field."""
    for details in form.iterancestors("details"):
        details.set("open", "open")
    notices = form.xpath("//*[@role='alert']")
    for number, (name, sentence) in enumerate(zip(error.fields, error.args, strict=False)):
        control = _control_at_fault(controls, name, error.typed)
        if control is None:
            continue
        fault = f"fault-{number}" if number else "fault"
        control.reveal()
        anchor = control.first.get("id") or f"at-{fault}"
        described = f"{control.first.get('aria-describedby', '')} {fault}".strip()
        control.first.attrib.update(
            {"id": anchor, "aria-invalid": "true", "aria-describedby": described}
        )
        control.wrapper.addnext(E.p(sentence, {"class": "notice bad", "id": fault}))
        for notice in [notice for notice in notices if notice.text == sentence][:1]:
            link = E.a(control.label, href=f"#{anchor}")
            if control.label in notice.text:
                link.text = notice.text
            else:
                link.tail = f" · {notice.text}"
            notice.text = None
            notice.insert(0, link)


def _control_at_fault(
    controls: Mapping[str, Control], named: str, typed: str | None
) -> Control | None:
    starts = named, TEXT_FIELD + named
    candidates = [control for name, control in controls.items() if name.startswith(starts)]
    if typed is not None:
        typed = canonical(typed)
        alike = [c for c in candidates if canonical(c.value) == typed]
        candidates = alike or [c for c in candidates if c.value and typed.startswith(c.value)]
    elif not named and len(candidates) > 1:
        candidates = []
    elif named in controls:
        return controls[named]
    return candidates[0] if candidates else None
