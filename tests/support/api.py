"""A program that holds a seat's token. Every answer is checked against the OpenAPI document."""

import re

from jsonschema import validate
from sqlalchemy import select

from pbem.db.tables import Person
from pbem.web.api.openapi import document
from tests.support.mails import address
from tests.support.table import HOME

TOKENS = f"{HOME}/tokens"
DOCUMENT = document("http://localhost")


def id_of(table, name):
    with table.site.reading() as transaction:
        return transaction.session.scalar(select(Person.id).filter_by(email=address(name)))


def make_token(browser, name="My bot"):
    page = browser.get(TOKENS).press("Make a token", {"name": name})
    return page.soup.select_one("input[readonly]")["value"]


class Program:
    def __init__(self, table, name):
        self.app = table.app
        self.token = make_token(table.browser(name))

    def get(self, path):
        return self.request("GET", path)

    def post(self, path, turn, key=None, **body):
        headers = {"Idempotency-Key": key} if key else {}
        return self.request("POST", path, headers, json={"turn": turn, **body})

    def request(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        client = self.app.test_client()
        answer = client.open(f"/api{path}", method=method, headers=headers, **options)
        operation = DOCUMENT["paths"][re.sub(r"\d+", "{turn}", path)][method.lower()]
        described = operation["responses"][str(answer.status_code)]["content"][answer.mimetype]
        validate(answer.json, described["schema"] | {"components": DOCUMENT["components"]})
        return answer

    @property
    def view(self):
        return self.get("/view").json
