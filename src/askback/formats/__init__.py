"""Files to and from facts, names, pairs and prose."""

from askback.formats.contents import Contents
from askback.formats.reading import read, read_names

__all__ = ["Contents", "read", "read_names"]
