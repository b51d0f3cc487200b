"""Reading and setting the fields of a rendered form."""

from dataclasses import dataclass

from lxml.html import HtmlElement

# A draft is kept on the device too, so it holds nothing that is hidden or secret.
_NOT_DRAFTED = ("hidden", "file", "password", "search", "submit")


@dataclass(frozen=True)
class Control:
    """Is one field: a box, a list, a tick, or radio buttons that share a name."""

    elements: list[HtmlElement]

    @property
    def first(self) -> HtmlElement:
        """Returns its first element."""
        return self.elements[0]

    @property
    def is_prose(self) -> bool:
        """Says whether it is a box for prose."""
        return bool(self.first.tag == "textarea")

    @property
    def is_typed(self) -> bool:
        """Says whether it is typed into, rather than chosen from."""
        return self.is_prose or self.first.get("type") in ("text", "email", "date")

    @property
    def is_drafted(self) -> bool:
        """Says whether what is put into it belongs in a draft."""
        return self.first.get("type") not in _NOT_DRAFTED

    @property
    def wrapper(self) -> HtmlElement:
        """Returns the element that holds it together with its label."""
        tag = "fieldset" if self.first.get("type") == "radio" else "label"
        return next(self.first.iterancestors(tag), self.first)

    @property
    def label(self) -> str:
        """Returns the words that name it on the page."""
        return str(self.wrapper.xpath("normalize-space(span | legend)"))

    @property
    def value(self) -> str:
        """Returns what a browser would send for it, untouched."""
        if self.is_prose:
            return self.first.text or ""
        if self.first.tag == "select":
            chosen = self.first.xpath(".//option[@selected]") or self.first.xpath(".//option")
        elif self._is_ticked:
            chosen = [element for element in self.elements if "checked" in element.attrib]
        else:
            chosen = self.elements
        return str(chosen[0].get("value", "")) if chosen else ""

    def set(self, value: str) -> None:
        """Makes it show a value. A choice that it does not offer is passed over."""
        if self.is_prose:
            self.first.text = value
        elif self.first.tag == "select" or self._is_ticked:
            mark = "checked" if self._is_ticked else "selected"
            choices = self.elements if self._is_ticked else self.first.xpath(".//option")
            if self.first.get("type") == "checkbox" or value in (c.get("value") for c in choices):
                for choice in choices:
                    choice.attrib.pop(mark, None)
                    if choice.get("value") == value:
                        choice.set(mark, mark)
        else:
            self.first.set("value", value)

    def reveal(self) -> None:
        """Opens whatever it is folded away in, within its form."""
        for details in self.first.iterancestors("details"):
            details.set("open", "open")

    @property
    def _is_ticked(self) -> bool:
        return self.first.get("type") in ("radio", "checkbox")


def controls_of(form: HtmlElement) -> dict[str, Control]:
    """Returns the fields that a person can change, by name."""
    controls: dict[str, Control] = {}
    for element in form.xpath(".//textarea[@name] | .//select[@name] | .//input[@name]"):
        if element.get("type") != "hidden":
            controls.setdefault(element.get("name"), Control([])).elements.append(element)
    return controls
