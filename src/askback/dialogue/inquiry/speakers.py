"""How likely each speaker is to know each sort of thing, learned from their replies to this process."""

from typing import Literal

from askback.values import Speaker

Form = Literal["example", "value", "link", "direct link", "anything", "own question"]

# People find "Where was Odile born?" easier than "How are Odile and Lyon related?". They seldom know how the two ends
# of their own question are related, or its answer.
PRIOR: dict[Form, float] = {
    "example": 0.9,
    "value": 0.8,
    "anything": 0.5,
    "link": 0.3,
    "direct link": 0.1,
    "own question": 0.1,
}
PRIOR_WEIGHT = 3.0  # in replies


class Speakers:
    """A rate for each form of question, and under it one for each topic, which starts from the form's."""

    def __init__(self) -> None:
        self._tallies: dict[tuple[object, ...], tuple[float, float]] = {}  # replies, and facts that there were to give

    def knows(self, speaker: Speaker | None, form: Form, topic: str) -> float:
        """Replies for each fact that was expected to exist. It passes 1 if more exist than was expected."""
        rate = PRIOR[form]
        for key in (speaker, form), (speaker, form, topic):
            replies, expected = self._tallies.get(key, (0, 0))
            rate = (replies + PRIOR_WEIGHT * rate) / (expected + PRIOR_WEIGHT)
        return rate

    def record(self, speaker: Speaker | None, form: Form, topic: str, exists: float, *, replied: bool) -> None:
        """`exists` was the chance that there was a fact to give, so a long shot that misses counts for little."""
        for key in (speaker, form), (speaker, form, topic):
            replies, expected = self._tallies.get(key, (0, 0))
            self._tallies[key] = replies + replied, expected + exists
