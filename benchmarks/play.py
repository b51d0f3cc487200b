"""Campaigns played by mail in this process, to give a benchmark something to measure."""

import html
import random
import textwrap
from email.policy import SMTP
from itertools import cycle, islice
from math import ceil

from sqlalchemy import select

from benchmarks.prose import spanish
from pbem.db.mail_tables import OutgoingMail
from pbem.db.tables import Campaign, Person, Phase
from pbem.services.channels.mail.receipts import RECEIPTS
from pbem.services.channels.mail.setup import mail_setup
from tests.support.mails import Mail, letter
from tests.support.table import TEAM_A, TEAM_B, example_campaign

ORDERS_PER_SEAT = RECEIPTS.most // 3
ORDER_LENGTH = 2800
_CHANCE = random.Random(1)


def argument(length=300):
    """No two are the same."""
    return spanish(length, _CHANCE)


def reply_to(mail, text):
    """As a phone's mail program writes it: text and HTML, each with all of ours quoted below."""
    to = str(mail.message["Reply-To"])
    attribution = f"El lun, 4 ene 2027 a las 9:12, pbem (<{to}>) escribió:"
    quoted = textwrap.indent(mail.text, "> ", lambda _line: True)
    reply = letter(
        f"{text}\n\n{attribution}\n{quoted}",
        From=mail.to,
        To=to,
        Subject=f"Re: {mail.subject}",
        In_Reply_To=str(mail.message["Message-ID"]),
        References=str(mail.message["Message-ID"]),
    )
    lines = "".join(f"<div>{html.escape(line) or '<br>'}</div>" for line in text.split("\n"))
    body = mail.html[mail.html.index(">", mail.html.index("<body")) + 1 : mail.html.index("</body")]
    reply.add_alternative(
        f'<div dir="auto">{lines}</div><br><div class="gmail_quote">'
        f'<div class="gmail_attr">{html.escape(attribution)}<br></div>'
        f'<blockquote class="gmail_quote">{body}</blockquote></div>',
        subtype="html",
    )
    for part in reply.iter_parts():
        part.policy = SMTP
        part.set_content(part.get_content(), part.get_content_subtype(), cte="quoted-printable")
    return reply


class Story:
    """The example campaign, with people of its own, who read and write Spanish."""

    def __init__(self, table, slug, sink=None):
        """Give the `sink` if the table sends its mail to one."""
        self.table, self.slug, self.sink, self.turn = table, slug, sink, 1
        # The quiet time would add its warnings to the one mail that answers each order.
        file = example_campaign(slug=slug, rounds=1000, turn_length="60d", quiet_time="off")
        for person in [file["arbiter"], *(p for t in file["teams"].values() for p in t["players"])]:
            person |= {"email": self.address(person["name"].lower()), "language": "es"}
        table.create(**file)

    def address(self, name):
        return f"{name}.{self.slug}@example.org"

    @property
    def acting(self):
        return TEAM_A if self.turn % 2 else TEAM_B

    def latest(self, name, kind=None):
        query = select(OutgoingMail).join(Person).filter_by(email=self.address(name))
        if kind:
            query = query.where(OutgoingMail.kind == kind)
        with self.table.site.database.reading() as session:
            return session.scalars(query.order_by(OutgoingMail.id.desc()).limit(1)).one()

    def reply(self, mail, text):
        """To a row of the outbox, as it reached its reader."""
        return reply_to(self.delivered(mail), text)

    def delivered(self, mail):
        if self.sink:
            sent = reversed(self.sink.history)
        else:
            files = mail_setup(self.table.site).mailbox.folder.glob("*.eml")
            sent = (path.read_bytes() for path in sorted(files, reverse=True))
        own_id = f"\nMessage-ID: {mail_setup(self.table.site).address.message_id(mail.token)}"
        return Mail(next(raw for raw in sent if own_id.encode() in raw))

    def say(self, name, text):
        self.table.receive(self.reply(self.latest(name), text))
        self.table.work()

    def argue(self):
        """A parry and a thrust. The team's third player is still awaited."""
        leader, mate, _third = self.acting
        if self.turn > 1:
            self.say(leader, f"PARRY #{2 * self.turn - 3}\n{argument()}\nREADY")
        else:
            self.say(leader, "PASS")
        self.say(mate, f"THRUST\n{argument()}\nTEAM\nPlan for turn {self.turn}.\nREADY")

    def play_turn(self):
        self.argue()
        self.say(self.acting[2], "PASS")
        rating = f"RATE #{2 * self.turn - 2} average c: Even odds.\n" if self.turn > 1 else ""
        # So that no run of dice ends the story early.
        rest = "MORALE A +1: A night's rest.\nMORALE B +1: A night's rest."
        valid = f"VALID #{2 * self.turn - 1}"
        self.say("marta", f"{rating}{valid}\n{rest}\nNARRATE\n{argument()}\nPUBLISH")
        self.turn += 1
        with self.table.site.database.reading() as session:
            phase = session.scalar(select(Campaign.phase).filter_by(slug=self.slug))
        if phase != Phase.ORDERS:
            raise RuntimeError(f"the turn was not published:\n{self.latest('marta').text}")


def orders(table, number, sink=None):
    """Replies to calls. Each rewrites its seat's thrust, too few times to have receipts folded."""
    campaigns = range(ceil(number / ORDERS_PER_SEAT / len(TEAM_A)))
    stories = [Story(table, f"busy-{n}", sink) for n in campaigns]
    calls = [story.delivered(story.latest(name, "call")) for name in TEAM_A for story in stories]
    for call in calls:
        table.receive(_thrust(call))
    table.work()
    return [_thrust(call) for call in islice(cycle(calls), number)]


def _thrust(call):
    return reply_to(call, f"EMPUJAR\n{argument(ORDER_LENGTH)}")


def receipt_times(parcels, mails):
    """When each order's receipt came. An order that was not recorded voids the measurement."""
    parsed = [(at, Mail(raw)) for at, raw in mails if b"\nAuto-Submitted: auto-replied" in raw]
    recorded = {str(m.message["In-Reply-To"]): at for at, m in parsed if "[Registrado]" in m}
    if missing := [parcel for parcel in parcels if parcel.message_id not in recorded]:
        raise RuntimeError(f"{len(missing)} of {len(parcels)} orders were not recorded")
    return [recorded[parcel.message_id] for parcel in parcels]
