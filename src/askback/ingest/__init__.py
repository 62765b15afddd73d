"""Files into the ledger, and the ledger out to files."""

from askback.ingest.arrival import Overrides
from askback.ingest.exporting import export
from askback.ingest.loading import Reload, load, read, unlink
from askback.ingest.sources import Register

__all__ = ["Overrides", "Register", "Reload", "export", "load", "read", "unlink"]
