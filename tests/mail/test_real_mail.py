"""Public mail that is kept outside the project, with a model-labelled manifest."""

import json
from pathlib import Path

import pytest

from pbem.mail.own_words import own_words
from pbem.mail.reading import read_message
from pbem.orders.parser import parse
from pbem.orders.scrubbing import scrub

FOLDER = Path(__file__).parents[2].parent / "shared" / "mail"


@pytest.mark.skipif(not FOLDER.is_dir(), reason="../shared/mail is absent")
def test_kinds_are_right_own_words_stay_and_history_goes():
    mistakes = []
    entries = json.loads((FOLDER / "manifest.json").read_text(encoding="utf-8"))
    for entry in entries:
        name = entry["file"]
        raw = (FOLDER / name).read_bytes()
        message = read_message(raw) if name.endswith(".eml") else None
        if (message.kind if message else "message") != entry["kind"]:
            mistakes.append((name, "kind"))
        if entry["kind"] != "message":
            continue
        text = scrub(own_words(message.body if message else raw.decode()).text)
        words = " ".join(text.split())
        mistakes += [(name, "lost", kept) for kept in entry["keep"] if kept not in words]
        mistakes += [(name, "left", gone) for gone in entry["drop"] if gone in words]
        reading = parse(text)
        mistakes += [(name, found) for found in reading.orders + reading.problems]
    assert entries
    assert mistakes == []
