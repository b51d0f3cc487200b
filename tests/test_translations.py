import re
from pathlib import Path

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

ROOT = Path(__file__).parents[1]


def catalog():
    with (ROOT / "pbem/locale/es.po").open("rb") as file:
        return [message for message in read_po(file) if message.id]


def test_the_catalog_holds_exactly_the_strings_in_use():
    jinja = {"**": {"extensions": "jinja2.ext.do", "silent": "false"}}
    used = [
        *extract_from_dir(ROOT / "pbem"),
        *extract_from_dir(ROOT / "pbem", [("**.j2", "jinja2"), ("**.html", "jinja2")], jinja),
        *extract_from_dir(ROOT / "templates", [("**.j2", "jinja2"), ("**.html", "jinja2")], jinja),
    ]
    assert {found[2] for found in used} == {message.id for message in catalog()}


def test_every_string_has_its_spanish_with_the_same_placeholders():
    for message in catalog():
        pairs = (
            zip(message.id, message.string, strict=True)
            if message.pluralizable
            else [(message.id, message.string)]
        )
        for english, spanish in pairs:
            assert spanish and not message.fuzzy, english
            assert set(re.findall(r"%\S{0,20}?s", spanish)) == set(
                re.findall(r"%\S{0,20}?s", english)
            )
