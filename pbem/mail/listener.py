"""The SMTP and LMTP listeners, which hold only so many connections."""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Literal

from pbem.mail.addresses import GameAddress
from pbem.mail.conversation import BUSY, Door, LmtpConversation, SmtpConversation, Store
from pbem.mail.places import Places, Visitor, origin_of
from pbem.open_files import allow_open_files

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 100
MAX_LARGE_MAILS = 20
# Far more than it uses, so that most are left to pages and the database.
_FILES_FOR_A_CONNECTION = 8
_ROUND_SECONDS = 5


class Listener:
    """Serves SMTP or LMTP on a thread of its own, and accepts a mail only once it is stored."""

    def __init__(
        self,
        listening: socket.socket,
        game: Callable[[], GameAddress],
        store: Store,
        protocol: Literal["smtp", "lmtp"] = "smtp",
    ) -> None:
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = self._runner.get_loop()
        self._listening = listening
        self._conversation = LmtpConversation if protocol == "lmtp" else SmtpConversation
        files = allow_open_files(MAX_CONNECTIONS * _FILES_FOR_A_CONNECTION)
        places = Places(files // _FILES_FOR_A_CONNECTION), Places(MAX_LARGE_MAILS)
        self._door = Door(game, store, *places, ThreadPoolExecutor(1, "large mail"))
        listening.setblocking(False)
        self._tasks = [self._loop.create_task(task) for task in (self._accept(), self._patrol())]
        self.thread = threading.Thread(target=self._loop.run_forever, name=protocol, daemon=True)

    def start(self) -> None:
        """Starts answering connections, and returns at once."""
        self.thread.start()

    def stop(self) -> None:
        """Stops listening, and hangs up on the senders that are still connected."""
        self._loop.call_soon_threadsafe(self._loop.stop)
        self.thread.join()
        # Ends the conversations under way; a sender who has no 250 yet will try again.
        self._runner.close()
        self._listening.close()
        self._door.large_mail_storer.shutdown()

    async def _accept(self) -> None:
        """Takes connections one by one. asyncio's server opens hundreds before any is refused."""
        while True:
            try:
                await self._welcome(*await self._loop.sock_accept(self._listening))
            except ConnectionError:
                continue
            except Exception as error:
                # Most likely the process has no descriptor left, which passes.
                log.warning("could not take a connection for mail: %s", error)
                await asyncio.sleep(1)

    async def _welcome(self, connection: socket.socket, peer: object) -> None:
        visitor = Visitor(origin_of(peer), connection.close)
        if not self._door.connections.take(visitor):
            with connection, suppress(OSError):
                connection.send(BUSY)
            # Or a flood of these would leave the others no turn.
            await asyncio.sleep(0)
            return
        # A Unix socket has no such option.
        with suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        await self._loop.connect_accepted_socket(
            lambda: self._conversation(self._door, visitor), connection
        )

    async def _patrol(self) -> None:
        while True:
            await asyncio.sleep(_ROUND_SECONDS)
            self._door.connections.turn_out_the_idle()
