"""When a fact holds. A bound is ISO 8601 text, as precise as it was given; a moment is seconds since 1970."""

import calendar
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import NamedTuple

from askback.errors import InputError

When = date | datetime | str | int | None  # a number is a year

DAY = 86_400
_CALENDAR = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)


def bound(when: When, what: str = "time") -> str | None:
    """As it is stored. A time of day with no zone is this machine's."""
    if when is None:
        return None
    text = when.isoformat() if isinstance(when, date) else str(when).strip()
    try:
        if not _CALENDAR.fullmatch(text):
            moment = datetime.fromisoformat(text)
            text = (moment if moment.tzinfo else moment.astimezone()).isoformat()
        span(text)
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f"`{what}` must be a date or a time, such as 2024, 2024-03, 2024-03-05 or 2024-03-05T14:30, "
            f"not {when!r:.40}."
        ) from None
    return text


@lru_cache(maxsize=4096)
def span(text: str) -> tuple[float, float]:
    """The moments at which a year, month or day (in UTC) begins and ends. For a time of day they are the same."""
    if not (parts := _CALENDAR.fullmatch(text)):
        moment = datetime.fromisoformat(text).timestamp()
        return moment, moment
    year, month, day = (int(part or 1) for part in parts.groups())
    start = datetime(year, month, day, tzinfo=UTC).timestamp()
    days = 1 if parts[3] else calendar.monthrange(year, month)[1] if parts[2] else 365 + calendar.isleap(year)
    return start, start + days * DAY


def first_moment(when: When, what: str) -> float | None:
    return None if (text := bound(when, what)) is None else span(text)[0]


def last_moment(when: When, what: str) -> float | None:
    if (text := bound(when, what)) is None:
        return None
    start, end = span(text)
    return max(start, end - 1e-3)


def text_of(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat()


@dataclass(frozen=True, slots=True)
class Period:
    """From the start of `since` to the start of `until`, or to its end where `since` lies within it."""

    since: str | None = None
    until: str | None = None
    start: float = field(init=False, repr=False, compare=False)
    end: float = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        start = span(self.since)[0] if self.since else -math.inf
        earliest, latest = span(self.until) if self.until else (math.inf, math.inf)
        object.__setattr__(self, "start", start)
        object.__setattr__(self, "end", earliest if earliest > start else latest)

    def __contains__(self, moment: float) -> bool:
        return self.start <= moment < self.end

    def overlaps(self, other: "Period") -> bool:
        return self.start < other.end and other.start < self.end


ALWAYS = Period()


class Timeline(NamedTuple):
    """What a run of assertions says of one fact. Once it has a period, it is taken not to hold outside them."""

    periods: tuple[Period, ...] = ()
    denials: tuple[Period, ...] = ()  # only where it has no period

    @classmethod
    def of(cls, assertions: Iterable[tuple[bool, Period, float]]) -> "Timeline":
        """From whether each holds, for what period, and when it was said. Each overrides those before it."""
        timeline = UNSAID
        for holds, period, said in assertions:
            timeline = timeline._told(period, said) if holds else timeline._denied(period)
        return timeline

    @property
    def is_dated(self) -> bool:
        return any(period.since or period.until for period in self.periods + self.denials)

    def holds(self, moment: float) -> bool | None:
        if self.periods:
            return any(moment in period for period in self.periods)
        return False if any(moment in period for period in self.denials) else None

    def changes(self) -> list[float]:
        periods = self.periods + self.denials
        return [moment for period in periods for moment in (period.start, period.end) if math.isfinite(moment)]

    def _told(self, new: Period, said: float) -> "Timeline":
        if not self.periods:
            return Timeline((new,))
        if new == ALWAYS:  # it says only that the fact held when it was said
            if self.holds(said):
                return self
            new = Period(text_of(said), next((period.until for period in self.periods if period.start > said), None))
        elif new.since is None and (ended := [period for period in self.periods if period.overlaps(new)]):
            new = Period(ended[-1].since, new.until)
        kept = (period for period in self.periods if not period.overlaps(new))
        return Timeline(tuple(sorted([*kept, new], key=lambda period: period.start)))

    def _denied(self, gap: Period) -> "Timeline":
        kept = []
        for period in self.periods:
            if not period.overlaps(gap):
                kept.append(period)
                continue
            if period.start < gap.start:
                kept.append(Period(period.since, gap.since))
            if gap.end < period.end:
                kept.append(
                    Period(gap.until if span(gap.until or "")[0] == gap.end else text_of(gap.end), period.until)
                )
        if kept:
            return Timeline(tuple(kept))
        return Timeline((), (ALWAYS,) if gap == ALWAYS or ALWAYS in self.denials else (*self.denials, gap))


UNSAID = Timeline()
