"""Format 2: a write may be private, or say when it was said; vectors are cached by entry."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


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
