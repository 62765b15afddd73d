"""Answers from what was taught: the same question, a rewording of it, or any part of a statement."""

from dataclasses import dataclass, field

from askback.entries import Entry
from askback.graph import View
from askback.grounding.context import Choice, Context
from askback.language import phrasing
from askback.teaching.lessons import IsName
from askback.teaching.memory import Memory
from askback.values import Answer, Evidence


@dataclass(frozen=True)
class Recall:
    answers: list[Answer] = field(default_factory=list)  # sure ones, best first
    exact: bool = False  # this very question was taught, or is a remembered rewording of one
    entries: list[int] = field(default_factory=list)  # the pair or text behind each answer
    choice: Choice | None = None  # close, but not surely the same


class Recalling:
    def __init__(self, memory: Memory, view: View, context: Context, is_name: IsName) -> None:
        self._memory = memory
        self._view = view
        self._context = context

    def recall(self, question: str) -> Recall:
        pair = self._memory.pair_meant(self._context.chosen.get(question) or question, self._context.speaker)
        if pair and (answer := self._answer(pair)):
            return Recall([answer], True, [pair.sequence])
        return Recall()

    def _answer(self, pair: Entry) -> Answer | None:
        answers = self._memory.standing_answers(self._view, pair)
        evidence = Evidence("pair", pair.first, source=self._memory.source_of(pair))
        return Answer("known", phrasing.join(answers), answers[0], answers, 1.0, [evidence]) if answers else None
