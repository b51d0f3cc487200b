import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from pbem.reports.prose import as_markdown


def test_emphasis_lists_and_line_breaks():
    html = as_markdown("*So* **be** it.\nAgain.\n\n1. one\n3. three")
    assert "<em>So</em> <strong>be</strong> it.<br>" in html
    assert '<li value="3">three</li>' in html


@pytest.mark.parametrize(
    "text", ["<b onclick=x>", "[a](javascript:x)", "![a](//x/y.png)", "<http://x>", "# a &amp; b"]
)
def test_nothing_links_embeds_or_changes(text):
    shown = BeautifulSoup(as_markdown(text), "html.parser")
    assert ([tag.name for tag in shown.find_all()], shown.get_text()) == (["p"], text)


@given(
    st.lists(st.sampled_from(["- ", "- " * 9, "* ", "*", "**", "_", "\n", "    ", "word ", "1. "]))
)
def test_no_word_is_lost_however_it_is_marked_up(pieces):
    text = "".join(pieces).strip()
    assert len(re.findall("word", as_markdown(text))) == text.count("word")


def test_a_text_with_too_many_marks_is_shown_as_it_was_typed():
    assert as_markdown("- *a*: b\n" * 200).count("<li><em>a</em>: b</li>") == 200
    assert as_markdown("- <a>\n" * 201) == "<p>" + "- &lt;a&gt;<br>" * 201 + "</p>"
