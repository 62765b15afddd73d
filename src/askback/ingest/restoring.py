"""Replaying a backup with its own origins. A write that is already here is skipped, so twice is as once."""

from array import array
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterable
from datetime import UTC, datetime

from askback.entries import Kind, Origin, Row
from askback.errors import InputError
from askback.formats.backup import Backup
from askback.ledger import Draft
from askback.ledger.sql.deletion import ERASED

_DEPENDANTS = (Kind.RETRACTION, Kind.PERIOD)


def restore(draft: Draft, backup: Backup) -> None:
    if backup.exact_names and not draft.ledger.exact_names:
        if draft.sequence:
            raise InputError("The backup is of a base with exact names, and this is not one. Load it into a new base.")
        draft.use_exact_names()
    present, numbers, erased = _Present(draft), _Renumbering(), 0
    for origin, entries in backup.writes():
        if (own := present.take(origin)) is not None:
            erased += _match(entries, own, numbers, draft)
            continue
        draft.begin(origin)
        for sequence, kind, first, second, third, about in entries:
            about = about and numbers.get(about)
            if about or kind not in _DEPENDANTS:
                numbers.add(sequence, draft.add(kind, first, second, third, about))
    if erased:
        draft.report.remarks.append(f"{erased:,} entries that have been erased here since were not restored.")


def _match(entries: Iterable[Row], own: Iterable[Row], numbers: "_Renumbering", draft: Draft) -> int:
    """Pair a write's entries with those here, which are in the same order. Counts those that have no pair."""
    own, missing = iter(own), 0
    passed: defaultdict[int, deque[int]] = defaultdict(deque)  # empty, unless either side has erased some
    for entry in entries:
        wanted = hash(entry[1:5])
        while wanted not in passed and (other := next(own, None)):
            passed[hash(other[1:5])].append(other[0])
        if wanted not in passed:
            missing += 1
            continue
        numbers.add(entry[0], passed[wanted].popleft())
        draft.report.already_known += entry[1] <= Kind.DENIED
        if not passed[wanted]:
            del passed[wanted]
    return missing


class _Present:
    """The base's writes, known by their time: erasing may have changed their speakers and sources."""

    def __init__(self, draft: Draft) -> None:
        self._ledger = draft.ledger
        self._by_time: defaultdict[datetime, list[tuple[Origin, int, int]]] = defaultdict(list)
        origins = draft.ledger.origins(0, draft.start - 1)
        for (start, origin), end in zip(origins, [*(start for start, _ in origins[1:]), draft.start], strict=False):
            self._by_time[_time(origin)].append((origin, start, end))

    def take(self, origin: Origin) -> Iterable[Row] | None:
        """The entries of the next write with this origin that has not been taken yet."""
        writes = self._by_time.get(_time(origin), [])
        same = (write for write in writes if write[0][1:4] == origin[1:4])
        renamed = (write for write in writes if _is_renamed(write[0]) or _is_renamed(origin))
        if (write := next(same, None) or next(renamed, None)) is None:
            return None
        writes.remove(write)
        return (entry for _, piece in self._ledger.pieces(write[1] - 1, write[2] - 1) for entry in piece.entries)


class _Renumbering:
    """From the backup's sequences, which rise, to the base's. A dictionary of millions would be ten times the size."""

    def __init__(self) -> None:
        self._old, self._new = array("q"), array("q")

    def add(self, old: int, new: int) -> None:
        self._old.append(old)
        self._new.append(new)

    def get(self, old: int) -> int | None:
        place = bisect_left(self._old, old)
        return self._new[place] if place < len(self._old) and self._old[place] == old else None


def _time(origin: Origin) -> datetime:
    return datetime.fromtimestamp(origin.time, UTC)


def _is_renamed(origin: Origin) -> bool:
    return any(name and name.startswith(ERASED) for name in (origin.speaker, origin.source))
