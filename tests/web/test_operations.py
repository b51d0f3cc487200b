"""What the host sees: health, metrics, logs and the operator's page."""

import logging
from datetime import timedelta
from ipaddress import ip_network

import pytest
from flask import request
from prometheus_client.parser import text_string_to_metric_families
from pydantic import TypeAdapter
from sqlalchemy import event

from pbem.cli.logs import DiscreetFormatter
from pbem.mail.mailbox import CaptureFolder
from pbem.mail.refusals import refusal
from pbem.mail.transport import UnreachableError
from pbem.services.channels.mail import inbox
from pbem.services.channels.mail.trouble import retry_sending
from pbem.services.operations.admission import operator_link
from pbem.services.operations.heartbeat import note_alive
from pbem.web.app import create_app
from tests.support.table import ORDERS

TOKEN = "0123456789abcdef" * 2
PLAN = "We sneak in by night."


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return None if request.param == "sqlite" else request.getfixturevalue("postgres").new_database()


only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def raising(error):
    def fail(*_arguments):
        raise error

    return fail


def metrics(table):
    client = create_app(table.site, metrics_token=TOKEN).test_client()
    text = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
    return {f.name: round(f.samples[0].value, -1) for f in text_string_to_metric_families(text)}


def test_metrics_tell_how_long_work_has_waited(table, clock, monkeypatch):
    call = table.last("ana")
    note_alive(table.site)
    assert set(metrics(table).values()) == {0}
    monkeypatch.setattr(CaptureFolder, "send", raising(UnreachableError("down")))
    table.answers(call.reply(f"THRUST\n{PLAN}"))
    clock.shift(100)
    table.receive(call.reply("READY"))
    clock.shift(200)
    seen = metrics(table)
    assert seen["pbem_oldest_unsent_mail_age_seconds"] == pytest.approx(300, abs=20)
    assert seen["pbem_heartbeat_age_seconds"] == pytest.approx(300, abs=20)
    assert seen["pbem_oldest_unread_mail_age_seconds"] == pytest.approx(200, abs=20)
    assert seen["pbem_deadline_lag_seconds"] == 0
    clock.shift(timedelta(days=30))
    assert metrics(table)["pbem_deadline_lag_seconds"] > timedelta(days=20).total_seconds()


@only_sqlite
def test_metrics_need_their_token(empty_table):
    for token, offered in ((None, "Bearer None"), (None, ""), (TOKEN, ""), (TOKEN, "Bearer ñ")):
        client = create_app(empty_table.site, metrics_token=token).test_client()
        assert client.get("/metrics", headers={"Authorization": offered}).status_code == 404


def test_the_operator_retries_mail_without_seeing_it(table, monkeypatch):
    call = table.last("ana")
    with monkeypatch.context() as broken:
        refused = refusal(554, f"5.6.0 Spam: {PLAN}", call.to, to_rcpt=False)
        broken.setattr(CaptureFolder, "send", raising(refused))
        broken.setattr(inbox, "screen", raising(ValueError(PLAN)))
        assert table.answers(call.reply(f"THRUST\n{PLAN}"), sender=call.message["Reply-To"]) == []
    operator = table.new_browser()
    page = operator.get(operator_link(table.site))
    assert "given up" in page.soup.select_one("details.card").text
    assert "could not be read (1)" in page
    assert "554 5.6.0" in page
    assert PLAN not in page.html
    assert call.message["Reply-To"].addresses[0].username not in page.html

    assert operator.post(f"{page.url}/inbox/1", {}).status == 400
    assert "nothing to retry" in page.press("Retry all")
    for button in page.soup.select("form[action*='/outbox/'] button"):
        assert "tried again now: 1" in page.press(button.text)
    assert any("The host has a copy" in mail for mail in table.mails("ana"))
    assert "tried again now: 1" in page.press("Read mail")
    assert "[Recorded]" in table.last("ana")
    sent = len(table.mails())
    page.press("Read mail")
    assert "Mail that could not" not in page.press("Send mail")
    assert len(table.mails()) == sent


@only_sqlite
def test_a_retry_leaves_alone_what_a_sender_may_be_holding(table, clock, monkeypatch):
    monkeypatch.setattr(CaptureFolder, "send", raising(UnreachableError("down")))
    table.answers(table.last("ana").reply("PASS"))
    assert retry_sending(table.site, None) == 0
    for _try in range(6):
        clock.shift(900)
        table.work()
    assert retry_sending(table.site, None) == 1


@only_sqlite
def test_the_operators_link_expires(empty_table, clock, pbem):
    link = pbem("operator").stdout.strip()
    unused = pbem("operator").stdout.strip()
    assert empty_table.new_browser().get(link).status == 200
    clock.shift(timedelta(hours=13))
    assert empty_table.new_browser().get(unused).status == 401


@only_sqlite
def test_a_full_database_gives_back_what_was_typed(table):
    form = table.browser("ana").get(ORDERS)
    box = form.soup.select_one("textarea")["name"]
    engine = table.site.database.engine
    table.site.database.close()
    no_room = "VACUUM; PRAGMA max_page_count=1"
    event.listen(engine, "connect", lambda sqlite, _record: sqlite.executescript(no_room))
    text = " ".join([PLAN] * 200)
    page = form.browser.post(ORDERS, form.fields() | {box: text})
    assert (page.status, page.headers["Retry-After"]) == (503, "60")
    assert text in page


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_database_that_is_down_gives_back_what_was_typed(table, postgres):
    form = table.browser("ana").get(ORDERS)
    fields = form.fields() | {form.soup.select_one("textarea")["name"]: PLAN}
    postgres.stop()
    try:
        page = form.browser.post(ORDERS, fields)
        assert page.status == 503
        assert PLAN in page
        assert table.new_browser().get("/healthz").status == 503
    finally:
        postgres.start()
    assert table.new_browser().get("/healthz").status == 200
    assert form.browser.post(ORDERS, fields).status == 200


@only_sqlite
@pytest.mark.parametrize(
    ("trusted", "peer", "seen"),
    [
        ([], "127.0.0.1", "http 127.0.0.1"),
        (["10.0.0.0/24"], "10.0.1.7", "http 10.0.1.7"),
        (["10.0.0.0/24"], "10.0.0.7", "https 192.0.2.2"),
    ],
)
def test_proxy_headers_count_only_from_a_trusted_proxy(empty_table, trusted, peer, seen):
    app = create_app(empty_table.site, trusted_proxies=tuple(map(ip_network, trusted)))
    app.get("/echo")(lambda: f"{request.scheme} {request.remote_addr}")
    headers = {"X-Forwarded-For": "192.0.2.1, 192.0.2.2", "X-Forwarded-Proto": "https"}
    answer = app.test_client().get("/echo", headers=headers, environ_base={"REMOTE_ADDR": peer})
    assert answer.text == seen


@only_sqlite
def test_logs_hold_neither_keys_nor_text(table, caplog, monkeypatch):
    def misread(*_arguments, **_options):
        try:
            TypeAdapter(int).validate_python(PLAN)
        except ValueError as error:
            raise KeyError(PLAN) from error

    call = table.last("ana")
    path = "/enter/" + next(link for link in call.links if "/enter/" in link).split("/enter/")[1]
    monkeypatch.setattr(inbox, "screen", misread)
    monkeypatch.setitem(
        table.app.view_functions, table.app.url_map.bind("").match(path.split("?")[0])[0], misread
    )
    table.answers(call.reply(f"THRUST\n{PLAN}"))
    assert table.new_browser().get(path).status == 500
    logging.getLogger("gunicorn.error").error("Error handling request %s", path)
    logging.getLogger("waitress").error(f"Exception while serving {path}")

    log = "\n".join(map(DiscreetFormatter().format, caplog.records))
    for useful in ("GET /enter/<key> failed", "ValidationError", "in misread", "while serving"):
        assert useful in log
    assert PLAN not in log
    assert path.split("?")[0] not in log
