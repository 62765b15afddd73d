"""Numbers, dates, and yes and no, which the graph holds as text."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from askback.english.times import MONTHS, is_time

Sort = Literal["time", "number", "thing"]

YES_OR_NO = dict.fromkeys(["yes", "y", "true"], True) | dict.fromkeys(["no", "n", "false"], False)

_MONTHS = [month[:3] for month in MONTHS.split()]
_SPELLED = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_MAGNITUDES = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
_UNITS = {"$": "usd", "dollar": "usd", "€": "eur", "euro": "eur", "£": "gbp", "percent": "%"}
_NUMBER = re.compile(
    r"(?P<minus>[-\u2212])?(?P<sign>[$€£¥])? ?(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+)"
    rf"(?: ?(?P<magnitude>{'|'.join(_MAGNITUDES)})\b)? ?(?P<unit>[%$€£]|[a-z°][a-z/²]*2?)?"
)
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?(?:[t ][\d:.+z-]+)?")
_SLASHED_DATE = re.compile(r"(\d\d?)[/.](\d\d?)[/.](\d{4})")
_WORDED_DATE = re.compile(
    r"(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?([a-z]{3,9})\.? (?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})"
)
_YEAR_UNITS = 10_000  # a day is year + month / 100 + day / 10,000


class Amount(NamedTuple):
    """Everything from `low` to `high`: a month is all its days."""

    low: float
    high: float
    unit: str = ""  # "date", a currency or a measure; a bare number goes with any

    def as_date(self) -> "Amount":
        """A bare number as the whole of that year."""
        return self if self.unit else Amount(self.low, self.high + 1231 / _YEAR_UNITS, "date")


def compare(first: Amount, second: Amount) -> int | None:
    """-1 or 1 if the first is surely below or above the second, and 0 if it lies within it. Otherwise None."""
    if "date" in (first.unit, second.unit):
        first, second = first.as_date(), second.as_date()
    if first.unit and second.unit and first.unit != second.unit:
        return None
    if first.high < second.low or first.low > second.high:
        return -1 if first.high < second.low else 1
    return 0 if second.low <= first.low and first.high <= second.high else None


@lru_cache(maxsize=65536)
def amount(text: str) -> Amount | None:
    first, space, rest = text.strip().lower().removeprefix("the ").removesuffix(" old").partition(" ")
    text = f"{_SPELLED.index(first) + 1}{space}{rest}" if first in _SPELLED else f"{first}{space}{rest}"
    if len(text) > 40 or not any(map(str.isdigit, text)):
        return None
    if date := _date(text):
        return date
    if not (number := _NUMBER.fullmatch(text)):
        return None
    value = float(number["digits"].replace(",", "")) * _MAGNITUDES.get(number["magnitude"], 1)
    unit = number["sign"] or number["unit"] or ""
    unit = unit.removesuffix("s") if len(unit) > 2 else unit
    value = -value if number["minus"] or unit in ("bc", "bce") else value
    return Amount(value, value, "" if unit in ("bc", "bce", "ad", "ce") else _UNITS.get(unit, unit))


def sort_of(text: str) -> Sort:
    found = amount(text)
    if is_time(text) or (found and found.unit == "date"):
        return "time"
    return "number" if found and not text[0].isalpha() else "thing"


def _date(text: str) -> Amount | None:
    if found := _ISO_DATE.fullmatch(text):
        return _days(int(found[1]), int(found[2]), int(found[3] or 0))
    if found := _SLASHED_DATE.fullmatch(text):
        first, second, year = map(int, found.groups())
        if first == second or max(first, second) > 12:
            return _days(year, min(first, second), max(first, second))
        return Amount(year, year).as_date()  # the day and the month cannot be told apart
    if (found := _WORDED_DATE.fullmatch(text)) and found[2][:3] in _MONTHS and is_time(text):
        return _days(int(found[4]), _MONTHS.index(found[2][:3]) + 1, int(found[1] or found[3] or 0))
    if found := re.fullmatch(r"(\d{3}0)'?s", text):
        return Amount(int(found[1]), int(found[1]) + 9).as_date()
    return None


def _days(year: int, month: int, day: int) -> Amount:
    first, last = (year + (100 * month + end) / _YEAR_UNITS for end in (day or 1, day or 31))
    return Amount(first, last, "date")
