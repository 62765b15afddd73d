"""Follows the sentences that people have told: what each mentions, and which facts were drawn from it."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice, takewhile
from typing import Any

import numpy as np

from askback.english import phrases
from askback.english.clause import Modality
from askback.entries import Entry, Kind
from askback.formats import OBSERVATION
from askback.graph import View, codes
from askback.ledger import Notes, Records
from askback.search.name_index import loose
from askback.values import Fact, Speaker


@dataclass(frozen=True)
class Details:
    """The second text of a sentence's entry."""

    mode: Modality = "asserted"
    names: list[str] = field(default_factory=list)
    aliases: list[list[str]] = field(default_factory=list)  # a name, and another that it goes by
    heading: str = ""  # of the list that it is in
    is_heading: bool = False
    is_objection: bool = False  # it may correct or take back what its speaker said just before
    observation: str = ""  # the entity that an agent noted it of
    since: str | None = None  # the time that it was told for, where that was given apart from its words
    until: str | None = None

    def to_json(self) -> str:
        plain = asdict(Details())
        return json.dumps({key: one for key, one in asdict(self).items() if one != plain[key]}, ensure_ascii=False)


@dataclass(frozen=True)
class ToldSentence:
    id: int
    text: str  # with its pronouns and dates written out
    typed: str
    details: Details


class Sentences:
    """Callers hold `records.lock`. The indexes only grow; what was retracted is skipped on reading."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._notes = Notes(records, Kind.TEXT)
        self._told: dict[int, ToldSentence] = {}
        self._order: list[int] = []
        self._names: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)  # by each of a name's words
        self._aliases: defaultdict[str, list[tuple[int, list[str]]]] = defaultdict(list)
        self._with_word: defaultdict[str, list[int]] = defaultdict(list)
        self._wholes: dict[int, int] = {}  # the sentence of each clause
        self._rows: defaultdict[int, list[int]] = defaultdict(list)
        self._rows_seen = 0

    def get(self, id: int, speaker: Speaker | None) -> ToldSentence | None:
        self._catch_up()
        is_served = id in self._notes.live and self._records.serves(id, speaker)
        return self._told.get(id) if is_served else None

    def with_any(
        self, stems: Iterable[str], speaker: Speaker | None, most: int, *, after: int = 0
    ) -> list[ToldSentence]:
        """Newest first: for each word, up to `most` of the newest that have it."""
        self._catch_up()
        ids = {id for stem in set(stems) for id in self._with_word.get(stem, [])[-most:] if id > after}
        return [sentence for id in sorted(ids, reverse=True) if (sentence := self.get(id, speaker))]

    def newest(self, speaker: Speaker | None, most: int) -> list[ToldSentence]:
        self._catch_up()
        served = (self.get(id, speaker) for id in reversed(self._order))
        return list(islice(filter(None, served), most))

    def has_any(self) -> bool:
        self._catch_up()
        return bool(self._told)

    def between(self, first: int, last: int) -> list[int]:
        self._catch_up()
        return [id for id in range(first, last + 1) if id in self._told]

    def unconfirmed(self) -> Iterator[ToldSentence]:
        """What contributors have asserted in public, and no fact was drawn from."""
        self._catch_up()
        for id, sentence in self._told.items():
            origin, details = self._records.graph.origins.of(id), sentence.details
            is_asserted = details.mode == "asserted" and not details.is_heading and not details.observation
            if (
                origin.role != "expert"
                and not origin.private
                and is_asserted
                and id in self._notes.live
                and not self.rows_of(sentence)
            ):
                yield sentence

    def following(self, sentence: ToldSentence, speaker: Speaker | None) -> list[ToldSentence]:
        """Those of its speaker's next turn."""
        origins, order = self._records.graph.origins, self._order
        origin, start = origins.of(sentence.id), bisect_right(order, sentence.id)
        later = [
            id
            for id in order[start : start + 50]
            if origins.of(id).speaker == origin.speaker and origins.of(id) != origin
        ]
        turn = (self.get(id, speaker) for id in later if origins.of(id) == origins.of(later[0]))
        return list(filter(None, turn))

    def behind(self, entry: int, speaker: Speaker | None) -> ToldSentence | None:
        """The sentence that is this entry or, if that is an observation, that was read from it."""
        table = self._records.graph.assertions
        row = int(table["sequence"].searchsorted(entry))
        is_a_fact = row < len(table) and table["sequence"][row] == entry
        return self.get(int(table["about"][row]) if is_a_fact else entry, speaker)

    def has_all(self, stems: Sequence[str]) -> bool:
        """Whether there are any, and each has been used in some sentence."""
        self._catch_up()
        return bool(stems) and all(stem in self._with_word for stem in stems)

    def names_with(self, name: str, speaker: Speaker | None) -> list[str]:
        """The names that people have used, and that have the first word of this one."""
        self._catch_up()
        used = self._names.get(loose(name).split()[0], {})
        found = [one for one, ids in used.items() if any(self.get(id, speaker) for id in reversed(ids))]
        return list({loose(one): one for one in found}.values())

    def aliases_of(self, name: str, speaker: Speaker | None) -> list[list[str]]:
        """Each name and alias that were said to be one, where this is either. The latest is first."""
        self._catch_up()
        return [pair for id, pair in reversed(self._aliases.get(loose(name), [])) if self.get(id, speaker)]

    def whole_of(self, about: int) -> int:
        """The sentence behind a fact, given what the fact is about."""
        self._catch_up()
        return self._wholes.get(about, about)

    def rows_of(self, sentence: ToldSentence) -> list[int]:
        """The rows of `graph.assertions` that were drawn from it."""
        self._catch_up()
        graph, start = self._records.graph, self._rows_seen
        table, self._rows_seen = graph.assertions, len(graph.assertions)
        if len(rows := start + np.flatnonzero(table["about"][start:])):
            if (observation := graph.relations.find_key(OBSERVATION)) is not None:
                rows = rows[~codes.matching(table["code"][rows], None, observation, None)]
            for row, about in zip(rows.tolist(), table["about"][rows].tolist(), strict=True):
                if (whole := self._wholes.get(about, about)) in self._told:
                    self._rows[whole].append(row)
        return self._rows.get(sentence.id, [])

    def unread_observations(self, speaker: str) -> list[int]:
        """A speaker's sentences since the last of their observations that gave a fact, oldest first."""
        self._catch_up()
        origins, told = self._records.graph.origins, reversed(self._told.values())
        own = (one for one in told if one.details.observation and origins.of(one.id).speaker == speaker)
        return [one.id for one in takewhile(lambda one: not self.rows_of(one), own)][::-1]

    def facts_of(self, sentence: ToldSentence) -> list[Fact]:
        """Those that it tells."""
        graph, rows = self._records.graph, self.rows_of(sentence)
        return graph.facts(codes.decode(graph.assertions["code"][rows][graph.assertions["holds"][rows]]))

    def overturned_by(self, view: View, sentence: ToldSentence) -> list[int]:
        """The entries, told since, that have ended or denied any of its facts, or told what it denied."""
        table, rows = self._records.graph.assertions, self.overturning_rows(view, sentence)
        return [self.whole_of(int(table["about"][row] or table["sequence"][row])) for row in rows]

    def overturning_rows(self, view: View, sentence: ToldSentence) -> list[int]:
        """The same, as rows of `graph.assertions`."""
        table, found = self._records.graph.assertions, []
        for row in self.rows_of(sentence):
            [triple], holds = codes.as_ids(table["code"][[row]]), bool(table["holds"][row])
            if view.holds(triple) != holds:
                found += [one for one in view.assertions(triple).tolist() if one > row and table["holds"][one] != holds]
        return found

    def _catch_up(self) -> None:
        for entry in self._notes.catch_up()[0]:
            if entry.about:
                self._wholes[entry.sequence] = entry.about
                continue
            sentence = self._told[entry.sequence] = _sentence(entry)
            self._order.append(entry.sequence)
            for name in sentence.details.names:
                for word in loose(name).split():
                    self._names[word].setdefault(name, []).append(entry.sequence)
            for pair in sentence.details.aliases:
                for name in pair:
                    self._aliases[loose(name)].append((entry.sequence, pair))
            for stem in set(phrases.stems_of(sentence.text)):
                self._with_word[stem].append(entry.sequence)


def _sentence(entry: Entry) -> ToldSentence:
    details: dict[str, Any] = json.loads(entry.second or "{}")
    known = {key: value for key, value in details.items() if key in Details.__dataclass_fields__}
    return ToldSentence(entry.sequence, entry.third or entry.first, entry.first, Details(**known))
