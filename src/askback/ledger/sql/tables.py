"""The tables as they are today. A change here needs a migration and a new `FORMAT`."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, MetaData, Table, Text, text

FORMAT = "2"
VERSION_TABLE = "askback_version"

# SQLite stores a row under its key only if the key's type is spelled INTEGER.
Sequence = BigInteger().with_variant(Integer, "sqlite")
# Facts are most of the ledger and are only ever read in order, so the indexes leave them out.
NOT_A_FACT = text("kind > 2")
IS_A_PART = text("about IS NOT NULL")

metadata = MetaData()

head = Table(
    "askback_head",
    metadata,
    Column("epoch", BigInteger, nullable=False),
    Column("sequence", BigInteger, nullable=False),
    Column("models", BigInteger, nullable=False),
    Column("exact_names", Boolean, nullable=False),
)

writes = Table(
    "askback_writes",
    metadata,
    Column("start", Sequence, primary_key=True, autoincrement=False),
    Column("time", Double, nullable=False),
    Column("speaker", Text),
    Column("role", Text, nullable=False),
    Column("source", Text),
    Column("private", Boolean, nullable=False),
    Column("at", Double),
)

entries = Table(
    "askback_entries",
    metadata,
    Column("sequence", Sequence, primary_key=True, autoincrement=False),
    Column("kind", Integer, nullable=False),
    Column("text1", Text, nullable=False),
    Column("text2", Text, nullable=False),
    Column("text3", Text, nullable=False),
    Column("about", BigInteger),
    Index("askback_notes", "kind", "sequence", sqlite_where=NOT_A_FACT, postgresql_where=NOT_A_FACT),
    Index("askback_parts", "about", sqlite_where=IS_A_PART, postgresql_where=IS_A_PART),
)

checkpoints = Table(
    "askback_checkpoints",
    metadata,
    Column("name", Text, primary_key=True),
    Column("part", Integer, primary_key=True, autoincrement=False),
    Column("data", LargeBinary, nullable=False),
)

vectors = Table(
    "askback_vectors",
    metadata,
    Column("sequence", Sequence, primary_key=True, autoincrement=False),
    Column("encoder", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

documents = Table(
    "askback_documents",
    metadata,
    Column("collection", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("body", Text, nullable=False),
)
