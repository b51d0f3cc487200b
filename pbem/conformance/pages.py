"""Rendering a game's templates with no server, as its mails, posts and pages would."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from jinja2 import TemplateNotFound

from pbem.conformance.playing import Campaign, Turn
from pbem.engine.protocol import Amend
from pbem.engine.values import ARBITER, Frozen, SeatId
from pbem.record.entries import Amended
from pbem.reports.game_templates import GameMacros
from pbem.reports.rendering import Format, environment
from pbem.reports.story import Member, PublishedTurn
from pbem.reports.views import SPECTATOR, DeskView, Ending, SeatView

_STYLES: tuple[Format, ...] = ("text", "html", "forum")
# The desk's pages in each phase. Those that are optional may be missing.
_DESK = {
    "orders": ("queue", "interventions", "tally"),
    "review": ("rate", "interventions"),
    "narration": ("narrate", "interventions"),
}
_REQUEST = {
    "request": SimpleNamespace(args={}),
    "url_for": lambda _endpoint, **_values: "/",
    "csrf_token": str,
    "zone": "UTC",
}


def render_turn(campaign: Campaign, turn: Turn) -> Iterator[str]:
    """Yields what each role is shown in each phase of a turn, in every format."""
    earlier = campaign.turns[: campaign.turns.index(turn)]
    for seat in (ARBITER, *campaign.seats, SPECTATOR):
        for position in (turn.opened, turn.closed):
            view = _view(campaign, position, seat, "orders", earlier)
            yield from _turn_in_play(view)
            yield from _pages(view)
        view = _view(campaign, turn.following, seat, "orders", [*earlier, turn])
        yield from _report(view, turn)
    for phase, position in (("review", turn.closed), ("narration", turn.rolled)):
        view = _view(campaign, position, ARBITER, phase, earlier)
        yield from _review(view)
        yield from _pages(view)


def render_ending(campaign: Campaign) -> Iterator[str]:
    """Yields the result as each role is shown it, in every format, and the builder's form."""
    for seat in (ARBITER, *campaign.seats, SPECTATOR):
        view = _view(campaign, campaign.position, seat, "ended", campaign.turns)
        yield from (_macros(view, style, "report").result(view) for style in _STYLES)
    ruleset = campaign.ruleset
    yield _page(
        ruleset.name, "builder", ruleset=ruleset, fields={}, rows={}, players=lambda *_, **__: ""
    )


def _turn_in_play(view: SeatView) -> Iterator[str]:
    for style in _STYLES:
        macros = _macros(view, style, "turn")
        yield macros.name(view)
        yield macros.situation(view)
        if not view.is_seated:
            yield macros.public_call(view)
        elif view.me.acting:
            yield from (macros.task(view), macros.at_hand(view), macros.background(view, None))
            yield macros.example(view, lambda: None, [])
            yield macros.options(view)
            yield macros.standing_orders(view)
            yield macros.orders_of(view, view.me.seat)
            for keyword in view.ruleset.players_keywords:
                yield macros.order_name(view, keyword.kind, 1, 2, view.me.seat)


def _review(view: SeatView) -> Iterator[str]:
    for style in _STYLES:
        macros = _macros(view, style, "review")
        yield from (macros.task(view), macros.arguments(view), macros.rulings(view))
        yield macros.commands(view, [], [])
        if preview := getattr(view.game, "preview", None):
            yield _macros(view, style, "report").whole(view, preview, [], None)


def _report(view: SeatView, turn: Turn) -> Iterator[str]:
    for passage in view.reports[-1].index.arguments:
        yield view.ruleset.words.kind_name(passage.kind)
    for style in _STYLES:
        macros = _macros(view, style, "report")
        yield macros.name(view, turn.report)
        yield macros.whole(view, turn.report)
        if view.me.acting:
            yield macros.below_call(view, turn.report)
            yield _macros(view, style, "turn").background(view, turn.report)
        # As a correction that changed nothing, and with what the web adds.
        yield macros.whole(view, turn.report, view.reports[-1:], str, lambda _roll, _rated: "")
        for amend in turn.amendments:
            yield macros.amendment(view, _entry(amend, view.reports[-1].turn))
    yield _page(view.ruleset.name, "charts", view=view)
    yield _page(view.ruleset.name, "report_pictures", view=view, report=turn.report)


def _pages(view: SeatView) -> Iterator[str]:
    names: tuple[str, ...] = ()
    if view.me.is_arbiter:
        names = _DESK[view.phase]
    elif view.me.acting:
        names = ("ballot",) if view.ballot else ("orders", "coverage", "file")
    for name in names:
        yield _page(view.ruleset.name, name, optional=name != "ballot", view=view)


def _page(game: str, name: str, optional: bool = True, **context: Any) -> str:
    jinja, path = environment("html"), f"web/{game}/{name}.html"
    try:
        template = jinja.get_template(path)
    except TemplateNotFound:
        assert optional, f"the template {path} is missing"
        return ""
    return template.render(_REQUEST | context)


def _macros(view: SeatView, style: Format, file: str) -> GameMacros:
    return GameMacros(environment(style), view.ruleset.name, file)


def _entry(amend: Amend, turn: int) -> Amended:
    order = amend.order
    return Amended(
        turn=turn,
        change=order.kind,
        target=order.target,
        name=order.name,
        by=int(order.details["by"]),
        reason=None,
        dropped_secret=None,
    )


def _view(
    campaign: Campaign, position: Frozen, seat: SeatId, phase: str, published: list[Turn]
) -> SeatView:
    ruleset, status = campaign.ruleset, campaign.ruleset.status(position)
    members = {ARBITER: Member(ARBITER, "Marta", is_arbiter=True)} | {
        each: Member(each, f"Player {each}", team, acting=each in status.acting)
        for team, seats in status.teams.items()
        for each in seats
    }
    reports = [
        PublishedTurn(number, turn.report, ruleset.index(turn.report), "", "", "")
        for number, turn in enumerate(published, start=1)
    ]
    return SeatView(
        ruleset=ruleset,
        slug="conformance",
        title="Conformance",
        team_names={team: f"Team {team}" for team in status.teams},
        members=members,
        texts=campaign.texts,
        me=members.get(seat, Member(SPECTATOR, "")),
        briefing="",
        pictures=(),
        public=True,
        phase=phase,
        turn=status.turn,
        turns_published=len(reports),
        deadline=None,
        closes_at=None,
        paused=False,
        closing=False,
        stalled=False,
        commitment=None,
        game=ruleset.view(position, seat),
        notices=(),
        reports=reports,
        facts=(),
        ending=Ending(status.winner or "", "", "") if status.over else None,
        version="",
        record_length=0,
        texts_at_stake=(),
        ballot=status.ballot.get(seat, {}),
        desk=DeskView(may_change_orders=seat == ARBITER and phase != "narration"),
    )
