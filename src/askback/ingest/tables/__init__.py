"""Wide tables to typed rows: their kinds, names, keys and links are found from the data."""

from askback.ingest.tables.planning import Plan
from askback.ingest.tables.profiling import profile
from askback.ingest.tables.sheet import Sheet

__all__ = ["Plan", "Sheet", "profile"]
