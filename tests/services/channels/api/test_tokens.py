from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select

from pbem.db.api_tables import ApiAnswer, ApiToken
from pbem.services.accounts.people import sign_out_everywhere
from pbem.services.accounts.personal_data import erase_person
from pbem.services.channels.api import tokens
from pbem.services.channels.api.reading import read_view
from pbem.services.seats.roster import offer_seat
from tests.support.api import TOKENS, Program, id_of, make_token
from tests.support.mails import address


def rows(table, model):
    with table.site.reading() as transaction:
        return transaction.session.execute(select(model.__table__)).all()


def test_a_token_is_shown_once_and_stored_as_a_hash(table):
    made = table.browser("ana").get(TOKENS).press("Make a token", {"name": "<i>Bot</i>"})
    token = made.soup.select_one("input[readonly]")["value"]
    assert made.headers["Cache-Control"] == "no-store"
    listed = table.browser("ana").get(TOKENS)
    assert "<i>Bot</i>" in listed and token not in listed.html
    assert token[-20:] not in str(rows(table, ApiToken))
    assert "<i>Bot</i>" not in table.browser("marta").get(TOKENS)


def test_only_its_owner_revokes_a_token(table):
    ana = Program(table, "ana")
    admitted = tokens.admit(table.site, ana.token)
    tokens.revoke_token(table.site, id_of(table, "abel"), "last-ferry", admitted.token_id)
    assert ana.get("/view").status_code == 200
    assert "My bot" not in table.browser("ana").get(TOKENS).press("Revoke")
    assert ana.get("/view").status_code == 401
    with pytest.raises(tokens.UnknownTokenError):
        read_view(table.site, admitted)


def test_a_token_dies_with_the_seat_and_stays_dead(table):
    ana, marta = Program(table, "ana"), id_of(table, "marta")
    for name in ("nora", "ana"):
        offer_seat(table.site, marta, "last-ferry", "A1", name, address(name))
        assert ana.get("/view").status_code == 401


def test_a_token_dies_with_every_session(table):
    ana = Program(table, "ana")
    sign_out_everywhere(table.site, id_of(table, "ana"))
    assert ana.post("/orders", 1, text="PASS").status_code == 401
    assert tokens.tokens_of(table.site, id_of(table, "ana"), "last-ferry") == []


def test_erasing_an_account_takes_its_tokens_and_answers(table):
    Program(table, "ana").post("/orders", 1, "k", text="PASS")
    assert rows(table, ApiAnswer)
    erase_person(table.site, id_of(table, "ana"), words_too=True)
    assert rows(table, ApiToken) == rows(table, ApiAnswer) == []


def test_a_seat_has_few_tokens(table):
    for _ in range(tokens.TOKENS_PER_SEAT):
        make_token(table.browser("ana"))
    refused = table.browser("ana").get(TOKENS).press("Make a token", {"name": "One more"})
    assert refused.status == 422 and "Revoke one first" in refused


def test_a_token_is_throttled_for_the_rest_of_its_minute(table, clock, monkeypatch):
    monkeypatch.setattr(tokens, "REQUESTS", replace(tokens.REQUESTS, most=2))
    ana, abel = Program(table, "ana"), Program(table, "abel")
    answers = [ana.get("/view") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert abel.get("/view").status_code == 200
    clock.shift(timedelta(seconds=int(answers[-1].headers["Retry-After"])))
    assert ana.get("/view").status_code == 200


def test_a_token_pasted_into_an_argument_is_taken_out(table):
    ana = Program(table, "ana")
    ana.post("/orders", 1, text=f"THRUST\nWe shout {ana.token} aloud.")
    assert ana.view["game"]["own"][0]["text"] == "We shout […] aloud."
