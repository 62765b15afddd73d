"""The graph seen as the reference server's memory: an entity's type and its observations are facts about it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from askback.formats import ENTITY_TYPE, OBSERVATION, memory
from askback.graph import Graph, View
from askback.ingest import observations

PAGE = 500  # entities, and as many relations
PAGE_CHARACTERS = 60_000  # of JSON, which a model can take in at once
FIELD_CHARACTERS = 50  # the JSON around an entity or a relation

ENTITY, OWN_FACT, RELATION = range(3)


class Nodes:
    def __init__(self, view: View) -> None:
        self.view, self.graph = view, view.graph
        self.type, self.observation = (self.graph.relations.find_key(key) for key in (ENTITY_TYPE, OBSERVATION))
        self.own = [relation for relation in (self.type, self.observation) if relation is not None]

    def ids(self, names: Iterable[str]) -> set[int]:
        return {id for name in names if (id := self.graph.entities.find(name)) is not None}

    def is_entity(self, id: int) -> bool:
        """It was created as one, or it came from outside these tools and has a relation."""
        adjacency = self.view.adjacency
        if any(adjacency.fan_out(id, 2 * relation) for relation in self.own):
            return True
        labels = self.graph.labels.of_key.get(self.graph.entities.key(id), [])
        is_only_exact = bool(labels) and not any(label.name for label in labels)
        return not is_only_exact and self.view.degree(id) > sum(adjacency.fan_out(id, 2 * r + 1) for r in self.own)

    def owners(self, texts: set[int]) -> set[int]:
        """The entities that have one of these as a name, a type or an observation."""
        found = {id for id in texts if self.is_entity(id)}
        for relation in self.own:
            found.update(*(self.view.adjacency.neighbours(id, 2 * relation + 1).tolist() for id in texts))
        return found

    def facts(self, ids: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Their types and observations, and their relations. What was read from an observation is neither."""
        wanted = np.zeros(len(self.graph.entities), np.bool_)
        wanted[ids] = True
        triples = observations.without_derived(self.graph, self.view.touching(wanted))
        is_own = np.isin(triples[:, 1], self.own)
        return triples[is_own & wanted[triples[:, 0]]], triples[~is_own]

    def standing(self, triples: Iterable[Sequence[int]]) -> np.ndarray:
        """Those of these facts that the memory shows."""
        held = [triple for triple in triples if self.view.holds((triple[0], triple[1], triple[2]))]
        return observations.without_derived(self.graph, np.array(held, np.int64).reshape(-1, 3))

    def relations_called(self, part: str) -> np.ndarray:
        """The relations whose type holds a text."""
        types, part = self.graph.relations, _plain(part)
        ids = {types.root(id) for id in range(len(types)) if part in _plain(types.name(id))}.difference(self.own)
        found = [np.zeros((0, 3), np.int64), *(self.view.match(None, id, None) for id in sorted(ids))]
        return observations.without_derived(self.graph, np.concatenate(found))

    def page(self, ids: Sequence[int], own: np.ndarray, relations: np.ndarray, offset: int) -> dict[str, Any]:
        """Each entity is followed by its own facts and its relations, and that list is cut where the page is full."""
        ranks = np.full(len(self.graph.entities), len(ids))
        ranks[ids] = np.arange(len(ids))
        in_use = ranks[np.concatenate([own[:, 0], relations[:, 0], relations[:, 2]])]
        listed = np.intersect1d(in_use, np.arange(len(ids)))  # not one that only an observation mentions
        parts = [listed, ranks[own[:, 0]], np.minimum(ranks[relations[:, 0]], ranks[relations[:, 2]])]
        sorts = np.repeat([ENTITY, OWN_FACT, RELATION], list(map(len, parts)))
        rows = np.concatenate([listed, np.arange(len(own)), np.arange(len(relations))])
        order = np.argsort(np.concatenate(parts), kind="stable")

        types = {subject: value for subject, _, value in own[own[:, 1] == self.type][::-1].tolist()}
        entities: dict[int, dict[str, Any]] = {}
        links: dict[int, dict[str, str]] = {}
        room, end = PAGE_CHARACTERS, offset
        while end < len(order) and room > 0 and max(len(entities), len(links)) < PAGE:
            sort, row = sorts[order[end]], rows[order[end]]
            end += 1
            if sort == RELATION:
                links[row] = self._relation(*relations[row].tolist())
                room -= FIELD_CHARACTERS + sum(map(len, links[row].values()))
                continue
            id, relation, value = own[row].tolist() if sort == OWN_FACT else (ids[row], None, None)
            if id not in entities:
                name, type = self.name(id), self.name(types[id]) if id in types else ""
                entities[id] = {"name": name, "entityType": type, "observations": []}
                room -= FIELD_CHARACTERS + len(name) + len(type)
            if value is not None and (relation, value) != (self.type, types.get(id)):
                entities[id]["observations"].append(self.name(value))
                room -= len(entities[id]["observations"][-1])

        shown: dict[str, Any] = {"entities": [*entities.values()], "relations": [links[row] for row in sorted(links)]}
        if offset or end < len(order):
            following = end if end < len(order) else None
            note = f"This is one page. Call again with offset {following}." if following else "This is the last page."
            shown |= {"total": {"entities": len(listed), "relations": len(relations)}, "next": following, "note": note}
        return shown

    def name(self, id: int) -> str:
        """Its name, unless that is another's too."""
        key, name = self.graph.entities.key(id), self.graph.entities.name(id)
        return name if name == key or self.graph.entities.named(name) == [id] else key

    def _relation(self, subject: int, relation: int, value: int) -> dict[str, str]:
        type = memory.relation_type(self.graph.relations.name(relation))
        return {"from": self.name(subject), "to": self.name(value), "relationType": type}


class Texts:
    """Every spelling and name in lower case, kept up with the graph."""

    def __init__(self, graph: Graph | None) -> None:
        self.graph = graph
        self._spellings: list[str] = []
        self._names: dict[str, str] = {}
        self._labels_seen = 0

    def holding(self, part: str) -> set[int]:
        assert self.graph is not None
        entities, labels, part = self.graph.entities, self.graph.labels, part.lower()
        self._spellings += map(str.lower, entities.spellings[len(self._spellings) :])
        for key in labels.changed[self._labels_seen :]:
            self._names[key] = "\0".join(label.name for label in labels.of_key[key]).lower()
        self._labels_seen = len(labels.changed)
        numbers = [number for number, spelling in enumerate(self._spellings) if part in spelling]
        named = (entities.number(key) for key, names in self._names.items() if part in names)
        return {entities.root(number) for number in (*numbers, *named) if number is not None}


def _plain(text: str) -> str:
    return text.lower().replace("_", " ")
