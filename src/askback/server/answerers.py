"""More cores for questions. While questions queue, the server starts processes that answer some of them.

Each opens the knowledge base and follows its ledger as any other process does, so it gives the same answers.
They are reached by a bare pipe: a process pool (loky) costs seven times as much a question, a tenth of the whole.
"""

import asyncio
import gc
import json
import subprocess
import sys
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from threadpoolctl import threadpool_limits

from askback.errors import AskbackError
from askback.knowledge_base import KnowledgeBase
from askback.server import processes
from askback.server.replies import Answer
from askback.values import Speaker

CROWD = 4  # questions for each process, past which another is started
IN_HAND = 3  # questions that each is given at a time. The rest wait in one queue, so a slow one holds up few
IDLE_SECONDS = 600  # with no crowd, after which they end and give their memory back

Asking = dict[str, Any]  # the arguments of `KnowledgeBase.ask`


def answer(kb: KnowledgeBase, asking: Asking) -> str:
    """The answer's status, a space, and the answer as JSON."""
    speaker = asking["speaker"] and Speaker(*asking["speaker"])
    found = kb.ask(
        asking["question"],
        None,
        asking["max_questions"],
        asking["confidence"],
        speaker=speaker,
        as_of=asking.get("as_of"),
    )
    return f"{found.status} {Answer.of(found, speaker).model_dump_json()}"


class Answerer:
    """Answers from the server's own knowledge base."""

    def __init__(self, kb: KnowledgeBase, thread: Executor) -> None:
        self.kb, self.thread = kb, thread

    def submit(self, asking: Asking) -> Future[str]:
        return self.thread.submit(answer, self.kb, asking)


class Child(Answerer):
    """Answers in another process. What it cannot answer, the server does, and so finds out why.

    One thread sends and another receives, so that the next question is in the pipe before the last is answered.
    """

    def __init__(self, kb: KnowledgeBase, location: str) -> None:
        super().__init__(kb, ThreadPoolExecutor(1))
        self.process, self._sender = processes.start(__name__, subprocess.PIPE), ThreadPoolExecutor(1)
        self._sender.submit(self._send, location)
        self.started = self.thread.submit(self._receive)

    def submit(self, asking: Asking) -> Future[str]:
        self._sender.submit(self._send, asking)
        return self.thread.submit(lambda: self._receive() or answer(self.kb, asking))

    def close(self) -> None:
        processes.stop(self.process)
        self.thread.submit(self._sender.shutdown)
        self.thread.submit(self.process.communicate)
        self.thread.shutdown(wait=False)

    def _send(self, order: Any) -> None:
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.write(json.dumps(order).encode() + b"\n")
            self.process.stdin.flush()

    def _receive(self) -> str:
        assert self.process.stdout
        line = self.process.stdout.readline()
        return line[:-1].decode() if line.endswith(b"\n") else ""


class Answerers:
    """Used only from the event loop."""

    def __init__(self, kb: KnowledgeBase, thread: Executor, location: str, most: int) -> None:
        self._own, self._location, self._most = Answerer(kb, thread), location, most
        self._children: list[Child] = []
        self._crowded_at, self._asked = 0.0, 0
        self._free: asyncio.Queue[Answerer] = asyncio.Queue()  # each once for every question that it has room for
        self._admit(self._own)

    @property
    def ready(self) -> list[Answerer]:
        return [self._own, *(child for child in self._children if child.started.done())]

    async def answer(self, asking: Asking) -> str:
        for child in [child for child in self._children if child.process.poll() is not None]:
            self._children.remove(child)
            child.close()
        if self._asked >= CROWD * len(self.ready):
            self._relieve()
        self._asked += 1
        try:
            while (answerer := await self._free.get()) not in self.ready:
                pass  # it has ended
            answered = asyncio.wrap_future(answerer.submit(asking))
            answered.add_done_callback(lambda _: self._free.put_nowait(answerer))
            return await asyncio.shield(answered)  # never cancelled, or a child's reply would go to the next asker
        finally:
            self._asked -= 1

    def close(self) -> None:
        while self._children:
            self._children.pop().close()

    def _admit(self, answerer: Answerer) -> None:
        for _ in range(IN_HAND):
            self._free.put_nowait(answerer)

    def _relieve(self) -> None:
        self._crowded_at = time.monotonic()
        if len(self.ready) == 1 + len(self._children) < self._most:
            self._children.append(child := Child(self._own.kb, self._location))
            asyncio.wrap_future(child.started).add_done_callback(lambda _: self._admit(child))
            self._close_when_idle()

    def _close_when_idle(self) -> None:
        if (left := self._crowded_at + IDLE_SECONDS - time.monotonic()) > 0:
            asyncio.get_running_loop().call_later(left, self._close_when_idle)
        else:
            self.close()


def main() -> None:
    """The first line in is the location, and each later one a question. An empty line out means "not answered"."""
    with processes.line_to_server() as server, KnowledgeBase(json.loads(input()), create=False) as kb:
        threadpool_limits(1)
        kb.needs_training()  # loads the model
        gc.freeze()
        print(file=server)
        for line in sys.stdin:
            try:
                print(answer(kb, json.loads(line)), file=server)
            except AskbackError:
                print(file=server)


if __name__ == "__main__":
    main()
