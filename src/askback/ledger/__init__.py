"""The ledger and the graph kept in step: writing, following, forgetting and history."""

from askback.ledger.draft import Draft
from askback.ledger.notes import Notes
from askback.ledger.records import Records
from askback.ledger.replicas import Replicas

__all__ = ["Draft", "Notes", "Records", "Replicas"]
