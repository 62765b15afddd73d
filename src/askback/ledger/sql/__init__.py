"""The ledger and its migrations. Only this package knows SQL."""

from askback.ledger.sql.checkpoints import Checkpoint
from askback.ledger.sql.documents import Documents
from askback.ledger.sql.ledger import Ledger

__all__ = ["Checkpoint", "Documents", "Ledger"]
