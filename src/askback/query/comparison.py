"""Comparing a stored value with a given one. Numbers are converted to one unit; a year or a month is a span of time."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from askback.english import literals
from askback.english.literals import Meaning, Notation, Quantity
from askback.graph import fold
from askback.query.logical_form import Operator

_DAY = 86_400
_HAS_A_DAY = re.compile(r"\d+\D+\d+\D+\d|(?<![\d-])\d\d?(?!\d)")


class Operand(NamedTuple):
    """A condition's value. `entities` are those that it names, if any."""

    text: str
    meaning: Meaning
    entities: frozenset[int] = frozenset()


def operand(text: str, entities: Sequence[int] = ()) -> Operand:
    return Operand(text, literals.parse(text, Notation(day_first=None)), frozenset(entities))


def compare(text: str, meaning: Meaning, op: Operator, given: Operand) -> bool | None:
    """Whether a stored value stands so to the given one, or None if the two cannot be compared."""
    if op in ("contains", "starts with", "ends with"):
        whole, part = fold(text), fold(given.text)
        return part in whole if op == "contains" else whole.startswith(part) if op[0] == "s" else whole.endswith(part)
    sign = _sign(meaning, given)
    if op == "=":
        # Where the spelling names an entity, another that differs only in case is something else: Co and CO.
        return sign == 0 or (text == given.text if given.entities else fold(text) == fold(given.text))
    return None if sign is None else {"<": sign < 0, "<=": sign <= 0, ">": sign > 0, ">=": sign >= 0}[op]


def on_one_scale(meanings: Sequence[Meaning]) -> tuple[list[float | None], str | None]:
    """Each as a number, in the unit that most of them have. None for one that is not of the same sort as most."""
    dates = sum(isinstance(meaning, date) for meaning in meanings)
    units = Counter(meaning.unit for meaning in meanings if isinstance(meaning, Quantity))
    if dates > units.total():
        return [_seconds(meaning) if isinstance(meaning, date) else None for meaning in meanings], None
    unit = next((unit for unit, _ in units.most_common() if unit), None)
    return [literals.convert(one, unit) if isinstance(one, Quantity) else None for one in meanings], unit


def _sign(meaning: Meaning, given: Operand) -> int | None:
    other = given.meaning
    if isinstance(meaning, bool) or isinstance(other, bool):
        return 0 if meaning is other else None
    if isinstance(meaning, date) and (span := _span(given)):
        return -1 if _seconds(meaning) < span[0] else int(_seconds(meaning) >= span[1])
    if isinstance(meaning, Quantity) and isinstance(other, Quantity):
        number = literals.convert(meaning, other.unit)
        return None if number is None else (number > other.number) - (number < other.number)
    return None


def _span(given: Operand) -> tuple[float, float] | None:
    moment = given.meaning
    if isinstance(moment, Quantity) and re.fullmatch(r"[12]\d{3}", given.text):
        return _seconds(date(int(given.text), 1, 1)), _seconds(date(int(given.text) + 1, 1, 1))
    if not isinstance(moment, date):
        return None
    if isinstance(moment, datetime) or _HAS_A_DAY.search(given.text):
        return _seconds(moment), _seconds(moment) + (1 if isinstance(moment, datetime) else _DAY)
    return _seconds(moment), _seconds((moment + timedelta(31)).replace(day=1))


def _seconds(moment: date) -> float:
    clock = 3600 * moment.hour + 60 * moment.minute + moment.second if isinstance(moment, datetime) else 0
    return float(moment.toordinal() * _DAY + clock)
