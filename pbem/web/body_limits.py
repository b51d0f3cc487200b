"""How much a request can bring, by its route and by whether its sender has signed in."""

from collections.abc import Mapping

from pbem.web.api.failures import MAX_BODY_BYTES, PREFIX

SIGN_IN_BYTES = 20_000
# Enough to show again the words of a player whose session has ended, and for a forum's webhook.
VISITOR_BYTES = 500_000
DRAFT_BYTES = 2_000_000
# Far more than a form can hold, so that the words beside too large a picture can be kept.
FORM_BYTES = 50_000_000
# Requests above this take turns, so that their memory does not add up.
LARGE_BYTES = 100_000


def body_limit(path: str, session: Mapping[str, object]) -> int:
    """Returns the most bytes that a request's body can have. It asks nothing of the database."""
    section = path.lstrip("/").partition("/")[0]
    if f"/{section}" == PREFIX:
        return MAX_BODY_BYTES
    if section in ("sign-in", "enter", "join"):
        return SIGN_IN_BYTES
    if "person" not in session or section == "hooks":
        return VISITOR_BYTES
    return DRAFT_BYTES if section == "drafts" else FORM_BYTES
