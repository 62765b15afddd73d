"""Wide tables to typed rows: their kinds, names, keys and links are found from the data."""

from askback.ingest.tables.keys import keep_unread
from askback.ingest.tables.planning import Plan, write_notes
from askback.ingest.tables.profiling import profile
from askback.ingest.tables.sheet import Sheet, StoredSheet, stored_sheets

__all__ = ["Plan", "Sheet", "StoredSheet", "keep_unread", "profile", "stored_sheets", "write_notes"]
