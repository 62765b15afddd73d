"""What an erasure takes. Facts go by identity; only free text is judged by its spelling."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from askback.entries import Entry, Kind
from askback.graph import codes, fold
from askback.ledger.erasing.mentions import IsWord, Mention, Mentions
from askback.ledger.erasing.traces import Traces
from askback.ledger.forgetting import Selection, rows_of, said_by, wholes_of
from askback.ledger.records import Records
from askback.ledger.sql.deletion import Deletion
from askback.ledger.sql.documents import texts_in
from askback.values import Erasure

LISTED = 1000  # of each list in the report
SHOWN = 200  # characters of a text

_PROSE = (Kind.TEXT, Kind.PAIR, Kind.PASSAGE, Kind.OPEN_QUESTION, Kind.WORDING)
_QUOTABLE = (Kind.TEXT, Kind.PAIR, Kind.PASSAGE)
_GROUPINGS = (Kind.MERGE, Kind.PARTING)
_OBSERVATION = "observation"  # the relation whose values are an agent's sentences


class Plan:
    def __init__(self, records: Records, selection: Selection, is_word: IsWord, links: Iterable[int] = ()) -> None:
        """`links` are other sources' assertions that name the rows of a table which goes."""
        self._records, self._graph, self._selection = records, records.graph, selection
        self.deletion = Deletion()
        self._rows = np.union1d(selection.rows(self._graph), self._graph.assertions.rows_at(links))
        self._notes = set(rows_of(records, selection) if selection.names_facts else said_by(records, selection))
        self._doubts: dict[str, None] = {}
        self._mentions: Mentions | None = None
        if isinstance(selection.what, str) and not selection.names_origin:
            self._take_entity(selection.what, is_word)
        elif not selection.names_facts:
            self._take_origins(is_word)
        self._take_words_behind()
        self._take_idle_groupings()
        if self._mentions is None or selection.names_origin:
            self._doubt_copies(is_word)
        self._take_documents()
        self.deletion.sequences = self._with_dependants()

    def report(self) -> Erasure:
        graph, table, deletion = self._graph, self._graph.assertions, self.deletion
        is_private = graph.origins.mask(table["sequence"][self._rows], lambda origin: origin.private)
        facts = graph.facts(codes.decode(codes.distinct(table["code"][self._rows[~is_private]])[:LISTED]))
        wholes = (note for note in sorted(self._notes) if note.kind in _QUOTABLE and not self._is_private(note))
        texts = list(dict.fromkeys(note.first[:SHOWN] for note in wholes if note.first))
        return Erasure(
            retracted=len(self._rows) + len(self._notes) + len(deletion.cleared) + deletion.renamed,
            remarks=[] if deletion else ["Nothing matches, so nothing was erased."],
            facts=facts,
            texts=texts[:LISTED],
            conversations=len(deletion.documents),
            doubtful=list(self._doubts)[:LISTED],
        )

    def _take_entity(self, what: str, is_word: IsWord) -> None:
        entities, id = self._graph.entities, self._graph.entities.find(what)
        keys = {what} if id is None else set(map(entities.key, entities.members(id)))
        names = keys | {what, *([] if id is None else entities.names(id))}
        shared = [name for name in names if any(other != id for other in entities.named(name))]
        self._mentions = mentions = Mentions(names, is_word, shared + self._alike(names, id))
        keys |= self._take_values(mentions, id)
        for note in self._every_note(*_PROSE):
            if note.kind == Kind.WORDING and not keys.isdisjoint(_texts(note)):
                self._notes.add(note)
            else:
                self._judge(note, max(map(mentions.in_text, _texts(note))))
        for note in self._every_note(Kind.NAME, Kind.ALIAS):
            if note.first in keys:
                self._notes.add(note)
            elif (mention := mentions.in_text(note.third)) == Mention.SURE:
                self.deletion.cleared.append(note.sequence)
            elif mention:
                self._judge(note, mention, note.third)
        for note in self._every_note(Kind.PASS, Kind.VETO, *_GROUPINGS):
            ends = note[2:5:2] if note.kind == Kind.PASS else _texts(note) if note.kind == Kind.VETO else note[2:4]
            if note.third != "relation" and any(end in keys or _is(entities.find_key(end), id) for end in ends):
                self._notes.add(note)
        self._take_speakers_and_sources(mentions, set(map(fold, names)) - set(map(fold, shared)))
        for relation in self._graph.relations.spellings:
            if mentions.in_text(relation):
                self._doubts[f"The relation {_shown(relation)}"] = None

    def _alike(self, names: set[str], id: int | None) -> list[str]:
        """The spellings of other things that differ from these names only in letter case."""
        entities, folded = self._graph.entities, set(map(fold, names))
        alike = (number for number, spelling in enumerate(entities.spellings) if fold(spelling) in folded)
        return [entities.key(number) for number in alike if entities.root(number) != id]

    def _take_values(self, mentions: Mentions, own: int | None) -> set[str]:
        """Take the facts whose value is words about them. A thing with facts or a name of its own is never taken."""
        graph, entities, table = self._graph, self._graph.entities, self._graph.assertions
        named = {spelling: spelling for spelling in entities.spellings}
        named |= {label.name: key for key, labels in graph.labels.of_key.items() for label in labels if label.name}
        found = {name: entities.find_key(key) for name, key in named.items() if mentions.in_text(name)}
        ids = {name: id for name, id in found.items() if id is not None and id != own}
        touched = np.zeros(len(entities), np.bool_)
        touched[list(ids.values())] = True
        rows = np.flatnonzero(codes.touching(table["code"], touched))
        subjects, relations, objects = codes.decode(table["code"][rows]).T
        observed = set(objects[relations == graph.relations.find_key(_OBSERVATION)].tolist())
        rows_of_tables = (entities.find_key(row.first) for row in self._every_note(Kind.ROW) if row.first in ids)
        things = {*subjects[table["about"][rows] == 0].tolist(), *rows_of_tables}
        things.update(id for name, id in ids.items() if named[name] != name)
        observed -= things
        weights = {name: mentions.in_value(name) for name, id in ids.items() if id not in observed}
        mentions.spare(name for name, weight in weights.items() if weight != Mention.SURE)
        taken = set()
        for name, id in ids.items():
            mention = weights[name] if name in weights else mentions.in_text(name)
            if mention == Mention.SURE and id not in things:
                taken.add(id)
            elif mention and entities.is_known(id, None):
                self._doubts[f"The {'observation' if id in observed else 'name'} {_shown(name)}"] = None
        self._rows = np.union1d(self._rows, rows[np.isin(objects, list(taken)) | np.isin(subjects, list(taken))])
        return {entities.key(number) for id in taken for number in entities.members(id)}

    def _take_speakers_and_sources(self, mentions: Mentions, names: set[str]) -> None:
        """A loaded source keeps its name, by which its next load finds it."""
        origins = self._graph.origins
        loaded = {note.first for note in self._every_note(Kind.SOURCE)}
        speakers = {name for name in {origin.speaker for origin in origins.all} if name and fold(name) in names}
        sources = set()
        for source in sorted(filter(None, {origin.source for origin in origins.all})):
            mention = mentions.in_text(source)
            if mention == Mention.SURE and source not in loaded and not os.path.isabs(source):  # noqa: PTH117
                sources.add(source)
            elif mention:
                self._doubts[f"The source {_shown(source)}"] = None
        self._rename(speakers, sources)

    def _take_origins(self, is_word: IsWord) -> None:
        """Their merges and retractions changed what others said, so those stay, under a name that says nothing."""
        selection, origins = self._selection, self._graph.origins.all
        chosen = [origin for origin in origins if selection.has_origin(origin)]
        spared = [origin for origin in origins if not selection.has_origin(origin)]
        speakers = {origin.speaker for origin in chosen} - {origin.speaker for origin in spared}
        sources = {origin.source for origin in chosen} - {origin.source for origin in spared}
        speakers, sources = speakers & {selection.speaker}, sources if selection.source else set()
        self._rename(speakers - {None}, sources - {None})
        if names := [name for name in speakers | sources if name]:
            self._mentions = Mentions(names, is_word)

    def _rename(self, speakers: set, sources: set) -> None:
        """Each keeps a name of its own, so that two people still count as two."""
        origins = self._graph.origins
        for start, origin in zip(origins.starts, origins.all, strict=True):
            if origin.speaker in speakers:
                self.deletion.speakers.setdefault(origin.speaker or "", f"erased {start}")
            if origin.source in sources:
                self.deletion.sources.setdefault(origin.source or "", f"erased {start}")

    def _take_words_behind(self) -> None:
        """The sentences, pairs and passages that the facts came from, and their parts. Their other facts stay."""
        ledger = self._records.ledger
        above = {note.about for note in self._notes if note.about and note.kind in _QUOTABLE}
        self._notes.update(wholes_of(ledger, above.union(np.unique(self._graph.assertions["about"][self._rows]))))
        level = {note for note in self._notes if note.kind in _QUOTABLE}
        while level:
            parts = ledger.entries_about(note.sequence for note in level)
            level = {part for part in parts if part.kind in _PROSE} - self._notes
            self._notes |= level

    def _take_idle_groupings(self) -> None:
        """A merge stands for as long as anything is said of what it joined."""
        groupings = [note for note in self._every_note(*_GROUPINGS) if note.third != "relation"]
        if groupings:
            code = self._graph.assertions["code"]
            gone, left = (set(np.unique(codes.decode(some)[:, ::2]).tolist()) for some in _split(code, self._rows))
            self._notes.update(note for note in groupings if self._graph.entities.find_key(note.first) in gone - left)

    def _doubt_copies(self, is_word: IsWord) -> None:
        """Words that gave no fact may say the same as a fact that goes."""
        if not self._selection.names_facts or len(self._rows) > LISTED:
            return
        notes = [note for note in self._every_note(*_QUOTABLE) if note not in self._notes]
        name = self._graph.entities.name
        for subject, _, object in set(codes.as_ids(self._graph.assertions["code"][self._rows])) if notes else ():
            ends = [Mentions([name(end)], is_word) for end in (subject, object)]
            for note in notes:
                if all(any(map(end.in_text, _texts(note))) for end in reversed(ends)):
                    self._judge(note, Mention.DOUBTFUL)

    def _take_documents(self) -> None:
        """Conversations and the results of jobs are not knowledge, so here a doubt is enough."""
        documents = self._records.ledger.every_document()
        if not documents:
            return
        mentions, name = self._mentions, self._graph.entities.name
        is_whole_entity = mentions is not None and not self._selection.names_origin
        facts = codes.as_ids(codes.distinct(self._graph.assertions["code"][[] if is_whole_entity else self._rows]))
        quotable = [note.first for note in self._notes if note.kind in _QUOTABLE]
        quotable += [answer for note in self._notes if note.kind == Kind.PAIR for answer in _strings(note.second)]
        traces = Traces(((name(subject), name(object)) for subject, _, object in facts), quotable)
        for place, body in documents.items():
            texts = [place[1], *texts_in(body)]
            if traces.are_in(texts) or (mentions and any(map(mentions.in_text, texts))):
                self.deletion.documents.append(place)

    def _with_dependants(self) -> list[int]:
        """With their retractions and periods, which mean nothing alone."""
        sequences = {*self._graph.assertions["sequence"][self._rows].tolist(), *(n.sequence for n in self._notes)}
        for note in self._every_note(Kind.RETRACTION, Kind.PERIOD):
            if note.about in sequences:
                sequences.add(note.sequence)
        return sorted(sequences)

    def _judge(self, note: Entry, mention: Mention, text: str | None = None) -> None:
        if mention == Mention.SURE:
            self._notes.add(note)
        elif mention and self._is_private(note):
            self._doubts[f"A private note of {self._graph.origins.of(note.sequence).speaker or 'the owner'}"] = None
        elif mention and (note.about is None or note.kind != Kind.WORDING):
            self._doubts[f"The {Kind(note.kind).name.lower().replace('_', ' ')} {_shown(text or note.first)}"] = None

    def _is_private(self, note: Entry) -> bool:
        return self._graph.origins.of(note.sequence).private

    def _every_note(self, *kinds: Kind) -> list[Entry]:
        return self._records.ledger.notes(kinds, 0, self._records.head.sequence)


def _texts(note: Entry) -> list[str]:
    """A sentence's parse only repeats its words, in pieces that may look like other names."""
    if note.kind == Kind.TEXT:
        return [note.first]
    return [note.first, *_strings(note.second), *([] if note.kind == Kind.PASSAGE else _strings(note.third))]


def _strings(text: str) -> list[str]:
    with suppress(ValueError):
        return texts_in(json.loads(text)) or [text]
    return [text]


def _split(column: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    yield column[rows]
    yield np.delete(column, rows)


def _is(id: int | None, other: int | None) -> bool:
    return id is not None and id == other


def _shown(text: str) -> str:
    return repr(text if len(text) <= SHOWN else text[:SHOWN] + "...")
