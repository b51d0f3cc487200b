import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.texts import canonical
from pbem.orders import vocabulary
from pbem.orders.parser import parse
from pbem.rulesets.thrust_parry.keywords import ARBITER, PLAYERS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

KEYWORDS = (*PLAYERS, *ARBITER, *vocabulary.PLAYERS, *vocabulary.ARBITER, *vocabulary.ANYONE)
SPELLINGS = [word for keyword in KEYWORDS for word in [*keyword.spellings, keyword.short]]
PIECES = [
    *SPELLINGS,
    *[
        "#4",
        "7",
        "+1",
        "a",
        "c",
        "if",
        "strong",
        ":",
        "-",
        "—",
        "**",
        "[b]",
        "(E)",
        "nº",
        ">",
        ".",
        "ß",
        "İ",
        "ſ",
        "K",
    ],
    " ",
    "\n",
]
jumbles = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
sentences = st.lists(
    st.sampled_from(["el", "paso", "equipo", "detener", "listo", "4", "río", "end"]), max_size=6
).map(lambda words: " ".join(["Cruzan", *words]) + ".")
stories = st.lists(sentences, min_size=1, max_size=4).map("\n".join)


@st.composite
def arguments(draw):
    keyword = draw(st.sampled_from([keyword for keyword in PLAYERS if keyword.argument]))
    case = draw(st.sampled_from([str.upper, str.lower, str.capitalize]))
    shape = draw(st.sampled_from(["{} #{}\n", "{} {}: ", "**{} nº {}** - ", "[b]{} #{}:[/b] "]))
    target, story = draw(st.integers(1, 999)), draw(stories)
    heading = shape.format(case(draw(st.sampled_from(keyword.spellings))), target)
    return heading + story, (keyword.kind, target, story)


@seeded
@given(st.lists(arguments(), max_size=4), st.sampled_from(["\n", "\r\n"]))
def test_written_arguments_are_read_back(written, line_end):
    reading = parse("\n".join(text for text, _order in written).replace("\n", line_end))
    assert [(o.kind, o.target, o.text) for o in reading.orders] == [order for _t, order in written]


@seeded
@given(jumbles, st.sampled_from([True, False, None]))
def test_any_text_gives_canonical_orders_in_line_order(text, arbiter):
    orders = parse(text, arbiter).orders
    assert all(order.text == canonical(order.text) for order in orders)
    assert [order.line for order in orders] == sorted({order.line for order in orders})


@seeded
@given(jumbles)
def test_quoted_lines_are_never_orders(text):
    reading = parse("\n".join("> " + line for line in canonical(text).split("\n")))
    assert reading.orders + reading.problems == ()


@seeded
@given(jumbles.filter(lambda text: "FIN" not in text and "END" not in text), stories)
def test_a_story_always_lands_somewhere(above, story):
    reading = parse(f"{above}\n{story}")
    texts = [found.text for found in reading.orders + reading.problems]
    assert any(story in text for text in [*texts, reading.loose, reading.unread])


WORDS = ["el", "la", "río", "carro", "cruza", "noche", "guardias", "rápido", "4", "puente", "y"]
SHOUTED = ["EQUIPO A", "MORAL", "LISTO", "PASO", "DETENER", "EMPUJAR", "FIN", "equipo", "empujo"]


@st.composite
def paragraphs(draw):
    """Sentences with keywords in their midst, as a program wraps them at any usual width."""

    def sentence():
        middle = draw(st.lists(st.sampled_from(WORDS + SHOUTED), min_size=1, max_size=12))
        # A word in small letters follows each keyword, or the sentence ends there.
        words = [f"{word} cae" if word in SHOUTED else word for word in middle[:-1]]
        return (
            " ".join([draw(st.sampled_from(["Cruzan", "EQUIPO B trae"])), *words, middle[-1]]) + "."
        )

    text = " ".join(sentence() for _count in range(draw(st.integers(1, 5))))
    return textwrap.fill(text, draw(st.integers(50, 80)))


@seeded
@given(st.lists(paragraphs(), min_size=1, max_size=3), st.sampled_from([False, None]))
def test_no_sentence_of_a_story_is_lost_or_made_a_heading_however_it_is_wrapped(story, arbiter):
    text = "\n\n".join(story)
    reading = parse(f"EMPUJAR\n{text}\n\nLISTO", arbiter)
    assert [(o.kind, o.text) for o in reading.orders] == [("thrust", text), ("ready", "")]
    assert parse(text, False).loose == text


OPENERS = ["EQUIPO: ", "EQUIPO\n", "Equipo: ", "team: ", "EQIPO: ", "PD: ", "Para el equipo: "]


@seeded
@given(
    st.sampled_from(["EMPUJAR\n", "Empujo: ", "EMPUJRA: ", ""]),
    paragraphs(),
    st.sampled_from(["\n", "\n\n"]),
    st.sampled_from(OPENERS),
    paragraphs(),
)
def test_no_private_text_joins_what_opponents_will_read(heading, story, gap, opener, more):
    reading = parse(f"{heading}{story}{gap}{opener}Es un farol.\n\n{more} Secreto.", False)
    public = [order.text for order in reading.orders if order.kind != "team"]
    public += [problem.text for problem in reading.problems if not problem.private]
    assert "".join([*public, reading.loose]) == story
