"""Long work: each job waits its turn, runs in a process of its own, and is recorded where every server can see it."""

import json
import secrets
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import IO, Any, Literal

from pydantic import BaseModel, Field

from askback.errors import StoreError
from askback.ledger.sql import Documents
from askback.server import processes

Kind = Literal["load", "train", "evaluate"]

KEPT = 50
SILENCE = timedelta(seconds=120)  # after which a job's server is taken for dead
INTERRUPTED = "The job was stopped before it could report. Its change was stored whole or not at all: run it again."


class Job(BaseModel):
    id: str
    kind: Kind
    name: str = Field(description="The uploaded file's name, or else empty.")
    speaker: str | None
    state: Literal["queued", "running", "done", "failed"] = "queued"
    stage: str = ""
    progress: float = Field(default=0, description="How far the stage has come, from 0 to 1.")
    text: str = Field(default="", description="The result in words, or why the job failed.")
    result: dict[str, Any] | None = None
    needs_reload: bool = Field(
        default=False, description="Upload the file again with `reload` set to replace or append."
    )
    option: str | None = Field(default=None, description="The option of the upload that may get a failed one loaded.")
    rejected: list[dict[str, Any]] = Field(default=[], description="The bad rows that failed a load: `line`, `reason`.")
    created: datetime
    updated: datetime

    @property
    def is_over(self) -> bool:
        return self.state in ("done", "failed")


class Jobs:
    def __init__(self, location: str, documents: Documents) -> None:
        self._location, self._documents = location, documents
        self._own: dict[str, Job] = {}  # until each one's end has been saved
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._saving = threading.Lock()
        self._closed = False
        self._loading, self._learning = ThreadPoolExecutor(1), ThreadPoolExecutor(1)  # no load waits for a training

    def order(self, kind: Kind, **options: Any) -> IO[bytes]:
        """A nameless file that holds a job's order. An upload's bytes are written after it."""
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the job closes it)
        file.write(json.dumps({"location": self._location, "kind": kind, "options": options}).encode() + b"\n")
        return file

    def submit(self, kind: Kind, order: IO[bytes], speaker: str | None, name: str = "") -> Job:
        now = datetime.now(UTC)
        job = Job(id=secrets.token_hex(16), kind=kind, name=name, speaker=speaker, created=now, updated=now)
        self._documents.put(job.id, job.model_dump(mode="json"))
        self._own[job.id] = job
        (self._loading if kind == "load" else self._learning).submit(self._run, job.id, order)
        return job

    def all(self) -> list[Job]:
        """Newest first."""
        own = dict(self._own)
        others = [_unless_silent(Job(**job)) for id, job in self._documents.items() if id not in own]
        return sorted([*own.values(), *others], key=lambda job: job.created, reverse=True)

    def save(self) -> None:
        """Record the progress of this server's jobs, which also shows that it is alive."""
        with self._saving:
            for id, job in list(self._own.items()):
                self._documents.put(id, job.model_copy(update={"updated": datetime.now(UTC)}).model_dump(mode="json"))
                if job.is_over:
                    del self._own[id]

    def drop_old(self) -> None:
        for job in self.all()[KEPT:]:
            if job.is_over:
                self._documents.delete(job.id)

    def close(self) -> None:
        self._closed = True
        for process in list(self._processes):
            processes.stop(process)
        self._loading.shutdown()
        self._learning.shutdown()

    def _run(self, id: str, order: IO[bytes]) -> None:
        job = self._own[id].model_copy(update={"state": "running", "stage": "Starting"})
        try:
            if not self._closed:
                self._own[id] = job
                job = self._follow(job, order)
        finally:
            order.close()
            self._own[id] = job if job.is_over else _interrupted(job)
            with suppress(StoreError):  # the next `save` will
                self.save()

    def _follow(self, job: Job, order: IO[bytes]) -> Job:
        order.seek(0)
        with processes.start("askback.server.worker", order) as process:
            self._processes.add(process)
            if self._closed:
                processes.stop(process)
            for line in process.stdout or ():
                job = job.model_copy(update=json.loads(line) | {"updated": datetime.now(UTC)})
                if not job.is_over:
                    self._own[job.id] = job
        self._processes.discard(process)
        return job


def _unless_silent(job: Job) -> Job:
    return job if job.is_over or datetime.now(UTC) - job.updated < SILENCE else _interrupted(job)


def _interrupted(job: Job) -> Job:
    return job.model_copy(update={"state": "failed", "text": INTERRUPTED})
