"""Small writes that no one waits for. They are made at once if the base is free, and else by a thread, in order."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable

from askback.errors import StoreError
from askback.ledger.sql.database import BusyError, Pause

Job = Callable[[Pause], None]

MOST = 10_000  # jobs, past which the oldest are dropped
CLOSING_SECONDS = 1

_log = logging.getLogger("askback")


class Backlog:
    def __init__(self) -> None:
        self.documents: dict[tuple[str, str], str] = {}  # as JSON, by collection and key, until each is stored
        self._jobs: deque[Job] = deque(maxlen=MOST)
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def do(self, job: Job, *, at_once: bool = True) -> None:
        if at_once and self._thread is None and _attempt(job, None):
            return
        with self._lock:
            self._jobs.append(job)
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, daemon=True)
                self._thread.start()

    def close(self) -> None:
        if thread := self._thread:
            thread.join(CLOSING_SECONDS)
            if thread.is_alive():
                _log.warning(
                    "Another program is writing, so the latest open questions and conversations were not kept."
                )
                self._jobs.clear()

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._jobs:
                    self._thread = None
                    return
                job = self._jobs.popleft()
            _attempt(job, time.sleep)


def _attempt(job: Job, pause: Pause) -> bool:
    """False if it is worth trying again."""
    try:
        job(pause)
    except StoreError as error:  # a base that is read-only or out of reach still answers
        return not isinstance(error, BusyError)
    return True
