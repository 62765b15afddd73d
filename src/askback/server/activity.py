"""How many questions were known, quoted, inferred and unknown, by day."""

import secrets
import threading
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta

from askback.ledger.sql import Documents

DAYS_KEPT = 366


class Activity:
    """Each run of a server writes only its own documents, so none needs a lock on another's."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._run = secrets.token_hex(8)
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._unsaved: set[str] = set()
        self._lock = threading.Lock()

    def count(self, status: str) -> None:
        key = f"{_today()} {self._run}"
        with self._lock:
            self._counts[key][status] += 1
            self._unsaved.add(key)

    def save(self) -> None:
        for key in list(self._unsaved):
            counts = self._own()[key]
            self._documents.put(key, counts)
            with self._lock:
                if counts == self._counts[key]:
                    self._unsaved.discard(key)

    def drop_old(self) -> None:
        for key, _ in self._documents.items():
            if key < str(_today() - timedelta(DAYS_KEPT)):
                self._documents.delete(key)

    def by_day(self, days: int) -> dict[date, Counter[str]]:
        """The last `days`, oldest first."""
        totals: dict[date, Counter[str]] = {_today() - timedelta(ago): Counter() for ago in reversed(range(days))}
        for key, counts in (dict(self._documents.items()) | self._own()).items():
            totals.get(date.fromisoformat(key.split()[0]), Counter()).update(counts)
        return totals

    def _own(self) -> dict[str, Counter[str]]:
        with self._lock:
            return {key: counts.copy() for key, counts in self._counts.items()}


def _today() -> date:
    return datetime.now(UTC).date()
