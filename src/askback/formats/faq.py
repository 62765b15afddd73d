"""A question with its answer, as a FAQ keeps it and as the ledger stores it."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from askback import limits
from askback.entries import Entry

_FROM_THE_GRAPH = "wording"  # in format 1, this word alone was the third text


class Pair(NamedTuple):
    question: str
    answers: tuple[str, ...]
    topic: str = ""  # the heading or the product that it stands under: what "it" is in "Is it dishwasher safe?"
    alternatives: tuple[str, ...] = ()  # other wordings of the question

    @classmethod
    def checked(
        cls,
        question: object,
        answers: Sequence[object],
        topic: str = "",
        alternatives: Sequence[object] = (),
        of: str = "",
    ) -> Self:
        """Within the limits, stripped, and with no repeats. `of` says which pair it is, in a message."""

        def checked(texts: Sequence[object], what: str, limit: int) -> tuple[str, ...]:
            return tuple(dict.fromkeys(limits.check_text(text, what + of, limit).strip() for text in texts))

        first, *others = checked([question, *alternatives], "question", limits.QUESTION_CHARACTERS)
        topic = checked([topic], "topic", limits.QUESTION_CHARACTERS)[0] if topic.strip() else ""
        return cls(first, checked(answers or [""], "answer", limits.TEXT_CHARACTERS), topic, tuple(others))

    @classmethod
    def of(cls, entry: Entry) -> Self:
        details = _details(entry)
        answers, alternatives = json.loads(entry.second), details.get("alternatives", ())
        return cls(entry.first, tuple(answers), details.get("topic", ""), tuple(alternatives))

    @property
    def label(self) -> str:
        """The question, as it can be understood out of its place."""
        return f"{self.topic}: {self.question}" if self.topic else self.question

    @property
    def wordings(self) -> list[str]:
        """The ways in which it is asked."""
        return list(dict.fromkeys([self.question, *self.alternatives, self.label]))

    def texts(self, *, is_from_the_graph: bool = False) -> tuple[str, str, str]:
        """The three texts of its entry."""
        details = {"topic": self.topic, "alternatives": self.alternatives, _FROM_THE_GRAPH: is_from_the_graph}
        details = {name: value for name, value in details.items() if value}
        return self.question, _as_json(self.answers), _as_json(details) if details else ""


def is_from_the_graph(entry: Entry) -> bool:
    """Whether a pair only taught a wording, for facts that were already there."""
    return entry.third == _FROM_THE_GRAPH or _FROM_THE_GRAPH in _details(entry)


def _details(entry: Entry) -> dict[str, Any]:
    return json.loads(entry.third) if entry.third.startswith("{") else {}


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
