"""Telling when two addresses are one mailbox."""

GMAIL_DOMAINS = ("gmail.com", "googlemail.com")


def mailbox_of(address: str) -> str:
    """Returns one spelling for all of a mailbox's addresses. Gmail ignores dots and "+tags"."""
    name, _at, domain = address.rpartition("@")
    if domain not in GMAIL_DOMAINS:
        return address
    return f"{name.partition('+')[0].replace('.', '')}@{GMAIL_DOMAINS[0]}"
