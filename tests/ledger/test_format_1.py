"""A base and a backup that the first release wrote open whole."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from askback import KnowledgeBase

FILES = Path(__file__).parent / "format_1"
SEEN = json.loads((FILES / "seen.json").read_text(encoding="utf-8"))


@pytest.fixture
def old_file(tmp_path):
    (tmp_path / "old.kb").write_bytes(gzip.decompress((FILES / "team.kb.gz").read_bytes()))
    return tmp_path / "old.kb"


@pytest.fixture
def old_postgresql(old_file, postgresql):
    from sqlalchemy import create_engine

    from askback.ledger.sql import migrations

    url = postgresql.new_database()
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as new, closing(sqlite3.connect(old_file)) as old:
        migrations.upgrade(new, to="1")
        new.exec_driver_sql(
            "UPDATE askback_head SET epoch = %s, sequence = %s",
            old.execute("SELECT epoch, sequence FROM askback_head").fetchone(),
        )
        for table in ("writes", "entries", "checkpoints", "documents"):
            for row in old.execute(f"SELECT * FROM askback_{table}"):
                new.exec_driver_sql(f"INSERT INTO askback_{table} VALUES ({', '.join(['%s'] * len(row))})", row)
        new.exec_driver_sql("ANALYZE")
    yield url
    with engine.connect() as connection:
        assert not connection.exec_driver_sql("SELECT 1 FROM pg_stats WHERE attname = 'text1'").all()
    engine.dispose()


def assert_whole(kb):
    history = [[e.action, list(e.fact), e.time.isoformat(), e.speaker, e.source] for e in kb.history()]
    assert history == SEEN["history"]
    assert [list(fact) for fact in kb.facts()] == SEEN["facts"]
    assert [list(fact) for fact in kb.facts(speaker="ann")] == SEEN["ann's facts"]
    assert kb.facts(("Odile Marsh", "born in", "Lyon")) == [("Q1", "P1", "Q2")]
    assert kb.ask("How do I reset the badge reader?").value == "Hold the side button for ten seconds."
    assert [item.text for item in kb.inbox(kind="question")] == ["Where is the spare projector?"]
    assert kb.tell(("Ada", "works at", "Volta")).conflicts


@pytest.mark.parametrize("old", ["old_file", "old_postgresql"])
def test_a_base_opens_whole_and_its_backup_changes_nothing(old, request):
    with KnowledgeBase(request.getfixturevalue(old), create=False) as kb:
        assert kb.load(FILES / "backup.jsonl").written is None
        assert_whole(kb)
        assert kb.documents("tokens").get("digest") == {"name": "ann", "role": "contributor"}


def test_a_backup_restores_whole(kb):
    kb.load(FILES / "backup.jsonl")
    assert_whole(kb)
