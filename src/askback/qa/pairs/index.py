"""Follows the pairs, clauses and rewordings in the ledger, and knows which of them still stand."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from askback.english.clause import Clause
from askback.entries import Entry, Kind
from askback.graph import View, codes, fold
from askback.ledger import Notes, Records
from askback.qa.grammar import Grounder
from askback.qa.pairs.postings import Postings
from askback.qa.pairs.terms import Term
from askback.qa.pairs.vectors import QuestionVectors
from askback.values import Fact, Speaker

FROM_THE_GRAPH = "wording"  # a pair's third text, if it taught a wording for facts that were already there
REWORDING = "question"  # a wording's third text, if it means a taught question

_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def key_of(question: str) -> str:
    """The form in which two typings of one question are equal."""
    return fold(question).translate(_PLAIN_MARKS).rstrip("?.! ") or question


def answers_of(pair: Entry) -> list[str]:
    return json.loads(pair.second)


def clause_of(entry: Entry) -> Clause:
    return Clause.from_json(json.loads(entry.second))


class PairIndex:
    """Of one graph. The indexes only grow, and are filled on first need; what was retracted is skipped on reading."""

    def __init__(self, records: Records, grounder: Grounder) -> None:
        self.graph = records.graph
        self.epoch = records.head.epoch
        self._records = records
        self._grounder = grounder
        self._notes = Notes(records, Kind.PAIR, Kind.TEXT, Kind.WORDING)
        self._live = self._notes.live
        self._asking: defaultdict[str, list[int]] = defaultdict(list)  # pairs and rewordings, by their question's key
        self._parts: defaultdict[int, list[int]] = defaultdict(list)  # clauses, by their pair or paragraph
        self._vectors = QuestionVectors(records.ledger, self.epoch)
        self._postings = Postings()

    def catch_up(self) -> None:
        for entry in self._notes.catch_up()[0]:
            if entry.kind == Kind.PAIR or (entry.kind == Kind.WORDING and entry.third == REWORDING):
                self._asking[key_of(entry.first)].append(entry.sequence)
                self._vectors.add(entry)
            elif entry.kind == Kind.TEXT and entry.about:
                self._parts[entry.about].append(entry.sequence)
                pair = self.pair_of(entry)
                self._postings.add(entry, pair.first if pair else "")

    @property
    def has_questions(self) -> bool:
        return bool(self._asking)

    @property
    def has_clauses(self) -> bool:
        return bool(self._parts)

    def pairs_asking(self, question: str, speaker: Speaker | None) -> list[Entry]:
        """Latest first: that one's answer is the one that counts."""
        return [entry for entry in self._entries_asking(question, speaker) if entry.kind == Kind.PAIR]

    def meant(self, question: str, speaker: Speaker | None) -> tuple[Entry, Entry] | None:
        """The pair that counts for this very question, and what says so: the pair itself, or a remembered choice."""
        for entry in self._entries_asking(question, speaker):
            if pairs := [entry] if entry.kind == Kind.PAIR else self.pairs_asking(entry.second, speaker):
                return pairs[0], entry
        return None

    def questions_near(self, vector: np.ndarray, speaker: Speaker | None) -> Iterator[tuple[str, float, Entry]]:
        """Taught questions and rewordings, nearest first, each with its cosine and its pair."""
        for sequence, cosine in self._vectors.nearest(vector):
            if self._serves(sequence, speaker):
                question = self._live[sequence].first
                if meant := self.meant(question, speaker):
                    yield question, cosine, meant[0]

    def clauses_with(self, terms: list[Term], speaker: Speaker | None, most: int) -> list[Entry]:
        """Those that share the most with some terms, and are not from a pair that has been superseded."""
        served = (self._live[sequence] for sequence in self._postings.best(terms) if self._serves(sequence, speaker))
        return list(islice((entry for entry in served if self._is_current(entry, speaker)), most))

    def clauses_using(self, term: Term) -> int:
        return self._postings.count(term)

    def clauses_of(self, whole: Entry) -> list[Entry]:
        return [self._live[sequence] for sequence in self._parts.get(whole.sequence, ()) if sequence in self._live]

    def pair_of(self, clause: Entry) -> Entry | None:
        whole = self._live.get(clause.about or 0)
        return whole if whole and whole.kind == Kind.PAIR else None

    def stands(self, view: View, clause: Entry) -> bool:
        """Whether none of a clause's facts has since been denied or retracted."""
        table, rows = self.graph.assertions, self._rows(clause)
        told = zip(codes.as_ids(table["code"][rows]), table["holds"][rows].tolist(), strict=True)
        return not table["retraction"][rows].any() and all(view.holds(ids) == holds for ids, holds in told)

    def facts_of(self, clause: Entry) -> list[Fact]:
        """Those that it tells, and not those that it denies."""
        table, rows = self.graph.assertions, self._rows(clause)
        return self.graph.facts(codes.decode(table["code"][rows][table["holds"][rows]]))

    def standing_answers(self, view: View, pair: Entry) -> list[str]:
        answers = answers_of(pair)
        if pair.third == FROM_THE_GRAPH:
            return [] if self._grounder.wordings(view, [(pair.first, answers)])[0] is None else answers
        fallen = [fold(entry.first) for entry in self.clauses_of(pair) if not self.stands(view, entry)]
        if fallen and len(answers) == 1:
            return []
        return [answer for answer in answers if not any(fold(answer).strip(" .,;:") in text for text in fallen)]

    def is_outgrown(self, view: View, pair: Entry) -> bool:
        """Whether a further answer to its question has since been told, other than in a pair."""
        table, clauses = self.graph.assertions, self.clauses_of(pair)
        stated = codes.as_ids(table["code"][self._rows(clauses[0])]) if clauses else []
        if len(stated) != 1:
            return False
        subject, relation, object = stated[0]
        asks_subject = fold(self.graph.entities.name(object)) in fold(pair.first)
        fitting = view.match(None, relation, object) if asks_subject else view.match(subject, relation, None)
        if len(fitting) <= len(clauses):
            return False
        rows = table.rows_of(codes.encode(fitting))
        later = table["about"][rows[(table["sequence"][rows] > pair.sequence) & table["decides"][rows]]].tolist()
        return any(about not in self._live or not self.pair_of(self._live[about]) for about in later)

    def source_of(self, entry: Entry) -> str | None:
        origin = self.graph.origins.of(entry.sequence)
        return origin.source or origin.speaker

    def _entries_asking(self, question: str, speaker: Speaker | None) -> Iterator[Entry]:
        sequences = reversed(self._asking.get(key_of(question), ()))
        return (self._live[sequence] for sequence in sequences if self._serves(sequence, speaker))

    def _serves(self, sequence: int, speaker: Speaker | None) -> bool:
        return sequence in self._live and self._records.serves(sequence, speaker)

    def _is_current(self, clause: Entry, speaker: Speaker | None) -> bool:
        pair = self.pair_of(clause)
        return pair is None or [pair] == self.pairs_asking(pair.first, speaker)[:1]

    def _rows(self, clause: Entry) -> slice:
        """A clause's facts directly follow it in the ledger."""
        table = self.graph.assertions
        start = end = int(table["sequence"].searchsorted(clause.sequence))
        while end < len(table) and table["about"][end] == clause.sequence:
            end += 1
        return slice(start, end)
