"""Reads a forum's XML feed."""

import html
import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pbem.forums.bounds import MAX_POSTS_IN_AN_ANSWER
from pbem.forums.posts import ForumError

# Forums let these into posts, and one of them would spoil the whole feed.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse_feed(text: str, root: str) -> Element:
    """Returns a feed's tree, in which tags have lost their prefixes and all text is HTML.

    SMF steps out of CDATA for each "<" or "&" that a member typed. A usual parser would make those
    look like the forum's own tags, so what stands outside CDATA is escaped again.
    """
    tree = TreeBuilder()
    parser = expat.ParserCreate()

    def escaped(data: str) -> None:
        tree.data(html.escape(data, quote=False))

    def refuse(*_: object) -> None:
        raise ForumError("unreadable")

    # Entities can only be declared in a doctype.
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = lambda tag, attributes: tree.start(_local(tag), attributes)
    parser.EndElementHandler = lambda tag: tree.end(_local(tag))
    parser.CharacterDataHandler = escaped
    parser.StartCdataSectionHandler = lambda: setattr(parser, "CharacterDataHandler", tree.data)
    parser.EndCdataSectionHandler = lambda: setattr(parser, "CharacterDataHandler", escaped)
    try:
        parser.Parse(_NOT_XML.sub("", text).lstrip("\ufeff \t\r\n"), True)
    except (expat.ExpatError, ValueError):
        raise ForumError("unreadable") from None
    feed = tree.close()
    if feed.tag != root:
        raise ForumError("unreadable")
    if len(feed) > MAX_POSTS_IN_AN_ANSWER:
        raise ForumError("too_large")
    return feed


def child_text(item: Element, path: str) -> str:
    """Returns the text of an item's child, and raises ForumError if there is no such child."""
    text = item.findtext(path)
    if text is None:
        raise ForumError("unreadable")
    return text.strip()


def parse_id(digits: str) -> int:
    """Returns an id of up to 12 digits as a number, and raises ForumError for anything else."""
    if not re.fullmatch(r"[0-9]{1,12}", digits):
        raise ForumError("unreadable")
    return int(digits)


def _local(tag: str) -> str:
    return tag.rpartition(":")[2]
