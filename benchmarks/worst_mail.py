"""The CPU time and peak memory to store, read and answer the worst mails of the size limit.

Each comes from a player, with a good token. Most stay just inside the other limits, since a
mail that is plainly past one is cheap to refuse.
"""

import shutil
import tempfile
import time
from base64 import encodebytes
from contextlib import closing
from importlib import import_module
from io import BytesIO
from pathlib import Path

import click
from PIL import Image, PngImagePlugin
from sqlalchemy import select

from benchmarks import play
from benchmarks.figures import print_machine, print_table
from pbem.config import Settings
from pbem.db.mail_tables import IncomingMail
from pbem.mail import html_text, mime
from pbem.mail.reading import MAX_TEXT_BYTES, MAX_TEXT_LINES
from pbem.orders import parser
from pbem.services.channels.mail.admission import receive_mail
from pbem.services.channels.mail.setup import mail_setup
from pbem.services.operations.sweep import tasks_of
from pbem.wiring import open_site
from tests.support.capped import run_capped
from tests.support.table import Table

_PLAIN = "Content-Type: text/plain; charset=utf-8"
_HTML = "Content-Type: text/html; charset=utf-8"
_PROSE = "The rope holds, the mules are rested, and the ferryman owes us a favour.\n"


def bodies(whole, call):
    """Each is a name, and a mail from its last headers on. The first is an ordinary one."""

    share = whole / mime.MAX_MESSAGE_BYTES
    size = round(MAX_TEXT_BYTES * share * 0.99)

    def filled(unit, room=size):
        return unit * (room // len(unit.encode()))

    def lines(unit, count):
        """As many lines as are allowed, as long as will fit."""
        return (filled(unit, max(size // count - 1, len(unit.encode()))) + "\n") * count

    def above_quotation(own):
        """The most that the parser accepts, and quoted lines for the rest."""
        return own + "\n" + filled(f"> {_PROSE}", size - len(own.encode()) - 1)

    many = round((MAX_TEXT_LINES - 1000) * share)
    own_lines, own = (
        round((parser.MAX_LINES - 100) * share),
        round(parser.MAX_LENGTH * share * 0.98),
    )
    tags = round((html_text.MAX_TAGS - 1000) * share)
    plain = {
        "an ordinary order": f"THRUST\n{_PROSE * 30}",
        "plain prose": filled(_PROSE),
        "prose with one emoji": "\N{ELEPHANT}" + filled(_PROSE),
        "the most prose that is parsed": filled(_PROSE * 3 + "\n", own),
        "too much prose": "\N{ELEPHANT}" + filled(_PROSE, whole),
        "empty lines": filled("\n", whole),
        "team notes of nested lists": notes("- - - - - - - a\n"),
        "team notes of emphasis": notes("*a _b "),
        "one line, no spaces": filled("a"),
        "piled accents": "a" + filled("\u0301\u0323"),
        "letters that expand when normalised": filled("\ufdfa" * 30 + "\n", own),
        "quotation marks, 7 deep": lines("> ", many),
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
        f"{_HTML}\n\n{nest}" + f"<p title='{'x' * 28}'>word</p>\n" * tags,
    )
    attributes = " ".join(f"a{n}=1" for n in range(40))[:44]
    yield (
        "an HTML table of attributes",
        f"{_HTML}\n\n<table>" + f"<tr {attributes}><td {attributes}>x\n" * (tags // 2),
    )
    nested = "".join(
        f"Content-Type: multipart/mixed; boundary=b{depth}\n\n--b{depth}\n"
        for depth in range(mime.MAX_NESTING - 1)
    )
    yield "nested parts, with false boundaries", f"{nested}{_PLAIN}\n\n{lines('--b', many)}"
    yield (
        "HTML entities beside a picture",
        attached(
            "text/html", "inline", [b"<p title='image/ cid:'>" + filled("a&lt;", size).encode()]
        ),
    )
    yield (
        "pictures with packed comments",
        attached("image/png", "inline", [packed_png(whole // 220)] * 150),
    )
    yield (
        "one large attachment",
        attached("application/zip", "attachment", [bytes(whole * 7 // 10)]),
    )
    yield "short headers", "a:\n" * many + "\nREADY"
    yield "headers", filled("To: " + "(a)<b@example.org>, " * 3 + "\n", whole) + "\nREADY"


def notes(unit):
    """Twenty team notes of the greatest length."""
    return "".join(f"TEAM\nNote {n}.\n{unit * (19_900 // len(unit))}\n" for n in range(20))


def attached(kind, disposition, contents):
    parts = "".join(
        f"--b\nContent-Type: {kind}\nContent-Disposition: {disposition}\n"
        f"Content-Transfer-Encoding: base64\n\n{encodebytes(content).decode()}"
        for content in contents
    )
    return f"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nREADY\n{parts}--b--\n"


def packed_png(size):
    """A picture whose comments unpack to a thousand times their size."""
    texts = PngImagePlugin.PngInfo()
    texts.add_text("a", "a" * 1_000_000, zip=True)
    texts.chunks *= size // 1100
    Image.new("1", (200, 200)).save(file := BytesIO(), "PNG", pnginfo=texts)
    return file.getvalue()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--megabytes", default=10.0, type=click.FloatRange(0.1, 10))
@click.option("--only", default="", help="Only the mails with this in their name.")
def main(megabytes, only):
    print_machine()
    rows = []
    with tempfile.TemporaryDirectory(prefix="pbem-worst-mail-") as folder:
        start = Path(folder) / "start"
        table = Table(start)
        with closing(table.site.database):
            story = play.Story(table, "target")
            call = story.latest("ana", "call")
            its_text = story.delivered(call).text
            to = mail_setup(table.site).address.reply_to(call.token)
        for name, body in bodies(round(megabytes * 2**20) - 2000, its_text):
            if only not in name:
                continue
            raw = f"From: {call.recipient}\nTo: {to}\nSubject: Orders\n{body}".encode()
            # Each meets the same campaign, in a process of its own.
            copy = shutil.copytree(start, Path(folder) / "copy")
            (copy / "mail").write_bytes(raw[: mime.MAX_MESSAGE_BYTES])
            outcome = run_capped(import_module(__spec__.name).read, copy, call.recipient, to)
            seconds, status = outcome.value
            rows.append([name, len(raw) / 2**20, seconds, outcome.peak_mb, status])
            shutil.rmtree(copy)
    print_table(["Mail", "MB", "CPU s", "Peak MB", "Outcome"], *rows)


def read(folder, sender, to):
    """Stores, reads and answers the folder's mail. Returns the CPU time and its status."""
    site = open_site(Settings(data_dir=folder, base_url="http://localhost"))
    # The first mail pays for compiling the templates.
    receive_mail(site, sender, [to], f"From: {sender}\n\nMESSAGE arbiter\nHello.".encode())
    tasks_of(site)["read_mail"](site)
    began = time.process_time()
    receive_mail(site, sender, [to], (folder / "mail").read_bytes())
    tasks_of(site)["read_mail"](site)
    seconds = time.process_time() - began
    with site.reading() as transaction:
        mail = transaction.session.scalars(select(IncomingMail).order_by("id")).all()[-1]
        if mail.person_id is None or mail.status == "quarantined":
            raise RuntimeError("the mail was not read as the player's, which measures nothing")
        return seconds, mail.status


if __name__ == "__main__":
    main()
