"""The public handle on a conversation. Each turn holds the knowledge base still; between turns it is free."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from askback.dialogue import questioning
from askback.dialogue.parts import Parts
from askback.dialogue.state import State
from askback.dialogue.turn import Turn
from askback.graph import When, periods
from askback.values import Answer, Question, Reply


class Conversation:
    def __init__(self, reading: Callable[[], AbstractContextManager[Parts]], state: State) -> None:
        self._reading = reading
        self._state = state

    @property
    def state(self) -> dict[str, Any]:
        """As JSON's types, for `kb.conversation(state=...)` to resume."""
        return self._state.to_json()

    def say(self, text: str) -> Reply:
        """One turn of English: a question, a statement or a reply."""
        return self._turn(Turn.say, text)

    def ask(self, question: Any, *, as_of: When = None) -> Reply:
        """English, or a triple with `None` for blanks. It is never taken for a statement."""
        when = periods.bound(as_of, "as_of")
        return self._turn(lambda turn, said: turn.ask(said, when), question)

    def reply(self, response: Any) -> Reply:
        """To the question just asked: triples, English, `True` or `False`, or anything empty for "I don't know"."""
        return self._turn(Turn.reply, response)

    def other_readings(self) -> list[str]:
        """What else the last question may have meant, the likeliest first. It takes no turn."""
        with self._reading() as parts:
            choice = questioning.other_readings(parts, self._state)
        return list(choice.options) if choice else []

    def read_as(self, reading: str) -> Reply:
        """Answer the last question by one of its `other_readings`, which is remembered for that wording."""
        return self._turn(Turn.read_as, reading)

    def consult(self, question: Any, user: Callable[[Question], Any] | None, as_of: When = None) -> Answer:
        """Ask, and put each question back to `user`, until there is an answer or no more may be asked."""
        self._state.chatty = False
        reply = self.ask(question, as_of=as_of)
        answer = reply.answer or Answer("unknown", reply.text)
        if user is None:
            return answer
        for _ in range(self._state.max_questions):
            if reply.question is None:
                break
            reply = self.reply(user(reply.question))
            answer = reply.answer or answer
        return replace(answer, questions=[reply.question] if reply.question else [])

    def _turn(self, take: Callable[[Turn, Any], Reply], said: Any) -> Reply:
        waiting = self._state.waiting
        try:
            with self._reading() as parts:
                return take(Turn(parts, self._state), said)
        except BaseException:
            self._state.waiting = waiting  # a refused reply can be given again
            raise
