"""Finding a game's templates, with the server's defaults for those that it lacks."""

import re
from collections.abc import Callable
from typing import Any

from jinja2 import BaseLoader, Environment, FileSystemLoader, TemplateNotFound

from pbem.resources import TEMPLATES
from pbem.rulesets import installed_rulesets

_DEFAULTS = TEMPLATES / "game_defaults"
_GAMES_TEMPLATE = re.compile(r"(reports|web)/([^/]+)/([^/]+)")


class GameLoader(BaseLoader):
    """Loads templates from the games' folders, and `web/NAME/x` or `reports/NAME/x` by default."""

    def get_source(
        self, environment: Environment, template: str
    ) -> tuple[str, str | None, Callable[[], bool] | None]:
        """Returns a template's source. One under a game's name can come from no other game."""
        folders = {ruleset.name: ruleset.folder.templates for ruleset in installed_rulesets()}
        parts = _GAMES_TEMPLATE.fullmatch(template)
        if parts is None or parts[2] not in folders:
            return FileSystemLoader(list(folders.values())).get_source(environment, template)
        try:
            return FileSystemLoader(folders[parts[2]]).get_source(environment, template)
        except TemplateNotFound:
            return FileSystemLoader(_DEFAULTS).get_source(environment, f"{parts[1]}/{parts[3]}")


class GameMacros:
    """Offers the macros of one of a game's files, and the default of each that it leaves out."""

    def __init__(self, environment: Environment, game: str, file: str) -> None:
        self._environment, self._file = environment, file
        self._own = environment.get_template(f"reports/{game}/{file}.j2").module

    def __getattr__(self, macro: str) -> Any:
        if hasattr(self._own, macro):
            return getattr(self._own, macro)
        default = self._environment.get_template(f"{_DEFAULTS.name}/reports/{self._file}.j2")
        return getattr(default.module, macro)
