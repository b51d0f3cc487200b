"""The ways in which a service says no."""


class NotFoundError(Exception):
    """Says that something does not exist, or is not this person's to know of."""


class RefusedError(Exception):
    """Says that nothing was changed. Its arguments are sentences for the person who asked."""


class CampaignStoppedError(Exception):
    """Says that a campaign's ruleset is not installed or does not load."""
