"""A public campaign's Atom feed."""

from pbem.i18n import speaking
from pbem.reports.atom import atom_feed
from pbem.services.channels.forums.bulletins import campaign_url, forum_view
from pbem.services.core import history
from pbem.services.core.access import load_as_reader
from pbem.services.core.site import Site
from pbem.services.views.story_parts import turns_in_a_part

FEED_LENGTH = 20


def feed_of(site: Site, slug: str) -> bytes:
    """Returns a public campaign's latest reports as an Atom feed.

    Feed readers bring no cookie, so a private campaign has no feed even for its members.
    """
    with site.reading() as transaction:
        game, _seat = load_as_reader(transaction, None, slug)
        with speaking(game.campaign.language):
            length = min(FEED_LENGTH, turns_in_a_part(game))
            view = forum_view(game, length)
            times = history.publication_times(game, view.turns_published - length + 1)
            return atom_feed(view, campaign_url(game), times, history.creation_time(game))
