"""The games, found through the `pbem.rulesets` entry point and each loaded apart."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from pbem.engine.protocol import Ruleset
from pbem.engine.written import FileFaultError, plain_spelling
from pbem.i18n import _
from pbem.rulesets.loading import UnfitError, load


class RulesetUnavailableError(FileFaultError):
    """Says that a ruleset is not installed or does not load, and why."""

    def __init__(self, message: str) -> None:
        super().__init__(["ruleset"], message)


def ruleset_named(name: object) -> Ruleset[Any]:
    """Returns the ruleset of this name, or raises RulesetUnavailableError with the cause."""
    point = _entry_points().get(plain_spelling(str(name)))
    if point is None:
        choices = ", ".join(ruleset.name for ruleset in installed_rulesets())
        message = _("must be one of: %(choices)s", choices=choices)
        if name is not None:
            message += "; " + _("“%(name)s” is not installed", name=str(name)[:80])
        raise RulesetUnavailableError(message)
    found = _loaded(point)
    if isinstance(found, str):
        raise RulesetUnavailableError(
            _("“%(name)s” does not load: %(cause)s", name=point.name, cause=found)
        )
    return found


def installed_rulesets() -> list[Ruleset[Any]]:
    """Returns every ruleset that loads, the server's own first."""
    return list(_working())


def broken_rulesets() -> dict[str, str]:
    """Returns the name of each installed ruleset that does not load, with the cause."""
    loaded = {point.name: _loaded(point) for point in _entry_points().values()}
    return {name: found for name, found in loaded.items() if isinstance(found, str)}


def default_ruleset() -> Ruleset[Any]:
    """Returns the game that is meant where none is named, or failing that any that loads."""
    found = next((r for r in _working() if r.is_default), None) or next(_working(), None)
    if found is None:
        raise RulesetUnavailableError(_("no game is installed"))
    return found


def _working() -> Iterator[Ruleset[Any]]:
    loaded = map(_loaded, _entry_points().values())
    return (found for found in loaded if not isinstance(found, str))


@cache
def _entry_points() -> dict[str, EntryPoint]:
    points: dict[str, EntryPoint] = {}
    # The server's own come first, so that no plug-in can take their names and campaigns.
    for point in sorted(
        entry_points(group=__name__), key=lambda p: (not p.value.startswith(f"{__name__}."), p.name)
    ):
        points.setdefault(plain_spelling(point.name), point)
    return points


@cache
def _loaded(point: EntryPoint) -> Ruleset[Any] | str:
    try:
        return load(point)
    except UnfitError as error:
        return str(error)
    # Somebody else's code can fail in any way, and even exit.
    except (Exception, SystemExit) as error:
        return " ".join(f"{type(error).__name__}: {error}".split())
