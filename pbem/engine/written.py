"""Building blocks for files that people write by hand: campaign files and scripts."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from pbem.engine.texts import MAX_TEXT_LENGTH, canonical, fold
from pbem.i18n import _

MAX_NAME_LENGTH = 120

Place = Sequence[str | int]


class FileFaultError(Exception):
    """Says that something in a file cannot be used. `place` is the path of keys to it."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = tuple(place)


def plain_spelling(typed: Any) -> Any:
    """Returns one spelling for `Very strong`, `very-strong` and `VERY_STRONG`."""
    return fold(typed).replace(" ", "_").replace("-", "_") if isinstance(typed, str) else typed


def _one_line(text: str) -> str:
    return " ".join(canonical(text).split())


def checked_name(typed: str) -> str | None:
    """Returns a name on one line, or None if it is empty or too long."""
    name = _one_line(typed)
    return name if 0 < len(name) <= MAX_NAME_LENGTH else None


def _hex_secret(typed: str) -> str:
    if len(typed) != 64 or typed.lower().strip("0123456789abcdef"):
        raise ValueError(_("must be 64 hex digits"))
    return typed.lower()


AnyCase = BeforeValidator(plain_spelling)
Prose = Annotated[str, AfterValidator(canonical), Field(max_length=MAX_TEXT_LENGTH)]
Name = Annotated[str, AfterValidator(_one_line), Field(min_length=1, max_length=MAX_NAME_LENGTH)]
DiceSecret = Annotated[str, AfterValidator(_hex_secret)]


class Written(BaseModel):
    """Is the base of what is read from a file, and forgives the spelling of its keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _forgive_spelling_of_keys(cls, typed: Any) -> Any:
        if typed is None:
            return {}
        if not isinstance(typed, dict):
            return typed
        keys = [plain_spelling(key) for key in typed]
        if len(set(keys)) < len(keys):
            raise ValueError(_("a key is given twice"))
        # A known key with nothing after it counts as left out.
        return {
            key: value
            for key, value in zip(keys, typed.values(), strict=True)
            if value is not None or key not in cls.model_fields
        }
