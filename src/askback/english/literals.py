"""What a number, an amount, a date or a flag means, as people write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache, lru_cache
from typing import Any, NamedTuple


class Quantity(NamedTuple):
    """`unit` is as it was written, except that a currency is its ISO code."""

    number: float
    unit: str | None = None


Meaning = Quantity | date | datetime | bool | None


@dataclass(frozen=True, slots=True)
class Notation:
    """How a column writes its values. Where a field is None, a value that depends on it has no meaning."""

    decimal: str | None = "."  # the decimal mark, for a number such as 1.250 that could have either
    day_first: bool | None = None  # for a date such as 01/02/2024
    unit: str | None = None  # of a bare number


_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
_SIGNS = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "R$": "BRL"}
_SIGNS |= {"A$": "AUD", "C$": "CAD", "₽": "RUB", "₺": "TRY", "zł": "PLN"}
_CODES = {*_SIGNS.values(), *("CHF", "CNY", "SEK", "NOK", "DKK", "NZD", "ZAR", "MXN", "SGD", "HKD", "CZK", "AED")}
_CURRENCIES = _SIGNS | {code: code for code in _CODES}
_CURRENCY_WORDS = {"dollar": "USD", "euro": "EUR", "yen": "JPY", "rupee": "INR", "percent": "%"}
_SCALES = {"k": 1e3, "K": 1e3, "thousand": 1e3, "M": 1e6, "mn": 1e6, "million": 1e6, "B": 1e9, "bn": 1e9}
_SCALES |= {"billion": 1e9, "trillion": 1e12}
_MONEY_SCALES = _SCALES | {"m": 1e6, "MM": 1e6, "b": 1e9, "T": 1e12}  # alone, these are metres, bits or tonnes

_MONEY = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_AMOUNT = re.compile(
    rf"""(?P<sign>[-+])? (?: (?P<currency>{_MONEY}) \ ? (?P<late_sign>-)? )?
    (?P<digits> \d{{1,3}}(?:[ ']\d{{3}})+(?:[.,]\d+)? | \d[\d.,]*(?<![.,]) | \.\d+ ) (?P<exponent>[eE][-+]?\d{{1,3}})?
    (?P<trailing_sign>-)? (?: \ ? (?P<suffix>[^\d\s.,:;/()+-][^\s,;:()]{{0,14}} (?:\ [^\d\s]{{1,12}})?) )?""",
    re.VERBOSE,
)
_UNIT = re.compile(r"%|°?[^\W\d_]+[23]?(/[^\W\d_]+[23]?)?|°|(sq|square|cubic|fl) [a-z]+")
_WRITTEN = {  # by decimal mark; India groups its digits in twos
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d+)?"),
    ",": re.compile(r"(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?"),
}
_PLAIN = str.maketrans("\u2212\u2019\xa0\u202f\u2009", "-'   ")

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_TIME = re.compile(r"(?:T|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(?:Z|UTC|[-+]\d\d:?\d*)?$", re.I)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<month>[a-z]{3,9})\.?", r"(?P<year>\d{4}|\d\d)"
IN_EITHER_ORDER = re.compile(r"(\d\d?)[-/](\d\d?)[-/]\d\d")
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<year>[12]\d{3})-(?P<month>\d\d)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"(?P<first>\d\d?)([-/])(?P<second>\d\d?)\2{_YEAR}",
        rf"{_WEEKDAY}{_DAY}(?: of |[-/ ]){_MONTH},?[-/ ]{_YEAR}",
        rf"{_WEEKDAY}{_MONTH} {_DAY},? (?P<year>\d{{4}})",
        rf"{_MONTH},?[- ](?P<year>\d{{4}})",
    )
]


def parse(text: str, notation: Notation = Notation()) -> Meaning:
    """The meaning of one literal: `1.2M`, `(500)`, `€3`, `5 kg`, `3 May 2021`, `yes`. None for other text."""
    if len(text) > 60:
        return None
    text = (text if text.isascii() else text.translate(_PLAIN)).strip()
    if (flag := _FLAGS.get(text.lower())) is not None:
        return flag
    return parse_date(text, notation.day_first) or parse_quantity(text, notation)


def parse_quantity(text: str, notation: Notation) -> Quantity | None:
    is_debit = text.startswith("(") and text.endswith(")")
    if not (match := _AMOUNT.fullmatch(text[1:-1] if is_debit else text)):
        return None
    digits = match["digits"].replace(" ", "").replace("'", "")
    marks = [mark for mark, written in _WRITTEN.items() if written.fullmatch(digits)]
    mark = "." if digits.isdecimal() else marks[0] if len(marks) == 1 else notation.decimal if marks else None
    if mark is None:
        return None
    number = float(digits.replace("," if mark == "." else ".", "").replace(mark, ".") + (match["exponent"] or ""))
    if is_debit or "-" in (match["sign"], match["late_sign"], match["trailing_sign"]):
        number = -number
    return _with_suffix(number, match["suffix"] or "", _CURRENCIES.get(match["currency"]), notation.unit)


def _with_suffix(number: float, suffix: str, currency: str | None, usual: str | None) -> Quantity | None:
    """The suffix is a scale, a unit, or a scale and then a unit."""
    scale, _, rest = suffix.partition(" ")
    scales = _MONEY_SCALES if currency or rest in _CURRENCIES else _SCALES
    if scale in scales:
        number, suffix = float(f"{number * scales[scale]:.15g}"), rest
    if suffix in ("", "st", "nd", "rd", "th"):
        return Quantity(number, currency or usual)
    if (unit := as_unit(suffix)) and (not currency or unit in _CODES):
        return Quantity(number, unit)
    return None


def as_unit(text: str) -> str | None:
    """The text as a quantity's unit, if it is written like one."""
    known = _CURRENCIES.get(text) or _CURRENCY_WORDS.get(text.lower().removesuffix("s"))
    is_a_name = len(text) > 3 and text.istitle()  # as in 12 Downing
    return known or (text if _UNIT.fullmatch(text) and not is_a_name else None)


def parse_date(text: str, day_first: bool | None = None) -> date | datetime | None:
    """A month stands for its first day. A time's zone is left out."""
    clock = _TIME.search(text) if ":" in text else None
    day = text[: clock.start()] if clock else text
    if len(day) < 6 or not (match := next(filter(None, (pattern.fullmatch(day) for pattern in _DATES)), None)):
        return None
    parts = match.groupdict()
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        if day_first is None and first != second and max(first, second) <= 12:
            return None
        in_order = first > 12 or (second <= 12 and day_first)
        parts["day"], parts["month"] = (parts["first"], parts["second"])[:: 1 if in_order else -1]
    year, month = int(parts["year"]), parts["month"]
    if len(parts["year"]) == 2:
        year += 2000 if year < 50 else 1900
    try:
        found = date(year, int(month) if month.isdecimal() else _MONTHS[month.lower()], int(parts.get("day", 1)))
        return datetime.combine(found, _time(*clock.groups())) if clock else found
    except (ValueError, KeyError):
        return None


def day_order(texts: Iterable[str]) -> bool | None:
    """Whether dates such as 25/01/2024 show that the day comes first. With 01/25/2024 too, there is no one order."""
    parts = [(int(match[1]), int(match[2])) for match in map(IN_EITHER_ORDER.match, texts) if match]
    orders = {first > 12 for first, second in parts if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def _time(hour: str, minute: str, second: str | None, half: str | None) -> time:
    return time(int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour), int(minute), int(second or 0))


def convert(quantity: Quantity, unit: str | None) -> float | None:
    """The number in another unit. A bare number fits any. None where it cannot be done, as between currencies."""
    if quantity.unit is None or unit is None or _singular(quantity.unit) == _singular(unit):
        return quantity.number
    if quantity.unit in _CODES or unit in _CODES:
        return quantity.number if (quantity.unit, unit) in (("pounds", "GBP"), ("pound", "GBP")) else None
    line = _conversion(quantity.unit, unit)
    return None if line is None else float(f"{line[0] * quantity.number + line[1]:.12g}")


def _singular(unit: str) -> str:
    return unit.removesuffix("s") if len(unit) > 3 else unit


def is_unit(text: str) -> bool:
    """Whether this is a currency, or a unit of measure that can be converted."""
    return text in _CODES or text == "%" or _conversion(text, text) is not None


@lru_cache(maxsize=1024)
def _conversion(source: str, target: str) -> tuple[float, float] | None:
    """The factor and the offset. Temperatures have both."""
    units = [_pint_unit(unit) for unit in (source, target)]
    if None in units or not units[0].is_compatible_with(units[1]):
        return None
    zero, one = (_registry().Quantity(number, units[0]).to(units[1]).magnitude for number in (0.0, 1.0))
    return one - zero, zero


def _pint_unit(unit: str) -> Any:
    spelt = {"KB": "kB", "C": "°C", "F": "°F", "kph": "km/h"}.get(unit, re.sub(r"(?<=[a-z])([23])\b", r"**\1", unit))
    for spelling in (spelt, spelt.lower(), spelt.lower().removesuffix("s")):
        try:
            return _registry().Unit(spelling)
        except Exception:  # Pint's parser has no one type for text that is no unit
            continue
    return None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
