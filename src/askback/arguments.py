"""Turns what callers pass into checked values, so that a mistake gets a message and changes nothing."""

import os
from collections.abc import Iterable
from itertools import chain
from numbers import Integral, Real
from typing import Any

from askback.errors import InputError
from askback.limits import NAME_CHARACTERS, check_text
from askback.values import ROLES, Pattern, Speaker, Triple


def is_triple(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 3 and not any(isinstance(v, tuple | list) for v in value)


def english(value: Any) -> str | None:
    """A text, or a list of sentences as one. None for anything else."""
    if isinstance(value, list) and value and all(isinstance(v, str) and " " in v and v.endswith(".") for v in value):
        return "\n\n".join(value)
    return value if isinstance(value, str) else None


def triples(value: Any) -> list[Triple]:
    """One triple, or an iterable of them."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InputError(f"Expected triples of (subject, relation, object), not {value!r:.60}.")
    rows: list[Any] = [value] if is_triple(value) else list(value.tolist() if hasattr(value, "tolist") else value)
    # Each distinct name is checked once. Only when one fails are the rows searched, to say where.
    try:
        if all(isinstance(row, tuple | list) and len(row) == 3 for row in rows):
            for name in set(chain.from_iterable(rows)):
                check_text(name, "name", NAME_CHARACTERS)
            return list(map(tuple, rows))
    except (InputError, TypeError):
        pass
    return [_triple(row, f" of triple {number}" if len(rows) > 1 else "") for number, row in enumerate(rows, 1)]


def pattern(value: Any) -> Pattern:
    if value is None:
        return Pattern()
    if not is_triple(value):
        raise InputError(f"A pattern is (subject, relation, object), with None for a blank, not {value!r:.60}.")
    parts = zip(value, Pattern._fields, strict=True)
    return Pattern(*(None if part is None else check_text(part, role, NAME_CHARACTERS) for part, role in parts))


def speaker(value: str | Speaker | None) -> Speaker | None:
    if value is None:
        return None
    who = value if isinstance(value, Speaker) else Speaker(value)
    check_text(who.name, "speaker", NAME_CHARACTERS)
    if who.role not in ROLES:
        raise InputError(f"A speaker's role is one of {', '.join(ROLES)}, not {who.role!r}.")
    return who


def name(value: Any, what: str) -> str:
    return check_text(os.fspath(value) if isinstance(value, os.PathLike) else value, what, NAME_CHARACTERS)


def optional_name(value: Any, what: str) -> str | None:
    return None if value is None else name(value, what)


def count(value: Any, what: str) -> int:
    if not isinstance(value, Integral) or int(value) < 0:
        raise InputError(f"`{what}` must be a whole number, 0 or more, not {value!r:.40}.")
    return int(value)


def confidence(value: Any) -> float:
    if not isinstance(value, Real) or not 0.5 <= float(value) <= 1:
        raise InputError(f"`confidence` must be from 0.5 to 1, not {value!r:.40}.")
    return float(value)


def _triple(row: Any, place: str) -> Triple:
    if not isinstance(row, tuple | list) or len(row) != 3:
        raise InputError(f"Expected the three parts{place}, (subject, relation, object), not {row!r:.60}.")
    subject, relation, object = (
        check_text(part, role + place, NAME_CHARACTERS) for part, role in zip(row, Pattern._fields, strict=True)
    )
    return subject, relation, object
