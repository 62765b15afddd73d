"""Follows the pairs, their clauses and the remembered rewordings in the ledger, and knows which of them still stand."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from askback.english import generation
from askback.entries import Entry, Kind
from askback.formats import faq
from askback.formats.faq import Pair
from askback.graph import View, codes, fold
from askback.ledger import Notes, Records
from askback.qa.induction import Induced
from askback.qa.pairs.paraphrase import Neighbour
from askback.qa.pairs.vectors import QuestionVectors
from askback.values import Fact, Speaker

REWORDING = "question"  # a wording's third text, if it means a taught question

Induce = Callable[[View, Sequence[tuple[str, Sequence[str]]]], list[Induced]]

_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def key_of(question: str) -> str:
    """The form in which two typings of one question are equal."""
    return fold(question).translate(_PLAIN_MARKS).rstrip("?.!\uff1f ") or question


def identity(pair: Pair) -> tuple[str, str]:
    """Pairs with the same identity are versions of one, and the latest counts."""
    return key_of(pair.question), fold(pair.topic)


class PairIndex:
    """Pairs go by their entry's sequence. The indexes only grow: what was retracted is skipped on reading."""

    def __init__(self, records: Records, induce: Induce) -> None:
        self.graph = records.graph
        self.induce = induce
        self.pairs: dict[int, Pair] = {}
        self.clauses: list[Entry] = []
        self.vectors = QuestionVectors(records)
        self._records = records
        self._notes = Notes(records, Kind.PAIR, Kind.TEXT, Kind.WORDING)
        self._live = self._notes.live
        self._asking: defaultdict[str, list[int]] = defaultdict(list)  # pairs and rewordings, by each wording's key
        self._versions: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._parts: defaultdict[int, list[int]] = defaultdict(list)  # clauses, by their pair

    def catch_up(self) -> None:
        added, retracted = self._notes.catch_up()
        for entry in added:
            if entry.kind == Kind.PAIR:
                pair = self.pairs[entry.sequence] = Pair.of(entry)
                self._versions[identity(pair)].append(entry.sequence)
                self._add_wordings(entry, pair.wordings)
            elif entry.kind == Kind.WORDING and entry.third == REWORDING:
                self._add_wordings(entry, [entry.first])
            elif entry.kind == Kind.TEXT and entry.about and entry.second.startswith("["):
                self._parts[entry.about].append(entry.sequence)
                self.clauses.append(entry)
        for entry in retracted:
            self.pairs.pop(entry.sequence, None)

    def versions(self, pair: Pair, speaker: Speaker | None) -> list[int]:
        """Latest first: that one's answer is the one that counts."""
        return [id for id in reversed(self._versions.get(identity(pair), ())) if self._serves(id, speaker)]

    def latest(self, pair: Pair, speaker: Speaker | None) -> int | None:
        return next((id for id in reversed(self._versions.get(identity(pair), ())) if self._serves(id, speaker)), None)

    def asking(self, question: str, speaker: Speaker | None) -> list[int]:
        """The pairs that count for this very wording, latest first. There are several if their topics differ."""
        taught = (id for id in self._entries_asking(question, speaker) if id in self.pairs)
        latest = {fold(self.pairs[id].topic): id for id in reversed(list(taught))}
        return sorted((self.latest(self.pairs[id], speaker) or id for id in latest.values()), reverse=True)

    def remembered(self, question: str, speaker: Speaker | None) -> Entry | None:
        """The choice that someone made for this wording, unless it has since been taught."""
        for id in self._entries_asking(question, speaker):
            if id in self.pairs or self.asking(self._live[id].second, speaker):
                return None if id in self.pairs else self._live[id]
        return None

    def neighbours(self, vector: np.ndarray, speaker: Speaker | None) -> Iterator[Neighbour]:
        """Taught wordings and remembered rewordings, nearest first, each with the pair that counts for it."""
        seen = set()
        for id, wording, theirs in self.vectors.nearest(vector):
            if not self._serves(id, speaker):
                continue
            taught = self.pairs.get(id)
            meant = [self.latest(taught, speaker) or id] if taught else self.asking(self._live[id].second, speaker)
            if meant and (wording, meant[0]) not in seen:
                seen.add((wording, meant[0]))
                pair = self.pairs[meant[0]]
                yield Neighbour(wording, theirs, generation.join(pair.answers), pair.topic, meant[0])

    def counts(self, clause: Entry, speaker: Speaker | None) -> bool:
        """Whether a clause serves a speaker, and is not from a pair that has been superseded."""
        pair = self.pairs.get(clause.about or 0)
        return self._serves(clause.sequence, speaker) and (not pair or clause.about == self.latest(pair, speaker))

    def clauses_of(self, pair: int) -> list[Entry]:
        return [self._live[sequence] for sequence in self._parts.get(pair, ()) if sequence in self._live]

    def stands(self, view: View, clause: Entry) -> bool:
        """Whether none of a clause's facts has since been denied or retracted."""
        table, rows = self.graph.assertions, self._rows(clause)
        told = zip(codes.as_ids(table["code"][rows]), table["holds"][rows].tolist(), strict=True)
        return not table["retraction"][rows].any() and all(view.holds(ids) == holds for ids, holds in told)

    def facts_of(self, clauses: list[Entry]) -> tuple[Fact, ...]:
        """Those that they tell, and not those that they deny."""
        table = self.graph.assertions
        told = (table["code"][rows][table["holds"][rows]] for rows in map(self._rows, clauses))
        return tuple(dict.fromkeys(fact for some in told for fact in self.graph.facts(codes.decode(some))))

    def is_from_the_graph(self, pair: int) -> bool:
        return faq.is_from_the_graph(self._live[pair])

    def standing_answers(self, view: View, pair: int) -> list[str]:
        """Without those whose facts have gone."""
        question, answers = self.pairs[pair].question, list(self.pairs[pair].answers)
        if self.is_from_the_graph(pair):
            return answers if self.induce(view, [(question, answers)])[0].entries else []
        fallen = [fold(entry.first) for entry in self.clauses_of(pair) if not self.stands(view, entry)]
        if fallen and len(answers) == 1:
            return []
        return [answer for answer in answers if not any(fold(answer).strip(" .,;:") in text for text in fallen)]

    def is_outgrown(self, view: View, pair: int) -> bool:
        """Whether a further answer to its question has since been told, other than in a pair."""
        table, clauses = self.graph.assertions, self.clauses_of(pair)
        stated = codes.as_ids(table["code"][self._rows(clauses[0])]) if clauses else []
        if len(stated) != 1:
            return False
        subject, relation, object = stated[0]
        asks_subject = fold(self.graph.entities.name(object)) in fold(self.pairs[pair].question)
        fitting = view.match(None, relation, object) if asks_subject else view.match(subject, relation, None)
        if len(fitting) <= len(clauses):
            return False
        rows = table.rows_of(codes.encode(fitting))
        later = table["about"][rows[(table["sequence"][rows] > pair) & table["decides"][rows]]].tolist()
        return any(about not in self._live or self._live[about].about not in self.pairs for about in later)

    def is_unconfirmed(self, pair: int) -> bool:
        return self.graph.origins.of(pair).role != "expert"

    def may_review(self, pair: int, speaker: Speaker | None) -> bool:
        """An expert also sees the pairs that await one."""
        is_expert = speaker is None or speaker.role == "expert"
        return self._serves(pair, speaker) or (is_expert and not self.graph.origins.of(pair).private)

    def source_of(self, entry: int) -> str | None:
        origin = self.graph.origins.of(entry)
        return origin.source or origin.speaker

    def _add_wordings(self, entry: Entry, wordings: list[str]) -> None:
        for wording in wordings:
            self._asking[key_of(wording)].append(entry.sequence)
        self.vectors.add(entry.sequence, wordings)

    def _entries_asking(self, question: str, speaker: Speaker | None) -> Iterator[int]:
        return (id for id in reversed(self._asking.get(key_of(question), ())) if self._serves(id, speaker))

    def _serves(self, sequence: int, speaker: Speaker | None) -> bool:
        return sequence in self._live and self._records.serves(sequence, speaker)

    def _rows(self, clause: Entry) -> slice:
        """A clause's facts directly follow it in the ledger."""
        table = self.graph.assertions
        start = end = int(table["sequence"].searchsorted(clause.sequence))
        while end < len(table) and table["about"][end] == clause.sequence:
            end += 1
        return slice(start, end)
