"""Columns that say whether a row holds, and when."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from askback.english import literals
from askback.errors import InputError
from askback.formats import headings

ENDED = "ended"  # stands for the `until` of a row that says that it is over, but not since when

_AFFIRMING = {"holds", "label", "true", "truth", "truthvalue", "valid", "correct", "y", "class", "polarity", "exists"}
_NEGATING = {"false", "negated", "negative", "deleted", "retracted", "deprecated", "invalid", "wrong", "rejected"}
_LASTING = {"current", "active", "ongoing"}
_OVER = {"ended", "former", "expired", "inactive", "past", "historical", "obsolete", "superseded", "terminated"}
_STATUSES = {"status", "state", "rank", "validity", "verdict"}
_STRICTLY = {
    "since": r"(valid|effective)(from|since|start)|since|from",
    "until": r"(valid|effective)(to|until|end)|until|to|till",
}
_LOOSELY = {
    "since": r"start(ed)?|begin|began|from|joined",
    "until": r"end(ed)?|to|left|leave|leaving|termination|expir(y|es|ation)",
}
_ABOUT_DATES = re.compile(r"^(date|year)(of)?|(date|time|year|at|on)$")
_STILL = {"", "present", "now", "current", "ongoing", "today", "null", "none", "nan", "nat", "na"}


class Standing(NamedTuple):
    holds: bool = True
    since: str = ""
    until: str = ""


PLAIN = Standing()


@dataclass
class Qualifiers:
    """Where such columns are. A mark's function gives what its cell makes of the row."""

    marks: dict[int, Callable[[str], Standing]] = field(default_factory=dict)
    bounds: dict[str, int] = field(default_factory=dict)  # "since" and "until"
    day_first: bool | None = None

    @property
    def positions(self) -> set[int]:
        return {*self.marks, *self.bounds.values()}

    def of(self, cells: Sequence[str]) -> Standing:
        marked = [read(cells[at]) for at, read in self.marks.items() if cells[at]]
        since, until = (self._bound(cells[self.bounds[end]]) if end in self.bounds else "" for end in _STRICTLY)
        if since and until and until < since[: len(until)]:
            raise InputError(f"The row ends ({until}) before it starts ({since}).")
        return Standing(all(mark.holds for mark in marked), since, until or max((m.until for m in marked), default=""))

    def _bound(self, cell: str) -> str:
        if (bound := as_bound(cell, self.day_first)) is None:
            raise InputError(f"{cell!r:.40} is no date, or could be read in two ways. Write it as in 2024-03-05.")
        return bound


def find(header: Sequence[str], column: Callable[[int], list[str]], taken: Collection[int]) -> Qualifiers:
    """Beside a triple. A heading alone is not enough: a `label` must hold yes and no, and a `to` dates."""
    found = Qualifiers()
    free = {at: headings.plain(heading) for at, heading in enumerate(header) if at not in taken}
    for at, word in free.items():
        word = word.removeprefix("is")
        if word in _STATUSES and any(_status(cell) != PLAIN for cell in column(at)):
            found.marks[at] = _status
        elif word in _MARKS and all(_flag(cell) is not None for cell in column(at) if cell):
            found.marks[at] = _MARKS[word]
    found.bounds = find_bounds(header, column, free)
    found.day_first = literals.day_order(cell for at in found.bounds.values() for cell in column(at))
    return found


def find_bounds(header: Sequence[str], column: Callable[[int], list[str]], among: Collection[int]) -> dict[str, int]:
    bounds: dict[str, int] = {}
    for at in among:
        if (end := bound_named(header[at])) and all(as_bound(cell, True) is not None for cell in column(at)[:200]):
            bounds.setdefault(end, at)
    return bounds


def bound_named(heading: str) -> str | None:
    """Either "since" or "until", if a heading may be one."""
    word = _ABOUT_DATES.sub("", headings.plain(heading))
    return is_strict(heading) or next((end for end, loose in _LOOSELY.items() if re.fullmatch(loose, word)), None)


def is_strict(heading: str) -> str | None:
    """Which bound a heading is, if it can only be about when the row holds. A `start date` may be a project's."""
    word = headings.plain(heading)
    word = word.removesuffix("date") if word.startswith(("valid", "effective")) else word
    return next((end for end, pattern in _STRICTLY.items() if re.fullmatch(pattern, word)), None)


def as_bound(cell: str, day_first: bool | None) -> str | None:
    """A year, a month or a day in ISO form; "" for an open end; None for anything else."""
    if headings.plain(cell) in _STILL or cell.startswith(("9999", "2999", "0001")):
        return ""
    if year := re.fullmatch(r"((?:1\d|2[01])\d\d(-(0[1-9]|1[0-2]))?)(\.0)?", cell):
        return year[1]
    day = literals.parse_date(cell[:60], day_first)
    return day.isoformat()[:10] if day else None


def is_struck_out(heading: str) -> Callable[[str], bool] | None:
    """For a wide table's column that marks a whole row as deleted or untrue, the test of its cell."""
    word = headings.plain(heading).removeprefix("is")
    if word in ("deletedat", "deletedon", "deleteddate"):
        return lambda cell: bool(as_bound(cell, day_first=True))
    return {"deleted": lambda cell: _flag(cell) is True, "holds": lambda cell: _flag(cell) is False}.get(word)


def _flag(cell: str) -> bool | None:
    known = {"-1": False, "f": False, "negative": False, "t": True, "+1": True, "positive": True}
    return known.get(cell.lower(), headings.yes_or_no(cell))


def _status(cell: str) -> Standing:
    word = headings.plain(cell.rpartition("#")[2]).removesuffix("rank")
    return Standing(word not in _NEGATING | {"refuted", "incorrect"}, until=ENDED if word in _OVER else "")


def _sure(cell: str) -> bool:
    if (flag := _flag(cell)) is None:
        raise InputError(f"The row is marked {cell!r:.40}, which is neither yes nor no.")
    return flag


_MARKS: dict[str, Callable[[str], Standing]] = {
    **dict.fromkeys(_AFFIRMING, lambda cell: Standing(_sure(cell))),
    **dict.fromkeys(_NEGATING, lambda cell: Standing(not _sure(cell))),
    **dict.fromkeys(_LASTING, lambda cell: Standing(until="" if _sure(cell) else ENDED)),
    **dict.fromkeys(_OVER, lambda cell: Standing(until=ENDED if _sure(cell) else "")),
}
