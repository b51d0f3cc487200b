import asyncio
import smtplib
import socket
from contextlib import ExitStack, contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.mail import listener, places
from pbem.mail.addresses import GameAddress
from pbem.mail.conversation import MAX_COMMANDS_FOR_A_MAIL
from pbem.mail.places import Places, Visitor, origin_of
from pbem.mail.spool import IN_MEMORY_BYTES, data_blocks

CLIENTS = {"smtp": smtplib.SMTP, "lmtp": smtplib.LMTP}
LARGE = b"x" * 2 * IN_MEMORY_BYTES + b"\r\n"


@contextmanager
def door(protocol="smtp"):
    """Yields a function that connects, and the mails stored."""
    stored = []
    with socket.create_server(("127.0.0.1", 0)) as listening, ExitStack() as clients:
        address = GameAddress("pbem@localhost")
        server = listener.Listener(
            listening, lambda: address, lambda *mail: stored.append(mail[2]), protocol
        )
        server.start()
        clients.callback(server.stop)

        def connect():
            client = CLIENTS[protocol](*listening.getsockname(), "localhost", timeout=30)
            clients.callback(client.close)
            return client

        yield connect, stored


def send(client, raw):
    client.sendmail("ana@example.org", "pbem@localhost", raw)


@settings(max_examples=60)
@given(st.lists(st.sampled_from([b"", b".", b"..", b"a.", b"\r", b"\n.\n", b".\r"])), st.data())
def test_a_mail_is_the_same_however_it_is_cut_into_packets(lines, data):
    stuffed = b"".join(b"." * line.startswith(b".") + line + b"\r\n" for line in lines)
    wire, size = stuffed + b".\r\nQUIT", data.draw(st.integers(1, 9))

    async def take():
        reader = asyncio.StreamReader()

        async def collect():
            return b"".join([block async for block in data_blocks(reader)])

        mail = asyncio.create_task(collect())
        for start in range(0, len(wire), size):
            reader.feed_data(wire[start : start + size])
            await asyncio.sleep(0)
        return await mail, await reader.read(100)

    assert asyncio.run(take()) == (b"".join(line + b"\r\n" for line in lines), b"QUIT")


@pytest.mark.parametrize("protocol", CLIENTS)
def test_squatters_fill_the_door_only_until_someone_needs_their_place(protocol, monkeypatch):
    monkeypatch.setattr(listener, "MAX_CONNECTIONS", 2)
    monkeypatch.setattr(places, "PATIENCE_WHEN_FULL_SECONDS", 300)
    with door(protocol) as (connect, stored):
        first, second = connect(), connect()
        with pytest.raises(smtplib.SMTPConnectError, match="421"):
            connect()
        assert first.noop()[0] == 250
        monkeypatch.setattr(places, "PATIENCE_WHEN_FULL_SECONDS", 0)
        send(connect(), b"Hello\r\n")
        assert first.getreply()[0] == 421
        second.send("NOOP\r\n" * MAX_COMMANDS_FOR_A_MAIL)
        codes = [second.getreply()[0] for _ in range(MAX_COMMANDS_FOR_A_MAIL)]
        assert codes[-2:] == [250, 421]
    assert stored == [b"Hello\r\n"]


def test_an_idle_connection_is_dropped(monkeypatch):
    monkeypatch.setattr(listener, "_ROUND_SECONDS", 0.01)
    with door() as (connect, _stored):
        client = connect()
        monkeypatch.setattr(places, "PATIENCE_SECONDS", 0)
        assert client.getreply()[0] == 421


def test_a_large_mail_waits_for_room_and_a_small_one_does_not(monkeypatch):
    monkeypatch.setattr(listener, "MAX_LARGE_MAILS", 0)
    with door() as (connect, stored):
        client = connect()
        with pytest.raises(smtplib.SMTPDataError, match="452"):
            send(client, LARGE)
        send(client, b".Hello\r\n")
    monkeypatch.setattr(listener, "MAX_LARGE_MAILS", 1)
    with door() as (connect, large):
        send(connect(), LARGE)
        send(connect(), LARGE)
    assert stored + large == [b".Hello\r\n", LARGE, LARGE]


def test_places_are_shared_by_origin_and_kept_by_sending(monkeypatch):
    now, dropped = [0.0], []
    monkeypatch.setattr(places, "monotonic", lambda: now[0])

    def visitor(address):
        made = Visitor(origin_of((address, 25)), lambda: dropped.append(made))
        made.start_afresh()
        return made

    shared = Places(10)
    assert [shared.take(visitor(f"2600::{n}")) for n in (1, 2, 3)] == [True, True, False]
    local = [visitor(address) for address in ("127.0.0.1", "::ffff:172.17.0.1") * 4]
    assert all(map(shared.take, local))
    assert shared.take(visitor("::ffff:1.2.3.4"))
    assert [each.origin for each in dropped] == ["2600::/64"]
    assert not shared.take(visitor("1.2.3.5"))

    steady, dripping, stored = local[:3]
    stored.waits_for_us = True
    for now[0] in range(10, 400, 10):
        steady.note_sent(100_000)
        dripping.note_sent(100)
    shared.turn_out_the_idle()
    assert [each in dropped for each in (steady, dripping, stored)] == [False, True, False]
