"""The ways in which a service says no."""


class NotFoundError(Exception):
    """Says that something does not exist, or is not this person's to know of."""


class RefusedError(Exception):
    """Says that nothing was changed. Its arguments are sentences for the person who asked.

    A form marks the field at fault, which is known by the start of its name or by what was typed.
    """

    def __init__(self, *sentences: str, field: str = "", typed: str | None = None) -> None:
        super().__init__(*sentences)
        self.field, self.typed = field, typed


class CampaignStoppedError(Exception):
    """Says that a campaign's ruleset is not installed or does not load."""
