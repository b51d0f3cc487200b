"""Texts, notes and notices keep the name of whoever wrote them."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_NAME_COLUMNS = {
    "notes": ("author_name", "player_name"),
    "queries": ("asker_name", "answerer_name"),
    "record": ("arbiter",),
}


def upgrade() -> None:
    for table, columns in _NAME_COLUMNS.items():
        for column in columns:
            op.add_column(table, sa.Column(column, sa.Text(), nullable=True))
    op.create_table(
        "bylines",
        sa.Column("campaign_id", sa.Integer(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=True),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("character", sa.Text(), nullable=True),
        sa.Column("scribe", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["campaign_id"], ["campaigns.id"], name=op.f("fk_bylines_campaign_id")
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_bylines_person_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint(
            "campaign_id", "turn", "seat", "number", "text", name=op.f("pk_bylines")
        ),
    )
    op.create_index(op.f("ix_bylines_person_id"), "bylines", ["person_id"])

    connection, schema = op.get_bind(), sa.MetaData()
    schema.reflect(connection, only=["campaigns", "journal", "texts", "bylines", *_NAME_COLUMNS])
    for campaign in connection.execute(schema.tables["campaigns"].select()).all():
        past = _Past(connection, schema, campaign)
        past.sign_texts()
        past.sign_talk()
        past.sign_notices()


class _Past:
    """Works out one campaign's authors, from whose each text and each name is to erase."""

    def __init__(self, connection: sa.Connection, schema: sa.MetaData, campaign: Any) -> None:
        self.connection, self.tables, self.campaign = connection, schema.tables, campaign
        self.record = sorted(self.rows("record"), key=lambda row: row.number)
        self.owners = {row.id: row.author_id for row in self.rows("texts") if row.author_id}
        start = self.record[0].entry
        cast = [player for team in start["teams"].values() for player in team["players"]]
        cast.append({"seat": "arbiter", "name": start["arbiter"], "character": None})
        # Who held which seat from which turn on, oldest first.
        self.holders = [(0, member) for member in cast]
        self.holders += [(r.turn, r.entry["after"]) for r in self.record if r.kind == "recast"]

    def rows(self, name: str) -> list[Any]:
        table = self.tables[name]
        query = table.select().where(table.c.campaign_id == self.campaign.id)
        return list(self.connection.execute(query))

    def update(self, name: str, which: dict[str, Any], **values: Any) -> None:
        rows = self.tables[name].update().filter_by(campaign_id=self.campaign.id, **which)
        self.connection.execute(rows.values(values))

    def holder(self, seat: str, turn: int, person_id: int | None = None) -> dict[str, Any]:
        """Returns that person as the record names them, or else the seat's holder in that turn."""
        seated = [(since, member) for since, member in self.holders if member["seat"] == seat]
        theirs = [
            (since, member)
            for since, member in self.holders
            if person_id and self.owners.get(member["name"]) == person_id
        ]
        # The name of someone who has been erased is nobody's.
        unowned = [(n, m) for n, m in seated if m["name"] and m["name"] not in self.owners]
        guessed = unowned if person_id and unowned else seated
        known = [each for each in theirs if each in seated] or theirs or guessed
        begun = [member for since, member in known if since <= turn]
        return begun[-1] if begun else known[0][1] if known else {"name": None, "character": None}

    def arbiter(self, text: str | None) -> str | None:
        """Returns the name of the arbiter who wrote a text, if it still has an author."""
        person_id = self.owners.get(text)
        return self.holder("arbiter", 0, person_id)["name"] if person_id else None

    def entered_before_a_change(self) -> set[str]:
        """Returns the texts whose scribe lost their seat while the same orders were open."""
        found: set[str] = set()
        entered: list[dict[str, Any]] = []
        for row in sorted(self.rows("journal"), key=lambda row: row.number):
            if row.entry["kind"] == "phase":
                entered = []
            elif row.entry["kind"] == "seat":
                found |= {p.get("text", "") for p in entered if p["scribe"] == row.entry["seat"]}
            else:
                entered += [part for part in _parts(row.entry) if part.get("scribe")]
        return found

    def sign_texts(self) -> None:
        earlier = self.entered_before_a_change()
        states = [row.entry["report"] for row in self.record if row.kind == "reported"]
        turns = [row.turn for row in self.record if row.kind == "reported"]
        opened = [row.turn for row in self.record if row.kind in ("opened", "rewound")]
        bylines: dict[tuple[int, str, int, str], dict[str, Any]] = {}
        seats = {member["seat"] for _since, member in self.holders}
        present = (opened[-1] if opened else 1, self.campaign.position)
        for turn, state in (*zip(turns, states, strict=True), present):
            for part in _parts(state):
                narration, text = part.get("narration"), part.get("text")
                if isinstance(narration, str) and (name := self.arbiter(narration)):
                    names = {"name": name, "character": None, "scribe": None}
                    bylines[turn, "arbiter", 0, narration] = names
                seat, number = part.get("author"), part.get("number")
                if not (isinstance(seat, str) and seat in seats and isinstance(text, str)):
                    continue
                # One with an assignee is of the turn before, and awaits its answer.
                if not isinstance(number, int) or "assignee" in part:
                    continue
                author, scribe = self.holder(seat, turn, self.owners.get(text)), part.get("scribe")
                entered = turn - 1 if text in earlier else turn
                bylines[turn, seat, number, text] = {
                    "name": author["name"],
                    "character": author["character"],
                    "scribe": self.holder(scribe, entered)["name"] if scribe else None,
                }
        rows = [
            dict(zip(("turn", "seat", "number", "text"), key, strict=True), **names)
            | {"campaign_id": self.campaign.id}
            | {"person_id": self.owners.get(key[3]) or self.owners.get(names["name"])}
            for key, names in bylines.items()
        ]
        if rows:
            self.connection.execute(self.tables["bylines"].insert(), rows)

    def sign_talk(self) -> None:
        for note in self.rows("notes"):
            names = {"author_name": self.holder(note.author, note.turn, note.person_id)["name"]}
            match note.audience.split():
                case ["seat", seat, person_id] if person_id.isdecimal():
                    names["player_name"] = self.holder(seat, note.turn, int(person_id))["name"]
            self.update("notes", {"id": note.id}, **names)
        for query in self.rows("queries"):
            # A turn is asked about once the next has begun.
            asker = self.holder(query.seat, query.turn + 1, query.person_id)
            self.update("queries", {"id": query.id}, asker_name=asker["name"])

    def sign_notices(self) -> None:
        for row in self.record:
            if name := self.arbiter(row.entry.get("reason") or row.entry.get("text")):
                self.update("record", {"number": row.number}, arbiter=name)


def _parts(value: Any) -> Iterator[dict[str, Any]]:
    """Yields every object in a report or position, whatever its game."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)
