"""Alembic's entry point. The caller holds the transaction, so a failed migration changes nothing."""

from alembic import context

from askback.ledger.sql.tables import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
