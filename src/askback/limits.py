"""The stated limits on input. Each lies far above real use, and input past one is refused before any work."""

from askback.errors import InputError

NAME_CHARACTERS = 10_000
QUESTION_CHARACTERS = 2_000
TEXT_CHARACTERS = 1_000_000
ROW_CHARACTERS = 1_000_000
NESTING_LEVELS = 50
FILE_BYTES = 2**30  # after decompression


def check_text(text: object, what: str, limit: int) -> str:
    """Return `text` if it is text that every database can store, not blank, and within `limit` characters."""
    if not isinstance(text, str):
        raise InputError(f"The {what} must be text, not {type(text).__name__} ({text!r:.40}).")
    if len(text) > limit:
        raise InputError(f"The {what} has {len(text):,} characters, and the limit is {limit:,}. Shorten or split it.")
    if not text.strip():
        raise InputError(f"The {what} is blank.")
    if not text.isprintable() and any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text):
        raise InputError(f"The {what} {text!a:.40} holds a NUL or bytes that are not text. Remove them.")
    return text
