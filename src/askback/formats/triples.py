"""A list of triples in a third of the memory, for the millions that one file may hold."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from askback.values import Triple


class Triples(Sequence[Triple]):
    def __init__(self, triples: Iterable[Triple] = ()) -> None:
        self._keys: list[str] = []
        self.extend(triples)

    def append(self, triple: Triple) -> None:
        self._keys += triple

    def extend(self, triples: Iterable[Triple]) -> None:
        """All of them or, if making one fails, none."""
        self._keys += list(chain.from_iterable(triples))

    def extend_by_columns(self, subjects: list[str], relations: list[str], objects: list[str]) -> None:
        keys = subjects * 3
        keys[::3], keys[1::3], keys[2::3] = subjects, relations, objects
        self._keys += keys

    def __len__(self) -> int:
        return len(self._keys) // 3

    def __iter__(self) -> Iterator[Triple]:
        keys = iter(self._keys)
        return zip(keys, keys, keys, strict=True)

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]
        return (
            [self[one] for one in place] if isinstance(place, range) else tuple(self._keys[3 * place : 3 * place + 3])
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))
