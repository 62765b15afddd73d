"""Files into the ledger, and the ledger out to files."""

from askback.ingest.exporting import export
from askback.ingest.loading import Reload, load, read

__all__ = ["Reload", "export", "load", "read"]
