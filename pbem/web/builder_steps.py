"""The builder's steps, which follow from the game's own `builder.html`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flask import url_for
from lxml import html
from markupsafe import Markup

from pbem.engine.schedule import Schedule
from pbem.engine.values import ALL_PLAYERS, TEXT_FIELD, Fields, Json
from pbem.i18n import _
from pbem.record.campaign_file import CampaignSettings
from pbem.record.campaign_form import rows_in
from pbem.record.form_rows import fields_under, row_numbers, teams_in
from pbem.rulesets import ruleset_named
from pbem.services.campaigns.drafts import FIRST_STEP
from pbem.web.campaign_faults import Fault
from pbem.web.forms.controls import controls_of
from pbem.web.pages import fragment

PACE, PRIVACY, RULES, SUMMARY = "pace", "privacy", "rules", "summary"
# Where campaign_fields.html puts each setting. Any other field is a team's or the game's.
_STEP_OF_SETTING = (
    dict.fromkeys(("arbiter", *CampaignSettings.model_fields), FIRST_STEP)
    | dict.fromkeys(("timezone", *Schedule.model_fields), PACE)
    | dict.fromkeys(("public", "listed", "private_messages"), PRIVACY)
)


@dataclass(frozen=True)
class Step:
    """Is one page of the builder. A team's has its key, and how many rows it starts with."""

    name: str
    title: str
    team: str = ""
    least: int = 0
    is_optional: bool = False

    @property
    def path(self) -> str:
        """Returns the start of the names of its team's fields."""
        return f"teams.{self.team}"


class Steps:
    """Divides a draft into steps: one for each team that the game asks for, one for its rules."""

    def __init__(self, fields: Fields, key: str = "new") -> None:
        self.fields, self.ruleset = fields, ruleset_named(fields["ruleset"])
        offered: list[Step] = []

        def players(team: str, title: str, least: int, optional: bool = False) -> str:
            offered.append(Step(f"team-{team}".replace("/", "-"), title, team, least, optional))
            return ""

        def url_in_draft(endpoint: str, **values: Any) -> str:
            # A game's buttons post to "builder.build", and know of no draft or step.
            own: Json = {"key": key, "step": RULES} if endpoint == "builder.build" else {}
            return url_for(endpoint, **own | values)

        self.rules = Markup(
            fragment(
                f"{self.ruleset.name}/builder",
                ruleset=self.ruleset,
                fields=fields,
                rows=rows_in(fields),
                players=players,
                url_for=url_in_draft,
            )
        )
        self._rules = html.fragment_fromstring(self.rules, "form")
        if not self.ruleset.manner.has_teams:
            offered[:] = [Step("players", _("Players"), ALL_PLAYERS, least=2)]
        # A file may bring teams that the game's form does not ask for.
        for team in sorted(teams_in(fields) - {step.team for step in offered}):
            players(team, _("Team %(team)s", team=team), 1, optional=True)
        self.teams = [t for t in offered if not t.is_optional or fields_under(fields, t.path)]
        self.spare_team = next((team for team in offered if team not in self.teams), None)
        has_rules = self._rules.xpath(".//*[@name][not(@type='hidden')]")
        self.all = [
            Step(FIRST_STEP, _("Story")),
            Step(PACE, _("Pace")),
            Step(PRIVACY, _("Privacy")),
            *([Step(RULES, _("Rules"))] if has_rules else []),
            *self.teams,
            Step(SUMMARY, _("Summary")),
        ]

    def named(self, name: str) -> Step | None:
        """Returns the step of that name, if this draft has it."""
        return next((step for step in self.all if step.name == name), None)

    def holding(self, field: str) -> Step:
        """Returns the step on which a field is filled in."""
        first, _dot, rest = field.removeprefix(TEXT_FIELD).partition(".")
        if first == "teams":
            own = [step for step in self.teams if step.team == rest.partition(".")[0]]
            empty = [step for step in self.teams if not self._has_players(step)]
            return [*own, *empty, *self.teams, self.all[-1]][0]
        return self.named(_STEP_OF_SETTING.get(first, RULES)) or self.all[0]

    def explained(self, fault: Fault) -> tuple[Step, str]:
        """Returns the step on which a fault is mended, and a sentence that says what to do."""
        step = self.holding(fault.field)
        if fault.field in ("teams", f"{step.path}.players") and not self._has_players(step):
            if not self.ruleset.manner.has_teams:
                return step, _(
                    "There are no players yet. Give each a character, or a name and an address."
                )
            return step, _(
                "%(team)s has no players yet. Give each a character, or a name and an address.",
                team=step.title,
            )
        return step, fault.sentence

    def rows(self, step: Step) -> Sequence[int]:
        """Returns the numbers of the rows of a team's players."""
        return row_numbers(self.fields, f"{step.path}.players") or range(max(step.least, 1))

    def defaults(self) -> dict[str, str]:
        """Returns what the game's steps show untouched, which holds if nobody opens them."""
        hidden = self._rules.xpath(".//input[@name][@type='hidden']")
        rows = (f"{team.path}.players.{row}.name" for team in self.teams for row in self.rows(team))
        return (
            dict.fromkeys(rows, "")
            | {element.get("name"): element.get("value", "") for element in hidden}
            | {name: control.value for name, control in controls_of(self._rules).items()}
        )

    def chosen_rules(self) -> list[tuple[str, str]]:
        """Returns the label and the value of each house rule, as its step shows them."""
        return [
            (control.label, control.first.xpath("string(option[@selected])") or control.value)
            for control in controls_of(self._rules).values()
        ]

    def _has_players(self, step: Step) -> bool:
        return any(fields_under(self.fields, f"{step.path}.players").values())
