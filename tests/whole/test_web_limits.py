"""One real server meets the worst that the web can bring, within 250 MB."""

import http.client
import os
import re
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from sqlalchemy import insert

from pbem.db.world_tables import Attachment, Purpose
from pbem.services.operations.admission import operator_link
from tests.support.capped import serving_capped
from tests.support.crowds import connected, idle_crowd
from tests.support.server import Server, eventually
from tests.support.table import HOME, Table

# Each takes megabytes, and most servers never need it.
HEAVY = {"alembic", "bs4", "cryptography", "dkim", "icalendar", "mako", "msal", "PIL", "psycopg"}
HEAVY |= {"prometheus_client", "pycurl", "pygments", "redis"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def ask(server, method, path, body=None):
    with closing(http.client.HTTPConnection(server.url.removeprefix("http://"))) as client:
        client.request(method, path, body, FORM)
        answer = client.getresponse()
        return answer.status, answer.read()


def test_a_server_stays_small_and_answers_whatever_comes(tmp_path, sink):
    server = Server(tmp_path, smtp_url=sink.url)
    server.env["PYTHONPROFILEIMPORTTIME"] = "1"
    table = Table(tmp_path / "data", smtp_url=sink.url, base_url=server.url)
    with closing(table.site.database), serving_capped(server) as peak_mb:
        table.create(public=True)
        sink.answer_to(server.send(sink.wait("ana", "your orders").reply("THRUST\n¡Al río!")))
        host = server.browser().get(operator_link(table.site))
        assert "The backup is made" in host.press("Make a backup now")
        imported = set(re.findall(r"(?m)^import time:.*\| +(\w+)$", server.log.read_text()))
        assert "sqlalchemy" in imported and not imported & HEAVY

        with idle_crowd(server.url, 1100):
            assert "The Last Ferry" in server.browser().get(HOME)
            assert "[Recorded]" in sink.answer_to(
                server.send(sink.wait("abel", "your orders").reply("PASS"))
            )

        huge = b"text.a=" + b"%3C" * 3_300_000
        bodies = [huge] * 6 + [iter([huge])]
        with ThreadPoolExecutor(len(bodies)) as crowd:
            answers = crowd.map(lambda body: ask(server, "POST", "/sign-in", body), bodies)
            assert all(status == 413 and len(page) < 10_000 for status, page in answers)

        picture = os.urandom(500_000)
        row = {"campaign_id": 1, "purpose": Purpose.STORY, "turn": 0, "published": True}
        with table.site.database.writing_rows() as connection:
            row |= {"description": "The river.", "content": picture, "digest": "0" * 32}
            connection.execute(insert(Attachment), [row] * 140)
        _status, page = ask(server, "GET", f"{HOME}/chronicle")
        assert page.count(b"<img") == 140 and len(page) < 200_000
        _status, file = ask(server, "GET", f"{HOME}/chronicle?download")
        assert file.count(b64encode(picture)) == 140 and file.rstrip().endswith(b"</html>")

        # A reader who has stopped holds up the next download, and no page.
        with connected(server.url) as stalled:
            stalled.sendall(f"GET {HOME}/chronicle?download HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            assert stalled.recv(12) == b"HTTP/1.1 200"
            assert ask(server, "GET", f"{HOME}/record.json")[0] == 503
            assert ask(server, "GET", HOME)[0] == 200
        eventually(lambda: ask(server, "GET", f"{HOME}/record.json")[0] == 200)
        assert peak_mb() < 250
