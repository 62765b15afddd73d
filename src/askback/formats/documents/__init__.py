"""Documents: each format is read into blocks, and blocks are gathered into passages."""

from askback.formats.documents.blocks import Block
from askback.formats.documents.passages import Passage, passages_of

__all__ = ["Block", "Passage", "passages_of"]
