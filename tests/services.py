"""The databases that the tests run on. PostgreSQL is started here, where it is installed."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest


def missing(what):
    """A machine with only Python skips what it cannot run. Continuous integration may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class PostgreSQL:
    def __init__(self, programs, folder):
        self.programs, self.folder, self.port = programs, folder, free_port()
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--username=askback", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")

    def control(self, action, *options):
        settings = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync=off"
        self._run("pg_ctl", action, "--wait", "--log", self.folder / "log", "-o", settings, *options)

    def new_database(self):
        import psycopg

        server, name = f"postgresql://askback@127.0.0.1:{self.port}", f"kb_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _run(self, program, *arguments):
        command = [self.programs / program, "--pgdata", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="session")
def postgresql():
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if found is None:
        missing("PostgreSQL")
    with tempfile.TemporaryDirectory() as folder:
        server = PostgreSQL(Path(found).parent, Path(folder))
        server.control("start")
        yield server
        server.control("stop", "--mode=immediate")


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """An empty place for a knowledge base, on each database in turn."""
    if request.param == "sqlite":
        return str(tmp_path / "team.kb")
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture
def location(tmp_path):
    """A file for a knowledge base that outlives its object."""
    return str(tmp_path / "team.kb")
