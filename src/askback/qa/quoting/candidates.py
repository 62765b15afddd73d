"""The sentences that might answer a question, best first."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from askback.english import cross_encoder, deixis
from askback.formats.documents import sentences
from askback.qa.quoting.subjects import Subjects
from askback.search.corpus import Item, worded
from askback.search.index import Index, Match, Query
from askback.values import Speaker

WRITTEN, TOLD = ("passage", "long answer"), ("observation",)  # the kinds that are searched together
MATCHES = 8  # of each
MOST_READ = 8  # sentences that the cross-encoder reads, which is most of the time taken
LONGEST_WHOLE = 400  # characters of a told text that is never cut into sentences
FIRST_STAGE = 10.0  # logits for each unit of the score of a sentence's passage
OWN_WORDS = 3.0  # and for having all of the question's words itself, not only in its heading or its neighbour

_REFERS_BACK = re.compile(r"\W*(?:\w+\W+){0,2}?(?:he|she|it|they|his|her|its|their|this|these|that|those)\b", re.I)


class Candidate(NamedTuple):
    query: Query
    match: Match
    start: int  # of the sentence, in its item's text
    end: int
    opening: int  # where it is read from: the start of the sentence that it depends on, or its own
    missing_names: float
    logit: float = 0.0

    @property
    def item(self) -> Item:
        return self.match.item

    @property
    def text(self) -> str:
        return self.item.text[self.start : self.end]

    @property
    def wording(self) -> str:
        return worded(self.item.context, self.item.text[self.opening : self.end])

    @property
    def is_asserted(self) -> bool:
        """It is no mere hope or rumour, and nothing newer has overturned it."""
        return not self.item.is_hedged and not any(sentence in self.text for sentence in self.item.outdated)

    @property
    def score(self) -> float:
        return self.logit + FIRST_STAGE * self.match.score + OWN_WORDS * self.query.overlap(self.text)


def candidates(index: Index, question: str, speaker: Speaker | None, kinds: Collection[str]) -> list[Candidate]:
    """Give the question as it was typed: documents say "you", but told sentences are kept with their speaker's name."""
    name, view = deixis.speakers_name(speaker.name if speaker else None), index.corpus.view(speaker)
    found: list[Candidate] = []
    for group in (group for group in (WRITTEN, TOLD) if group[0] in kinds and index.has(group, speaker)):
        text = question if group == WRITTEN else deixis.in_third_person(question, name)
        query = index.query(text, speaker, group, MATCHES)
        subjects = Subjects(question, name, view, (match.item.wording for match in query.matches))
        found += (one for match in query.matches for one in _sentences(query, match, subjects))
    found = sorted(found, key=lambda one: -one.match.score - one.query.overlap(one.wording) / 2)[:MOST_READ]
    read = (one._replace(logit=float(cross_encoder.rerank(one.query.text, [one.wording])[0])) for one in found)
    return sorted(read, key=lambda one: -one.score)


def _sentences(query: Query, match: Match, subjects: Subjects) -> Iterator[Candidate]:
    """Those that are not about somebody else. A passage may leave a name unsaid, but a told sentence stands alone."""
    item, text = match.item, match.item.text
    missing = subjects.missing_from(item.wording)
    if missing and item.kind in TOLD:
        return
    is_whole = item.kind in TOLD and len(text) <= LONGEST_WHOLE
    previous = 0
    for start, end in [(0, len(text))] if is_whole else sentences.spans(text):
        line = text.rfind("\n", 0, start) + 1
        is_a_question = item.kind not in TOLD and text[start:end].rstrip().endswith("?")  # such as a FAQ's heading
        if not is_a_question and not subjects.is_about_another(text[start:end], worded(item.context, text[line:end])):
            opening = previous if previous >= line and _REFERS_BACK.match(text, start, end) else start
            yield Candidate(query, match, start, end, opening, missing)
        previous = start
