"""What the schema adds to inference: a row is judged among the rows of its own table."""

import numpy as np

from askback.graph import Graph
from askback.ledger.schema import Schema
from askback.prediction.scoring.dependencies import chance_of_agreeing, survey
from askback.prediction.scoring.domains import Domain
from askback.prediction.scoring.edges import pairs_of
from askback.prediction.scoring.profiles import study

EFFORT = 0.1  # low, since a table's own paths are found again after each write


class Tables:
    """Of the shared graph. It costs nothing where no table was loaded."""

    def __init__(self, graph: Graph, schema: Schema) -> None:
        self._graph, self.schema = graph, schema
        self._domains: dict[tuple[tuple[str, ...], int], Domain] = {}
        self._sequence = -1

    def of(self, entity: int) -> tuple[str, ...]:
        """The tables that it is a row of."""
        if not (tables := self.schema.stored().by_type) or entity >= len(self._graph.entities):
            return ()
        return tuple(type for type in self.schema.types_of(self._graph.shared(), entity) if type in tables)

    def shared_by(self, entities: np.ndarray) -> str | None:
        """The table that a sample of these are all rows of."""
        first, *others = [self.of(entity) for entity in entities[:: 1 + len(entities) // 8].tolist()] or [()]
        return next((type for type in first if all(type in types for types in others)), None)

    def split(self, sources: np.ndarray) -> list[np.ndarray]:
        """Masks that part some entities by their table, since two tables may use one heading for different things."""
        view, left, masks = self._graph.shared(), np.ones(len(sources), bool), []
        while left.any() and (types := self.of(int(sources[left.argmax()]))):
            masks.append(left & np.isin(sources, self.schema.members(view, types[0])))
            left &= ~masks[-1]
            if not masks[-1].any():
                break
        return [mask for mask in [*masks, left] if mask.any()]

    def restating(self, type: str) -> int | None:
        """The relation that a table of two links also gives, under its own name."""
        key = self._graph.relations.find_key
        if (relation := key(type)) is None:
            return None
        headings = (spec.heading for table in self.schema.stored().all for spec in table.columns if spec.is_fact)
        return None if relation in map(key, headings) else relation

    def domain(self, source: int, step: int) -> Domain | None:
        if not (types := self.of(source)):
            return None
        if self._sequence != self._graph.sequence:
            self._domains, self._sequence = {}, self._graph.sequence
        if (types, step) not in self._domains:
            self._domains[types, step] = self._domain(types, step)
        return self._domains[types, step]

    def _domain(self, types: tuple[str, ...], step: int) -> Domain:
        view, schema = self._graph.shared(), self.schema
        rows = np.unique(np.concatenate([schema.members(view, type) for type in types]))
        places, answers = pairs_of(view.adjacency, rows, step)
        values, holders = np.unique(answers, return_counts=True)
        key = self._graph.relations.find_key
        specs = {
            table.type: spec
            for table in schema.stored().all
            for spec in table.columns
            if key(spec.heading) == step >> 1 and spec.is_fact
        }
        own = [specs[type] for type in types if type in specs and not step & 1]
        target = own[0].target if own else self.shared_by(values) if step & 1 else None
        is_single = bool(own) and own[0].single_valued and self._graph.declared_single_valued(step >> 1) is not False
        targets = np.sort(schema.members(view, target)) if target else values[:0]
        within = np.zeros(len(view.adjacency.start), bool)
        within[rows] = True
        steps, own_study = 2 * len(self._graph.relations), None
        if 0 < len(answers) < 0.95 * self._graph.counts[step >> 1]:
            own_study = study(view.adjacency, step, steps=steps, effort=EFFORT, seed=0, within=within)
            dependencies = own_study.dependencies
        else:
            chance = chance_of_agreeing(np.column_stack([places, answers]))
            dependencies = survey(view.adjacency, step, steps, chance, within)[0]
        counts = len(rows), len(np.unique(places)), values, holders
        flags = is_single, bool(own), bool(specs)
        return Domain(types[0], within, *counts, targets, *flags, dependencies, own_study, self.restating(types[0]))
