"""The CPU time to read or refuse the worst mails that fit the size limit.

Each comes from a player, with a good token. Most stay just inside the other limits, since a
mail that is plainly past one is cheap to refuse.
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import click

from benchmarks import play
from benchmarks.figures import print_machine, print_table
from pbem.db.mail_tables import IncomingMail
from pbem.i18n import speaking
from pbem.mail import html_text, mime
from pbem.orders import parser
from pbem.services.channels.mail.screening import screen
from pbem.services.channels.mail.setup import mail_setup
from tests.support.table import Table

_PLAIN = "Content-Type: text/plain; charset=utf-8"
_HTML = "Content-Type: text/html; charset=utf-8"
_PROSE = "The rope holds, the mules are rested, and the ferryman owes us a favour.\n"


def bodies(size, call):
    """Each is a name, and a mail from its last headers on. The first is the yardstick."""

    def filled(unit, room=size):
        return unit * (room // len(unit.encode()))

    def lines(unit, count):
        """As many lines as are allowed, as long as will fit."""
        return (filled(unit, max(size // count - 1, len(unit.encode()))) + "\n") * count

    def above_quotation(own):
        """The most that the parser accepts, and quoted lines for the rest."""
        return own + "\n" + filled(f"> {_PROSE}", size - len(own.encode()) - 1)

    share = size / mime.MAX_MESSAGE_BYTES
    many = round((mime.MAX_LINES - 1000) * share)
    own_lines, own = (
        round((parser.MAX_LINES - 100) * share),
        round(parser.MAX_LENGTH * share * 0.98),
    )
    tags = round((html_text.MAX_TAGS - 1000) * share)
    plain = {
        "plain prose": filled(_PROSE),
        "one line, no spaces": filled("a"),
        "piled accents": "a" + filled("\u0301\u0323"),
        "letters that expand when normalised": lines("\ufdfa", many),
        "quotation marks, 25 deep": lines("> ", many),
        "attributions that lead nowhere": filled(
            "On Monday 1 March 2027, Ana <a@example.org> wrote:\nx" + " x" * 30 + "\n"
        ),
        "our own mail, unmarked, over and over": filled(
            call.replace("\n\n", "\n").replace("\n", " " * 30 + "\n")
        ),
        "near misses of links and tokens": filled("http://localhost/enter/ pbem+aaaa@ " * 2 + "\n"),
        "lines that are nearly headings": above_quotation(
            "".join(f"THURST{n:x} PARYR #{n}: DESPERAT\n" for n in range(own_lines))
        ),
        "lines that are nearly natural headings": above_quotation(
            filled("A, a, a, a, a, a, my thrust of the " + "( " * 60 + "\n\n", own)
        ),
        "postscripts": above_quotation(
            "THRUST\n" + "The letter is long.\nPS: x\n" * (own_lines // 2)
        ),
        "the most orders, with accents": above_quotation(
            f"THRUST\n{filled('é ñ ü ', own // parser.MAX_HEADINGS)}\n" * parser.MAX_HEADINGS
        ),
    }
    for name, body in plain.items():
        yield name, f"{_PLAIN}\n\n{body}"
    yield "flowed text", f"{_PLAIN}; format=flowed; delsp=yes\n\n{lines('word ', many)}"
    yield (
        "quoted-printable, with a bad byte last",
        f"{_PLAIN}\nContent-Transfer-Encoding: quoted-printable\n\n{lines('=C3=A9', many)}=FF",
    )
    nest = "<blockquote>" * (html_text.MAX_NESTING - 10)
    yield (
        "HTML quotations, 190 deep",
        f"{_HTML}\n\n{nest}" + f"<p title='{'x' * 220}'>word</p>\n" * tags,
    )
    attributes = " ".join(f"a{n}=1" for n in range(40))[:240]
    yield (
        "an HTML table of attributes",
        f"{_HTML}\n\n<table>" + f"<tr {attributes}><td {attributes}>x\n" * (tags // 2),
    )
    nested = "".join(
        f"Content-Type: multipart/mixed; boundary=b{depth}\n\n--b{depth}\n"
        for depth in range(mime.MAX_NESTING - 1)
    )
    yield "nested parts, with false boundaries", f"{nested}{_PLAIN}\n\n{lines('--b', many)}"
    yield "headers", filled("To: " + "(a)<b@example.org>, " * 3 + "\n") + "\nREADY"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--megabytes", default=10.0, type=click.FloatRange(0.1, 10))
@click.option("--repeats", default=3)
def main(megabytes, repeats):
    print_machine()
    rows = []
    with tempfile.TemporaryDirectory(prefix="pbem-worst-mail-") as folder:
        table = Table(Path(folder))
        with closing(table.site.database):
            call = play.Story(table, "target").latest("ana", "call")
            to = mail_setup(table.site).address.reply_to(call.token)
            for name, body in bodies(round(megabytes * 2**20) - 2000, call.text):
                raw = f"From: {call.recipient}\nTo: {to}\nSubject: Orders\n{body}".encode()
                mail = IncomingMail(
                    raw=raw[: mime.MAX_MESSAGE_BYTES],
                    envelope_sender=call.recipient,
                    envelope_recipients=[to],
                )
                tries = [read(table.site, mail) for _ in range(repeats)]
                seconds = median(seconds for seconds, _outcome in tries)
                prose = rows[0][2] if rows else seconds
                rows.append([name, len(mail.raw) / 2**20, seconds, seconds / prose, tries[0][1]])
    print_table(["Mail", "MB", "CPU s", "× prose", "Outcome"], *rows)


def read(site, mail):
    began = time.process_time()
    with site.reading() as transaction:
        screened = screen(transaction, mail)
    with speaking("en"):
        reading = parser.parse(screened.words, arbiter=False)
    seconds = time.process_time() - began
    if not screened.genuine:
        raise RuntimeError("the mail was dropped unread, which measures nothing")
    refusal = screened.unreadable or next((fault.message for fault in reading.problems), None)
    return seconds, refusal[:60] if refusal else f"read: {len(reading.orders)} orders"


if __name__ == "__main__":
    main()
