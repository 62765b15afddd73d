"""The shared graph. It follows the ledger a write at a time, and is the same in every process at the same head."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from askback.entries import Kind, Write
from askback.graph import codes
from askback.graph.adjacency import Adjacency, Ids
from askback.graph.assertions import COLUMNS, Assertions, Origins
from askback.graph.columns import Columns
from askback.graph.edges import Edges
from askback.graph.names import Label, Labels, Relations, Vocabulary, fold, fold_relation
from askback.graph.view import View
from askback.values import Fact

REBUILD_SHARE = 0.01  # past this share of the facts, sorting everything again beats editing edge by edge
FEW = 64  # facts that are quicker to look up one by one than in a scan
SINGLE_VALUED_SUBJECTS = 5  # fewer cannot show that a relation has one value
SINGLE_VALUED_EXCEPTIONS = 0.05


@dataclass
class Outcome:
    """What one write changed. The arrays hold codes."""

    asserted: np.ndarray
    gained: np.ndarray  # facts that now hold, and did not
    reversed: np.ndarray  # facts that went from told to denied, or back
    news: int  # asserted facts whose standing changed
    retracted: int = 0
    joined: list[tuple[str, str]] = field(default_factory=list)


class Graph:
    def __init__(self, *, exact_names: bool) -> None:
        self.sequence = 0
        self.last_note = 0  # the sequence of the latest entry that is not a fact
        self.labels = Labels()
        self._declared: set[str] = set()
        self.entities = Vocabulary(self.labels, self._declared, None if exact_names else fold)
        self.relations = Relations(self.labels, self._declared, None if exact_names else fold_relation)
        self.origins = Origins()
        self.assertions = Assertions.empty()
        self.denied: set[Ids] = set()
        self.awaiting: dict[int, Ids] = {}  # by assertion row
        self.write_ends: list[int] = []  # the version after each write
        self._single_valued: dict[str, bool] = {}
        self._changes = Columns(code=np.zeros(0, np.uint64), added=np.zeros(0, np.bool_))
        self._rebuild()

    @property
    def adjacency(self) -> Adjacency:
        """Edited in place by the next write. `adjacency.packed()` is a copy."""
        return self.edges.adjacency

    @property
    def counts(self) -> np.ndarray:
        """How many facts each relation has."""
        return self._relations["facts"]

    @property
    def version(self) -> int:
        """How many times a fact has been added or removed."""
        return len(self._changes)

    def changes(self, since: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The triples (n, 3) that changed after a version, in order, and whether each was added or removed."""
        return codes.decode(self._changes["code"][since:]), self._changes["added"][since:]

    def as_of(self, version: int) -> Adjacency:
        """The edges as they were at a version. Like a view, it is good until the next write."""
        code, added = self._changes["code"], self._changes["added"]
        if self.version - version <= max(FEW, REBUILD_SHARE * self.version):
            first = version + np.unique(code[version:], return_index=True)[1]
            return View(self, dict(zip(codes.as_ids(code[first]), (~added[first]).tolist(), strict=True))).adjacency
        last = codes.last_of_each(code[:version])
        return Adjacency.of(codes.decode(code[last[added[last]]]), len(self.entities))

    def triples(self, relation: int | None = None, among: np.ndarray | None = None) -> np.ndarray:
        """The facts that hold, in the order that they were told, shape (n, 3). `among` is a mask of entities."""
        table = self.assertions
        wanted = table["decides"] & table["holds"]
        if relation is not None:
            wanted &= codes.matching(table["code"], None, relation, None)
        if among is not None:
            wanted &= codes.touching(table["code"], among)
        return codes.decode(table["code"][wanted])

    def view(self, speaker: str | None = None) -> View:
        """The graph as a speaker sees it, with their facts that await confirmation. Good until the next write."""
        table = self.assertions
        own = (row for row in self.awaiting if self.origins.of(table["sequence"][row]).speaker == speaker)
        return View(self, {self.awaiting[row]: bool(table["holds"][row]) for row in own} if speaker else {})

    def fact(self, triple: Ids) -> Fact:
        return Fact(self.entities.key(triple[0]), self.relations.key(triple[1]), self.entities.key(triple[2]))

    def facts(self, triples: np.ndarray) -> list[Fact]:
        entities, relations = self.entities.spellings, self.relations.spellings
        return [Fact(entities[s], relations[r], entities[o]) for s, r, o in zip(*triples.T.tolist(), strict=True)]

    def single_valued(self, relation: int) -> bool:
        """Whether a subject has one value of it, as the user declared or as its facts show."""
        if (declared := self.declared_single_valued(relation)) is not None:
            return declared
        facts, subjects = self.counts[relation], self._relations["subjects"][relation]
        return bool(subjects >= SINGLE_VALUED_SUBJECTS and facts - subjects <= 1 + SINGLE_VALUED_EXCEPTIONS * subjects)

    def declared_single_valued(self, relation: int) -> bool | None:
        latest_first = reversed(self._single_valued.items())
        return next((declared for key, declared in latest_first if self.relations.find_key(key) == relation), None)

    def apply(self, write: Write) -> Outcome:
        table = self.assertions
        self.origins.add(write.entries[0][0], write.origin)
        facts = [entry for entry in write.entries if entry[1] <= Kind.DENIED]
        notes = [entry for entry in write.entries if entry[1] > Kind.DENIED]
        regrouped = [self._apply_note(*note) for note in notes]
        retracted = self._retract({about: sequence for sequence, kind, *_, about in notes if kind == Kind.RETRACTION})
        joined: list[tuple[str, str]] = []
        new = self._append(facts, write.origin.role == "expert", joined)
        asserted = table["code"][new]
        if any(regrouped) or len(new) == len(table):
            rows = np.arange(len(table))
        elif len(retracted) or len(new) > FEW or any(map(self._is_asserted, codes.as_ids(asserted))):
            rows = table.rows_of(np.concatenate([asserted, table["code"][retracted]]))
        else:
            rows = new
        outcome = self._settle(rows, asserted, recode=any(regrouped))
        outcome.retracted, outcome.joined = len(retracted), joined
        self.sequence = write.entries[-1][0]
        self.write_ends.append(self.version)
        self.last_note = notes[-1][0] if notes else self.last_note
        return outcome

    def state(self) -> dict[str, Any]:
        return {
            **self.assertions.state(),
            **self.adjacency.packed()._asdict(),
            **{f"changes.{name}": column for name, column in self._changes.state().items()},
            **self._relations.state(),
            "position": [self.sequence, self.last_note],
            "write ends": self.write_ends,
            "labels": self.labels.state(),
            "declared": sorted(self._declared),
            "entities": self.entities.state(),
            "relations": self.relations.state(),
            "origins": self.origins.state(),
            "single valued": self._single_valued,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.sequence, self.last_note = state["position"]
        self.write_ends = state["write ends"]
        for key, *label in state["labels"]:
            self.labels.add(key, Label(*label))
        self._declared.update(state["declared"])
        self.entities.restore(state["entities"])
        self.relations.restore(state["relations"])
        self.origins = Origins(state["origins"])
        self.assertions = Assertions(**{name: state[name] for name in COLUMNS})
        self._single_valued = state["single valued"]
        self._changes = Columns(code=state["changes.code"], added=state["changes.added"])
        self._relations = Columns(facts=state["facts"], subjects=state["subjects"])
        self.edges = Edges(Adjacency(state["start"], state["end"], state["edges"]))
        _, denied, awaiting = self._standing(np.arange(len(self.assertions)))
        self.denied.update(codes.as_ids(denied))
        self._await(awaiting)

    def _apply_note(self, sequence: int, kind: int, first: str, second: str, third: str, about: int | None) -> bool:
        """True if it changed which spellings are one thing."""
        vocabulary = self.relations if third == "relation" else self.entities
        if kind in (Kind.NAME, Kind.ALIAS):
            self.labels.add(first, Label(sequence, second, third, declares=kind == Kind.NAME))
        if kind == Kind.NAME:
            parted = self.entities.declare(first) | self.relations.declare(first)
            self._declared.add(first)
            return parted
        if kind == Kind.MERGE:
            goes, stays = vocabulary.find_key(first), vocabulary.find_key(second)
            if goes is not None and stays is not None and goes != stays:
                vocabulary.join(goes, stays)
                return True
        elif kind == Kind.PARTING and (number := vocabulary.number(first)) is not None:
            vocabulary.part(number)
            return True
        elif kind == Kind.SINGLE_VALUED:
            self._single_valued.pop(first, None)
            self._single_valued[first] = second == "yes"
        elif kind == Kind.RETRACTION and about:
            self.labels.retract(about)
        return False

    def _retract(self, retractions: dict[Any, Any]) -> np.ndarray:
        table = self.assertions
        rows = table.rows_at(retractions)
        rows = rows[table["retraction"][rows] == 0]
        table["retraction"][rows] = [retractions[sequence] for sequence in table["sequence"][rows].tolist()]
        return rows

    def _append(self, facts: list[Any], trusted: bool, joined: list[tuple[str, str]]) -> np.ndarray:
        count = len(facts)
        ends = self.entities.intern([name for fact in facts for name in (fact[2], fact[4])], joined)
        relations = self.relations.intern([fact[3] for fact in facts], joined)
        spelled = np.column_stack([ends[::2], relations, ends[1::2]])
        self.assertions.append(
            count,
            sequence=np.fromiter((fact[0] for fact in facts), np.int64, count),
            spelled=codes.encode(spelled),
            code=self._codes_of(spelled),
            holds=np.fromiter((fact[1] for fact in facts), np.int64, count) == Kind.TOLD,
            trusted=np.full(count, trusted),
            about=np.fromiter((fact[5] or 0 for fact in facts), np.int64, count),
        )
        self.edges.grow(len(self.entities))
        self._relations.append(len(self.relations) - len(self._relations))
        return np.arange(len(self.assertions) - count, len(self.assertions))

    def _codes_of(self, spelled: np.ndarray) -> np.ndarray:
        vocabularies = self.entities, self.relations, self.entities
        return codes.encode(np.column_stack([v.roots(ids) for v, ids in zip(vocabularies, spelled.T, strict=True)]))

    def _is_asserted(self, triple: Ids) -> bool:
        return triple in self.denied or self.adjacency.has(*triple) or triple in self.awaiting.values()

    def _standing(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Among some rows: the codes that hold, the codes denied, and the rows that await confirmation."""
        table = self.assertions
        deciding = rows[table["decides"][rows]]
        code, holds = table["code"][deciding], table["holds"][deciding]
        return code[holds], code[~holds], rows[table["awaits"][rows]]

    def _settle(self, rows: np.ndarray, asserted: np.ndarray, recode: bool) -> Outcome:
        """Decide afresh the facts that these rows assert, and bring the edges into line."""
        table = self.assertions
        held, denied, awaited = self._standing(rows)
        if recode:
            table["code"][:] = self._codes_of(codes.decode(table["spelled"]))
        table.decide(rows, self.origins)
        holding, denying, awaiting = self._standing(rows)
        gained, lost, refuted = (
            codes.without(holding, held),
            codes.without(held, holding),
            codes.without(denying, denied),
        )
        self.denied.difference_update(codes.as_ids(denied))
        self.denied.update(codes.as_ids(denying))
        for row in awaited.tolist():
            del self.awaiting[row]
        self._await(awaiting)
        self._change_edges(gained, lost)
        # New to this speaker: whether someone else has proposed it is not theirs to know.
        speaker = self.origins.all[-1].speaker
        before, after = (table["code"][self._said_by(speaker, some)] for some in (awaited, awaiting))
        proposed = codes.without(after, before)
        news = codes.within(np.concatenate([gained, refuted, proposed]), asserted)
        reversals = np.concatenate([codes.within(gained, denied), codes.within(refuted, held)])
        return Outcome(asserted, gained, reversals, len(news))

    def _said_by(self, speaker: str | None, rows: np.ndarray) -> np.ndarray:
        return rows[[self.origins.of(sequence).speaker == speaker for sequence in self.assertions["sequence"][rows]]]

    def _await(self, rows: np.ndarray) -> None:
        self.awaiting.update(zip(rows.tolist(), codes.as_ids(self.assertions["code"][rows]), strict=True))

    def _change_edges(self, gained: np.ndarray, lost: np.ndarray) -> None:
        count = len(lost) + len(gained)
        self._changes.append(count, code=np.concatenate([lost, gained]), added=np.arange(count) >= len(lost))
        if count > max(FEW, REBUILD_SHARE * len(self.assertions)):
            self._rebuild()
            return
        for edit, sign, changed in [(self.edges.remove, -1, lost), (self.edges.add, 1, gained)]:
            for subject, relation, object in codes.as_ids(changed):
                edit((subject, relation, object))
                self.counts[relation] += sign
                if self.adjacency.fan_out(subject, 2 * relation) == (sign > 0):  # its first value, or its last
                    self._relations["subjects"][relation] += sign

    def _rebuild(self) -> None:
        triples = self.triples()
        self.edges = Edges(Adjacency.of(triples, len(self.entities)))
        subjects = codes.decode(codes.distinct(codes.encode(triples * [1, 1, 0])))
        facts, subjects = (np.bincount(rows[:, 1], minlength=len(self.relations)) for rows in (triples, subjects))
        self._relations = Columns(facts=facts, subjects=subjects)
