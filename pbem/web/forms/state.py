"""What a page tells the browser about each form, and gets back with it."""

from dataclasses import dataclass
from typing import Annotated

from flask import request
from pydantic import BaseModel, Field, ValidationError
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import RequestEntityTooLarge

from pbem.services.channels.web_form.drafts import DrawnForm

STATE, TOKEN, TAB = "form.state", "form.token", "form.tab"
_POSTED = "pbem.posted_form"

Short = Annotated[str, Field(max_length=300)]
# A path on this site, which a browser cannot take for another host.
Path = Annotated[str, Field(max_length=1000, pattern=r"^/([^/\\\s][^\\\s]*)?$")]


class FormState(BaseModel):
    """Says where a form was drawn and what it held. Forging it reaches only one's own drafts."""

    page: Path
    query: Annotated[str, Field(max_length=2000, pattern=r"^[!-~]*$")] = ""
    name: Short
    # Among the page's forms of that name.
    index: int = 0
    slug: Short = ""
    version: Short = ""
    bases: Annotated[dict[Short, Short], Field(max_length=5000, fail_fast=True)] = {}
    seen: Annotated[list[Short], Field(max_length=5000, fail_fast=True)] = []
    # The fields of which a draft is kept, and whether sent prose may be offered again.
    drafted: Annotated[list[Short], Field(max_length=5000, fail_fast=True)] = []
    remembers: bool = False
    context: Short = ""
    # For whom it was drawn.
    person: int | None = None

    @property
    def turn(self) -> int:
        """Returns the turn for which the form was drawn, or 0 if it is for none."""
        turn = self.version.partition(".")[0]
        return int(turn) if turn.isdecimal() and len(turn) < 9 else 0

    @property
    def url(self) -> str:
        """Returns the address of the page that held the form."""
        return f"{self.page}?{self.query}" if self.query else self.page

    @property
    def drawn(self) -> DrawnForm:
        """Returns the form as the drafts know it."""
        return DrawnForm(
            self.page, self.name, self.slug, self.turn, self.bases, self.seen, self.context
        )


@dataclass(frozen=True)
class PostedForm:
    """Holds what came with a form besides its own fields."""

    state: FormState
    token: str
    tab: str


def posted_form() -> PostedForm | None:
    """Returns the state that came with the request's form, and takes it out of the fields."""
    if _POSTED not in request.environ:
        try:
            fields = request.form.copy()
        except RequestEntityTooLarge:
            return None
        state, token, tab = (fields.pop(name, "") for name in (STATE, TOKEN, TAB))
        request.form = ImmutableMultiDict(fields)
        try:
            posted = PostedForm(
                FormState.model_validate_json(state), token[:64], (tab or token)[:64]
            )
        except ValidationError:
            posted = None
        request.environ[_POSTED] = posted
    found: PostedForm | None = request.environ[_POSTED]
    return found
