"""Finding things: one index over a base's words, entities by name, an entity's surroundings, likely duplicates."""

from askback.search.duplicates import Duplicate, Duplicates
from askback.search.index import Index
from askback.search.names import NameSearch
from askback.search.reranking import search

__all__ = ["Duplicate", "Duplicates", "Index", "NameSearch", "search"]
