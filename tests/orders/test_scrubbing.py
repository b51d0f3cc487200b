from urllib.parse import quote

import pytest

from pbem.orders.scrubbing import MAX_SECRETS, scrub

TOKEN = "k7fq2mzxw4hbn6dtrc3yvp5a"
KEY = "eyJhIjoxfQ.Zm9v-YmFy.c2lnbmF0_dXJl"
LINK = f"https://example.org/enter/{KEY}?next=/c/torre"
OBJECTIVE = "Robar el sello del conde y culpar del robo a su propio hermano."


@pytest.mark.parametrize(
    "secret",
    [
        f"pbem+{TOKEN}@example.org",
        f"mailto:pbem%2B{TOKEN.upper()}%40example.org",
        f"pbem.{TOKEN}@example.org",
        TOKEN,
        LINK,
        f"https://safelinks.example.com/?url={quote(LINK, safe='')}&data=05%7C&reserved=0",
    ],
)
def test_a_secret_is_taken_out_of_its_sentence(secret):
    assert scrub(f"Ved {secret}, o <{secret}>.\nLISTO") == "Ved […], o <[…]>.\nLISTO"


@pytest.mark.parametrize("line_break", ["\n", "\n> ", " \r\n"])
@pytest.mark.parametrize(("secret", "core"), [(LINK, KEY), (f"pbem+{TOKEN}@example.org", TOKEN)])
def test_a_secret_wrapped_anywhere_is_taken_out(secret, core, line_break):
    for place in range(1, len(secret)):
        left = scrub(f"{secret[:place]}{line_break}{secret[place:]}\nLISTO")
        assert not any(core[start : start + 4] in left for start in range(len(core) - 3))
        assert left.endswith("\nLISTO")


@pytest.mark.parametrize(
    "below", ["Después huyen.", "Él huye.", "1. Huyen.", "D#4: Huyen.", "> cita"]
)
def test_the_line_below_a_link_is_kept(below):
    assert scrub(f"{LINK}\n{below}") == f"[…]\n{below}"


def test_ordinary_text_is_left_alone():
    text = "Los electroencefalografistas (ana+juegos@example.org) ven https://example.org/mapa."
    text += " They re-enter-and-leave, or wait/enter/flee."
    assert scrub(text, ["", "  "]) == text


def test_a_long_private_passage_goes_however_it_is_wrapped():
    rewrapped = OBJECTIVE.replace(" y ", "\n>   y\xa0")
    text = f"Uno {rewrapped} dos\n{OBJECTIVE}\ntres"
    assert scrub(text, [OBJECTIVE]) == "Uno […] dos\n[…]\ntres"


def test_one_paragraph_of_a_private_text_goes_too():
    talk = f"Hola\n{OBJECTIVE}\nAdiós"
    assert scrub(f"Hola. {OBJECTIVE} Y {talk}.", [talk]) == "Hola. […] Y […]."


def test_a_short_passage_goes_only_as_a_line_of_its_own():
    text = "Quiere esto: Hallar la salida.\n    Hallar la salida.\nListo"
    assert (
        scrub(text, ["Hallar la salida.", "Listo"]) == "Quiere esto: Hallar la salida.\n[…]\nListo"
    )


def test_past_the_limit_the_rest_is_withheld():
    assert scrub(f"{TOKEN} y " * (MAX_SECRETS + 5)) == "[…] y " * MAX_SECRETS + "[…]"
