"""The figures of docs/limits.md are the code's, in both languages."""

import re

import pytest

from pbem.cli import http_server
from pbem.db.backup_file import MAX_ROW_BYTES
from pbem.record import campaign_file, documents, verification
from pbem.resources import DOCS
from pbem.services.accounts import people
from pbem.services.campaigns import creation
from pbem.services.campaigns import drafts as campaign_drafts
from pbem.services.channels.api import tokens
from pbem.services.channels.forums.announcements import ThreadAlert
from pbem.services.channels.mail import enclosures, giving_back, inline_pictures, receipts
from pbem.services.channels.web_form import drafts
from pbem.services.core.links import LINK_LIFETIME
from pbem.services.intake.requests import EXTRA_MAILS
from pbem.services.notices.announcements import LateTextArrived
from pbem.services.seats import absences, invitations, listing, resizing
from pbem.services.story import characters, pictures, redrawing
from pbem.services.turn.nudges import HOURS_BETWEEN_NUDGES
from pbem.services.views import story_parts
from pbem.web import app, body_limits, downloads
from pbem.web.api.failures import MAX_BODY_BYTES
from pbem.web.forms import reading

PIXELS = redrawing.MAX_MEGAPIXELS
# Section by section and row by row. A rate stands for how many it allows.
FIGURES = {
    "Web": [
        [http_server.MAX_CONNECTIONS],
        [http_server.IDLE_SECONDS],
        [http_server.MAX_HEADER_BYTES],
        [http_server.MAX_WAITING_BYTES],
        [body_limits.SIGN_IN_BYTES],
        [body_limits.VISITOR_BYTES],
        [drafts.MAX_DRAFT_LENGTH],
        [reading.MAX_FILE_BYTES],
        [body_limits.FORM_BYTES, reading.MAX_FIELDS, reading.MAX_FORM_LENGTH],
        [drafts.MAX_FIELDS_IN_DRAFT, drafts.SAVES, body_limits.DRAFT_BYTES],
        [story_parts.TURNS_IN_A_PART, story_parts.PLAYER_TURNS_IN_A_PART],
        [downloads.FOR_MEMBERS, downloads.FOR_VISITORS],
    ],
    "Accounts": [
        [LINK_LIFETIME.days],
        [],
        [app.SESSION_LIFETIME.days],
        [people.SIGN_IN_LINKS],
        [people.NEWCOMERS],
        [tokens.TOKENS_PER_SEAT],
        [tokens.REQUESTS, MAX_BODY_BYTES],
    ],
    "Pictures": [
        [*map(PIXELS.get, ("JPEG", "progressive JPEG", "PNG", "WEBP")), redrawing.MAX_SIDE],
        [pictures.LONGEST_SIDE, pictures.LONGEST_SIDE_OF_PORTRAIT],
        [pictures.PER_TURN],
        [pictures.UPLOADS],
        [inline_pictures.MAX_BYTES, redrawing._SHRUNK_SIDE],
    ],
    "Campaigns": [
        [creation.MAX_OPEN_CAMPAIGNS],
        [campaign_drafts.MAX_DRAFTS, campaign_drafts.MAX_FIELDS, campaign_drafts.MAX_CHARACTERS],
        [invitations.INVITATIONS],
        [characters.MAX_OTHERS, campaign_file.MAX_CHARACTER_DESCRIPTION],
        [resizing._CHANGES],
        [HOURS_BETWEEN_NUDGES],
        [absences.MAX_DAYS_AWAY],
        [listing.MAX_LISTED],
        [
            listing.SEATS_FOR_ONE_PERSON,
            listing.SEATS_OF_ONE_CAMPAIGN,
            listing.LINKS_FOR_ONE_CAMPAIGN,
        ],
        [receipts.RECEIPTS],
        [giving_back.UNCOUNTED_NOTICES],
        [LateTextArrived.limit, ThreadAlert.limit],
        [EXTRA_MAILS, enclosures.MAX_ENCLOSED_BYTES, enclosures.MAX_UNZIPPED_BYTES],
    ],
    "Files": [
        [*documents.CAMPAIGN_FILE],
        [*documents.SCRIPT],
        [documents.MAX_DEPTH],
        [verification.MAX_EXPORT_BYTES, verification.MAX_EXPORT_VALUES],
        [MAX_ROW_BYTES],
    ],
}
UNITS = {"": 1, " kB": 1000, " MB": 1_000_000}


def sections(name):
    return (DOCS / name).read_text(encoding="utf-8").split("\n## ")[1:]


def figures_in(section):
    rows = [line for line in section.splitlines() if line.startswith("| ")][1:]
    found = (re.findall(r"(\d+(?:[, ]\d{3})*)( [kM]B)?", row) for row in rows)
    return [[int(re.sub(r"\D", "", digits)) * UNITS[unit] for digits, unit in row] for row in found]


@pytest.mark.parametrize("heading", FIGURES)
def test_each_row_gives_the_codes_figures(heading):
    pairs = zip(sections("limits.md"), sections("limits.es.md"), strict=True)
    english, spanish = next(pair for pair in pairs if pair[0].startswith(f"{heading}\n"))
    expected = [[getattr(figure, "most", figure) for figure in row] for row in FIGURES[heading]]
    assert figures_in(english) == figures_in(spanish) == expected
