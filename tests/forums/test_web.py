import gzip
import socket
from datetime import timedelta
from ipaddress import ip_address, ip_network

import pytest

from pbem.forums import http, transfer
from pbem.forums.guard import may_contact, split_url
from pbem.forums.http import GuardedClient
from pbem.forums.posts import ForumError
from tests.support.certificates import Certificates
from tests.support.forum_server import LOOPBACK, Reply, Scripted, as_json

HELLO = Reply(200, b"hello")


def failure(action, *arguments):
    with pytest.raises(ForumError) as raised:
        action(*arguments)
    return raised.value


def redirect(url):
    return Reply(302, headers={"Location": url})


@pytest.fixture
def name_leads_to(monkeypatch):
    """Each look-up of forum.test gets the next list of addresses."""

    def arrange(*answers):
        real, left = socket.getaddrinfo, list(answers)

        def look_up(host, *rest, **options):
            hosts = left.pop(0) if host == "forum.test" else [host]
            return [entry for each in hosts for entry in real(each, *rest, **options)]

        monkeypatch.setattr(socket, "getaddrinfo", look_up)

    return arrange


@pytest.mark.parametrize(
    "address",
    [
        *["0.0.0.0", "10.1.2.3", "100.64.0.1", "127.0.0.2", "169.254.1.1", "172.16.0.1"],
        *["192.0.0.99", "192.168.1.1", "224.0.1.1", "255.255.255.255", "::", "::1", "fe80::1%1"],
        *["fd00::1", "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1"],
        *["64:ff9b:1::1", "2002:7f00:1::", "2001::1"],
    ],
)
def test_an_address_that_is_not_public_is_classed_as_such(address):
    assert not may_contact(ip_address(address))


@pytest.mark.parametrize("address", ["8.8.8.8", "2a00::1", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"])
def test_a_public_address_is_classed_as_such(address):
    assert may_contact(ip_address(address))


def test_the_operator_allows_only_the_networks_named():
    allowed = [ip_network("10.1.0.0/16")]
    assert may_contact(ip_address("10.1.2.3"), allowed)
    assert not may_contact(ip_address("10.2.2.3"), allowed)


@pytest.mark.parametrize(
    "url",
    ["", "ftp://a.test/", "http://u:p@a.test/", "http:///x", "http://a.test:x/", "http://[::1"],
)
def test_only_plain_web_addresses_are_taken(url):
    assert failure(split_url, url).cause == "address"


def test_loopback_is_refused_unless_allowed(serve, web):
    server = serve(Scripted(HELLO))
    assert failure(GuardedClient().get, server.url).cause == "private"
    assert server.requests == []
    assert web.get(server.url).body == b"hello"


def test_a_redirect_is_checked_again(serve, web):
    inner = serve(Scripted(HELLO), host="127.0.0.2")
    assert failure(web.get, serve(Scripted(redirect(inner.url))).url).cause == "private"
    assert inner.requests == []


def test_the_address_that_is_dialled_is_checked_too(serve, web, monkeypatch):
    inner = serve(Scripted(HELLO), host="127.0.0.2")
    set_destination = transfer._set_destination

    def lead_astray(curl, origin, target, _checked):
        set_destination(curl, origin, target, ["127.0.0.2"])

    monkeypatch.setattr(transfer, "_set_destination", lead_astray)
    assert failure(web.get, f"http://127.0.0.1:{inner.port}/").cause == "private"
    assert inner.requests == []


def test_the_next_address_of_a_name_is_tried(serve, name_leads_to):
    server = serve(Scripted(HELLO))
    with socket.socket() as closed:
        closed.bind(("127.0.0.2", server.port))
        name_leads_to(["127.0.0.2", "127.0.0.1"])
        web = GuardedClient([ip_network("127.0.0.0/30")])
        assert web.get(f"http://forum.test:{server.port}/").body == b"hello"


def test_a_key_cannot_start_another_header(serve, web):
    server = serve(Scripted(HELLO))
    assert failure(web.get, server.url, {"Api-Key": "k\r\nOther: x"}).cause == "address"
    assert server.requests == []


def test_an_authority_that_is_not_trusted_is_refused(serve, web, tmp_path):
    server = serve(Scripted(HELLO), tls=Certificates(tmp_path, "127.0.0.1").server_context())
    assert failure(web.get, server.url).cause == "unreachable"


def test_a_post_that_was_taken_needs_no_whole_answer(serve, web):
    server = serve(Scripted(Reply(201, b"half", {"Content-Length": 9})))
    assert web.post(server.url, b"{}").status == 201


def test_an_interim_answer_is_passed_over(serve, web):
    hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n"
    answer = web.get(serve(Scripted(Reply(None, hints + b"HTTP/1.1 200 OK\r\n\r\nhello"))).url)
    assert (answer.status, answer.headers, answer.body) == (200, {}, b"hello")


def test_one_private_address_spoils_a_name(serve, web, name_leads_to):
    server = serve(Scripted(HELLO))
    name_leads_to(["127.0.0.1", "127.0.0.2"])
    assert failure(web.get, f"http://forum.test:{server.port}/").cause == "private"
    assert server.requests == []


def test_a_name_that_leads_nowhere_is_unreachable(web, name_leads_to):
    name_leads_to([])
    assert failure(web.get, "http://forum.test/").cause == "unreachable"


@pytest.mark.parametrize("certified", ["forum.test", "127.0.0.1"])
def test_the_name_is_looked_up_once_and_the_certificate_must_bear_it(
    serve, web, name_leads_to, tmp_path, monkeypatch, certified
):
    certificates = Certificates(tmp_path, certified)
    monkeypatch.setenv("SSL_CERT_FILE", certificates.authority)
    server = serve(Scripted(HELLO), tls=certificates.server_context())
    name_leads_to(["127.0.0.1"])
    url = f"https://forum.test:{server.port}/"
    if certified == "forum.test":
        assert web.get(url).body == b"hello"
        assert server.requests[0].headers["Host"] == f"forum.test:{server.port}"
    else:
        assert failure(web.get, url).cause == "unreachable"


def test_keys_stay_with_their_origin(serve, web):
    other = serve(Scripted(HELLO))
    home = serve(Scripted(redirect("/moved"), redirect(other.url)))
    assert web.get(home.url, {"Api-Key": "k"}).body == b"hello"
    assert [seen.headers["Api-Key"] for seen in home.requests + other.requests] == ["k", "k", None]


def test_redirects_end_and_a_post_follows_none(serve, web):
    server = serve(Scripted(redirect("/again")))
    assert failure(web.post, server.url, b"{}").cause == "rejected"
    assert len(server.requests) == 1
    assert failure(web.get, server.url).cause == "unreadable"


def test_a_proxy_in_the_environment_is_ignored(serve, web, monkeypatch):
    monkeypatch.setenv("http_proxy", serve(Scripted(Reply(200, b"proxy"))).url)
    monkeypatch.setenv("no_proxy", "")
    assert web.get(serve(Scripted(HELLO)).url).body == b"hello"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(401), "denied"),
        (Reply(403), "denied"),
        (Reply(404), "gone"),
        (Reply(410), "gone"),
        (Reply(422), "rejected"),
        (Reply(502), "no_answer"),
        (Reply(None, b"not HTTP\r\n"), "no_answer"),
        (Reply(200, b"half", {"Content-Length": 9}), "no_answer"),
        (Reply(200, b"9\r\nhalf", {"Transfer-Encoding": "chunked"}), "no_answer"),
        (Reply(200, b"x" * 1001), "too_large"),
        (Reply(200, gzip.compress(b"x" * 1001), {"Content-Encoding": "gzip"}), "too_large"),
        (Reply(200, gzip.compress(b"x" * 99)[:-9], {"Content-Encoding": "gzip"}), "unreadable"),
    ],
)
def test_each_failure_has_its_cause(serve, web, monkeypatch, reply, cause):
    monkeypatch.setattr(http, "MAX_BYTES", 1000)
    assert failure(web.get, serve(Scripted(reply)).url).cause == cause


def test_a_compressed_answer_is_unpacked(serve, web):
    server = serve(Scripted(Reply(200, gzip.compress(b"hello"), {"Content-Encoding": "gzip"})))
    assert web.get(server.url).body == b"hello"


@pytest.mark.parametrize(
    ("reply", "seconds"),
    [
        (Reply(429, b"Slow down", {"Retry-After": "7"}), 7),
        (Reply(429, b"", {"Retry-After": "1e300"}), 3600),
        (Reply(429, b"[]", {"Retry-After": "nan"}), 60),
        (Reply(429, b"", {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}), 1),
        (as_json({"retry_after": 2.5}, 429), 2.5),
        (as_json({"extras": {"wait_seconds": 9}}, 429), 9),
    ],
)
def test_a_busy_server_says_how_long_to_wait(serve, web, reply, seconds):
    error = failure(web.get, serve(Scripted(reply)).url)
    assert (error.cause, error.retry_after) == ("busy", timedelta(seconds=seconds))


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nSlow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_given_up_on(serve, start):
    def drip():
        yield start
        while not server.stopping.wait(0.02):
            yield b"x"

    server = serve(Scripted(Reply(None, drip())))
    assert failure(GuardedClient(LOOPBACK, 0.3).get, server.url).cause == "no_answer"


def test_a_port_that_takes_no_connection_is_unreachable(web):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        assert failure(web.post, url, b"{}").cause == "unreachable"
