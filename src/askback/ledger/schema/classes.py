"""Types that facts give: `Betsy is a van`, and `van subclass of vehicle`."""

import re
from collections import defaultdict

import numpy as np

from askback.graph import View

_TYPING = {"type", "a", "isa", "isan", "instanceof", "p31", "entitytype", "objecttype"}
_SUBCLASSING = {"subclassof", "subclass", "p279", "kindof", "isakindof", "subtypeof"}
_SCHEMA_OF_RDF = ("http://www.w3.org/2002/07/owl#", "http://www.w3.org/2000/01/rdf-schema#")
_NAMESPACE = re.compile(r"^(\w+://.*[/#]|\w+:)")


class Classes:
    """The classes of one view. Two classes with one name are one type."""

    def __init__(self, view: View, typing: list[int], subclassing: list[int]) -> None:
        entities = view.graph.entities
        self._typed, nested = (_pairs(view, relations) for relations in (typing, subclassing))
        self._wider: dict[int, list[int]] = defaultdict(list)
        self._narrower: dict[int, list[int]] = defaultdict(list)
        for narrow, wide in nested.tolist():
            self._wider[narrow].append(wide)
            self._narrower[wide].append(narrow)
        self.by_name: dict[str, list[int]] = defaultdict(list)
        for id in _closure(np.unique(self._typed[:, 1]).tolist(), self._wider):
            if not entities.key(id).startswith(_SCHEMA_OF_RDF) and any(map(str.isalpha, entities.name(id))):
                self.by_name[entities.name(id)].append(id)
        self._names = {id: name for name, ids in self.by_name.items() for id in ids}

    def members(self, name: str) -> np.ndarray:
        classes = _closure(self.by_name.get(name, []), self._narrower)
        return self._typed[np.isin(self._typed[:, 1], classes), 0]

    def of(self, entity: int) -> list[str]:
        """The narrowest first."""
        start, end = self._typed[:, 0].searchsorted([entity, entity + 1])
        classes = _closure(self._typed[start:end, 1].tolist(), self._wider)
        return [self._names[id] for id in classes if id in self._names]


def relations_for_types(view: View) -> tuple[list[int], list[int]]:
    """The relations that give a thing's type, and those that give a type's wider type."""
    relations = view.graph.relations
    typing, subclassing = [], []
    for id in {relations.root(number) for number in range(len(relations))}:
        words = {
            re.sub(r"[\W_]", "", _NAMESPACE.sub("", name)).lower() for name in (relations.key(id), relations.name(id))
        }
        if words & _TYPING:
            typing.append(id)
        elif words & _SUBCLASSING:
            subclassing.append(id)
    return typing, subclassing


def _pairs(view: View, relations: list[int]) -> np.ndarray:
    """Subjects and objects, in the order of the subjects."""
    pairs = np.concatenate([np.zeros((0, 2), np.int64), *(view.match(None, id, None)[:, ::2] for id in relations)])
    return np.asfortranarray(pairs[np.argsort(pairs[:, 0], kind="stable")])


def _closure(starts: list[int], steps: dict[int, list[int]]) -> list[int]:
    found, seen = list(starts), set(starts)
    for id in found:
        fresh = [other for other in steps.get(id, ()) if other not in seen]
        seen.update(fresh)
        found += fresh
    return found
