"""Reading a mailbox that may be somebody's own. Nothing here can change it."""

import heapq
import ssl
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError
from imapclient.imapclient import JUNK

from pbem.mail.mime import MAX_MESSAGE_BYTES
from pbem.mail.oauth.problems import SignInError
from pbem.mail.oauth.sasl import Xoauth2, connect_with_token
from pbem.mail.oauth.store import Grant
from pbem.mail.servers import MailServer

ANSWER_SECONDS = 60
_HEADERS_AT_ONCE = 100
# Several times what the wordiest provider adds to a mail.
_HEADER_BYTES = 128 * 1024


class MailboxError(Exception):
    """Reports that the mailbox could not be read. `str()` holds no password."""


class Bookmark(NamedTuple):
    """Marks a place in a folder. A UID means something only with its folder's UIDVALIDITY."""

    validity: int
    uid: int


@dataclass(frozen=True)
class Arrival:
    """Describes a mail in the mailbox, whose body has not been fetched."""

    folder: str
    bookmark: Bookmark
    arrived_at: datetime
    headers: bytes


class _Connection:
    """Holds a signed-in client, which can be replaced by a new one."""

    client: IMAPClient

    def __init__(self, server: MailServer) -> None:
        self._server = server
        self._grant: Grant | None = None
        self._open = ExitStack()

    @property
    def is_running_out(self) -> bool:
        """Says whether its token is about to expire, at which Microsoft would hang up."""
        return self._grant is not None and self._grant.is_due

    def open(self) -> None:
        if account := self._server.account:
            self._grant = connect_with_token(account, self._connect, LoginError)
        else:
            self._connect(None)

    def close(self) -> None:
        self._open.close()

    def _connect(self, token: Xoauth2 | None) -> None:
        self.close()
        server = self._server
        tls = None if server.scheme == "imap" else ssl.create_default_context()
        self.client = self._open.enter_context(
            IMAPClient(
                server.host,
                server.port,
                ssl=server.scheme == "imaps",
                ssl_context=tls,
                timeout=ANSWER_SECONDS,
            )
        )
        # Or it would give times with no zone.
        self.client.normalise_times = False
        if server.scheme == "imap+starttls":
            self.client.starttls(tls)
        if token is None:
            # LOGIN carries only ASCII.
            is_ascii = (server.user + server.password).isascii()
            login = self.client.login if is_ascii else self.client.plain_login
            login(server.user, server.password)
            return
        try:
            # Not `oauth2_login`, which answers a failure's challenge with the token again.
            self.client.sasl_login("XOAUTH2", token)
        except LoginError as error:
            raise LoginError(token.hidden_in(str(error))) from None


class ImapReader:
    """Reads one folder and the junk folder, without marking or moving anything."""

    def __init__(self, connection: _Connection, folder: str) -> None:
        self._connection = connection
        self.junk: str | None = self._client.find_special_folder(JUNK)
        # Junk first: a mail that is rescued from it meanwhile is then seen in the other.
        self._folders = list(dict.fromkeys(filter(None, [self.junk, folder])))
        self._examined: tuple[str, int] | None = None

    def new_arrivals(
        self, bookmarks: Mapping[str, Bookmark], since: datetime
    ) -> tuple[Iterator[Arrival], dict[str, Bookmark]]:
        """Returns the mails past the bookmarks, oldest first, and the bookmarks to keep after.

        A folder with no bookmark that still holds is read from a little before `since`.
        """
        self._stay_signed_in()
        arrivals, ends = [], {}
        for folder in self._folders:
            state = self._client.select_folder(folder, readonly=True)
            validity = state[b"UIDVALIDITY"]
            self._examined = folder, validity
            newest = max(self._client.search(["UID", "*"]), default=0) if state[b"EXISTS"] else 0
            known = bookmarks.get(folder)
            criteria: list[object] = []
            if known and known.validity == validity:
                last = known.uid
            else:
                # SINCE takes a day, in a zone that the server chooses.
                last, criteria = 0, ["SINCE", (since - timedelta(days=1)).date()]
            if newest > last:
                uids = self._client.search(["UID", f"{last + 1}:{newest}", *criteria])
                arrivals.append(self._arrivals(folder, validity, sorted(uids)))
            ends[folder] = Bookmark(validity, max(newest, last))
        return heapq.merge(*arrivals, key=lambda arrival: arrival.arrived_at), ends

    def message(self, arrival: Arrival) -> bytes | None:
        """Returns a mail's bytes, or None if it has gone.

        They are cut one byte past the limit, which is enough to refuse the mail.
        """
        validity, uid = arrival.bookmark
        self._return_to(arrival.folder, validity)
        fetched = self._client.fetch([uid], [f"BODY.PEEK[]<0.{MAX_MESSAGE_BYTES + 1}>"])
        raw: bytes | None = fetched[uid][b"BODY[]<0>"] if uid in fetched else None
        return raw

    def _arrivals(self, folder: str, validity: int, uids: list[int]) -> Iterator[Arrival]:
        for start in range(0, len(uids), _HEADERS_AT_ONCE):
            self._return_to(folder, validity)
            batch = uids[start : start + _HEADERS_AT_ONCE]
            fetched = self._client.fetch(
                batch, ["INTERNALDATE", f"BODY.PEEK[HEADER]<0.{_HEADER_BYTES}>"]
            )
            for uid, data in sorted(fetched.items()):
                headers = data[b"BODY[HEADER]<0>"] or b""
                yield Arrival(folder, Bookmark(validity, uid), data[b"INTERNALDATE"], headers)

    @property
    def _client(self) -> IMAPClient:
        return self._connection.client

    def _stay_signed_in(self) -> None:
        if self._connection.is_running_out:
            self._examined = None
            self._connection.open()

    def _return_to(self, folder: str, validity: int) -> None:
        self._stay_signed_in()
        if self._examined != (folder, validity):
            if self._client.select_folder(folder, readonly=True)[b"UIDVALIDITY"] != validity:
                raise MailboxError(f"the folder {folder} was renumbered while it was being read")
            self._examined = folder, validity


@contextmanager
def open_mailbox(server: MailServer) -> Iterator[ImapReader]:
    """Signs in and yields a reader. Any failure of the connection becomes a MailboxError."""
    try:
        with closing(_Connection(server)) as connection:
            connection.open()
            yield ImapReader(connection, server.folder or "INBOX")
    except (OSError, IMAPClientError, SignInError) as error:
        raise MailboxError(server.without_password(str(error))[:300]) from error
