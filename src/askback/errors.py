"""Every error that a user can cause. Each message names the cause and says what to do."""

from collections.abc import Sequence
from typing import Any


class AskbackError(Exception):
    """The root of the tree: catch this."""


class InputError(AskbackError):
    """A file, text or argument cannot be used. Nothing was changed."""


class FileError(InputError):
    """A file cannot be read as it stands."""

    option: str | None = None  # the option of `load` that would help, such as "encoding"
    rejected: Sequence[Any] = ()  # a `Rejection` for each bad row, up to a hundred


class ReloadError(InputError):
    """A file would undo most of its source, or seems a new version of another: choose to replace or append."""


class StoreError(AskbackError):
    """The database cannot be opened, read or written."""


class ModelError(AskbackError):
    """A language model or an optional package is missing."""
