"""The entries of a transaction, while they are being gathered."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from askback.entries import Kind, Origin, Write
from askback.errors import InputError
from askback.graph import Graph, Vocabulary, codes
from askback.graph.graph import Outcome
from askback.ledger import conflicts
from askback.ledger.sql import Ledger
from askback.values import Report, Triple


class Draft:
    def __init__(self, graph: Graph, ledger: Ledger, sequence: int, origin: Origin) -> None:
        self.graph = graph
        self.ledger = ledger
        self.start = sequence + 1
        self.sequence = sequence  # of the latest entry
        self.report = Report()
        self._writes: list[Write] = []
        self._retracted: set[int] = set()
        self.begin(origin)

    def begin(self, origin: Origin) -> None:
        """The entries that follow have another origin."""
        self.origin = origin
        self._entries: list[Any] = []
        self._writes.append(Write(origin, self._entries))

    def add(self, kind: Kind, first: str = "", second: str = "", third: str = "", about: int | None = None) -> int:
        """Any entry. Returns its sequence, for its parts to be `about`."""
        self.sequence += 1
        self._entries.append((self.sequence, int(kind), first, second, third, about))
        return self.sequence

    def tell(self, triples: Sequence[Triple], *, holds: bool = True, about: int | None = None) -> None:
        """Facts as keys, already checked against the limits."""
        kind = int(Kind.TOLD if holds else Kind.DENIED)
        self._entries += [(n, kind, s, r, o, about) for n, (s, r, o) in zip(count(self.sequence + 1), triples)]
        self.sequence += len(triples)

    def retract(self, sequences: Iterable[int], *, parts: bool = True) -> None:
        """Take back these entries, with all their parts. Any that were taken back before are left alone."""
        wanted, table = set(map(int, sequences)), self.graph.assertions
        rows = table.rows_at(wanted)
        wholes = wanted.difference(table["sequence"][rows].tolist())
        wanted.difference_update(table["sequence"][rows[table["retraction"][rows] != 0]].tolist())
        while wholes:
            related = self.ledger.entries_about(wholes)
            wanted.difference_update(entry.about for entry in related if entry.kind == Kind.RETRACTION)
            wholes = {entry.sequence for entry in related if parts and entry.kind != Kind.RETRACTION}
            wanted |= wholes
        for sequence in sorted(wanted - self._retracted):
            self.add(Kind.RETRACTION, about=sequence)
        self._retracted |= wanted

    def finish(self) -> list[Write]:
        writes = [write for write in self._writes if write.entries]
        _check_room(self.graph.entities, codes.MAX_ENTITIES, "entities", writes, (2, 4))
        _check_room(self.graph.relations, codes.MAX_RELATIONS, "relations", writes, (3,))
        return writes

    def account(self, outcomes: list[Outcome]) -> None:
        for outcome in outcomes:
            self.report.added += outcome.news
            self.report.already_known += len(outcome.asserted) - outcome.news
            self.report.retracted += outcome.retracted
            if self.origin.role == "expert":  # the older spelling may be from another's unconfirmed fact
                self.report.joined += outcome.joined
            self.report.conflicts += conflicts.caused_by(self.graph, outcome)


def _check_room(vocabulary: Vocabulary, limit: int, what: str, writes: list[Write], places: tuple[int, ...]) -> None:
    if len(vocabulary) + len(places) * sum(len(write.entries) for write in writes) < limit:
        return
    facts = (entry for write in writes for entry in write.entries if entry[1] <= Kind.DENIED)
    if len({fact[place] for fact in facts for place in places}.union(vocabulary.spellings)) >= limit:
        raise InputError(f"A knowledge base holds fewer than {limit:,} {what}. Split the data between two.")
