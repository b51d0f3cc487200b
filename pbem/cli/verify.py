"""`pbem verify`: check an export with no server."""

from pathlib import Path

import click

from pbem.cli.files import reading
from pbem.i18n import _
from pbem.record import verification
from pbem.record.replay import MismatchError, foreseeable_roll


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--seal", multiple=True, help="A seal from a report, which the record must hold.")
def verify(file: Path, seal: tuple[str, ...]) -> None:
    """Check the dice and history of the export in FILE."""
    try:
        with reading(file, verification.MAX_EXPORT_BYTES) as raw:
            verified = verification.verify(verification.read_export(raw), seal)
    except MismatchError as error:
        raise click.ClickException(f"{file}: {error}") from error
    for turn, turn_seal in verified.seals.items():
        click.echo(_("Turn %(turn)s", turn=turn) + f": {turn_seal}")
    for text in verified.erased:
        click.echo(_("Erased at its author's wish") + f": {text}")
    for text in verified.blanked:
        click.echo(_("A passage was blanked by the arbiter") + f": {text}")
    for turn, number in verified.foreseeable:
        click.echo(_("Turn %(turn)s", turn=turn) + f": {foreseeable_roll(number)}")
    click.echo(_("Seal of the record") + f": {verified.head}")
    click.echo(
        _(
            "%(slug)s: every roll and entry checks out. Compare a seal above with your report's.",
            slug=verified.slug,
        )
    )
