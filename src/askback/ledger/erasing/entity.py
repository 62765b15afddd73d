"""Finds all that is about one entity. Facts go by identity; only free text is judged by its spelling."""

import os

import numpy as np

from askback.entries import Entry, Kind, Origin
from askback.graph import codes, fold
from askback.ledger.erasing import rows
from askback.ledger.erasing.findings import GROUPINGS, PROSE, Findings, strings_in, texts_of
from askback.ledger.erasing.mentions import Mention, Mentions
from askback.ledger.forgetting import SAID

_OBSERVATION = "observation"  # the relation whose values are an agent's sentences


class EntitySearch:
    def __init__(self, found: Findings, what: str) -> None:
        self._found, self._graph = found, found.graph
        entities = found.graph.entities
        self._id = id = entities.find(what)
        self._keys = {what} if id is None else set(map(entities.key, entities.members(id)))
        self._names = names = self._keys | {what, *([] if id is None else entities.names(id))}
        self._shared = [name for name in names if any(other != id for other in entities.named(name))]
        self.mentions = Mentions(names, self._shared + self._alike())

    def take(self) -> None:
        found = self._found
        self._take_values(found.every_note(Kind.ROW))
        for note in found.every_note(*PROSE):
            self._weigh_prose(note)
        for note in found.every_note(Kind.NAME, Kind.ALIAS):
            self._weigh_label(note)
        for note in found.every_note(Kind.PASS, Kind.VETO, *GROUPINGS):
            ends = note[2:5:2] if note.kind == Kind.PASS else texts_of(note) if note.kind == Kind.VETO else note[2:4]
            if note.third != "relation" and any(map(self._is_theirs, ends)):
                found.notes.add(note)
        self._take_speakers_and_sources()
        relations = self._graph.relations
        for number, relation in enumerate(relations.spellings):
            if self.mentions.in_text(relation) and relations.is_known(relations.root(number), None):
                found.doubt("relation", relation)

    def _is_theirs(self, key: str) -> bool:
        """An agent's name for a thing that has no fact yet is in no vocabulary."""
        id = self._graph.entities.find_key(key)
        is_unlisted = id is None and self._id is None and fold(key) in map(fold, self._names)
        return key in self._keys or is_unlisted or (id is not None and id == self._id)

    def _alike(self) -> list[str]:
        """The spellings of other things that differ from these names only in letter case."""
        entities, folded = self._graph.entities, set(map(fold, self._names))
        alike = (number for number, spelling in enumerate(entities.spellings) if fold(spelling) in folded)
        return [entities.key(number) for number in alike if entities.root(number) != self._id]

    def _take_values(self, rows_of_tables: list[Entry]) -> None:
        """Take the facts whose value is words about them. A thing with facts or a name of its own is not taken."""
        graph, entities, table, mentions = self._graph, self._graph.entities, self._graph.assertions, self.mentions
        taken = set()
        if self._id is not None:
            taken = rows.keyed_by(graph, self._found.every_note(Kind.TABLE), rows_of_tables, self._id)
        named = {spelling: spelling for spelling in entities.spellings}
        named |= {label.name: key for key, labels in graph.labels.of_key.items() for label in labels if label.name}
        found = {name: entities.find_key(key) for name, key in named.items() if mentions.in_text(name)}
        ids = {name: id for name, id in found.items() if id is not None and id != self._id and id not in taken}
        near = self._touching(set(ids.values()))
        subjects, relations, objects = codes.decode(table["code"][near]).T
        is_stated = table["about"][near] == 0  # and not drawn from a sentence
        things = {*subjects[is_stated].tolist(), *(entities.find_key(row.first) for row in rows_of_tables)}
        things.update(id for name, id in ids.items() if named[name] != name)
        observed = set(objects[relations == graph.relations.find_key(_OBSERVATION)].tolist()) - things
        stated = things.union(objects[is_stated].tolist())
        words = {name for name, id in ids.items() if id in observed or (id not in stated and mentions.is_phrase(name))}
        weights = {name: mentions.in_value(name) for name in ids.keys() - words}
        others = (name for name, weight in weights.items() if weight != Mention.SURE)
        mentions.spare(name for name in others if ids[name] in things or not mentions.is_phrase(name))
        weights |= {name: mentions.in_text(name) for name in words}
        taken.update(id for name, id in ids.items() if weights[name] == Mention.SURE and id not in things)
        self._found.take_rows(self._touching(taken))
        left = things.union(codes.decode(table["code"][np.setdiff1d(near, self._found.rows)])[:, ::2].ravel().tolist())
        for name, id in ids.items():
            if weights[name] and id in left and entities.is_known(id, None):
                self._found.doubt("observation" if id in observed else "name", name)
        self._keys |= {entities.key(number) for id in taken for number in entities.members(id)}
        self._found.notes.update(row for row in rows_of_tables if row.first in self._keys)

    def _touching(self, entities: set[int]) -> np.ndarray:
        """The rows of `graph.assertions`."""
        mask = np.zeros(len(self._graph.entities), np.bool_)
        mask[list(entities)] = True
        return np.flatnonzero(codes.touching(self._graph.assertions["code"], mask))

    def _weigh_prose(self, note: Entry) -> None:
        found, in_text = self._found, self.mentions.in_text
        mention = max(map(in_text, texts_of(note)))
        if note.kind == Kind.WORDING and not self._keys.isdisjoint(texts_of(note)):
            found.notes.add(note)
        elif note.kind == Kind.PASSAGE and mention == Mention.SURE > max(map(in_text, strings_in(note.second))):
            cutting = found.cutting(note)
            cutting.take_mentions(self.mentions)
            if cutting.rest:
                found.doubt("rest of the passage", cutting.rest, note)
        else:
            found.judge(note, mention)

    def _weigh_label(self, note: Entry) -> None:
        if self._is_theirs(note.first):
            self._found.notes.add(note)
        elif (mention := self.mentions.in_text(note.third)) == Mention.SURE:
            self._found.deletion.rewritten.append(note._replace(third=""))
        elif mention:
            self._found.judge(note, mention, note.third)

    def _take_speakers_and_sources(self) -> None:
        """What they said to all stays, under another name. A loaded source keeps the name that its next load seeks."""
        found, origins = self._found, self._graph.origins
        names = set(map(fold, self._names)) - set(map(fold, self._shared))
        speakers = {name for name in {origin.speaker for origin in origins.all} if name and fold(name) in names}

        def is_their_secret(origin: Origin) -> bool:
            return origin.private and origin.speaker in speakers

        if any(map(is_their_secret, origins.all)):
            found.take_rows(np.flatnonzero(origins.mask(self._graph.assertions["sequence"], is_their_secret)))
            found.notes.update(note for note in found.every_note(*SAID) if is_their_secret(origins.of(note.sequence)))
        loaded, sources = {note.first for note in found.every_note(Kind.SOURCE)}, set()
        for source in sorted(filter(None, {origin.source for origin in origins.all})):
            mention = self.mentions.in_text(source)
            if mention == Mention.SURE and source not in loaded and not os.path.isabs(source):  # noqa: PTH117
                sources.add(source)
            elif mention:
                found.doubt("source", source)
        found.rename(speakers, sources)
