"""What the reference server's tools do, to a knowledge base."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from askback import limits
from askback.entries import Kind
from askback.errors import InputError
from askback.formats import OBSERVATION
from askback.ingest import observations
from askback.ingest.prose import Prose
from askback.ingest.remarks import Remark
from askback.ledger import Draft
from askback.mcp.agent import SOURCE, Agent
from askback.mcp.drawing import Drawing
from askback.mcp.nodes import Nodes, Texts
from askback.values import Triple

HITS = 10
NEAR = 0.08  # a text that has nothing to do with the query scores less
BY_MEANING = "No text holds the query. These are the nearest in meaning, best first; `open_nodes` gives the rest."
NAMES_COMPARED = 5_000  # the latest entities, for a name that may be misspelt


class Outcome(NamedTuple):
    """How a request to delete some things turned out."""

    deleted: int
    absent: list[str]
    kept: list[str]  # someone else said them


class Memory:
    def __init__(self, agent: Agent, drawing: Drawing) -> None:
        self._agent, self._drawing = agent, drawing
        self._texts = Texts(None)

    @contextmanager
    def writing(self, observed: Iterable[tuple[str, str]] = ()) -> Iterator["Change"]:
        """`observed` has each entity's name and text that may be added. They are worded before the transaction."""
        speaker = self._agent.speaker
        with self._agent.kb.parts() as parts:
            remarks = observations.read(parts.prose, observed, speaker)
        with parts.records.writing(speaker, SOURCE, private=self._agent.private) as draft:
            yield (change := Change(draft, parts.prose, remarks))
        self._drawing.add(change.sentences)

    def everything(self, offset: int) -> dict[str, Any]:
        with self._nodes() as nodes:
            every = list(range(len(nodes.graph.entities)))
            return nodes.page(list(filter(nodes.is_entity, every)), *nodes.facts(every), offset)

    def open(self, names: list[str], offset: int) -> dict[str, Any]:
        with self._nodes() as nodes:
            ids = sorted(filter(nodes.is_entity, nodes.ids(names)))
            return nodes.page(ids, *nodes.facts(ids), offset)

    def search(self, query: str, offset: int) -> dict[str, Any]:
        with self._nodes() as nodes:
            if self._texts.graph is not nodes.graph:
                self._texts = Texts(nodes.graph)
            ids, typed = sorted(nodes.owners(self._texts.holding(query))), nodes.relations_called(query)
            if ids or len(typed):
                own, relations = nodes.facts(ids)
                others = typed[~np.isin(typed[:, ::2], ids).any(axis=1)]
                return nodes.page(ids, own, np.concatenate([relations, others]), offset)
        return self._nearest(query, offset)

    def _nearest(self, query: str, offset: int) -> dict[str, Any]:
        """The entities nearest in meaning, each with only its observations that are near, the nearest first."""
        kinds, agent = ["observation", "entity"], self._agent
        hits = agent.kb.search(query, HITS, kinds=kinds, speaker=agent.name) if query.strip() else []
        with self._nodes() as nodes:
            find = nodes.graph.entities.find_key
            near = [(id, hit) for hit in hits if hit.key and hit.score >= NEAR and (id := find(hit.key)) is not None]
            ids = list(dict.fromkeys(id for id, _ in near if nodes.is_entity(id)))
            own, relations = nodes.facts(ids)
            is_whole = np.isin(own[:, 0], [id for id, hit in near if hit.kind == "entity"]) | (own[:, 1] == nodes.type)
            best = [(id, nodes.observation, find(hit.text)) for id, hit in near if hit.kind == "observation"]
            rows = np.array(list(dict.fromkeys([*best, *map(tuple, own[is_whole].tolist())])), np.int64)
            shown = nodes.page(ids, rows.reshape(-1, 3), relations, offset)
        return shown | {"note": f"{BY_MEANING} {shown.get('note', '')}".strip()} if ids else shown

    def delete(self, triples: dict[str, Triple]) -> Outcome:
        """Delete relations or observations, given by what to call each."""
        return self._delete(Change.asserting, triples)

    def delete_entities(self, names: list[str]) -> Outcome:
        return self._delete(Change.mentioning, {name: name for name in names})

    def _delete(self, find: Any, things: dict[str, Any]) -> Outcome:
        with self.writing() as change:
            facts = {label: find(change, thing) for label, thing in things.items()}
            change.retract([triple for found in facts.values() for triple in found])
        with self._nodes() as nodes:
            kept = [label for label, found in facts.items() if len(nodes.standing(found))]
        absent = [label for label, found in facts.items() if not found]
        return Outcome(len(facts) - len(absent) - len(kept), absent, kept)

    @contextmanager
    def _nodes(self) -> Iterator[Nodes]:
        with self._agent.kb.view(self._agent.name) as view:
            yield Nodes(view)


class Change:
    """One tool call's writes: all are stored, or none."""

    def __init__(self, draft: Draft, prose: Prose, remarks: dict[tuple[str, str], Remark]) -> None:
        self._draft, self._prose, self._remarks = draft, prose, remarks
        self._view = draft.graph.view(draft.origin.speaker)
        self._nodes = Nodes(self._view)
        self._added: set[Triple] = set()
        self._declared: set[str] = set()
        self.sentences: list[int] = []  # of the observations that were added

    def has_type(self, name: str) -> bool:
        id, relation = self._id(name), self._nodes.type
        return id is not None and relation is not None and self._view.adjacency.fan_out(id, 2 * relation) > 0

    def is_entity(self, name: str) -> bool:
        return (id := self._id(name)) is not None and self._nodes.is_entity(id)

    def require(self, name: str) -> None:
        if not self.is_entity(name):
            raise InputError(f"Entity with name {name} not found{self.nearest(name)}")

    def nearest(self, name: str) -> str:
        """A hint at the entity that was meant, or nothing."""
        typed = [] if self._nodes.type is None else self._view.match(None, self._nodes.type, None)[:, 0].tolist()
        names = {self._nodes.name(id).lower(): id for id in typed[-NAMES_COMPARED:]}
        close = difflib.get_close_matches(name.lower(), names, 1, 0.75)
        return f" (did you mean {self._nodes.name(names[close[0]])!r}?)" if close else ""

    def add(self, triple: Triple) -> bool:
        """False if it is there already."""
        subject, relation, value = triple
        limits.check_text(subject, "name", limits.NAME_CHARACTERS)
        limits.check_text(relation, "relation's type", limits.NAME_CHARACTERS)
        if relation == OBSERVATION:
            limits.check_text(value, "observation", limits.TEXT_CHARACTERS)
        else:
            limits.check_text(value, "name", limits.NAME_CHARACTERS)
        if triple in self._added or self.asserting(triple):
            return False
        self._added.add(triple)
        remark = self._remarks.get((subject, value)) if relation == OBSERVATION else None
        if (id := self._view.graph.relations.find(relation)) is not None:
            relation = self._view.graph.relations.key(id)
        keys = self._key(subject), relation, self._key(value)
        self.sentences += observations.write(self._prose, self._draft, keys, remark)
        return True

    def asserting(self, triple: Triple) -> list[list[int]]:
        """This fact as ids, if it is there."""
        ids = self._id(triple[0]), self._view.graph.relations.find(triple[1]), self._id(triple[2])
        return [] if None in ids else self._nodes.standing([ids]).tolist()  # type: ignore[list-item]

    def mentioning(self, name: str) -> list[list[int]]:
        """An entity's type, observations and relations, as ids."""
        return [] if (id := self._id(name)) is None else np.concatenate(self._nodes.facts([id])).tolist()

    def retract(self, triples: Iterable[Sequence[int]]) -> None:
        observations.retract(self._draft, self._view.assertions(np.array(triples)))

    def _id(self, name: str) -> int | None:
        """Names are exact here: "ada" is not "Ada"."""
        entities = self._view.graph.entities
        if (number := entities.number(name)) is not None:
            return entities.root(number)
        named = [id for id in entities.named(name) if name in entities.names(id)]
        return named[0] if len(named) == 1 else None

    def _key(self, name: str) -> str:
        if (id := self._id(name)) is not None and self._view.knows(id):
            return self._view.graph.entities.key(id)
        if name not in self._declared:
            self._declared.add(name)
            self._draft.add(Kind.NAME, name)
        return name
