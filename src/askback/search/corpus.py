"""Follows the ledger's words: passages, told sentences, pairs and observations, and who may see each."""

import json
from collections import defaultdict
from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np

from askback.entries import Entry, Kind
from askback.formats import OBSERVATION
from askback.formats.documents import Passage
from askback.formats.documents.blocks import LINK
from askback.formats.faq import Pair
from askback.graph import View, codes, fold
from askback.graph.columns import Columns
from askback.ledger import Notes, Records
from askback.values import Speaker

ItemKind = Literal["passage", "pair", "observation", "entity"]

LONG_ANSWER = 150  # characters, from which an answer may hold details that its question does not ask for

_KINDS = ("passage", "pair", "observation", "long answer")  # the last are pairs too
_EVERYONE, _NO_ONE = 0, -1


class Item(NamedTuple):
    """One thing that a search can find."""

    id: int  # its entry; 0 for an entity
    kind: ItemKind
    text: str
    context: tuple[str, ...] = ()  # a passage's headings, a pair's topic and question, or whom an observation is about
    key: str | None = None  # of the entity that it is, or is about
    is_hedged: bool = False  # a hope, a rumour or a condition
    outdated: tuple[str, ...] = ()  # a passage's sentences whose facts no longer hold

    @property
    def heading(self) -> str | None:
        return " > ".join(self.context) if self.context and self.key is None else None

    @property
    def wording(self) -> str:
        return worded(self.context, self.text)


def worded(context: tuple[str, ...], text: str) -> str:
    """A text as the models read it: after its context, and without the addresses of its links."""
    return ": ".join([*context[-3:], LINK.sub("", text)])


class Corpus:
    """Items keep their row for good. A mask says which of them a speaker can find now."""

    def __init__(self, records: Records) -> None:
        self.items: list[Item] = []
        self._records = records
        self._notes = Notes(records, Kind.PASSAGE, Kind.TEXT, Kind.PAIR)
        self._columns = Columns(kind=np.zeros(0, np.int8), audience=np.zeros(0, np.int32), fact=np.zeros(0, np.int64))
        self._rows: dict[int, int] = {}  # by entry
        self._audiences: dict[str | None, int] = {}  # the speakers who have words that serve no one else
        self._moves: defaultdict[int, list[int]] = defaultdict(list)  # the entries that gave a passage a new place
        self._rivals: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)  # rows of pairs, by question
        self._contested: set[tuple[str, ...]] = set()
        self._assertions = 0  # how many have been looked through

    def catch_up(self) -> None:
        added, retracted = self._notes.catch_up()
        for entry in added:
            if entry.kind == Kind.PASSAGE and entry.about:
                self._moves[entry.about].append(entry.sequence)
            elif item := _item(entry):
                self._add(item, self._audience(entry.sequence))
        gone = [self._rows[entry.sequence] for entry in retracted if entry.sequence in self._rows]
        self._columns["audience"][gone] = _NO_ONE
        self._add_observations()

    def view(self, speaker: Speaker | None) -> View:
        return self._records.graph.view(speaker.name if speaker else None)

    def visible(self, speaker: Speaker | None, kinds: Collection[str]) -> np.ndarray:
        own = self._audiences.get(speaker.name if speaker else None, _EVERYONE)
        audience = self._columns["audience"]
        mask = np.array([kind in kinds or (kind == "long answer" and "pair" in kinds) for kind in _KINDS])[
            self._columns["kind"]
        ]
        serves = (audience == _EVERYONE) | (audience == own)
        mask &= serves
        if len(observations := np.flatnonzero(mask & (self._columns["fact"] >= 0))):
            mask[observations] = _standing(self.view(speaker), self._columns["fact"][observations])
        for question in self._contested if "pair" in kinds or "long answer" in kinds else ():
            mask[[row for row in self._rivals[question] if serves[row]][:-1]] = False  # the latest answer wins
        return mask

    def source(self, item: Item) -> str | None:
        """Its file or source or, failing that, who said it."""
        origin = self._records.graph.origins.of(item.id) if item.id else None
        return (origin.source or origin.speaker) if origin else None

    def place(self, item: Item) -> str | None:
        """Where a passage is in its file: "line 12", "page 3"."""
        if item.kind != "passage":
            return None
        return "{} {}".format(*self._place(item))

    def document(self, id: int, speaker: Speaker | None) -> list[Item]:
        """The passages of the source that has this one, in order, or a long answer alone, if the speaker sees it."""
        self.catch_up()
        mask, origins = self.visible(speaker, ["passage"]), self._records.graph.origins
        if id not in self._rows or not mask[self._rows[id]]:
            is_an_answer = id in self._rows and self.visible(speaker, ["long answer"])[self._rows[id]]
            return [self.items[self._rows[id]]] if is_an_answer else []
        origin = origins.of(id)
        passages = (self.items[row] for row in np.flatnonzero(mask))
        same = (one for one in passages if origins.of(one.id).source == origin.source)
        return sorted((one for one in same if origin.source or origins.of(one.id) == origin), key=self._place)

    def _place(self, passage: Item) -> tuple[str, int]:
        live = self._notes.live
        entries = [live[sequence] for sequence in (passage.id, *self._moves.get(passage.id, ())) if sequence in live]
        return Passage.of(entries[-1]).place

    def _add(self, item: Item, audience: int, fact: int = -1) -> None:
        row = self._rows[item.id] = len(self.items)
        self.items.append(item)
        kind = _KINDS.index("long answer" if item.kind == "pair" and len(item.text) > LONG_ANSWER else item.kind)
        self._columns.append(1, kind=np.array(kind), audience=np.array(audience), fact=np.array(fact))
        if item.kind == "pair":
            self._rivals[question := tuple(map(fold, item.context))].append(row)
            if len(self._rivals[question]) > 1:
                self._contested.add(question)

    def _audience(self, sequence: int) -> int:
        if self._records.graph.origins.of(sequence).is_accepted:
            return _EVERYONE
        return self._audiences.setdefault(self._records.graph.origins.of(sequence).speaker, len(self._audiences) + 1)

    def _add_observations(self) -> None:
        """They are facts, so the view says who can see them."""
        graph, start = self._records.graph, self._assertions
        table, self._assertions = graph.assertions, len(graph.assertions)
        if start == len(table) or (relation := graph.relations.find_key(OBSERVATION)) is None:
            return
        rows = start + np.flatnonzero(
            codes.matching(table["code"][start:], None, relation, None) & table["holds"][start:]
        )
        for row, (subject, _, text) in zip(rows.tolist(), codes.decode(table["spelled"][rows]).tolist(), strict=True):
            about = graph.entities.root(subject)
            context, key = (graph.entities.name(about),), graph.entities.key(subject)
            self._add(
                Item(int(table["sequence"][row]), "observation", graph.entities.key(text), context, key), _EVERYONE, row
            )


def _item(entry: Entry) -> Item | None:
    if entry.kind == Kind.PASSAGE:
        return Item(entry.sequence, "passage", entry.first, Passage.of(entry).headings)
    if entry.kind == Kind.PAIR:
        pair = Pair.of(entry)
        return Item(entry.sequence, "pair", "\n".join(pair.answers), tuple(filter(None, [pair.topic, pair.question])))
    if entry.about:  # part of a passage or a pair
        return None
    details = json.loads(entry.second) if entry.second.startswith("{") else {}
    if "observation" in details or details.get("is_heading"):  # its fact, or its list, stands for it
        return None
    return Item(entry.sequence, "observation", entry.third or entry.first, is_hedged="mode" in details)


def _standing(view: View, rows: np.ndarray) -> np.ndarray:
    """Which of these assertions the view sees, not retracted, of observations that hold in it."""
    table = view.graph.assertions
    holding = codes.encode(view.match(None, view.graph.relations.find_key(OBSERVATION), None))
    return np.isin(
        rows, view.visible(rows[(table["retraction"][rows] == 0) & codes.among(table["code"][rows], holding)])
    )
