"""Every error that a user can cause. Each message names the cause and says what to do."""


class AskbackError(Exception):
    """The root of the tree: catch this."""


class InputError(AskbackError):
    """A file, text or argument cannot be used. Nothing was changed."""


class ReloadError(InputError):
    """Loading an edited file would retract most of its facts, so the caller must choose to replace or append."""


class StoreError(AskbackError):
    """The database cannot be opened, read or written."""


class ModelError(AskbackError):
    """A language model or an optional package is missing."""
