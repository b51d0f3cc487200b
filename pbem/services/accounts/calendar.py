"""A person's deadlines, as a feed for their calendar."""

from pbem.i18n import _, speaking
from pbem.services.accounts.people import Account, account
from pbem.services.core.errors import NotFoundError
from pbem.services.core.links import sign_permanent, unsign_permanent
from pbem.services.core.site import Site
from pbem.services.views.seat_view import all_views


def calendar_link(site: Site, owner: Account) -> str:
    """Returns the secret address of a person's calendar of deadlines."""
    key = sign_permanent(site, "calendar", [owner.id, owner.feed_nonce])
    return f"{site.base_url}/calendar/{key}.ics"


def calendar_feed(site: Site, key: str) -> bytes:
    """Returns as iCalendar the deadlines of the person whose key this is."""
    person_id, feed_nonce = unsign_permanent(site, "calendar", key)
    owner = account(site, person_id, None)
    if owner is None or owner.feed_nonce != feed_nonce:
        raise NotFoundError
    # Imported on use, to keep an idle server small.
    from icalendar import Calendar, Event

    feed = Calendar()
    feed.add("prodid", "-//pbem//deadlines//EN")
    feed.add("version", "2.0")
    feed.add("x-wr-calname", "pbem")
    with site.reading() as transaction:
        now = transaction.now
    with speaking(owner.speaks):
        for view, _zone in all_views(site, person_id):
            if view.deadline and (view.me.acting or view.me.is_arbiter):
                event = Event()
                event.add("uid", f"{view.slug}.{view.turn}@{site.domain}")
                event.add("dtstamp", now)
                event.add("dtstart", view.deadline)
                event.add(
                    "summary",
                    _("%(title)s: turn %(turn)s closes", title=view.title, turn=view.turn),
                )
                event.add("url", f"{site.base_url}/c/{view.slug}")
                feed.add_component(event)
    written: bytes = feed.to_ical()
    return written
