"""How a campaign's people reach the game, by mail and on the web, and how they wait for it."""

import quopri
import smtplib
import time
from contextlib import closing
from email.utils import formatdate, make_msgid
from functools import cached_property

from sqlalchemy.exc import OperationalError

from tests.support.mails import Mail

PATIENCE_SECONDS = 180
# All that a request can end in while the web or the database is down.
WEB_FAILURES = (OSError, AssertionError)


class Letter:
    """A mail to the game, ready to be sent any number of times."""

    def __init__(self, sender, to, message_id, raw):
        self.sender, self.to, self.message_id, self.raw = sender, to, message_id, raw

    @classmethod
    def of(cls, message):
        headers = (str(message[name]) for name in ("From", "To", "Message-ID"))
        return cls(*headers, message.as_bytes())

    def send(self, stack):
        """As a mail server would: again and again, until it gets its 250."""

        def attempt():
            port = stack.server.smtp_port
            with closing(smtplib.SMTP("127.0.0.1", port, "localhost", 60)) as client:
                client.sendmail(self.sender, [self.to], self.raw)

        persistently(stack, attempt)


class Received(Mail):
    """A mail from the game. Replies are put together by hand, at a tenth of the library's cost."""

    def answer(self, text):
        to, headers, quotation = self._common
        message_id = make_msgid(domain="example.org")
        own = f"Message-ID: {message_id}\nDate: {formatdate()}\n{headers}\n{text}\n\n{quotation}"
        return Letter(self.to, to, message_id, own.replace("\n", "\r\n").encode())

    @cached_property
    def _common(self):
        to = str(self.message["Reply-To"])
        headers = (
            f"From: {self.to}\nTo: {to}\nSubject: Re: {self.subject.partition(' · ')[0]}\n"
            f"In-Reply-To: {self.message['Message-ID']}\nMIME-Version: 1.0\n"
            "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n"
        )
        quoted = "".join(f"> {line}\n" for line in self.text.split("\n"))
        quotation = quopri.encodestring(f"On Monday, pbem <{to}> wrote:\n{quoted}".encode())
        return to, headers, quotation.decode()


def persistently(stack, step, failures=(OSError, OperationalError)):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not stack.is_over:
        try:
            return step()
        except failures:
            if time.monotonic() > give_up:
                raise
            time.sleep(0.3)
    raise TimeoutError("the run is over")


def wait_for_the_next_second():
    """A mail's date has whole seconds, so nothing nearer counts as written later."""
    time.sleep(1.01 - time.time() % 1)
