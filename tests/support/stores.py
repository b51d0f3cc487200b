"""PostgreSQL and Redis of the tests' own, on loopback."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import psycopg
import redis

from pbem.db.database import Database
from tests.support.server import eventually, free_port, needs


class Postgres:
    """`durable=False` skips fsync, which only a crash of the machine would miss."""

    def __init__(self, durable=False):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self._bin = Path(debian[-1] if debian else needs("initdb")).resolve().parent
        # It will not run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        self._durable = durable
        self.port = free_port()

    @contextmanager
    def running(self):
        with tempfile.TemporaryDirectory(prefix="pbem-postgres-") as self._folder:
            if self._user:
                shutil.chown(self._folder, self._user)
            self._run(
                "initdb", "-U", "pbem", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"
            )
            self.start()
            try:
                yield self
            finally:
                self.stop()

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={'on' if self._durable else 'off'}"
        self._run("pg_ctl", "start", "-w", "-l", f"{self._folder}/log", "-o", options)

    def stop(self):
        """As a crash would: with no checkpoint."""
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    @property
    def pid(self):
        return int(Path(self._folder, "data", "postmaster.pid").read_text().split()[0])

    def save(self, url, folder):
        """Puts the server's log in the folder, and a database as `psql` would restore it."""
        shutil.copy(f"{self._folder}/log", folder / "postgres.log")
        dump = [self._bin / "pg_dump", "--no-owner", "--file", folder / "database.sql", url]
        subprocess.run(dump, check=True, timeout=120)

    def new_database(self, migrated=False):
        """The URL of an empty one. A migrated one is a copy, which is quicker than migrating."""
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            template = self._migrated if migrated else "template1"
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self._url(name)

    @cached_property
    def _migrated(self):
        url = self.new_database()
        with closing(Database(url)) as database:
            database.migrate()
        return url.rpartition("/")[2]

    def _url(self, database):
        return f"postgresql://pbem@127.0.0.1:{self.port}/{database}"

    def _run(self, program, *arguments):
        command = [self._bin / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, capture_output=True)


class Redis:
    def __init__(self):
        self._program = needs("redis-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    @contextmanager
    def running(self):
        self.start()
        try:
            yield self
        finally:
            self.stop()

    def start(self):
        command = [self._program, "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(lambda: self._ask("PING"), "Redis")

    def stop(self):
        self._process.kill()
        self._process.wait()

    @property
    def pid(self):
        return self._process.pid

    def flush(self):
        self._ask("FLUSHALL")

    def _ask(self, command):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.execute_command(command)
        except redis.ConnectionError:
            return None
