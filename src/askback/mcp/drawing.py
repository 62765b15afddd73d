"""Draws facts from an agent's observations between its calls, so that a write never waits for the parser."""

import logging
import threading
from collections import deque
from collections.abc import Iterable

from askback.errors import AskbackError
from askback.ingest import observations
from askback.mcp.agent import Agent

IDLE = 0.25  # seconds with no new observation, after which the waiting ones are read

log = logging.getLogger("askback")


class Drawing:
    """It begins with those that an earlier server may have left unread."""

    def __init__(self, agent: Agent) -> None:
        self._kb = agent.kb
        with agent.kb.parts() as parts:
            self._waiting = deque(parts.prose.sentences.unread_observations(agent.name))
        self._reading, self._news, self._is_closed = threading.Lock(), threading.Event(), False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def add(self, sentences: Iterable[int]) -> None:
        self._waiting.extend(sentences)
        self._news.set()

    def finish(self) -> None:
        while self._draw_one():
            pass

    def close(self) -> None:
        self._is_closed = True
        self._news.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._is_closed:
            if self._news.wait(IDLE if self._waiting else None):
                self._news.clear()
                continue
            while not self._news.is_set() and self._draw_one():
                pass

    def _draw_one(self) -> bool:
        with self._reading:
            if not self._waiting:
                return False
            try:
                with self._kb.parts() as parts:
                    sentence = self._waiting.popleft()
                observations.draw(parts.prose, parts.records, sentence)
            except AskbackError as error:
                log.warning("No fact was read from %d observations. %s", len(self._waiting) + 1, error)
                self._waiting.clear()
            return True
