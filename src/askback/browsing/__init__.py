"""Looking around a graph: search, an entity's surroundings, likely duplicates. All of it reads one view."""

from askback.browsing.duplicates import Duplicate, Duplicates
from askback.browsing.search import Search

__all__ = ["Duplicate", "Duplicates", "Search"]
