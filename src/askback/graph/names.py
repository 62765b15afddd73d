"""Identity: which spellings are one entity or one relation, and what each is called."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from askback.entries import Origin
from askback.errors import InputError

_WORD = re.compile(r"[^\W_]+")
_QUANTITY = re.compile(r"\s*[-+]?[\d.,]+\s*[^\W\d_]{1,3}(?:/\w{1,3})?\s*")  # 5 mW is not 5 MW
_IRI = re.compile(r"[A-Za-z][\w+.-]*://|urn:|mailto:|_:")


def fold(name: str) -> str:
    """The form in which names that differ only in letter case, white space or Unicode form are equal."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())
    return " ".join(name.lower().split())


def fold_entity(name: str) -> str:
    """As `fold`, but a unit keeps its letter case."""
    return " ".join(name.split()) if _QUANTITY.fullmatch(name) else fold(name)


def fold_relation(name: str) -> str:
    """As `fold`, and `born_in`, `BornIn` and `born in` are equal."""
    return fold(name).replace(" ", "").replace("_", "") or name


class Label(NamedTuple):
    sequence: int
    name: str
    description: str
    declares: bool  # a names file declares its keys; an alias only adds a name


class Labels:
    """The names given to keys. A names file does not say whether a key is an entity or a relation, so both share."""

    def __init__(self) -> None:
        self.of_key: dict[str, list[Label]] = {}
        self.changed: list[str] = []  # append-only, for indexes to follow: each key whose labels changed
        self._key_of: dict[int, str] = {}
        self._keys_named: dict[str, list[str]] = {}
        self._indexed = 0

    def add(self, key: str, label: Label) -> None:
        self.of_key.setdefault(key, []).append(label)
        self._key_of[label.sequence] = key
        self.changed.append(key)

    def retract(self, sequence: int) -> None:
        if (key := self._key_of.pop(sequence, None)) is not None:
            self.of_key[key] = [label for label in self.of_key[key] if label.sequence != sequence]
            self.changed.append(key)

    def keys_named(self, name: str) -> list[str]:
        for key in self.changed[self._indexed :]:
            for label in self.of_key[key]:
                self._keys_named.setdefault(fold(label.name), []).append(key)
        self._indexed = len(self.changed)
        name = fold(name)
        keys = dict.fromkeys(self._keys_named.get(name, ()))
        return [key for key in keys if any(fold(label.name) == name for label in self.of_key[key])]

    def state(self) -> list[Any]:
        return [[key, *label] for key, labels in self.of_key.items() for label in labels]


class Vocabulary:
    """The entities, or the relations. Each spelling has a number, in order of first use, that never changes.

    Spellings that are one thing form a tree, and the thing's id is the number at its root. So some numbers below
    `len(vocabulary)` are no id, and have no edges.

    A spelling is *provisional* while only unconfirmed or private words have used it. It is never the key of a thing
    that everyone knows.
    """

    def __init__(self, labels: Labels, declared: set[str], folding: Callable[[str], str] | None) -> None:
        self.spellings: list[str] = []
        self._numbers: dict[str, int] = {}
        self._parents: dict[int, int] = {}
        self._children: dict[int, list[int]] = {}
        self.regroupings = 0  # how often ids have changed
        self._provisional: dict[int, set[str | None]] = {}  # with the speakers who have used it
        self._labels, self._declared, self._folding = labels, declared, folding
        self._first_folded: dict[str, int] | None = None  # built on first need

    def __len__(self) -> int:
        return len(self.spellings)

    def find(self, key: str) -> int | None:
        """The id of a key in any spelling or, failing that, of the one thing with that name."""
        id = self.find_key(key)
        if (id is not None and id not in self._provisional) or self._folding is None or key in self._declared:
            return id
        return id if (named := self.find_name(key)) is None else named

    def find_name(self, name: str) -> int | None:
        """The one thing with this name and another key. A key that is its own name was declared only to be exact."""
        ids = [id for id in self.named(name) if fold(self.key(id)) != fold(name)]
        if len(ids) > 1:
            keys = ", ".join(self.key(id) for id in ids[:5])
            raise InputError(f"{name!r} is the name of more than one thing ({keys}). Give the key that you mean.")
        return ids[0] if ids else None

    def find_key(self, key: str) -> int | None:
        number = self._numbers.get(key)
        if number is None and (folded := self.folded(key)) is not None:
            number = self._folds().get(folded)
        return None if number is None else self.root(number)

    def named(self, name: str) -> list[int]:
        """The ids of all things with this key, name or alias."""
        ids = (self.find_key(key) for key in [name, *self._labels.keys_named(name)])
        return list(dict.fromkeys(id for id in ids if id is not None))

    def is_known(self, id: int, speaker: str | None) -> bool:
        """False for what only other people's unconfirmed or private words have mentioned."""
        return id not in self._provisional or speaker in self._provisional[id]

    def hidden_from(self, speaker: str | None) -> list[str]:
        """The spellings that only other people's unconfirmed or private words have used."""
        return [self.spellings[number] for number, speakers in self._provisional.items() if speaker not in speakers]

    def key(self, id: int) -> str:
        return self.spellings[id]

    def name(self, id: int) -> str:
        labels = self._labels.of_key.get(self.spellings[id], ())
        return next((label.name for label in labels if label.declares and label.name), self.spellings[id])

    def names(self, id: int) -> list[str]:
        """Its name, then every other that it goes by."""
        members = (number for number in self.members(id) if number == id or number not in self._provisional)
        others = (name for number in members for name in [self.name(number), *self._label_names(number)])
        return list(dict.fromkeys(others))

    def description(self, id: int) -> str:
        labels = (label for number in self.members(id) for label in self._labels.of_key.get(self.key(number), ()))
        return next((label.description for label in labels if label.description), "")

    def number(self, spelling: str) -> int | None:
        return self._numbers.get(spelling)

    def root(self, number: int) -> int:
        while number in self._parents:
            number = self._parents[number]
        return number

    def roots(self, numbers: np.ndarray) -> np.ndarray:
        if not self._parents:
            return numbers
        if len(numbers) < len(self._parents) + len(self) // 100:
            return np.array([self.root(number) for number in numbers.tolist()], np.int64)
        roots = np.arange(len(self))
        roots[list(self._parents)] = [self.root(number) for number in self._parents]
        return roots[numbers]

    def children(self, number: int) -> list[int]:
        return self._children.get(number, [])

    def members(self, number: int) -> list[int]:
        """This spelling and all that have joined it."""
        members = [number]
        for member in members:
            members += self.children(member)
        return members

    def intern(self, spellings: Iterable[str], origin: Origin, joined: list[tuple[str, str]]) -> np.ndarray:
        """The number of each spelling. Those that newly join a thing that everyone knows are added to `joined`."""
        numbers, provisional, is_accepted = [], self._provisional, origin.is_accepted
        for spelling in spellings:
            number = self._numbers.get(spelling)
            is_new = number is None or number in provisional
            if number is None:
                number = self._add(spelling)
                if not is_accepted:
                    provisional[number] = set()
            numbers.append(number)
            if not is_new or (is_accepted and not provisional and number not in self._parents):
                continue
            if is_accepted:
                self.publish(number)
            else:
                for own in (number, self.root(number)):
                    provisional.get(own, set()).add(origin.speaker)
            if (root := self.root(number)) != number and root not in provisional:
                joined.append((spelling, self.key(root)))
        return np.array(numbers, np.int64)

    def publish(self, number: int) -> None:
        """Everyone may know this spelling now. It takes the place of a provisional key."""
        self._provisional.pop(number, None)
        if (root := self.root(number)) in self._provisional:
            self.part(number)
            self.join(root, number)
        if (folded := self.folded(self.key(number))) is not None and self._folds().get(folded) in self._provisional:
            self._folds()[folded] = number

    def join(self, number: int, parent: int) -> None:
        self._link(number, parent)
        self.regroupings += 1

    def part(self, number: int) -> None:
        if number in self._parents:
            self._children[self._parents.pop(number)].remove(number)
            self.regroupings += 1

    def declare(self, key: str) -> None:
        """Before a key becomes exact, undo any joining by spelling."""
        number, folded = self._numbers.get(key), self.folded(key)
        if number is None or self._folding is None or folded is None:
            return
        joined = number in self._parents and self._folding(self.key(self._parents[number])) == folded
        if joined:
            self.part(number)
        for child in [child for child in self.children(number) if child in self._provisional]:
            self.part(child)
            joined = True
        if joined or self.children(number):
            self._first_folded = None
        elif self._first_folded is not None and self._first_folded.get(folded) == number:
            del self._first_folded[folded]

    def state(self) -> list[Any]:
        by_speakers: dict[frozenset[str | None], list[int]] = {}  # a few agents give most of them
        for number, speakers in self._provisional.items():
            by_speakers.setdefault(frozenset(speakers), []).append(number)
        provisional = [[list(speakers), numbers] for speakers, numbers in by_speakers.items()]
        return [self.spellings, list(self._parents.items()), provisional]

    def restore(self, state: list[Any]) -> None:
        self.spellings, parents, provisional = state
        self._numbers = dict(zip(self.spellings, range(len(self.spellings)), strict=True))
        self._provisional = {number: set(speakers) for speakers, numbers in provisional for number in numbers}
        for number, parent in parents:
            self._link(number, parent)

    def _add(self, spelling: str) -> int:
        number, folded = len(self.spellings), self.folded(spelling)
        first = number if folded is None else self._folds().setdefault(folded, number)
        self._numbers[spelling] = number
        self.spellings.append(spelling)
        if first != number:
            self._link(number, first)
        return number

    def _link(self, number: int, parent: int) -> None:
        self._parents[number] = parent
        self._children.setdefault(parent, []).append(number)

    def _label_names(self, number: int) -> list[str]:
        return [label.name for label in self._labels.of_key.get(self.spellings[number], ()) if label.name]

    def folded(self, spelling: str) -> str | None:
        """The form in which spellings that are one thing are equal. None for a spelling that is exact."""
        if self._folding is None or spelling in self._declared or (":" in spelling and _IRI.match(spelling)):
            return None
        return self._folding(spelling)

    def _folds(self) -> dict[str, int]:
        if self._first_folded is None:
            last_wins = sorted(range(len(self) - 1, -1, -1), key=self._provisional.__contains__, reverse=True)
            folds = ((self.folded(self.spellings[number]), number) for number in last_wins)
            self._first_folded = {folded: number for folded, number in folds if folded is not None}
        return self._first_folded


class Relations(Vocabulary):
    def named(self, name: str) -> list[int]:
        """A relation's name, like its key, may be written `capitalOf` or `capital of`."""
        if (ids := super().named(name)) or not self._labels.of_key:
            return ids
        folded = fold_relation(name)
        labelled = (number for number, key in enumerate(self.spellings) if key in self._labels.of_key)
        return list({self.root(n): None for n in labelled if folded in map(fold_relation, self._label_names(n))})

    def name(self, id: int) -> str:
        """A name that only spells out a path, such as /people/person/spouse, has lost the parts that word it."""
        key, name = self.key(id), super().name(id)
        return key if "/" in key and _WORD.findall(key) == _WORD.findall(name) else name
