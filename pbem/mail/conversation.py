"""One sender's SMTP or LMTP conversation. It takes mail for the game's address alone."""

import asyncio
import logging
import re
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import AnyStr, cast

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session, syntax

from pbem.mail.addresses import GameAddress
from pbem.mail.mime import MAX_MESSAGE_BYTES
from pbem.mail.places import Places, Visitor
from pbem.mail.spool import Spool, data_blocks

log = logging.getLogger(__name__)

MAX_RECIPIENTS = 20
MAX_COMMANDS_FOR_A_MAIL = 200
_BLOCK_BYTES = 32 * 1024
BUSY = b"421 4.3.2 Too many connections; try again later\r\n"
_TOO_SLOW = b"421 4.4.2 No mail is coming; try again later\r\n"
# RFC 2033 requires both. aiosmtpd reads commands from a buffer, so it can take them in groups.
_LMTP_EXTENSIONS = ("250-PIPELINING", "250-ENHANCEDSTATUSCODES")
# RFC 2034 wants a code in every reply but the greeting, 354 and the lines that answer LHLO.
_LACKS_ENHANCED_CODE = re.compile(r"(?!220|250 HELP$)[245]\d\d (?![245]\.\d)")
_ENHANCED_CODES = {
    "500": "5.5.2",
    "501": "5.5.4",
    "502": "5.5.1",
    "503": "5.5.1",
    "552": "5.3.4",
    "555": "5.5.4",
}

# (envelope sender, envelope recipients, message); returns once the message is safely stored.
Store = Callable[[str, Sequence[str], bytes], None]


class TooMuchMailError(Exception):
    """Says that a mail was not stored, since too much like it has come. It may come again later."""


@dataclass(frozen=True)
class Door:
    """Holds what the conversations of one listener share."""

    game: Callable[[], GameAddress]
    store: Store
    connections: Places
    large_mails: Places
    # It has one thread, so that only one large mail is in memory at a time.
    large_mail_storer: Executor


class SmtpConversation(SMTP):
    """Lets aiosmtpd answer the commands, and takes the mail itself within bounds."""

    # Of a command. A mail's own lines may have any length.
    line_length_limit = 16 * 1024

    def __init__(self, door: Door, visitor: Visitor) -> None:
        super().__init__(
            _Handler(door.game),
            data_size_limit=MAX_MESSAGE_BYTES,
            enable_SMTPUTF8=True,
            hostname=door.game().domain,
            ident="pbem",
            # For any one mail. `Places` ends an idle or slow conversation much sooner.
            timeout=3600,
            loop=asyncio.get_running_loop(),
        )
        self._door, self._visitor = door, visitor
        self._commands = 0
        visitor.hang_up = self._hang_up

    def __dir__(self) -> Sequence[str]:
        # aiosmtpd inspects all that is listed, for each connection, and needs only the commands.
        return _commands_of(cast(type, type(self)))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """Starts the conversation, in blocks small enough for every connection to hold a few."""
        transport.max_size = _BLOCK_BYTES  # type: ignore[attr-defined]
        super().connection_made(transport)

    def connection_lost(self, error: Exception | None) -> None:
        """Frees the sender's place."""
        self._door.connections.leave(self._visitor)
        super().connection_lost(error)

    async def push(self, status: AnyStr) -> None:
        """Answers a command, or hangs up if too many have come with no mail."""
        self._commands += 1
        if self._commands > MAX_COMMANDS_FOR_A_MAIL:
            self._hang_up()
            raise asyncio.CancelledError
        await super().push(status)

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:  # noqa: N802 (aiosmtpd's name)
        """Takes a mail, and accepts it once it is stored."""
        envelope = self.envelope
        if arg or not (envelope and envelope.rcpt_tos):
            # It has the words for refusing.
            await super().smtp_DATA(arg)
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        large_mails, visitor = self._door.large_mails, self._visitor
        try:
            with closing(Spool(lambda: large_mails.take(visitor))) as spool:
                async for block in data_blocks(self._reader):
                    spool.add(block)
                    visitor.note_sent(0 if spool.is_too_large else len(block))
                answer = await self._take(envelope, spool)
        finally:
            large_mails.leave(visitor)
        self.envelope = Envelope()
        await self.push(answer)

    async def _take(self, envelope: Envelope, spool: Spool) -> str:
        """Stores a mail that has come whole, if it can, and returns the answer to it."""
        if spool.is_too_large:
            return "552 5.3.4 The message is too large"
        if spool.lacks_room:
            return "452 4.3.1 No room for a large message; try again later"
        self._visitor.waits_for_us, self._commands = True, 0
        try:
            await self.loop.run_in_executor(
                self._door.large_mail_storer if spool.is_large else None,
                lambda: self._door.store(
                    envelope.mail_from or "", envelope.rcpt_tos, spool.whole()
                ),
            )
        except TooMuchMailError:
            return "452 4.2.2 Too much mail like this has come today; try again later"
        except Exception as error:
            log.error("could not store a mail: %s", type(error).__name__)
            return "451 4.3.0 Could not store the message; try again later"
        finally:
            self._visitor.waits_for_us = False
            self._visitor.start_afresh()
        return "250 OK"

    def _hang_up(self) -> None:
        if isinstance(self.transport, asyncio.WriteTransport):
            if not self.transport.is_closing():
                self.transport.write(_TOO_SLOW)
            # Closing would wait for a peer that does not read.
            self.transport.abort()


class LmtpConversation(SmtpConversation, LMTP):
    """RFC 2033 wants one answer to the message for each recipient; aiosmtpd gives one in all."""

    _answers_owed = 1

    async def push(self, status: AnyStr) -> None:
        """Answers with an enhanced code, as many times as are owed."""
        answers, self._answers_owed = self._answers_owed, 1
        if self.envelope and status[:3] == "354":
            self._answers_owed = len(self.envelope.rcpt_tos)
        line = status.decode() if isinstance(status, bytes) else status
        if _LACKS_ENHANCED_CODE.match(line):
            line = f"{line[:4]}{_ENHANCED_CODES.get(line[:3], f'{line[0]}.0.0')} {line[4:]}"
        for _answer in range(answers):
            await super().push(line)


class _Handler:
    def __init__(self, game: Callable[[], GameAddress]) -> None:
        self._game = game

    def __dir__(self) -> Sequence[str]:
        return ("handle_EHLO", "handle_RCPT")

    async def handle_EHLO(  # noqa: N802 (aiosmtpd's name)
        self, server: SMTP, session: Session, envelope: Envelope, name: str, lines: list[str]
    ) -> list[str]:
        session.host_name = name
        extensions = _LMTP_EXTENSIONS if isinstance(server, LMTP) else ()
        # As one, they leave in one packet.
        return ["\r\n".join([lines[0], *extensions, *lines[1:]])]

    async def handle_RCPT(  # noqa: N802 (aiosmtpd's name)
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if not self._game().is_ours(address):
            return "550 5.7.1 This server takes mail for its game only"
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(address)
        return "250 OK"


@cache
def _commands_of(conversation: type) -> Sequence[str]:
    return [name for name in dir(conversation) if name.startswith("smtp_")]
