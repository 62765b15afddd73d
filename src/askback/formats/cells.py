"""Keeps a cell's text as text in a spreadsheet, by the apostrophe that spreadsheets themselves use."""

import re

# A formula's first character, or white space at an end, which readers drop. Leading apostrophes are passed over so
# that `'=a` is guarded too, and comes back as it was.
_AT_RISK = re.compile(r"'*+(?:[=+\-@\s]|.*\s\Z)", re.DOTALL)
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def guard(text: str) -> str:
    return f"'{text}" if _AT_RISK.match(text) and not _NUMBER.fullmatch(text) else text


def unguard(cell: str) -> str:
    """A cell's text, without its guard or its padding."""
    return cell[1:] if cell.startswith("'") and _AT_RISK.match(cell) else cell.strip()
