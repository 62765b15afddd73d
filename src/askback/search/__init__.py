"""Looking around a graph: search, an entity's surroundings, likely duplicates. All of it reads one view."""

from askback.search.duplicates import Duplicate, Duplicates
from askback.search.names import NameSearch

__all__ = ["Duplicate", "Duplicates", "NameSearch"]
