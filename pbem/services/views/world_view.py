"""The parts of a view that tell of the campaign's world."""

from sqlalchemy import select

from pbem.db.tables import Phase, Seat
from pbem.db.world_tables import Attachment, Character, Purpose
from pbem.reports.story import Picture
from pbem.reports.views import Profile, World
from pbem.services.core.game import Game


def team_objectives_for(game: Game, viewer: Seat | None) -> dict[str, str]:
    """Returns the objectives of the teams that the viewer may know them of."""
    knows_all = game.campaign.phase == Phase.ENDED or (viewer and viewer.arbitrates)
    return {
        team: objective
        for team, objective in (game.campaign.team_objectives or {}).items()
        if knows_all or (viewer and viewer.team == team)
    }


def world_for(game: Game, seat: Seat | None) -> World:
    """Returns the cover, the map and the characters, which are the same for every reader."""
    own = {"campaign_id": game.campaign.id}
    displayed = Attachment.purpose.in_([Purpose.COVER, Purpose.MAP])
    rows = game.session.scalars(select(Attachment).filter_by(**own).where(displayed))
    shown = {row.purpose: picture_of(row) for row in rows}
    characters = game.session.scalars(select(Character).filter_by(**own).order_by(Character.id))
    profiles = {
        row: Profile(
            row.seat or str(row.id),
            row.name,
            row.description,
            picture_of(row.portrait) if row.portrait else None,
        )
        for row in characters
    }
    chart = shown.get(Purpose.MAP)
    return World(
        cover=shown.get(Purpose.COVER),
        map=chart,
        map_is_new=bool(seat and chart and seat.map_mailed != map_mark(seat, chart)),
        played={row.seat: profile for row, profile in profiles.items() if row.seat},
        others=[profile for row, profile in profiles.items() if not row.seat],
    )


def picture_of(row: Attachment) -> Picture:
    """Returns a stored picture as a view names it."""
    return Picture(row.id, row.description, row.digest)


def map_mark(seat: Seat, chart: Picture) -> str:
    """Returns what a seat stores once its present holder has been mailed this map."""
    return f"{seat.person_id} {chart.digest}"
