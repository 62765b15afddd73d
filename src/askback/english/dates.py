"""Dates as people say them, resolved against the day on which they were said."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from askback.english.times import MONTHS, WEEKDAYS

_MONTHS, _WEEKDAYS = MONTHS.split(), WEEKDAYS.split()
_DAYS_AHEAD = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_DAYS_AHEAD |= {"the day before yesterday": -2, "the day after tomorrow": 2}
_COUNTS = dict(zip("a one two three four five six seven eight nine ten".split(), [1, *range(1, 11)], strict=True))  # noqa: SIM905
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _MONTHS)
_UNIT = "day|week|month|year"
_COUNT = rf"\d{{1,3}}|{'|'.join(_COUNTS)}"

RELATIVE = re.compile(
    rf"(?<!the )\b(?:(?P<day>{'|'.join(_DAYS_AHEAD)})"
    rf"|(?P<side>last|this|next) (?P<unit>{'|'.join([*_MONTHS, *_WEEKDAYS])}|week|month|year)"
    rf"|(?P<count>{_COUNT}) (?P<units>{_UNIT})s? ago)\b",
    re.IGNORECASE,
)
WRITTEN_OUT = rf"(?i:{RELATIVE.pattern})(?: \([^)]*\))?"  # "tomorrow (Sunday 3 January 2027)"
_SHORT_DAY = re.compile(r"\b(?:(?i:mon|tues?|weds|thur?s?|fri)|Wed|Sat(?! [a-z]{2,3} the)|Sun(?= *[-:\d]))\b(?![.@]\w)")
_STATED = re.compile(
    r"(?:(?P<iso>\d{4}-\d\d-\d\d)|(?:[a-z]+day,? )?(?:the )?(?:(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?"
    rf"(?P<month>{_MONTH})(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?"
    r"(?:,? (?P<of_year>[12]\d{3}))?|(?P<year>[12]\d{3}))",
    re.IGNORECASE,
)


class Span(NamedTuple):
    """A day, a week, a month or a year. `end` is the day after its last."""

    start: date
    end: date

    @property
    def iso(self) -> str:
        """Its start, no more precise than it is: "2021", "2021-03" or "2021-03-05"."""
        days = (self.end - self.start).days
        return self.start.isoformat()[: 4 if days > 31 else 7 if days > 7 else 10]

    def __str__(self) -> str:
        days, start = (self.end - self.start).days, self.start
        month = f"{_MONTHS[start.month - 1].title()} {start.year}"
        if days == 1:
            return f"{_WEEKDAYS[start.weekday()].title()} {start.day} {month}"
        return f"the week of {start.day} {month}" if days == 7 else month if days <= 31 else str(start.year)


def with_days_in_full(text: str) -> str:
    """ "thurs" is "Thursday". The short forms that are also words count only with a capital."""
    return _SHORT_DAY.sub(lambda match: next(day for day in _WEEKDAYS if day[:3] == match[0][:3].lower()).title(), text)


def span_of(phrase: str, today: date, *, ahead: bool = False) -> Span | None:
    """The time that a whole phrase names. With no year, it is the last such time or, if `ahead`, the next."""
    try:
        if relative := RELATIVE.fullmatch(phrase):
            return _relative(relative, today)
        stated = _STATED.fullmatch(phrase)
        return _stated(stated, today, ahead) if stated else None
    except (ValueError, OverflowError):  # "31 February"
        return None


def spoken(iso: str) -> str:
    """ "2021-03" is "March 2021". A time of day is left out."""
    year, *rest = map(int, iso[:10].split("-"))
    return " ".join([*map(str, rest[1:]), *(_MONTHS[month - 1].title() for month in rest[:1]), str(year)])


def _relative(match: re.Match[str], today: date) -> Span:
    if match["day"]:
        return _moved("day", today, _DAYS_AHEAD[match["day"].lower()])
    if match["count"]:
        return _moved(match["units"].lower(), today, -(_COUNTS.get(match["count"].lower()) or int(match["count"])))
    unit, step = match["unit"].lower(), ("last", "this", "next").index(match["side"].lower()) - 1
    if unit in _WEEKDAYS:
        return _moved("day", today, _distance(_WEEKDAYS.index(unit) - today.weekday(), 7, step))
    if unit in _MONTHS:
        months = _MONTHS.index(unit) + 1 - today.month
        return _moved("month", today, _distance(months, 12, step) if step else months)
    return _moved(unit, today, step)


def _distance(difference: int, cycle: int, step: int) -> int:
    """To the last or the next such day or month. "This Friday" may be today."""
    ahead = difference % cycle
    return ahead - cycle if step < 0 else ahead or cycle * step


def _moved(unit: str, today: date, steps: int) -> Span:
    if unit == "year":
        return Span(date(today.year + steps, 1, 1), date(today.year + steps + 1, 1, 1))
    if unit == "month":
        first = today.year * 12 + today.month - 1 + steps
        return Span(*(date(month // 12, month % 12 + 1, 1) for month in (first, first + 1)))
    length = 7 if unit == "week" else 1
    start = today + timedelta(steps * length - today.weekday() * (unit == "week"))
    return Span(start, start + timedelta(length))


def _stated(match: re.Match[str], today: date, ahead: bool) -> Span:
    if match["iso"]:
        return _moved("day", date.fromisoformat(match["iso"]), 0)
    if match["year"]:
        return _moved("year", date(int(match["year"]), 1, 1), 0)
    month = [name[:3] for name in _MONTHS].index(match["month"][:3].lower()) + 1
    day = int(match["before"] or match["after"] or 0)
    when, now = (month, day or today.day), (today.month, today.day)
    year = int(match["of_year"] or today.year + (when < now if ahead else -(when > now)))
    return _moved("day" if day else "month", date(year, month, day or 1), 0)
