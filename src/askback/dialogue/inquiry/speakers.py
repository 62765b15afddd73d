"""How likely each speaker is to know each sort of thing, learned from their replies to this process."""

from collections import defaultdict
from typing import Literal

Form = Literal["example", "value", "link", "direct link", "anything"]

# People find "Where was Odile born?" easier than "How are Odile and Lyon related?", and seldom know how the two ends
# of their own question are related.
PRIOR: dict[Form, float] = {"example": 0.9, "value": 0.8, "link": 0.4, "direct link": 0.1, "anything": 0.6}
PRIOR_WEIGHT = 2.0  # in replies


class Speakers:
    """A rate for each form of question, and under it one for each topic, which starts from the form's."""

    def __init__(self) -> None:
        self._replies: defaultdict[tuple[str | None, ...], float] = defaultdict(float)
        self._expected: defaultdict[tuple[str | None, ...], float] = defaultdict(float)

    def knows(self, speaker: str | None, form: Form, topic: str) -> float:
        """The chance of a reply, if there is a fact to give."""
        rate = PRIOR[form]
        for key in (speaker, form), (speaker, form, topic):
            rate = (self._replies.get(key, 0) + PRIOR_WEIGHT * rate) / (self._expected.get(key, 0) + PRIOR_WEIGHT)
        return rate

    def record(self, speaker: str | None, form: Form, topic: str, exists: float, *, replied: bool) -> None:
        """`exists` was the chance that there was a fact to give, so a long shot that misses counts for little."""
        for key in (speaker, form), (speaker, form, topic):
            self._replies[key] += replied
            self._expected[key] += exists
