"""A turn's possible effects, in words, and the chance that the matcher gives each."""

from functools import lru_cache
from math import exp
from typing import NamedTuple

from askback.english.turns import Act, Situation
from askback.qa import matcher
from askback.qa.features import MOST_WORDS
from askback.qa.mentions import Question
from askback.qa.words import split

MOST_CHECKED = 12  # readings of one kind, for one turn
MAY_OUTDATE = 0.25
WORDS_BEFORE = 25  # a value in brackets, since the matcher reads only the start of a long reading

# What a turn may do to one thing that is stored.
TAKE_BACK = "take back: {}"
OUTDATE = "outdate: {}"  # replace it, or end it
END = "end: {}"  # with nothing in its place
CORRECT = "correct: {}[{}]{}"  # put another value in the place of the one in brackets
ADD_TO = "add to: {}"  # both hold, and a question about the one is about the other too

_STATEMENT, _SMALL_TALK = "keep a note", "small talk"
EFFECTS: dict[Act, str] = {
    "question": "answer a question",
    "statement": _STATEMENT,
    "change": _STATEMENT,
    "hedge": _STATEMENT,
    "value": "a short reply",
    "correction": "correct a mistake",
    "wrong": "that is wrong",
    "misread": "the question was misunderstood",
    "undo": "undo the last change",
    "restore": "bring back what was removed",
    "swap": "the other way round",
    "take back": "take back the last message",
    "forget": "forget something named",
    "yes": "yes",
    "no": "no",
    "unsure": "does not know",
    "drop": "skip it",
    "why": "explain why",
    "ask me": "ask me something",
    "help": "give help",
    "hello": _SMALL_TALK,
    "bye": _SMALL_TALK,
    "thanks": _SMALL_TALK,
    "okay": _SMALL_TALK,
}
_AFTER: dict[Situation, str] = {
    "idle": "at first",
    "told": "after a statement",
    "answered": "after an answer",
    "unknown": "after no answer",
    "asked": "when asked",
    "confirm": "when asked to confirm",
}


class Chances(NamedTuple):
    """Of what a newer sentence does to an older."""

    adds: float
    replaces: float
    ends: float

    @property
    def overturns(self) -> float:
        return self.replaces + self.ends


def change_of(older: str, newer: str) -> Chances:
    """Two checks: whether it outdates the older, and then either whether it ends it or whether it adds to it."""
    overturns = chance(newer, OUTDATE.format(older))
    if overturns < MAY_OUTDATE:
        return Chances((1 - overturns) * chance(newer, ADD_TO.format(older)), overturns, 0)
    ends = chance(newer, END.format(older))  # to end is one way to outdate
    return Chances(0, max(0, overturns - ends), ends)


def of_act(act: Act, situation: Situation) -> str:
    return f"{_AFTER[situation]}: {EFFECTS[act]}"


def utterance(text: str) -> Question:
    return Question(text, split(text)[:MOST_WORDS], [])


@lru_cache(maxsize=4096)
def logit(text: str, reading: str) -> float:
    return matcher.shipped().check(utterance(text), reading)


def chance(text: str, reading: str) -> float:
    return 1 / (1 + exp(-logit(text, reading)))
