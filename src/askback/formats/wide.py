"""Wide tables, with a row for each thing and a column for each relation, as they come out of a file."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from askback import limits
from askback.errors import InputError

SEVERAL = "\0"  # parts the values of a cell that holds a list; no text may contain it
TOGETHER = " + "  # joins the headings of a link over several columns
UNTITLED = "row"

_COPY = re.compile(r"^Copy of |( - Copy| copy( \d+)?| ?\(\d\d?\))+(?=\.|$)| \(uploaded\)$")
_UNNAMED_SHEET = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha|table|data) ?\d*", re.IGNORECASE)


@dataclass(frozen=True)
class Settings:
    """How to read a table, as its file declares or its user says. What is left out is found from the data."""

    type: str | None = None
    name: Sequence[str] | None = None  # headings; none at all means that the rows have no name
    key: Sequence[str] | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)
    links: Mapping[str, str | None] = field(default_factory=dict)  # a heading's "type" or "type.heading", or no link
    day_first: bool | None = None
    decimal: str | None = None
    period: Sequence[str | None] | None = None  # the headings that say since and until when a row holds, or none
    joins_rows: bool = False  # rows with one key, or else one name, are about one thing
    shared_ids: bool = False  # its ids are the keys that other files use, as a graph's nodes' are

    def overridden(self, overrides: Mapping[str, Any]) -> "Settings":
        """With what a user gave, as JSON's types. A mistake there is refused."""
        changes: dict[str, Any] = {}
        for setting, value in overrides.items():
            if setting not in _VALID:
                raise InputError(f"A table has no setting {setting!r:.40}. It has: {', '.join(_VALID)}.")
            value = [value] if setting in ("name", "key") and isinstance(value, str) else value
            wanted, is_valid = _VALID[setting]
            if not is_valid(value):
                raise InputError(f"The setting `{setting}` is {wanted}, not {value!r:.60}.")
            changes[setting] = {**getattr(self, setting), **value} if isinstance(value, dict) else value
        return replace(self, **changes)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and 0 < len(value.strip()) <= limits.NAME_CHARACTERS


def _are_headings(value: object) -> bool:
    return isinstance(value, list | tuple) and all(map(_is_text, value))


def _are_bounds(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) in (0, 2) and _are_headings([own for own in value if own])


def _maps_headings(is_valid: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and _are_headings(list(value)) and all(map(is_valid, value.values()))


_KINDS = ("text", "number", "amount", "date", "flag", "list")
_VALID: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "type": ("a name", _is_text),
    "name": ("a heading or a list of headings", _are_headings),
    "key": ("a heading or a list of headings", _are_headings),
    "kinds": (f"a mapping from headings to {', '.join(_KINDS)}", _maps_headings(_KINDS.__contains__)),
    "links": ("a mapping from headings to a type or None", _maps_headings(lambda to: to is None or _is_text(to))),
    "day_first": ("true or false", lambda value: isinstance(value, bool)),
    "decimal": ('"." or ","', (".", ",").__contains__),
    "period": ("a list of two headings, since and until, or an empty list", _are_bounds),
    "joins_rows": ("true or false", lambda value: isinstance(value, bool)),
}


@dataclass
class Table:
    title: str  # of its file, sheet or list
    header: list[str]
    columns: list[list[str]]
    settings: Settings = field(default_factory=Settings)
    decimal: str | None = "."  # the mark that its format suggests
    units: dict[int, str] = field(default_factory=dict)  # from a second row of the header
    remarks: list[str] = field(default_factory=list)  # for the report


def title_of(name: str) -> str:
    """`staff` for `hr/staff (1).csv.gz`."""
    return PurePath(re.sub(r"(?i)\.gz$", "", original_name(name))).stem.strip() or UNTITLED


def original_name(name: str) -> str:
    """A path without the marks that browsers and file managers give to a copy."""
    folder, file = os.path.split(name)
    return os.path.join(folder, _COPY.sub("", file))  # noqa: PTH118 (a source's name need not be a path)


def is_unnamed(sheet: str) -> bool:
    return bool(_UNNAMED_SHEET.fullmatch(sheet))
