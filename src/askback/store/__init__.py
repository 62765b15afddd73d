"""The ledger and its migrations. Only this package knows SQL."""

from askback.store.checkpoints import Checkpoint
from askback.store.documents import Documents
from askback.store.ledger import Ledger

__all__ = ["Checkpoint", "Documents", "Ledger"]
