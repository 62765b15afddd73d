"""Files to and from facts, names, pairs and prose."""

from askback.formats.backup import write_backup
from askback.formats.contents import Contents
from askback.formats.kinds import is_backup
from askback.formats.memory import ENTITY_TYPE, OBSERVATION, UNTYPED
from askback.formats.reading import read, read_names
from askback.formats.writing import write_facts, write_suggestions

__all__ = [
    "ENTITY_TYPE",
    "OBSERVATION",
    "UNTYPED",
    "Contents",
    "is_backup",
    "read",
    "read_names",
    "write_backup",
    "write_facts",
    "write_suggestions",
]
