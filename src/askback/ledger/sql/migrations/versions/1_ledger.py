"""Format 1: the ledger, its checkpoints and the fronts' documents."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    sequence = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    head = op.create_table(
        "askback_head",
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("epoch", "sequence", "models")),
        sa.Column("exact_names", sa.Boolean, nullable=False),
    )
    op.bulk_insert(head, [{"epoch": 0, "sequence": 0, "models": 0, "exact_names": False}])
    op.create_table(
        "askback_writes",
        sa.Column("start", sequence, primary_key=True, autoincrement=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("speaker", sa.Text),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("source", sa.Text),
    )
    op.create_table(
        "askback_entries",
        sa.Column("sequence", sequence, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("text1", "text2", "text3")),
        sa.Column("about", sa.BigInteger),
    )
    for name, columns, where in [
        ("askback_notes", ["kind", "sequence"], sa.text("kind > 2")),
        ("askback_parts", ["about"], sa.text("about IS NOT NULL")),
    ]:
        op.create_index(name, "askback_entries", columns, sqlite_where=where, postgresql_where=where)
    op.create_table(
        "askback_checkpoints",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "askback_documents",
        sa.Column("collection", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
