"""The span of time that a condition's value names: a moment, a day, a week, a month, a quarter, a year or a decade."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from askback.english import literals
from askback.english.literals import Meaning
from askback.query.logical_form import Grain

TODAY = "today"  # as a condition's value, so that a remembered query does not keep the day on which it was made
_DAY = 86_400
_HAS_A_DAY = re.compile(r"\d+\D+\d+\D+\d|(?<![\d-])\d\d?(?!\d)")
_YEAR = r"(?P<year>[12]\d{3})"
_LONGER = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (_YEAR, rf"q(?P<quarter>[1-4])(?: of|,)? {_YEAR}", rf"{_YEAR}[- ]q(?P<quarter>[1-4])")
]
_DECADE, _WEEK = re.compile(r"([12]\d\d0)'?s"), re.compile(r"the week of (\d{4}-\d\d-\d\d)")
_YEARLESS = re.compile(
    r"q[1-4]|(?:\d\d?(?:[a-z]{2})? (?:of )?)?[a-z]{3,9}|[a-z]{3,9} \d\d?(?:[a-z]{2})?", re.IGNORECASE
)
_DAYS = re.compile(r"(\d{4}-\d\d-\d\d) to (\d{4}-\d\d-\d\d)")


def span(text: str, meaning: Meaning = None) -> tuple[float, float] | None:
    """In seconds, from its start to just after its end. `meaning` is the text's, as a literal."""
    if isinstance(meaning, date):
        if isinstance(meaning, datetime) or text == TODAY or _HAS_A_DAY.search(text):
            return seconds(meaning), seconds(meaning) + (1 if isinstance(meaning, datetime) else _DAY)
        return _months(meaning.year, meaning.month - 1, 1)
    if match := next(filter(None, (pattern.fullmatch(text) for pattern in _LONGER)), None):
        quarter = int(match.groupdict().get("quarter", 0))
        return _months(int(match["year"]), 3 * quarter - 3, 3) if quarter else _months(int(match["year"]), 0, 12)
    if match := _DECADE.fullmatch(text):
        return _months(int(match[1]), 0, 120)
    with suppress(ValueError, OverflowError):  # no such day
        if match := _WEEK.fullmatch(text):
            start = date.fromisoformat(match[1])
            return seconds(start), seconds(start + timedelta(7))
        if match := _DAYS.fullmatch(text):
            return seconds(date.fromisoformat(match[1])), seconds(date.fromisoformat(match[2])) + _DAY
    return None


def in_year(text: str, year: int) -> tuple[float, float] | None:
    """A day, a month or a quarter that is given with no year stands for that one of any year."""
    dated = f"{text} {year}"
    return span(dated, literals.parse(dated)) if _YEARLESS.fullmatch(text) else None


def lacks_a_year(text: str) -> bool:
    return in_year(text, 2000) is not None  # a leap year


def name(moment: date, grain: Grain) -> str:
    """Of the year or the month that it falls in."""
    return moment.isoformat()[: 4 if grain == "year" else 7]


def seconds(moment: date) -> float:
    clock = 3600 * moment.hour + 60 * moment.minute + moment.second if isinstance(moment, datetime) else 0
    return float(moment.toordinal() * _DAY + clock)


def _months(year: int, skipped: int, count: int) -> tuple[float, float]:
    start, end = (seconds(date(year + months // 12, months % 12 + 1, 1)) for months in (skipped, skipped + count))
    return start, end
