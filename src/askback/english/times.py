"""Which phrases name a time."""

import re
from functools import lru_cache

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
UNITS = "second minute hour day week weekend month year decade century centuries era period season date time"

_MONTH = "(?:" + MONTHS.replace(" ", "|") + r"|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?)"
_WEEKDAY = "(?:" + WEEKDAYS.replace(" ", "|") + ")s?"
_UNIT = "(?:" + UNITS.replace(" ", "|") + ")s?"
_YEAR = r"(?:1\d{3}|20\d\d)(?:'?s)?"
_CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\.?|\d\d?:\d\d|noon|midnight)"
_DAY = (
    rf"(?:{_WEEKDAY}|weekdays|(?:{_WEEKDAY},? )?(?:the )?(?:\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?)(?: ?,? \d{{3,4}})?|\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{{2,4}})"
)
_TIME = re.compile(
    rf"(?:(?:the|early|late|mid|about|around|circa|year)[ -])*(?:{_DAY}|{_CLOCK}|{_YEAR}(?: ?(?:\W|and|to) ?\d{{2,4}})?"
    rf"|(?:{_MONTH}|spring|summer|autumn|fall|winter|morning|afternoon|evening|night)(?:,? (?:of )?{_YEAR})?"
    rf"|\d[\d,]* ?(?:bce?|ce|ad)|ad \d+|(?:\S+ ){{0,3}}{_UNIT}(?: (?:ago|later|earlier|bce?|ce|ad))?"
    r"|yesterday|today|tomorrow|tonight)",
    re.IGNORECASE,
)
_A_DAY = re.compile(rf"(?:the )?{_DAY}", re.IGNORECASE)
_AN_HOUR = re.compile(_CLOCK, re.IGNORECASE)


@lru_cache(maxsize=4096)
def is_time(text: str) -> bool:
    """True of "1858", "3 May 2020", "the late 1990s" and "last week"."""
    return len(text) < 60 and _TIME.fullmatch(text) is not None


def preposition_for(time: str) -> str:
    """In a year or month, on a day, at an hour."""
    return "on" if _A_DAY.fullmatch(time) else "at" if _AN_HOUR.match(time) else "in"
