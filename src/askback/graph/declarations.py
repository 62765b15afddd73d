"""What people and tables have said of whether a relation has one value."""

from typing import Any

from askback.graph.names import Vocabulary


class Declarations:
    def __init__(self, relations: Vocabulary) -> None:
        self._relations = relations
        self._said: dict[int, tuple[str, bool, bool]] = {}  # by sequence: the key, the answer, whether a table's
        self._by_id: dict[int | None, bool] = {}
        self._resolved_at: tuple[int, int] | None = None

    def add(self, sequence: int, key: str, single_valued: bool, by_table: bool) -> None:
        self._said[sequence], self._resolved_at = (key, single_valued, by_table), None

    def retract(self, sequence: int) -> None:
        if self._said.pop(sequence, None):
            self._resolved_at = None

    def of(self, relation: int) -> bool | None:
        """A person's latest word or, failing that, whether every table agrees that it has one value."""
        if self._resolved_at != (now := (len(self._relations), self._relations.regroupings)):
            tables: dict[int | None, bool] = {}
            people: dict[int | None, bool] = {}
            for key, single_valued, by_table in self._said.values():
                id = self._relations.find_key(key)
                if by_table:
                    tables[id] = tables.get(id, True) and single_valued
                else:
                    people[id] = single_valued
            self._by_id, self._resolved_at = tables | people, now
        return self._by_id.get(relation)

    def state(self) -> list[Any]:
        return [[sequence, *said] for sequence, said in self._said.items()]
