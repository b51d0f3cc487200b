import socket
from contextlib import closing

from pbem.cli.http_server import HttpServer


def test_a_server_that_is_stopping_answers_the_connection_that_it_has_just_taken(table):
    listener = socket.create_server(("127.0.0.1", 0))
    with (
        closing(HttpServer(table.app, listener, threads=1)) as server,
        socket.create_connection(listener.getsockname(), 30) as client,
    ):
        server.run_once()
        server.stop_accepting()
        client.sendall(b"GET /sign-in HTTP/1.1\r\nHost: localhost\r\n\r\n")
        # However slow the machine.
        server.connections[0].last_activity += 30
        assert server.is_answering
        while server.connections:
            server.run_once()
        server.task_dispatcher.shutdown()
        assert b"Connection: close" in client.recv(4000)
