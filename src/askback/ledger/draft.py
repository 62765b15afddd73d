"""The entries of a transaction, while they are being gathered. A long run of them goes to the database as it comes."""

from collections.abc import Collection, Iterable, Sized
from datetime import date
from itertools import count, islice

from askback import progress
from askback.entries import Kind, Origin, Row
from askback.errors import InputError
from askback.graph import Graph, Period, Vocabulary, When, codes, periods
from askback.graph.batch import Batch
from askback.graph.graph import Outcome
from askback.graph.periods import ALWAYS
from askback.ledger import conflicts
from askback.ledger.sql import Ledger
from askback.values import Report, Triple

HELD = 50_000  # entries


class Draft:
    def __init__(self, graph: Graph, ledger: Ledger, sequence: int, origin: Origin) -> None:
        self.graph = graph
        self.ledger = ledger
        self.start = sequence + 1
        self.sequence = sequence  # of the latest entry
        self.report = Report()
        self.origin = origin
        self._batches: list[Batch] = []
        self._batch: Batch | None = None  # of the present origin, once it has an entry
        self._entries: list[Row] = []  # yet to join it
        self._unstored: list[Row] = []
        self._stored_batches = 0
        self._retracted: set[int] = set()
        self._has_spared = False  # something that a private write could not take back

    def begin(self, origin: Origin) -> None:
        """The entries that follow have another origin."""
        self._gather()
        self.origin, self._batch = origin, None

    def add(self, kind: int, first: str = "", second: str = "", third: str = "", about: int | None = None) -> int:
        """Any entry. Returns its sequence, for its parts to be `about`."""
        self.sequence += 1
        self._entries.append((self.sequence, int(kind), first, second, third, about))
        if len(self._entries) >= HELD:
            self._gather()
        return self.sequence

    def tell(
        self,
        triples: Iterable[Triple],
        *,
        holds: bool = True,
        about: int | None = None,
        since: When = None,
        until: When = None,
    ) -> None:
        """Facts as keys, already checked against the limits. They hold, or do not, from `since` to before `until`."""
        kind, period = int(Kind.TOLD if holds else Kind.DENIED), self._period(since, until)
        first, total, rest = self.sequence + 1, len(triples) if isinstance(triples, Sized) else 0, iter(triples)
        while some := list(islice(rest, HELD)):
            self._entries += [(n, kind, s, r, o, about) for n, (s, r, o) in zip(count(self.sequence + 1), some)]
            self.sequence += len(some)
            if len(self._entries) >= HELD:
                self._gather()
            if total > HELD:
                progress.report("Storing", (self.sequence + 1 - first) / total)
        if period != ALWAYS:
            for assertion in range(first, self.sequence + 1):
                self.add(Kind.PERIOD, period.since or "", period.until or "", about=assertion)

    def end(self, fact: Triple, when: When = None, *, about: int | None = None) -> int:
        """From `when`, or from when this was said, a fact no longer holds. Retracting the entry returned undoes that.

        It is stored as a denial for that time only, so it needs confirming, or stays private, as any word does.
        """
        sequence = self.sequence + 1
        self.tell([fact], holds=False, about=about, since=periods.text_of(self.origin.said) if when is None else when)
        return sequence

    def confirm(self, rows: Iterable[int]) -> None:
        """Say again what these rows of `graph.assertions` say, for the same periods."""
        table = self.graph.assertions
        for row in rows:
            fact = self.graph.fact(codes.ids_of(table["code"].item(row)))
            period = self.graph.standings.periods.get(row, ALWAYS)
            self.tell([fact], holds=table["holds"].item(row), since=period.since, until=period.until)

    def retract(self, sequences: Iterable[int], *, parts: bool = True) -> None:
        """Take back these entries, with all their parts. Any that were taken back before are left alone.

        A private write takes back only private entries. Other facts it denies, for its speaker alone.
        """
        wanted, table = set(map(int, sequences)), self.graph.assertions
        rows = table.rows_at(wanted)
        wholes = wanted.difference(table["sequence"][rows].tolist())
        wanted.difference_update(table["sequence"][rows[table["retraction"][rows] != 0]].tolist())
        while wholes:
            related = self.ledger.entries_about(wholes)
            wanted.difference_update(entry.about for entry in related if entry.kind == Kind.RETRACTION)
            wholes = {entry.sequence for entry in related if parts and entry.kind != Kind.RETRACTION}
            wanted |= wholes
        wanted -= self._retracted
        self._retracted |= wanted
        for sequence in sorted(self._in_private(wanted) if self.origin.private else wanted):
            self.add(Kind.RETRACTION, about=sequence)

    def use_exact_names(self) -> None:
        """Only before the base's first entry."""
        self.ledger.use_exact_names()
        self.graph = Graph(exact_names=True)

    def finish(self) -> list[Batch]:
        if self._has_spared and self.sequence < self.start:
            raise InputError("That was said to everyone, so it cannot be taken back in private.")
        self._gather()
        self._store()
        entities: list[Collection[str]] = [keys for batch in self._batches for keys in (batch.entities, batch.rows)]
        _check_room(self.graph.entities, entities, codes.MAX_ENTITIES, "entities")
        _check_room(self.graph.relations, [b.relations for b in self._batches], codes.MAX_RELATIONS, "relations")
        return self._batches

    def account(self, outcomes: list[Outcome]) -> None:
        if self.sequence >= self.start:
            self.report.written = self.start, self.sequence
        for outcome in outcomes:
            self.report.added += outcome.news
            self.report.already_known += len(outcome.asserted) - outcome.news
            self.report.retracted += outcome.retracted
            self.report.joined += outcome.joined
        if outcomes:
            self.report.conflicts += conflicts.caused_by(self.graph, Outcome.of_all(outcomes))

    def _in_private(self, sequences: set[int]) -> set[int]:
        table = self.graph.assertions
        shared = {sequence for sequence in sequences if not self.graph.origins.of(sequence).private}
        rows = table.rows_at(shared)
        told = codes.distinct(table["code"][rows[table["holds"][rows] & (table["retraction"][rows] == 0)]])
        self.tell(self.graph.facts(codes.decode(told)), holds=False)
        self._has_spared |= bool(shared)
        return sequences - shared

    def _gather(self) -> None:
        if not self._entries:
            return
        if self._batch is None:
            self._batch = Batch(self._entries[0][0], self.origin)
            self._batches.append(self._batch)
        self._batch.extend(self._entries)
        self._unstored += self._entries
        self._entries = []
        if len(self._unstored) >= HELD:
            self._store()

    def _store(self) -> None:
        if self._unstored:
            origins = [(batch.start, batch.origin) for batch in self._batches[self._stored_batches :]]
            self.ledger.append(origins, self._unstored)
            self._unstored, self._stored_batches = [], len(self._batches)

    def _period(self, since: When, until: When) -> Period:
        if since is None and until is None:
            return ALWAYS
        period = Period(self._bound(since, "since"), self._bound(until, "until"))
        if period.end <= period.start:
            raise InputError(f"`until` ({period.until}) must come after `since` ({period.since}).")
        return period

    def _bound(self, when: When, what: str) -> str | None:
        """Days are UTC's. East of Greenwich, the writer's today may not be one yet, but has begun all the same."""
        text, now = periods.bound(when, what), self.origin.time
        is_early = text is not None and text == date.fromtimestamp(now).isoformat() and periods.span(text)[0] > now
        return periods.text_of(now) if is_early else text


def _check_room(vocabulary: Vocabulary, new: list[Collection[str]], limit: int, what: str) -> None:
    if len(vocabulary) + sum(map(len, new)) >= limit and len(set(vocabulary.spellings).union(*new)) >= limit:
        raise InputError(f"A knowledge base holds fewer than {limit:,} {what}. Split the data between two.")
