"""`pbem adjudicate`: play a script with no server."""

import json
from pathlib import Path
from typing import Any, Literal

import click

from pbem.cli.files import reading
from pbem.engine.protocol import Playthrough, Ruleset
from pbem.i18n import _
from pbem.record.documents import SCRIPT, Document
from pbem.record.turn_dice import turn_dice
from pbem.reports.forum_markup import DIALECTS, Flavour
from pbem.reports.forum_posts import render_posts
from pbem.reports.rendering import render, render_page
from pbem.reports.story import Member, Story
from pbem.rulesets import ruleset_named


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "html", *DIALECTS]),
    default="text",
    help="How to write the reports.",
)
def adjudicate(file: Path, as_json: bool, style: Literal["text", "html"] | Flavour) -> None:
    """Play the script in FILE and print its reports."""
    with reading(file, SCRIPT.size) as raw:
        document = Document(raw, SCRIPT)
        with document.faults_located():
            ruleset = ruleset_named(document.get("ruleset"))
            played = ruleset.play_script(document.content, turn_dice)
    if as_json:
        click.echo(json.dumps(played.summary, indent=2))
        return
    story = _story(ruleset, played)
    refused = [list(turn.items()) for turn in played.refused]
    turns = list(zip(played.reports, refused, strict=True))
    context = {"story": story, "subject": story.title, "turns": turns}
    template = "reports/script.j2"
    if style == "html":
        click.echo(render_page(template, context), nl=False)
    elif style == "text":
        click.echo(render(template, style, context), nl=False)
    else:
        # Each turn starts a post of its own, as it would in a thread.
        for turn in turns:
            for post in render_posts(template, style, {**context, "turns": [turn]}):
                click.echo(f"{post}\n")


def _story(ruleset: Ruleset[Any], played: Playthrough) -> Story:
    return Story(
        ruleset=ruleset,
        slug=played.slug,
        title=played.slug,
        team_names={team: _("Team %(team)s", team=team) for team in played.teams},
        members={s: Member(s, s, team) for team, seats in played.teams.items() for s in seats},
        texts=played.texts,
    )
