"""One running server's hold on a knowledge base: its threads, its jobs and its chores."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime, timedelta
from typing import Self

from askback.errors import AskbackError, StoreError
from askback.graph import Graph, View
from askback.knowledge_base import KnowledgeBase
from askback.search import NameSearch
from askback.server.activity import Activity
from askback.server.answerers import Answerers
from askback.server.jobs import Jobs
from askback.server.metrics import Metrics
from askback.server.tokens import Tokens

JOBS, ACTIVITY = "jobs", "activity"
CHORE_SECONDS = 2
TALKING = 4  # queues, so that a turn which waits to write holds up few other conversations
TRAINING_PAUSES = {"done": timedelta(seconds=30), "failed": timedelta(minutes=30)}

log = logging.getLogger("askback")


class Indexes:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.search = graph, NameSearch(graph)


class Service:
    """A queue for each sort of request, first come, first served, so that none waits behind a slower sort.

    `door` reads only documents: tokens, health and the progress of jobs are answered whatever else is going on.
    """

    def __init__(self, location: str, *, is_local: bool, train: bool, workers: int, examples: Sequence[str]) -> None:
        self.is_local, self.examples, self._trains = is_local, list(examples), train
        self.metrics = Metrics()
        self._indexes: Indexes | None = None
        self._began = datetime.now(UTC)
        self._stopping = threading.Event()
        with ExitStack() as stack:
            self.kb = stack.enter_context(KnowledgeBase(location))
            self.tokens = Tokens(self.kb)
            self.activity = Activity(self.kb.documents(ACTIVITY))
            self.jobs = Jobs(location, self.kb.documents(JOBS))
            queues = (stack.enter_context(ThreadPoolExecutor(1)) for _ in range(5 + TALKING))
            self.reading, self.studying, self.sorting, self.writing, self.door, *self.talking = queues
            self.answerers = stack.enter_context(closing(Answerers(self.kb, self.reading, location, workers)))
            self._resources = stack.pop_all()
        self._chores = threading.Thread(target=self._do_chores)

    def __enter__(self) -> Self:
        self._chores.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self.jobs.close()
        self._chores.join()
        with self._resources, suppress(StoreError):
            self.activity.save()

    def is_open(self) -> bool:
        """Whether a request needs no token."""
        return self.is_local and not self.tokens.are_required()

    def indexes(self, view: View) -> Indexes:
        if self._indexes is None or self._indexes.graph is not view.graph:  # after an erasure
            self._indexes = Indexes(view.graph)
        return self._indexes

    def count_answer(self, status: str) -> None:
        self.activity.count(status)
        self.metrics.answers.labels(status).inc()

    def _do_chores(self) -> None:
        tidied = None
        while not self._stopping.wait(CHORE_SECONDS):
            try:
                self.jobs.save()
                self.activity.save()
                if tidied != (hour := datetime.now(UTC).hour):
                    self.jobs.drop_old()
                    self.activity.drop_old()
                    tidied = hour
                if self._trains and self.reading.submit(self.kb.needs_training).result() and self._may_train():
                    self.jobs.submit("train", self.jobs.order("train"), None)
            except AskbackError:
                continue  # requests report an outage, and the next round makes up for this one
            except Exception:
                log.exception("The server's background work failed.")

    def _may_train(self) -> bool:
        """Not while any server on this base is loading or training, nor straight after a training."""
        jobs = self.jobs.all()
        if not all(job.is_over for job in jobs):
            return False
        last = next((job for job in jobs if job.kind == "train" and job.updated > self._began), None)
        return last is None or datetime.now(UTC) - last.updated > TRAINING_PAUSES[last.state]
