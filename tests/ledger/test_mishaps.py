"""Crowds, kills, full disks and wrong files."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import askback
from askback import KnowledgeBase

KILLS = int(os.environ.get("ASKBACK_TEST_KILLS", "3"))
BATCH = 300
FACT = ("Sam", "likes", "jazz")

CROWD = """
import sys, askback
with askback.KnowledgeBase(sys.argv[1]) as kb:
    for n in range(50):
        fact = (f"writer {sys.argv[2]}", "wrote", f"fact {n}")
        kb.tell(fact)
        assert kb.ask(fact).status == "known"
"""

VICTIM = f"""
import itertools, pathlib, sys, askback
with askback.KnowledgeBase(sys.argv[1]) as kb:
    kb.tell(("ready", "to", "go"))
    for n in itertools.count():
        name = f"batch{{sys.argv[2]}}x{{n}}"
        facts = [(f"e{{i}}", name, f"e{{(i * 7 + n) % {BATCH}}}") for i in range({BATCH})]
        if sys.argv[3] == "load":
            path = pathlib.Path(name + ".tsv")
            path.write_text("subject\\trelation\\tobject\\n" + "".join("\\t".join(fact) + "\\n" for fact in facts))
            kb.load(path)
        else:
            kb.tell(facts)
        print(name, flush=True)
        if sys.argv[3] == "train":
            kb.train(seconds=0.3)
"""

IMPATIENT = """
import signal, sys, askback
signal.signal(signal.SIGALRM, signal.default_int_handler)
with askback.KnowledgeBase(sys.argv[1]) as kb:
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        kb.tell(("Bo", "likes", "folk"))
    except KeyboardInterrupt:
        print("interrupted")
"""

FULL_DISK = """
import resource, signal, sys, askback
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
with askback.KnowledgeBase(sys.argv[1]) as kb:
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
    try:
        kb.tell((f"a{n}", "next to", f"b{n}") for n in range(50_000))
    except askback.StoreError as error:
        print(error, len(kb.facts()))
"""


def python(script, *arguments, **options):
    return subprocess.Popen([sys.executable, "-c", script, *map(str, arguments)], text=True, **options)


def test_eight_processes_lose_nothing(database):
    writers = [python(CROWD, database, number) for number in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    with KnowledgeBase(database) as kb:
        assert len(kb.facts()) == 400


def test_eight_threads_lose_nothing(database):
    def write_and_ask(number):
        for n in range(50):
            kb.tell((f"writer {number}", "wrote", f"fact {n}"))
            assert len(kb.ask((f"writer {number}", "wrote", None)).values) == n + 1
            kb.score([(f"writer {number}", "wrote", f"fact {n + 1}")])

    with KnowledgeBase(database) as kb, ThreadPoolExecutor(8) as pool:
        list(pool.map(write_and_ask, range(8)))
        assert len(kb.facts()) == 400


@pytest.mark.parametrize("kill", range(KILLS))
def test_a_killed_writer_leaves_whole_batches(location, tmp_path, kill):
    with python(
        VICTIM, location, kill, ["tell", "load", "train"][kill % 3], stdout=subprocess.PIPE, cwd=tmp_path
    ) as victim:
        acknowledged = [victim.stdout.readline().strip()]
        time.sleep(random.Random(kill).uniform(0, 1))
        victim.kill()
        acknowledged += victim.stdout.read().split("\n")[:-1]
    assert victim.returncode == -signal.SIGKILL
    with KnowledgeBase(location) as kb:
        assert [len(kb.facts((None, name, None))) for name in acknowledged] == [BATCH] * len(acknowledged)
        assert len(kb.facts()) - 1 in (BATCH * len(acknowledged), BATCH * (len(acknowledged) + 1))


def test_a_restart_of_postgresql_loses_nothing(postgresql):
    with KnowledgeBase(postgresql.new_database()) as kb:
        kb.tell(FACT)
        postgresql.control("stop", "--mode=immediate")
        try:
            with pytest.raises(askback.StoreError):
                kb.tell(("Bo", "likes", "folk"))
        finally:
            postgresql.control("start")
        assert kb.facts() == [FACT]


def test_a_full_disk_changes_nothing(location):
    with KnowledgeBase(location) as kb:
        kb.tell(FACT)
    output, _ = python(FULL_DISK, location, stdout=subprocess.PIPE).communicate()
    assert "disk is full" in output
    assert output.split()[-1] == "1"
    with KnowledgeBase(location) as kb:
        assert kb.facts() == [FACT]


def test_a_read_only_file_answers_and_refuses_writes(location):
    with KnowledgeBase(location) as kb:
        kb.tell(FACT)
    with open(location, "r+b") as file:  # noqa: PTH123
        file.seek(18)  # SQLite reads, but will not write, a file with this byte over 2; root would ignore a file mode
        file.write(b"\3")
    with KnowledgeBase(location) as kb:
        assert kb.ask(FACT).value is True
        assert kb.ask("Who built the mill?").status == "unknown"
        with pytest.raises(askback.StoreError, match="read-only"):
            kb.tell(("Bo", "likes", "folk"))


def truncated(path):
    with KnowledgeBase(path) as kb:
        kb.tell((f"a{n}", "next to", f"b{n}") for n in range(5000))
    os.truncate(path, path.stat().st_size // 2)


def newer(path):
    KnowledgeBase(path).close()
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE askback_version SET version_num = '99'")


def another_database(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE orders (id)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (truncated, "damaged or cut short"),
        (newer, "newer version"),
        (another_database, "not a knowledge base"),
        (lambda path: path.write_text("name,city\nAda,Cork\n"), "not a knowledge base"),
        (lambda path: path.write_text("x"), "not a knowledge base"),
    ],
)
def test_a_wrong_file_is_refused_and_left_alone(location, spoil, message):
    path = Path(location)
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(askback.StoreError, match=message):
        KnowledgeBase(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "place",
    [
        "postgresql://askback:hunter2@127.0.0.1:{}/absent",
        "postgresql://askback:s3cr@hunter2@127.0.0.1:{}/absent",
        "postgresql://askback:hunter2/x@127.0.0.1:{}/absent",
        "host=127.0.0.1 port={} user=askback password=hunter2 dbname=absent",
    ],
)
def test_a_password_stays_out_of_messages_and_file_names(postgresql, place, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(askback.StoreError) as error:
        KnowledgeBase(place.format(postgresql.port))
    assert "hunter2" not in str(error.value)
    assert list(tmp_path.iterdir()) == []


def test_postgresql_by_socket_or_by_several_hosts_and_at_any_default_isolation(postgresql):
    import psycopg

    url, port = postgresql.new_database(), postgresql.port
    name = url.rpartition("/")[2]
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'")
    places = [
        f"postgresql://askback@/{name}?host={postgresql.folder}&port={port}",
        f"postgresql://askback@127.0.0.1:{port},127.0.0.1:{port}/{name}",
        f"host=127.0.0.1 port={port} user=askback dbname={name}",
    ]

    def write(place):
        with KnowledgeBase(place) as kb:
            for n in range(20):
                kb.tell((place, "wrote", f"fact {n}"))

    with ThreadPoolExecutor(3) as pool, KnowledgeBase(url) as kb:
        list(pool.map(write, places))
        assert len(kb.facts()) == 60


def test_a_database_that_is_not_utf_8_is_refused(postgresql):
    import psycopg

    url = postgresql.new_database()
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {url.rpartition('/')[2]}_ascii ENCODING 'SQL_ASCII' TEMPLATE template0")
    with pytest.raises(askback.StoreError, match="UTF8"):
        KnowledgeBase(f"{url}_ascii")


def test_ctrl_c_ends_the_wait_for_another_writer(location):
    with KnowledgeBase(location) as kb, kb.writing(), python(IMPATIENT, location, stdout=subprocess.PIPE) as waiter:
        assert waiter.stdout.read() == "interrupted\n"


def test_the_migrations_build_the_tables_that_the_code_uses(database):
    from alembic.autogenerate import compare_metadata
    from alembic.migration import MigrationContext

    from askback.ledger.sql import tables
    from askback.ledger.sql.database import Database

    with closing(Database(database, create=True, exact_names=False)) as opened, opened.connection() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": tables.VERSION_TABLE})
        assert context.get_current_revision() == tables.FORMAT
        assert compare_metadata(context, tables.metadata) == []
