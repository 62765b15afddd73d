"""The shared graph. It follows the ledger a write at a time, and is the same in every process at the same head."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from askback.entries import Kind, Origin, Row
from askback.graph import codes, periods
from askback.graph.adjacency import Adjacency, Ids
from askback.graph.assertions import COLUMNS, Assertions, Origins
from askback.graph.batch import Batch
from askback.graph.columns import Columns
from askback.graph.declarations import Declarations
from askback.graph.edges import FEW, Edges, is_many
from askback.graph.layers import Layer
from askback.graph.names import Label, Labels, Relations, Vocabulary, fold_entity, fold_relation
from askback.graph.periods import Period, When
from askback.graph.standings import Standings
from askback.graph.view import Blanks, View
from askback.values import Fact, Pattern, Triple

__all__ = ["FEW", "Graph", "Outcome"]

SINGLE_VALUED_SUBJECTS = 5  # fewer cannot show that a relation has one value
SINGLE_VALUED_EXCEPTIONS = 0.05
CLOCK_SKEW = 60  # seconds by which another machine's write may seem to come from the future
LARGE_LAYERS = 4  # that keep edges of their own at one time


@dataclass
class Outcome:
    """What one write changed. The arrays hold codes."""

    asserted: np.ndarray
    gained: np.ndarray  # facts that now hold, and did not
    reversed: np.ndarray  # facts that went from told to denied, or back
    news: int  # asserted facts whose standing changed
    retracted: int = 0
    joined: list[tuple[str, str]] = field(default_factory=list)

    @classmethod
    def of_all(cls, outcomes: list["Outcome"]) -> "Outcome":
        """The facts that several writes asserted, gained and reversed."""
        if len(outcomes) == 1:
            return outcomes[0]
        arrays = zip(*((one.asserted, one.gained, one.reversed) for one in outcomes), strict=True)
        asserted, gained, reversals = map(np.concatenate, arrays)
        return cls(asserted, gained, reversals, sum(one.news for one in outcomes))


class Graph:
    def __init__(self, *, exact_names: bool) -> None:
        self.sequence = 0
        self.last_note = 0  # the sequence of the latest entry that is not a fact
        self.labels = Labels()
        self._declared: set[str] = set()
        self.entities = Vocabulary(self.labels, self._declared, None if exact_names else fold_entity)
        self.relations = Relations(self.labels, self._declared, None if exact_names else fold_relation)
        self.origins = Origins()
        self.assertions = Assertions.empty()
        self.denied: set[Ids] = set()
        self.standings = Standings()
        self.awaiting = self.standings.awaiting  # the facts that await confirmation, by assertion row
        self.write_ends: list[int] = []  # the version after each write
        self._declarations = Declarations(self.relations)
        self._period_rows: dict[int, int] = {}  # by the sequence of the period's entry
        self._large_layers: list[Layer] = []  # the latest used is last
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
        if not is_many(self.version - version, self.version):
            first = version + np.unique(code[version:], return_index=True)[1]
            then = dict(zip(codes.as_ids(code[first]), (~added[first]).tolist(), strict=True))
            return View(self, None, self.standings.clock, Layer(), then).adjacency
        last = codes.last_of_each(code[:version])
        return Adjacency.of_codes(code[last[added[last]]], len(self.entities))

    def holding(self) -> np.ndarray:
        """The codes of the facts that hold, in the order that they were told."""
        table = self.assertions
        return table["code"][table["decides"] & table["holds"]]

    def triples(self, relation: int | None = None, among: np.ndarray | None = None) -> np.ndarray:
        """The facts that hold, in the order that they were told, shape (n, 3). `among` is a mask of entities."""
        table = self.assertions
        wanted = table["decides"] & table["holds"]
        if relation is not None:
            wanted &= codes.matching(table["code"], None, relation, None)
        if among is not None:
            wanted &= codes.touching(table["code"], among)
        return codes.decode(table["code"][wanted])

    def view(self, speaker: str | None = None, as_of: When = None) -> View:
        """The graph as a speaker sees it, with their unconfirmed and private facts. Good until the next write.

        It shows what holds now, or at the time `as_of`: for a day, a month or a year, at its end.
        """
        moment = periods.last_moment(as_of, "as_of")
        return self._view(speaker, self.standings.layers.get(speaker) or Layer(), moment)

    def shared(self) -> View:
        """What holds now for everyone. Unlike `view()`, it leaves out what was told in private with no speaker."""
        return self._view(None, Layer(), None)

    def awaits(self, triple: Ids) -> bool:
        """Whether someone's word on this fact awaits confirmation."""
        return triple in self.standings.awaited

    def edges_of(self, layer: Layer) -> Edges:
        self._large_layers = [*(other for other in self._large_layers if other is not layer), layer]
        if len(self._large_layers) > LARGE_LAYERS:
            self._large_layers.pop(0).drop_edges()
        return layer.edges(self)

    def ids(self, pattern: Pattern | Triple) -> Blanks | None:
        """A pattern of keys as ids, its blanks kept. None if it names something that no one has mentioned."""
        vocabularies = self.entities, self.relations, self.entities
        ids = [None if key is None else v.find(key) for v, key in zip(vocabularies, pattern, strict=True)]
        return (ids[0], ids[1], ids[2]) if ids.count(None) == pattern.count(None) else None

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
        return self._declarations.of(relation)

    def apply(self, batches: Iterable[Batch]) -> list[Outcome]:
        outcomes = [self._apply(batch) for batch in batches]
        self._update_edges()
        return outcomes

    def state(self) -> dict[str, Any]:
        return {
            **self.assertions.state(),
            **self.edges.state(),
            **{f"changes.{name}": column for name, column in self._changes.state().items()},
            **self._relations.state(),
            "position": [self.sequence, self.last_note, self.standings.clock],
            "write ends": self.write_ends,
            "labels": self.labels.state(),
            "declared": sorted(self._declared),
            "entities": self.entities.state(),
            "relations": self.relations.state(),
            "origins": self.origins.state(),
            "single valued": self._declarations.state(),
            "periods": [[row, period.since, period.until] for row, period in self.standings.periods.items()],
            "period rows": list(self._period_rows.items()),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.sequence, self.last_note, self.standings.clock = state["position"]
        self.write_ends = state["write ends"]
        for key, *label in state["labels"]:
            self.labels.add(key, Label(*label))
        self._declared.update(state["declared"])
        self.entities.restore(state["entities"])
        self.relations.restore(state["relations"])
        self.origins = Origins(state["origins"])
        self.assertions = table = Assertions(**{name: state[name] for name in COLUMNS})
        for declaration in state["single valued"]:
            self._declarations.add(*declaration)
        self._changes = Columns(code=state["changes.code"], added=state["changes.added"])
        self._relations = Columns(facts=state["facts"], subjects=state["subjects"])
        self.edges, self._edges_version = Edges(Adjacency(state["start"], state["end"], state["edges"])), self.version
        self.standings.periods = {row: Period(*bounds) for row, *bounds in state["periods"]}
        self._period_rows = dict(state["period rows"])
        if len(unusual := table["code"][table["dated"] | ~table["trusted"]]):
            self.standings.judge(table.decide(table.rows_of(unusual)), table, self.origins)
        self.denied.update(codes.as_ids(table["code"][table["decides"] & ~table["holds"]]))

    def _view(self, speaker: str | None, layer: Layer, moment: float | None) -> View:
        standings = self.standings
        if moment is None:
            moment = time.time()
            moment = standings.clock if moment < standings.clock < moment + CLOCK_SKEW else moment
        changing = map(codes.ids_of, standings.changing(moment).tolist())
        timelines = ((triple, layer.timelines.get(triple) or standings.timelines.get(triple)) for triple in changing)
        return View(self, speaker, moment, layer, {triple: own.holds(moment) for triple, own in timelines if own})

    def _apply(self, batch: Batch) -> Outcome:
        table, origin = self.assertions, batch.origin
        regroupings = self.entities.regroupings, self.relations.regroupings
        self.origins.add(batch.start, origin)
        due = self.standings.advance(origin.time)
        for note in batch.notes:
            self._apply_note(note, origin)
        retracted = self._retract({note[5]: note[0] for note in batch.notes if note[1] == Kind.RETRACTION})
        joined: list[tuple[str, str]] = []
        old = len(table)
        self._append(batch, joined)
        asserted = table["code"][old:]
        revisited = np.concatenate([due, table["code"][retracted], self._apply_periods(batch.notes)])
        recode = regroupings != (self.entities.regroupings, self.relations.regroupings)
        if recode or not old:
            rows = np.arange(len(table))
        elif len(revisited) or len(asserted) > FEW or self._any_asserted(asserted):
            rows = table.rows_of(np.concatenate([asserted, revisited]))
        else:
            rows = np.arange(old, len(table))
        outcome = self._settle(rows, old, recode)
        outcome.retracted, outcome.joined = len(retracted), joined
        self.sequence, self.last_note = batch.last, batch.last_note or self.last_note
        self.write_ends.append(self.version)
        return outcome

    def _apply_note(self, note: Row, origin: Origin) -> None:
        sequence, kind, first, second, third, about = note
        vocabulary = self.relations if third == "relation" else self.entities
        if kind == Kind.RETRACTION and about:
            self.labels.retract(about)
            self._declarations.retract(about)
        elif not origin.is_accepted:  # a name is the same for everyone, so only an expert gives one
            return
        elif kind in (Kind.NAME, Kind.ALIAS):
            self.labels.add(first, Label(sequence, second, third, declares=kind == Kind.NAME))
            if kind == Kind.NAME:
                self.entities.declare(first)
                self.relations.declare(first)
                self._declared.add(first)
        elif kind == Kind.MERGE:  # the facts that first named the two may have been erased since
            goes, stays = map(vocabulary.root, vocabulary.intern([first, second], origin, []).tolist())
            if goes != stays:
                vocabulary.join(goes, stays)
        elif kind == Kind.PARTING:
            vocabulary.part(vocabulary.intern([first], origin, []).item())
        elif kind == Kind.SINGLE_VALUED:
            self._declarations.add(sequence, first, second == "yes", by_table=bool(third))

    def _apply_periods(self, notes: list[Row]) -> np.ndarray:
        """Returns the codes of the facts that gained or lost one."""
        table, dated, rows = self.assertions, self.standings.periods, []
        sequences = table["sequence"]
        for sequence, kind, since, until, _, about in notes:
            if kind == Kind.PERIOD and about:
                row = int(sequences.searchsorted(about))
                if row < len(table) and sequences[row] == about:
                    dated[row], self._period_rows[sequence] = Period(since or None, until or None), row
                    rows.append(row)
            elif kind == Kind.RETRACTION and about in self._period_rows:
                rows.append(self._period_rows.pop(about))
                dated.pop(rows[-1], None)
        table["dated"][rows] = True
        return table["code"][rows]

    def _retract(self, retractions: dict[Any, Any]) -> np.ndarray:
        table = self.assertions
        if len(rows := table.rows_at(retractions)):
            rows = rows[table["retraction"][rows] == 0]
            table["retraction"][rows] = [retractions[sequence] for sequence in table["sequence"][rows].tolist()]
        return rows

    def _append(self, batch: Batch, joined: list[tuple[str, str]]) -> None:
        entities = self.entities.intern([*batch.entities, *batch.rows], batch.origin, joined)
        relations = self.relations.intern(batch.relations, batch.origin, joined)
        self.assertions.reserve(sum(len(facts.holds) for facts in batch.facts))
        while batch.facts:
            facts = batch.facts.pop(0)
            ends = entities[facts.ends]
            spelled = np.column_stack([ends[::2], relations[facts.relations], ends[1::2]])
            self.assertions.append(
                len(spelled),
                sequence=facts.sequences,
                spelled=codes.encode(spelled),
                code=self._codes_of(spelled),
                holds=facts.holds,
                trusted=batch.origin.is_accepted,
                public=batch.origin.is_accepted,
                about=facts.about,
            )
        self.edges.grow(len(self.entities))
        self._relations.append(len(self.relations) - len(self._relations))

    def _codes_of(self, spelled: np.ndarray) -> np.ndarray:
        vocabularies = self.entities, self.relations, self.entities
        return codes.encode(np.column_stack([v.roots(ids) for v, ids in zip(vocabularies, spelled.T, strict=True)]))

    def _any_asserted(self, facts: np.ndarray) -> bool:
        self._update_edges()
        triples = map(codes.ids_of, facts.tolist())
        return any(one in self.denied or one in self.standings.judged or self.edges.has(one) for one in triples)

    def _standing(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Among some rows, the codes that hold and the codes denied."""
        table = self.assertions
        deciding = rows[table["decides"][rows]]
        code, holds = table["code"][deciding], table["holds"][deciding]
        return code[holds], code[~holds]

    def _settle(self, rows: np.ndarray, first_new: int, recode: bool) -> Outcome:
        """Decide afresh the facts that these rows assert, and log how the shared ones changed."""
        table = self.assertions
        held, denied = self._standing(rows)
        if recode:
            table["code"][:] = self._codes_of(codes.decode(table["spelled"]))
            self.standings.clear()
        unusual = table.decide(rows)
        noticed = np.array(self.standings.judge(unusual, table, self.origins) if unusual else [], np.uint64)
        self._publish([row for own in unusual.values() for row in own])
        holding, denying = self._standing(rows)
        gained, lost = codes.without(holding, held), codes.without(held, holding)
        refuted = codes.without(denying, denied)
        if len(denied) or len(denying):
            self.denied.difference_update(codes.as_ids(denied))
            self.denied.update(codes.as_ids(denying))
        self._changes.reserve(len(lost) + len(gained))
        self._changes.append(len(lost), code=lost)
        self._changes.append(len(gained), code=gained, added=True)
        asserted = table["code"][first_new:]
        if len(rows) == len(asserted) and not unusual:
            news = len(gained) + len(refuted)
        else:
            news = len(codes.within(codes.distinct(np.concatenate([gained, refuted, noticed])), asserted))
        reversals = np.concatenate([codes.within(gained, denied), codes.within(refuted, held)])
        return Outcome(asserted, gained, reversals, news)

    def _publish(self, rows: list[int]) -> None:
        """The things that confirmed words name become known to everyone."""
        table = self.assertions
        for row in rows:
            if table["public"][row] and not table["trusted"][row]:
                subject, relation, object = codes.ids_of(table["code"].item(row))
                self.entities.publish(subject)
                self.relations.publish(relation)
                self.entities.publish(object)

    def _update_edges(self) -> None:
        if is_many(self.version - self._edges_version, len(self.assertions)):
            self._rebuild()
        changed, added = (self._changes[name][self._edges_version :].tolist() for name in ("code", "added"))
        for (subject, relation, object), is_added in zip(map(codes.ids_of, changed), added, strict=True):
            (self.edges.add if is_added else self.edges.remove)((subject, relation, object))
            sign = 1 if is_added else -1
            self.counts[relation] += sign
            if self.adjacency.fan_out(subject, 2 * relation) == is_added:  # its first value, or its last
                self._relations["subjects"][relation] += sign
        self._edges_version = self.version

    def _rebuild(self) -> None:
        holding = self.holding()
        slots = codes.distinct(holding >> codes.ENTITY_BITS) << codes.ENTITY_BITS
        facts, subjects = (np.bincount(codes.relations_of(c), minlength=len(self.relations)) for c in (holding, slots))
        del slots
        self.edges, self._edges_version = Edges(Adjacency.of_codes(holding, len(self.entities))), self.version
        self._relations = Columns(facts=facts, subjects=subjects)
