"""Files into the ledger, and the ledger out to files."""

from askback.transfer.exporting import export
from askback.transfer.loading import Reload, load, read

__all__ = ["Reload", "export", "load", "read"]
