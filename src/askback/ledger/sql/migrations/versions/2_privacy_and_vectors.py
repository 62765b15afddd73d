"""Format 2: a write may be private, or say when it was said; vectors are cached by entry.

PostgreSQL keeps no statistics of texts: they are samples, in which an erased name would live on.
"""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

TEXTS = {
    "askback_entries": ["text1", "text2", "text3"],
    "askback_writes": ["speaker", "source"],
    "askback_documents": ["key", "body"],
    "askback_checkpoints": ["data"],
    "askback_vectors": ["data"],
}


def upgrade() -> None:
    op.add_column("askback_writes", sa.Column("private", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("askback_writes", sa.Column("at", sa.Double))
    op.create_table(
        "askback_vectors",
        sa.Column(
            "sequence", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False
        ),
        sa.Column("encoder", sa.Text, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.execute("DELETE FROM askback_checkpoints")  # they are in ids, which the new rules for names may change
    if op.get_bind().dialect.name == "postgresql":
        for table, columns in TEXTS.items():
            for column in columns:
                same_type = "bytea" if column == "data" else "text"  # setting it drops those gathered so far
                op.execute(f"ALTER TABLE {table} ALTER {column} TYPE {same_type}, ALTER {column} SET STATISTICS 0")
