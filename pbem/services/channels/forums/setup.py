"""How this site reaches forums."""

from dataclasses import dataclass

from pbem.forums.http import GuardedClient
from pbem.services.core.site import Site


@dataclass
class ForumSetup:
    """Holds the client that knows which networks the host allows."""

    client: GuardedClient


def forum_setup(site: Site) -> ForumSetup:
    """Returns the forum settings that the wiring gave the site."""
    return site.parts_of(ForumSetup)[0]
