"""The graph seen as the reference server's memory: an entity's type and its observations are facts about it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from askback import arguments
from askback.entries import Kind
from askback.errors import InputError
from askback.formats import ENTITY_TYPE, OBSERVATION
from askback.graph import Graph, View, codes
from askback.ledger import Draft, forgetting
from askback.mcp.agent import SOURCE, Agent
from askback.values import Triple

PAGE = 500  # entities, and as many relations
QUERY_WORDS = 20


class Memory:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._texts = _Texts(None)

    @contextmanager
    def writing(self) -> Iterator["Change"]:
        speaker = self._agent.speaker
        with self._agent.kb.writing(speaker, SOURCE) as draft:
            yield Change(draft, draft.graph.view(speaker.name))

    def everything(self, offset: int) -> dict[str, Any]:
        with self._nodes() as nodes:
            return nodes.page(range(len(nodes.graph.entities)), offset, all_relations=True)

    def open(self, names: list[str], offset: int) -> dict[str, Any]:
        with self._nodes() as nodes:
            return nodes.page(sorted(nodes.ids(names)), offset)

    def search(self, query: str, offset: int) -> dict[str, Any]:
        with self._nodes() as nodes:
            if self._texts.graph is not nodes.graph:
                self._texts = _Texts(nodes.graph)
            if found := nodes.owners(self._texts.holding(query)):
                return nodes.page(sorted(found), offset)
            weights: Counter[int] = Counter()
            for word in list(dict.fromkeys(re.findall(r"\w{3,}", query)))[:QUERY_WORDS]:
                having = nodes.owners(self._texts.holding(word))
                weights.update(dict.fromkeys(having, 1_000_000 // (len(having) + 1)))  # a rare word counts for more
            return nodes.page([id for id, _ in weights.most_common()], offset)

    @contextmanager
    def _nodes(self) -> Iterator["Nodes"]:
        with self._agent.kb.view(self._agent.name) as view:
            yield Nodes(view)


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

    def facts(self, ids: Iterable[int]) -> tuple[np.ndarray, np.ndarray]:
        """Their types and observations, and their relations."""
        wanted = np.zeros(len(self.graph.entities), np.bool_)
        wanted[list(ids)] = True
        triples = self.view.touching(wanted)
        is_own = np.isin(triples[:, 1], self.own)
        return triples[is_own & wanted[triples[:, 0]]], triples[~is_own]

    def page(self, candidates: Iterable[int], offset: int, *, all_relations: bool = False) -> dict[str, Any]:
        ids = [id for id in candidates if self.is_entity(id)]
        own, relations = self.facts(candidates if all_relations else ids)
        entities = {id: {"name": self._name(id), "entityType": ""} for id in ids[offset : offset + PAGE]}
        observations: dict[int, list[str]] = {id: [] for id in entities}
        for subject, relation, value in own[np.isin(own[:, 0], list(entities))].tolist():
            if relation == self.type and not entities[subject]["entityType"]:
                entities[subject]["entityType"] = self._name(value)
            else:
                observations[subject].append(self._name(value))
        shown: dict[str, Any] = {
            "entities": [entity | {"observations": observations[id]} for id, entity in entities.items()],
            "relations": [
                {"from": self._name(subject), "to": self._name(value), "relationType": self.graph.relations.name(r)}
                for subject, r, value in relations[offset : offset + PAGE].tolist()
            ],
        }
        longest = max(len(ids), len(relations))
        if longest > PAGE:
            following = offset + PAGE if offset + PAGE < longest else None
            note = f"This is one page. Call again with offset {following}." if following else "This is the last page."
            shown |= {"total": {"entities": len(ids), "relations": len(relations)}, "next": following, "note": note}
        return shown

    def _name(self, id: int) -> str:
        """Its name, unless that is another's too."""
        key, name = self.graph.entities.key(id), self.graph.entities.name(id)
        return name if name == key or self.graph.entities.named(name) == [id] else key


class Change:
    """One tool call's writes: all are stored, or none."""

    def __init__(self, draft: Draft, view: View) -> None:
        self._draft, self._view, self._nodes = draft, view, Nodes(view)
        self._added: set[Triple] = set()
        self._declared: set[str] = set()

    def has_type(self, name: str) -> bool:
        id, relation = self._id(name), self._nodes.type
        return id is not None and relation is not None and self._view.adjacency.fan_out(id, 2 * relation) > 0

    def require(self, name: str) -> None:
        if (id := self._id(name)) is None or not self._nodes.is_entity(id):
            raise InputError(f"Entity with name {name} not found")

    def add(self, triple: Triple) -> bool:
        """False if it is there already."""
        [(subject, relation, value)] = arguments.triples(triple)
        ids = self._id(subject), self._view.graph.relations.find(relation), self._id(value)
        if triple in self._added or (None not in ids and self._view.holds(ids)):  # type: ignore[arg-type]
            return False
        self._added.add(triple)
        relation = relation if ids[1] is None else self._view.graph.relations.key(ids[1])
        self._draft.tell([(self._key(subject, ids[0]), relation, self._key(value, ids[2]))])
        return True

    def remove(self, triples: list[Triple]) -> None:
        found = ((self._id(s), self._view.graph.relations.find(r), self._id(o)) for s, r, o in triples)
        self._retract(np.array([ids for ids in found if None not in ids]))

    def remove_entities(self, names: list[str]) -> None:
        self._retract(np.concatenate(self._nodes.facts(id for id in map(self._id, names) if id is not None)))

    def _retract(self, triples: np.ndarray) -> None:
        forgetting.retract_assertions(self._draft, self._view.graph.assertions.rows_of(codes.encode(triples)))

    def _id(self, name: str) -> int | None:
        """Names are exact here: "ada" is not "Ada"."""
        entities = self._view.graph.entities
        if (number := entities.number(name)) is not None:
            return entities.root(number)
        named = [id for id in entities.named(name) if name in entities.names(id)]
        return named[0] if len(named) == 1 else None

    def _key(self, name: str, id: int | None) -> str:
        if id is not None:
            return self._view.graph.entities.key(id)
        if name not in self._declared:
            self._declared.add(name)
            self._draft.add(Kind.NAME, name)
        return name


class _Texts:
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
