"""Opening the sockets that the server listens on."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pbem.cli.files import Unusable
from pbem.config import Endpoint


@contextmanager
def listening(place: Endpoint | Path, setting: str) -> Iterator[socket.socket]:
    """Yields a socket that listens on a port or path, or ends the command naming `setting`."""
    with ExitStack() as held:
        try:
            if isinstance(place, Path):
                _remove_if_abandoned(place)
                server = held.enter_context(socket.socket(socket.AF_UNIX))
                server.bind(str(place))
                held.callback(place.unlink, missing_ok=True)
                # As open as a port on loopback; its folder decides who can reach it.
                place.chmod(0o666)
                server.listen()
            else:
                family = socket.AF_INET6 if ":" in place.host else socket.AF_INET
                server = held.enter_context(socket.create_server(place, family=family))
        except OSError as error:
            reason = error.strerror or error
            raise Unusable(f"{setting}: cannot listen on {place}: {reason}") from error
        yield server


def _remove_if_abandoned(path: Path) -> None:
    """A server that was killed leaves its socket behind."""
    if path.is_socket():
        with socket.socket(socket.AF_UNIX) as probe:
            try:
                probe.connect(str(path))
            except ConnectionRefusedError:
                path.unlink()
