"""Which newer sentences may bear on an older one, as the answer to a question. In doubt, they do."""

import re
from functools import lru_cache

import numpy as np

from askback.english import agreement, deixis, lexicon, phrases, revising, turns
from askback.english.encoder import encode
from askback.graph import View
from askback.ingest.changes import CHANGING
from askback.ingest.sentences import Sentences, ToldSentence
from askback.values import Speaker

LOOKED_AT = 40  # of the newest sentences with each word
MOST_SHOWN = 3
CHANGE = 0.3  # the probability at which a sentence is taken to tell of a change
# How alike two sentences must be, without the names that they share: if the newer tells of a change, of an event,
# or of neither.
ALIKE_IF_CHANGED, ALIKE_IF_PAST, ALIKE = 0.15, 0.3, 0.6

_CUE = re.compile(r"\b(?:now|new|any ?more|no longer|instead|these days|nowadays|lately|recently|just|as of|again)\b")


class Bearing:
    def __init__(
        self, sentences: Sentences, view: View, speaker: Speaker | None, question: str, *, facts_hold: bool
    ) -> None:
        """`facts_hold` if the answer is made of facts, which already reflect what was surely ended or denied."""
        self._facts_hold = facts_hold
        self._sentences = sentences
        self._view = view
        self._speaker = speaker
        self._question = question
        self._me = deixis.speakers_name(speaker.name if speaker else None)
        named = [name.text for name in phrases.names_in(question) if name.text[0].isupper() and not name.is_placed]
        self._names = [stems for name in [*named, *[self._me] * (self._me in question)] if (stems := _stems(name))]
        self._named = set().union(*self._names)
        self._topic = _stems(question.replace(deixis.TEAM, "")) - self._named - {"still", "now", "currently"}

    def disagreeing(self, grounds: list[ToldSentence]) -> tuple[list[ToldSentence], list[ToldSentence]]:
        """The sentences that may have overtaken any of these, newest first, and those of these that are left."""
        found: dict[int, ToldSentence] = {}
        waiting = sorted(grounds, key=lambda one: one.id)
        for older in waiting:
            for newer in self._overtaking(older, grounds) if len(found) < 2 * MOST_SHOWN else []:
                if newer.id not in found:
                    found[newer.id] = newer
                    waiting += [newer] * (newer not in waiting)
        newest = sorted(found.values(), key=self._time, reverse=True)[:MOST_SHOWN]
        return newest, sorted((one for one in grounds if one.id not in found), key=self._time, reverse=True)

    def _time(self, sentence: ToldSentence) -> tuple[float, int]:
        return self._view.graph.origins.of(sentence.id).said, sentence.id

    def _overtaking(self, older: ToldSentence, grounds: list[ToldSentence]) -> list[ToldSentence]:
        overturning = self._sentences.overturned_by(self._view, older)
        sure = (self._sentences.get(id, self._speaker) for id in overturning if not self._facts_hold)
        words = _stems(older.text) | self._named | self._topic | ({"team"} if self._me in older.text else set())
        later = self._sentences.with_any(words, self._speaker, LOOKED_AT)
        later = [
            one
            for one in later
            if self._time(one) > self._time(older) and (one.details.mode == "asserted" or one.details.is_objection)
        ]
        later = [one for one in later if one.id not in overturning]
        objections = self._sentences.objections_to(older, self._speaker) if older.typed else []
        return [
            *filter(None, sure),
            *objections,
            *(one for one in later if self._bears(older, one, is_ground=one in grounds)),
        ]

    def _bears(self, older: ToldSentence, newer: ToldSentence, *, is_ground: bool) -> bool:
        old, new = _stems(older.text), _stems(newer.text)
        is_in_its_list = bool(newer.details.heading) and newer.details.heading == older.details.heading
        if newer.details.is_heading or is_in_its_list or (new <= old and not revising.is_negative(newer.text)):
            return False
        if revising.is_negative(older.text) and not new.issuperset(phrases.stems_of(older.text)[-1:]):
            return False  # only a word on the very thing that it denies can overturn it
        if self._is_of_someone_else(older, newer, new) or agreement.adds_another_sort(
            self._question, older.text, newer.text
        ):
            return False
        has_the_value = bool((old - self._topic - self._named - {"team"}) & new)
        covered = len(self._topic & new) / max(1, len(self._topic))
        if not (has_the_value or covered or self._named or "team" in old & new):
            return False
        is_a_change = (
            newer.details.is_rival or newer.details.is_objection or bool(_CUE.search(newer.text) or new & CHANGING)
        )
        is_a_change = is_a_change or max(turns.chance(one, "change") for one in {newer.typed, newer.text}) >= CHANGE
        if (
            self._sentences.rows_of(newer)
            and not self._sentences.facts_of(newer)
            and not has_the_value
            and new - old - {"longer"}
        ):
            return False  # it denies or ends some other fact, and does nothing more
        if is_ground:
            return is_a_change and not re.search(r"(?i)\b(?:also|too|as well)\b", newer.text)
        if self._sentences.ends_something(newer) and not (has_the_value or covered):
            return False  # what it changed is known, and this is not it
        vectors = [self._meaning(text) for text in (older.text, self._question)]
        likeness = max(float(vector @ self._meaning(newer.text)) for vector in vectors)
        if is_a_change and not (newer.details.is_rival and covered < 0.5):
            return has_the_value or covered >= 0.5 or likeness >= ALIKE_IF_CHANGED
        is_an_event = any(
            lexicon.verb_forms(word).keys() >= {"past"} and word not in lexicon.STATES
            for word in newer.text.split()[1:4]
        )
        return (
            covered == 1
            or likeness >= (ALIKE_IF_PAST if is_an_event else ALIKE)
            or (has_the_value and revising.is_negative(newer.text))
        )

    def _is_of_someone_else(self, older: ToldSentence, newer: ToldSentence, new: set[str]) -> bool:
        """It lacks someone whom the question names, and is about another, or about nothing that was asked."""
        new = new | _stems(self._me) if deixis.TEAM in newer.text.lower() and self._is_mine(newer) else new
        if all(name & new for name in self._names):
            return False
        is_yes_or_no = not re.search(r"(?i)\bwh|\bhow\b", self._question)
        opening = next((name for name in phrases.names_in(newer.text)[:1] if name.start == 0), None)
        is_anothers = opening is not None and not _stems(opening.text) & _stems(older.text)
        if self._topic & new:
            return is_anothers
        return is_yes_or_no or not (opening and not is_anothers)

    def _is_mine(self, sentence: ToldSentence) -> bool:
        return self._view.graph.origins.of(sentence.id).speaker == (self._speaker.name if self._speaker else None)

    def _meaning(self, text: str) -> np.ndarray:
        """Without the names that were asked about, which would make any two sentences about one person alike."""
        text = re.sub(rf"(?i){deixis.TEAM}(?:'s)? ?", "", text)
        return _vector(" ".join(word for word in text.split() if not _stems(word) & self._named))


def _stems(text: str) -> set[str]:
    return set(phrases.stems_of(text))


@lru_cache(maxsize=1024)
def _vector(text: str) -> np.ndarray:
    return encode([text])[0]
