"""Creating a campaign, changing its settings, starting it, and exporting the public record."""

from itertools import chain, count

from sqlalchemy import delete, func, select, update

from pbem.db.chains import load_texts
from pbem.db.tables import Base, Campaign, Person, Phase, RecordEntry, Seat
from pbem.engine.schedule import Schedule
from pbem.engine.texts import text_ids_in
from pbem.engine.values import ARBITER, Json
from pbem.i18n import _, speaking
from pbem.record.campaign_file import CampaignFile, CampaignSettings
from pbem.record.chain import GENESIS
from pbem.record.entries import Export, Retitled, Sealed, Side, Started
from pbem.record.verification import blanked_texts
from pbem.rulesets import ruleset_named
from pbem.services.channels.mail.outbox import announce
from pbem.services.core.game import Game, load_as_arbiter, load_as_reader
from pbem.services.core.site import NotFoundError, RefusedError, Site, Transaction
from pbem.services.seats.invitations import check_quota, invite, person_at, player_entry
from pbem.services.turn.lifecycle import open_first_turn

MAX_OPEN_CAMPAIGNS = 20


def create_campaign(site: Site, file: CampaignFile, start: bool) -> None:
    """For the operator."""
    with site.writing() as transaction:
        game = _create(transaction, file, file.slug, start)
        if start:
            open_first_turn(game, everyone_must_accept=False)


def build_campaign(site: Site, person_id: int, file: CampaignFile) -> str:
    """For a person who may create campaigns. Returns the slug, numbered if it was taken."""
    with site.writing() as transaction:
        person = transaction.session.get_one(Person, person_id)
        own = select(Campaign).join(Seat).filter_by(person_id=person_id, key=ARBITER)
        unfinished = transaction.session.scalars(own.where(Campaign.phase != Phase.ENDED)).all()
        if len(unfinished) >= MAX_OPEN_CAMPAIGNS:
            raise RefusedError(
                _("You can arbitrate %(limit)s campaigns at once.", limit=MAX_OPEN_CAMPAIGNS)
            )
        if any(c.title == file.title and c.phase == Phase.LOBBY for c in unfinished):
            raise RefusedError(_("You already have a campaign with this title in its lobby."))
        invited = [p for team in file.teams.values() for p in team.players if p.email]
        check_quota(transaction, person, len(invited))
        slugs = chain([file.slug], (f"{file.slug[:50]}-{number}" for number in count(2)))
        slug = next(slug for slug in slugs if not _is_taken(transaction, slug))
        return _create(transaction, file, slug, starting=False).campaign.slug


def settings_of(site: Site, person_id: int, slug: str) -> Json:
    with site.reading() as transaction:
        campaign = load_as_arbiter(transaction, person_id, slug).campaign
        plain = ("title", "briefing", "language", "timezone", "public", "calendar")
        return {name: getattr(campaign, name) for name in plain} | campaign.schedule


def change_settings(site: Site, person_id: int, slug: str, settings: CampaignSettings) -> None:
    """A new schedule holds from the next deadline."""
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug)
        campaign = game.campaign
        if (settings.title, settings.briefing) != (campaign.title, campaign.briefing):
            game.add_to_record(
                Retitled(
                    title=game.store_setting(settings.title) or "",
                    briefing=game.store_setting(settings.briefing),
                )
            )
        opened = settings.public and not campaign.public
        _apply(campaign, settings)
        if opened:
            announce(
                game,
                game.everyone,
                lambda: _("Anyone with its link can now read this campaign's reports"),
            )


def start_campaign(site: Site, slug: str, person_id: int | None = None) -> None:
    """For the arbiter, or with no person for the operator."""
    with site.writing() as transaction:
        game = (
            Game.load(transaction, slug)
            if person_id is None
            else load_as_arbiter(transaction, person_id, slug)
        )
        open_first_turn(game, everyone_must_accept=person_id is not None)


def cancel_campaign(site: Site, person_id: int, slug: str) -> None:
    with site.writing() as transaction:
        game = load_as_arbiter(transaction, person_id, slug, in_chief=True)
        if game.campaign.phase != Phase.LOBBY:
            raise RefusedError(_("This campaign has already started."))
        others = [seat for seat in game.everyone if seat.key != ARBITER]
        announce(game, others, lambda: _("The campaign is called off"), linked=False)
        transaction.session.flush()
        seats = [seat.id for seat in game.seats.values()]
        for table in reversed(Base.metadata.sorted_tables):
            if "campaign_id" in table.c:
                transaction.session.execute(
                    delete(table).where(table.c.campaign_id == game.campaign.id)
                )
            elif "seat_id" in table.c and table.c.seat_id.nullable:
                transaction.session.execute(
                    update(table).where(table.c.seat_id.in_(seats)).values(seat_id=None)
                )
            elif "seat_id" in table.c:
                transaction.session.execute(delete(table).where(table.c.seat_id.in_(seats)))
        transaction.session.execute(delete(Campaign).filter_by(id=game.campaign.id))


def export_campaign(site: Site, slug: str) -> Export:
    """For the operator."""
    with site.reading() as transaction:
        return _export(Game.load(transaction, slug))


def export_for(site: Site, person_id: int | None, slug: str) -> Export:
    with site.reading() as transaction:
        game, seat = load_as_reader(transaction, person_id, slug)
        if seat is None and game.ruleset.manner.private_record:
            raise NotFoundError
        return _export(game)


def _export(game: Game) -> Export:
    query = select(RecordEntry).filter_by(campaign_id=game.campaign.id)
    rows = game.session.scalars(query.order_by(RecordEntry.number)).all()
    blanked = set(blanked_texts(row.entry for row in rows))
    mentioned = [text for text in text_ids_in([row.entry for row in rows]) if text not in blanked]
    texts = load_texts(game.session, game.campaign, mentioned)
    return Export(
        format=1,
        entries=[Sealed(entry=row.entry, hash=row.hash) for row in rows],
        head=rows[-1].hash,
        texts={identifier: texts[identifier] for identifier in mentioned if identifier in texts},
    )


def _is_taken(transaction: Transaction, slug: str) -> bool:
    return bool(transaction.session.scalar(select(func.count()).where(Campaign.slug == slug)))


def _apply(campaign: Campaign, settings: CampaignSettings) -> None:
    campaign.title, campaign.briefing = settings.title, settings.briefing
    campaign.language, campaign.timezone = settings.language, settings.timezone
    campaign.public = settings.public
    campaign.schedule = settings.model_dump(mode="json", include=set(Schedule.model_fields))
    campaign.calendar = settings.calendar.model_dump(mode="json")


def _create(transaction: Transaction, file: CampaignFile, slug: str, starting: bool) -> Game:
    if _is_taken(transaction, slug):
        raise RefusedError(_("There is a campaign with the slug “%(slug)s”.", slug=slug))
    with speaking(file.language):
        names = {
            team: file.teams[team].name or _("Team %(team)s", team=team)
            for team in sorted(file.teams)
        }
    arbiter = person_at(transaction, file.arbiter.email, file.arbiter)
    seats = [Seat(key=ARBITER, occupant=arbiter, name=file.arbiter.name, accepted=True)]
    for team in names:
        seats += [
            Seat(
                key=key,
                team=team,
                occupant=person_at(transaction, player.email, player) if player.email else None,
                name=player.name or "" if player.email else "",
                character=player.character,
                objectives=player.objectives,
            )
            for key, player in file.seats(team).items()
        ]
    campaign = Campaign(
        slug=slug,
        ruleset=ruleset_named(file.ruleset).name,
        team_names=names,
        position=file.opening_position().as_json(),
        phase=Phase.LOBBY,
        phase_since=transaction.now,
        journal_head=GENESIS,
        record_head=GENESIS,
        seats=seats,
    )
    _apply(campaign, file)
    transaction.session.add(campaign)
    transaction.session.flush()
    game = Game(transaction, campaign)
    game.add_to_journal("created", position=campaign.position)
    _record_start(game)
    for seat in game.seats.values():
        invite(game, seat, starting)
    return game


def _record_start(game: Game) -> None:
    campaign = game.campaign
    teams = {
        team: Side(
            name=game.store_setting(name) or "",
            players=tuple(player_entry(game, seat) for seat in game.players if seat.team == team),
        )
        for team, name in campaign.team_names.items()
    }
    game.add_to_record(
        Started(
            slug=campaign.slug,
            ruleset=campaign.ruleset,
            title=game.store_setting(campaign.title) or "",
            briefing=game.store_setting(campaign.briefing),
            arbiter=game.store_name(game.arbiter) or "",
            teams=teams,
            position=campaign.position,
        )
    )
