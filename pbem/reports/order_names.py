"""What a receipt calls the server's own orders and commands. Each game names its own."""

from pbem.i18n import N_, _

_NAMES = {
    "ready": N_("Ready"),
    "pass": N_("Ready"),
    "unready": N_("Not ready yet"),
    "seat": N_("Seat accepted"),
    "decline": N_("Seat declined"),
    "report": N_("The latest report, sent again"),
    "digest": N_("How you get mail"),
    "restore": N_("RESTORE"),
    "team": N_("Note to your team"),
    "ahead": N_("For your next turn"),
    "withdraw_ahead": N_("Withdraw what you sent ahead"),
    "more_time": N_("Request for more time"),
    "grant_time": N_("More time granted"),
    "decline_time": N_("More time declined"),
    "away": N_("Absence"),
    "back": N_("End of your absence"),
    "start": N_("START"),
    "extend": N_("EXTEND"),
    "close": N_("CLOSE"),
    "roll": N_("ROLL"),
    "publish": N_("PUBLISH"),
    "publish_and_end": N_("PUBLISH AND END"),
    "verdict": N_("VERDICT"),
}


def fixed_order_name(kind: str) -> str:
    """Returns the name of a kind of order, or nothing if that depends on what the order says."""
    return _(_NAMES[kind]) if kind in _NAMES else ""
