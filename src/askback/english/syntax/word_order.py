"""A question as a statement would word it."""

from dataclasses import dataclass, field

from askback.english.lexicon import BE
from askback.english.syntax.frames import Frame, frame_of
from askback.english.syntax.phrases import phrases_of
from askback.english.syntax.words import Word, Words


@dataclass(slots=True)
class WordOrder:
    order: Words  # still with any "do": "Odile did live in ___"
    frame: Frame | None
    blank: Word | None = None
    verbs: Words = field(default_factory=list)  # the verb group, if it was put together again

    @property
    def is_copula(self) -> bool:
        return self.frame is not None and self.frame.verbs[-1].norm in BE


def reading_of(
    lead: Words, subject: Words, predicate: Words, blank: Word | None, *, whole: Words | None = None
) -> WordOrder:
    """`whole` is a phrase that follows the verbs and must not be cut."""
    frame = frame_of(subject, predicate, lead)
    if whole:
        after = predicate[predicate.index(whole[-1]) + 1 :]
        frame.phrases = [whole, *phrases_of(after), *phrases_of(lead)]
    return WordOrder([*lead, *subject, *predicate], frame, blank, frame.verbs)
