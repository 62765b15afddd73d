"""The ledger and the graph kept in step: writing, following, forgetting and history."""

from askback.records.draft import Draft
from askback.records.notes import Notes
from askback.records.records import Records

__all__ = ["Draft", "Notes", "Records"]
