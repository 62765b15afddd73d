"""A column's kind and notation, settled once from all of its values."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from typing import Literal

from askback.english import literals
from askback.english.literals import Meaning, Notation, Quantity

ColumnKind = Literal["number", "amount", "date", "flag", "text", "link"]

SAMPLE = 300  # distinct values
_CHECKED = 10_000
_MAJORITY = 0.8
_AS_ONES = str.maketrans("0123456789", "1" * 10)
_NARROW = {0xFEE0 + code: code for code in range(0x21, 0x7F)} | {0xA0: 0x20}  # full-width forms; the no-break space
_YES, _NO = {"yes", "y", "true", "t", "✓", "✔"}, {"no", "n", "false", "f", "✗", "✘"}
_IS_A_DATE = re.compile(r"(?i:(^|[\W_])(date|born|hired|due|created|updated|joined)($|[\W_]))|[a-z]Date")
_CODE = re.compile(r"0\d+|\+?\d{16,}|\+\d{9,}")  # written in digits, but not counted with
_LETTERED = re.compile(r"\d{1,3}[A-Z]")
_UNIT_IN_HEADING = re.compile(r"[(\[](?:in )?([^()\[\]]{1,12})[)\]]$|[ _]in[ _](\w{1,12})$|[ _](%|[$€£]|\w{2,3})$")
_LETTER_AFTER_A_MEASURE = re.compile(r"(?i:mass|weight)[ _]g$|(?i:height|length|width|depth|distance|elevation)[ _]m$")
_BARE_UNITS = {*"kg mg lb lbs oz km cm mm ft ml mph kwh usd eur gbp".split(), "%", "$", "€", "£"}  # noqa: SIM905


def settle(values: Collection[str], heading: str = "") -> tuple[ColumnKind, Notation]:
    """`values` are distinct. A field of the notation is None if no value shows it."""
    sample = list(map(_plain, islice(values, 0, None, len(values) // SAMPLE + 1)))
    words = {value.lower() for value in sample}
    has_a_third_way = words >= {"yes", "no"} and len(words - _YES - _NO) <= 2  # "maybe", "pending"
    if has_a_third_way or (words and words <= _YES | _NO and (len(words) > 1 or len(sample[0]) > 1)):
        return "flag", Notation()
    if not _mostly((any(map(str.isdigit, value[:12])) for value in sample), len(sample)):
        return "text", Notation()
    if _mostly((literals.parse_date(value[:60], True) for value in sample), len(sample)):
        return "date", Notation(day_first=literals.day_order(values))
    if _IS_A_DATE.search(heading) and all(map(_numbered_day, sample)):
        return "date", Notation()
    if all(map(str.isdecimal, sample)) and len(set(map(len, sample))) == 1 and any(map(_CODE.fullmatch, sample)):
        return "text", Notation()  # if 01234 is a code, so is 75001 beside it
    if all(map(_LETTERED.fullmatch, sample)) and {"A", "B"} <= {value[-1] for value in sample}:
        return "text", Notation()  # classes 7A and 7B are no amperes and billions
    meanings = [None if _CODE.fullmatch(value) else literals.parse(value) for value in sample]
    quantities = [meaning for meaning in meanings if isinstance(meaning, Quantity)]
    units = Counter(quantity.unit for quantity in quantities if quantity.unit)
    if not _mostly(quantities, len(sample)) or not _are_units(units, len(quantities)):
        return "text", Notation()
    unit = _unit_in(heading) or (units.most_common(1)[0][0] if units else None)
    return "amount" if unit else "number", Notation(_decimal_mark(values), unit=unit)


def meaning(spelling: str, kind: ColumnKind, notation: Notation) -> Meaning:
    spelling = _plain(spelling)
    if kind == "flag":
        return True if spelling.lower() in _YES else False if spelling.lower() in _NO else None
    if kind == "date":
        return literals.parse_date(spelling, notation.day_first) or _numbered_day(spelling)
    return literals.parse(spelling, notation)


def doubtful(values: Iterable[str], kind: ColumnKind, notation: Notation) -> str | None:
    """A value that has no meaning only because the notation is not known."""
    if kind == "date" and notation.day_first is None:
        settled, values = replace(notation, day_first=True), filter(literals.IN_EITHER_ORDER.match, values)
    elif kind in ("number", "amount") and notation.decimal is None:
        settled, values = replace(notation, decimal="."), filter(_has_a_mark, values)
    else:
        return None
    return next((v for v in values if meaning(v, kind, notation) is None and meaning(v, kind, settled)), None)


def strays(values: Iterable[str], kind: ColumnKind, notation: Notation) -> list[str]:
    """Values that are not of their column's kind, such as `about 5`. One stands for all that differ only in digits."""
    if kind == "text":
        return []
    listed = list(islice(values, _CHECKED))
    shapes = dict(zip("\0".join(listed).translate(_AS_ONES).split("\0"), listed, strict=False))
    settled = replace(notation, decimal=notation.decimal or ".", day_first=notation.day_first is not False)
    return [value for value in shapes.values() if meaning(value, kind, settled) is None]


def _plain(value: str) -> str:
    return value if value.isascii() else value.translate(_NARROW)


_has_a_mark = re.compile(r"\d[.,]\d").search


def _numbered_day(text: str) -> date | None:
    """As 20240305, or as a spreadsheet counts days when a column has lost its format."""
    if re.fullmatch(r"[2-5]\d{4}(\.\d+)?", text):
        return date(1899, 12, 30) + timedelta(int(text[:5]))
    return literals.parse_date(f"{text[:4]}-{text[4:6]}-{text[6:]}") if re.fullmatch(r"[12]\d{7}", text) else None


def _mostly(found: Iterable[object], among: int) -> bool:
    """One stray value does not change the kind of a short column."""
    return among > 0 and sum(map(bool, found)) >= (among - 1 if among == 4 else _MAJORITY * among)


def _decimal_mark(values: Iterable[str]) -> str | None:
    for value in filter(_has_a_mark, values):
        if (sure := literals.parse(value, Notation(decimal=None))) is not None:
            last = max(".,", key=value.rfind)
            groups_digits = value.count(last) > 1 and isinstance(sure, Quantity)
            return ".,".replace(last, "") if groups_digits else last
    return None


def _are_units(units: Counter[str], quantities: int) -> bool:
    """Seats 12A and 14C have letters, not units. One word throughout, as in `3 beds`, is a unit."""
    if len({unit.removesuffix("s") for unit in units}) <= 1 and all(len(unit) > 1 for unit in units):
        return True
    if any(len(unit) == 1 and unit.isupper() for unit in units) and len(units) > 1:
        return all(literals.convert(Quantity(1, unit), next(iter(units))) is not None for unit in units)
    return sum(count for unit, count in units.items() if not literals.is_unit(unit)) <= (1 - _MAJORITY) * quantities


def _unit_in(heading: str) -> str | None:
    """As in `Weight (kg)`, `length in miles` or `price_usd`."""
    if letter := _LETTER_AFTER_A_MEASURE.search(heading[:100]):
        return letter[0][-1]
    if not (match := _UNIT_IN_HEADING.search(heading[:100])) or (match[3] and match[3].lower() not in _BARE_UNITS):
        return None
    word = match[1] or match[2] or match[3]
    word = word.lower() if word[3:] and word.istitle() else word  # (Minutes)
    unit = literals.as_unit(word.upper() if word.lower() in ("usd", "eur", "gbp") else word)
    return unit if unit and (match[3] or literals.is_unit(unit)) else None
