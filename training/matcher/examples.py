"""From a question and its right parse to training examples, with readings that are nearly right as negatives."""

import random
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import filterfalse, islice, zip_longest
from typing import Any, NamedTuple

import numpy as np

from askback import InputError
from askback.qa import coverage, features, matcher, operands
from askback.qa.assembly import Reading, assemble
from askback.qa.candidates import Candidate, as_typed, candidate, listed
from askback.qa.features import Input, Sequence, Tokenise
from askback.qa.mentions import Mention, Question
from askback.qa.parse import (
    BEARINGS,
    GROUP_AGGREGATES,
    MODES,
    OPERATORS,
    ORDERS,
    SELECTIONS,
    TESTS,
    Mode,
    Parse,
    Part,
    Use,
    job_number,
)
from askback.qa.paths import Hop, start_of
from askback.qa.schema_linking import Item, Linked, is_large_graph, link_schema
from askback.qa.words import stem
from askback.query import Catalog
from training.matcher.negative_sampling import alike, changed, other_path, put

NO_LABEL = -100
NEGATIVES, FAR_BEHIND = 3, 0.001

Mine = Callable[[Linked], list[Candidate]]  # the wrong readings that a trained parser gives
Judge = Callable[[Candidate], bool]  # whether a reading is right


@dataclass
class Annotation:
    """A parse in terms of items, in place of their numbers."""

    question: Question
    uses: dict[Mention, Any] = field(default_factory=dict)  # a job, or a `Use` of an item
    parts: dict[Item, Part] = field(default_factory=dict)
    mode: Mode = "list"
    either: bool = False
    ranking: Any = None
    group: Item | None = None
    via: Item | None = None
    marked: frozenset[int] = frozenset()  # words that ask for what is not stored, or not spelt so

    def play(self, item: Item, **part: Any) -> None:
        self.parts[item] = self.parts.get(item, Part())._replace(**part)

    def select(self, item: Item, aggregate: str | None = None) -> None:
        both = {*self.parts.get(item, Part()).select, aggregate}
        self.play(item, select=next((one for one in SELECTIONS if set(one) == both), (aggregate,)))

    @property
    def items(self) -> list[Item]:
        pointed = [use.item for use in self.uses.values() if isinstance(use, Use)]
        others = [self.ranking and self.ranking.item, self.group, self.via]
        others += (part.operand for part in self.parts.values() if isinstance(part.operand, Item))
        return list(dict.fromkeys(item for item in [*pointed, *self.parts, *others] if item is not None))

    def parse(self, linked: Linked, stand_ins: dict[Item, Item] | None = None) -> Parse:
        def number(item: Item | None) -> Any:
            return None if item is None else linked.items.index((stand_ins or {}).get(item, item))

        uses = (self.uses.get(mention, "ignored") for mention in self.question.mentions)
        parts = {number(item): part for item, part in self.parts.items()}
        return Parse(
            tuple(use._replace(item=number(use.item)) if isinstance(use, Use) else use for use in uses),
            tuple(parts.get(at, Part()) for at in range(len(linked.items))),
            self.mode,
            self.either,
            self.ranking and self.ranking._replace(item=number(self.ranking.item)),
            number(self.group),
            number(self.via),
        )

    def reading(self, catalog: Catalog) -> Candidate | None:
        linked = Linked(catalog, self.question, self.items, [])
        reading = assemble(linked, self.parse(linked))
        return reading and _candidate(catalog, reading)


class Rivals(NamedTuple):
    """One question beside each of several readings. If one is right, it is the first."""

    readings: list[Sequence]
    has_right: bool
    unread: list[np.ndarray]  # of each reading: the question's tokens that it is known not to account for


@dataclass
class Examples:
    tokenise: Tokenise
    rng: random.Random
    shard: slice = field(default_factory=lambda: slice(None))  # of a source's databases, graphs or domains
    parses: list[tuple[Input, dict[str, np.ndarray]]] = field(default_factory=list)
    checks: list[Rivals] = field(default_factory=list)

    def add(
        self,
        catalog: Catalog,
        annotation: Annotation,
        *,
        most: int,
        checked: float,
        mined: Mine | None = None,
        judge: Judge | None = None,
    ) -> None:
        """An answerable question. `checked` is the chance that its readings become examples too."""
        linked = link_schema(catalog, annotation.question, most, wanted=annotation.items)
        parse = annotation.parse(linked)
        reading = assemble(linked, parse)
        if reading is None:
            return
        given = features.for_parsing(linked, self.tokenise)
        if all(
            given.allowed[at, use.item, BEARINGS.index(use.bearing)]
            for at, use in enumerate(parse.uses)
            if isinstance(use, Use)
        ):
            self.parses.append((_small(given), _labels(parse)))
        # Public data calls a reading right although it passes over a year or a name. The check must not learn that.
        used = list(annotation.uses)
        is_whole = all(
            any(map(m.overlaps, used)) for m in annotation.question.mentions if m.sort == "number" and m.weight > 0.9
        )
        if is_whole and self.rng.random() < checked and (right := _candidate(catalog, reading)):
            wrong = {one.text: one for one in (mined(linked) if mined else ()) if one.text != right.text}
            near = filterfalse(judge or partial(_agree, right=right), self._near_misses(linked, parse, right))
            for one in islice(near, max(1, _negatives(linked) - len(wrong))):
                wrong[one.text] = one
            readings = [right, *wrong.values()]
            self.add_readings(linked, readings, [_left_out(annotation, right, one) for one in readings], has_right=True)

    def add_unanswerable(
        self,
        catalog: Catalog,
        nearest: Annotation,
        *,
        most: int,
        withheld: Collection[Item] = (),
        is_guess: bool = False,
    ) -> None:
        """`nearest` is a wrong parse, or would be right but for the items withheld. A guess selects nothing yet."""
        wanted = [item for item in nearest.items if item not in withheld]
        linked = link_schema(catalog, nearest.question, most, wanted=wanted, withheld=withheld)
        spare = [at for at, item in enumerate(linked.items) if item.column and item not in wanted]
        if not linked.items:
            return
        self.add_unparsable(linked)
        found = {one.text: one for one in likeliest(linked)[:2]} if is_guess else {}
        for _ in range(_negatives(linked) + 1 - len(found) if spare else not withheld and not is_guess):
            stand_ins = {item: linked.items[alike(self.rng, linked, spare, 20)] for item in withheld if spare}
            parse = nearest.parse(linked, stand_ins)
            if is_guess and parse.mode == "list":
                on_value = any(isinstance(use, Use) and linked.items[use.item].column for use in parse.uses)
                at = 0 if on_value and self.rng.random() < 0.7 else alike(self.rng, linked, spare, 20)
                parse = replace(parse, parts=put(parse.parts, at, Part((None,))))
            if wrong := _run(self.rng, linked, parse):
                found[wrong.text] = wrong
        self.add_readings(
            linked, list(found.values()), [_odd_words(linked, one) for one in found.values()], has_right=False
        )

    def add_unparsable(self, linked: Linked) -> None:
        self.parses.append((_small(features.for_parsing(linked, self.tokenise)), {"answerable": np.array(0)}))

    def add_readings(
        self, linked: Linked, readings: list[Candidate], unread: list[frozenset[int]], *, has_right: bool
    ) -> None:
        self.add_check(
            linked.question, [one.sampled or as_typed(linked, one) for one in readings], unread, has_right=has_right
        )

    def add_check(
        self, question: Question, readings: list[str], unread: Iterable[frozenset[int]] = (), *, has_right: bool
    ) -> None:
        """`unread` are the words that each reading is known to leave out."""
        sequences = (features.for_checking(question, reading, self.tokenise) for reading in readings)
        if small := [replace(one, features=one.features.astype(np.float16)) for one in sequences]:
            marks = [_tokens_of(words, one) for one, words in zip_longest(small, unread, fillvalue=())]
            self.checks.append(Rivals(small, has_right, marks))

    def _near_misses(self, linked: Linked, parse: Parse, right: Candidate) -> Iterator[Candidate]:
        rng, texts, most = self.rng, {right.text}, _negatives(linked)
        for _ in range(8 if is_large_graph(linked.catalog) else 5 * most):
            path = (
                other_path(rng, linked, parse)
                if rng.random() < (0.7 if is_large_graph(linked.catalog) else 0.25)
                else None
            )
            wrong = _run(rng, linked, path or changed(rng, linked, parse))
            if wrong is None or wrong.text in texts:
                continue
            is_easy = not path and not wrong.has_values and not wrong.reading.query.exists
            if rng.random() < (0.4 if is_easy else 1):
                texts.add(wrong.text)
                yield wrong


def likeliest(linked: Linked) -> list[Candidate]:
    """By the shipped parser, whose own mistakes are the ones for the check to learn."""
    return listed(linked, matcher.shipped().parse(linked), FAR_BEHIND)


def texts(one: Candidate) -> list[list[str]]:
    return [
        [", ".join(value.text for value in cell) for cell in row] for row in (one.result.table if one.result else [])
    ]


def chain(
    question: Question, mention: Mention, hops: list[Hop], rows: Item, aggregate: str | None = None
) -> Annotation:
    """The one way to label a path from a mention, the same for a table as for a graph."""
    (first, is_backward), (bearing, rest) = hops[0], start_of(hops)
    found = Annotation(question, {mention: Use(first, bearing) if bearing else Use(rows)})
    if rest[1:]:
        found.via = rest[0][0]
    for item, backward in rest:
        found.play(item, backward=backward)
    home = first.column.target if first.column and first.type and not is_backward and len(hops) != 2 else first.type
    found.select(rest[-1][0] if rest else Item(first.type if len(hops) == 2 else home or first.type), aggregate)
    return found


def is_only_link(catalog: Catalog, item: Item) -> bool:
    """Whether it is all that joins two tables, so that naming them is enough."""
    if not item.column or item.column.target in (None, item.type):
        return False
    ends = {item.type, item.column.target}
    return sum({one.type, one.target} == ends for type in ends for one in catalog.columns(type)) == 1


def mention_of(question: Question, entity: int) -> Mention | None:
    found = (mention for mention in question.mentions if entity in (*mention.entities, *mention.fuller))
    return max(found, key=lambda mention: (entity in mention.entities, mention.end - mention.start), default=None)


def _left_out(annotation: Annotation, right: Candidate, one: Candidate) -> frozenset[int]:
    """The words of the right reading's conditions, where the other only lacks some."""
    ours, theirs = one.reading, right.reading
    if not set(ours.query.where) < set(theirs.query.where):
        return frozenset()
    unused = {referent.mention for referent in theirs.referents} - {referent.mention for referent in ours.referents}
    return frozenset(at for mention in unused for at in range(mention.start, mention.end)) or annotation.marked


def _odd_words(linked: Linked, wrong: Candidate) -> frozenset[int]:
    """Where a wrong reading has all of the question's words but one or two, those are what it lacks."""
    lacking = coverage.unread(linked.question, wrong.reading, wrong.text)
    is_clear = len(lacking) <= 2 and not is_large_graph(linked.catalog)
    return frozenset(at for at, word in enumerate(linked.question.words) if is_clear and stem(word.text) in lacking)


def _tokens_of(words: Collection[int], sequence: Sequence) -> np.ndarray:
    return np.isin(np.searchsorted(sequence.starts, np.arange(len(sequence.tokens)), "right") - 1, list(words))


def _negatives(linked: Linked) -> int:
    return NEGATIVES + is_large_graph(linked.catalog)


def _run(rng: random.Random, linked: Linked, parse: Parse) -> Candidate | None:
    ways = operands.filled(linked, parse)
    reading = assemble(linked, rng.choice(ways)[1]) if ways else None
    if not reading or (is_large_graph(linked.catalog) and not reading.referents):  # it would list the whole graph
        return None
    return _candidate(linked.catalog, reading)


def _candidate(catalog: Catalog, reading: Reading) -> Candidate | None:
    try:
        return candidate(catalog, reading)
    except InputError:  # too large to run, or its date could be either of two
        return None


def _agree(one: Candidate, right: Candidate) -> bool:
    """Whether another reading is as good: a graph may hold one fact under two names."""
    if one.result is None or right.result is None or right.reading.query.exists or not right.result.table:
        return False
    ours, theirs = one.cells, right.cells
    is_other_test = (
        one.reading.query.select == right.reading.query.select and one.reading.query.paths == right.reading.query.paths
    )
    if is_large_graph(right.result.filter.catalog):
        return 4 * len(ours & theirs) >= len(ours) + len(theirs)
    return (
        ours == theirs
        and not is_other_test
        and len(one.reading.query.where) == len(right.reading.query.where)
        and bool(one.reading.query.order_by) == bool(right.reading.query.order_by)
    )


def _small(given: Input) -> Input:
    return replace(given, sequence=replace(given.sequence, features=given.sequence.features.astype(np.float16)))


def _labels(parse: Parse) -> dict[str, np.ndarray]:
    def of_uses(number: Any) -> list[int]:
        return [number(use) if isinstance(use, Use) else NO_LABEL for use in parse.uses]

    ranking = parse.ranking
    labels = {
        "answerable": 1,
        "mode": MODES.index(parse.mode),
        "either": int(parse.either),
        "order": ORDERS.index(ranking and ranking.order),
        "ranked": ranking.item if ranking else NO_LABEL,
        "ranked by": [
            GROUP_AGGREGATES.index(ranking.aggregate) if ranking and ranking.item == at else NO_LABEL
            for at in range(len(parse.parts))
        ],
        "fields": parse.fields,
        "group": 0 if parse.group is None else 1 + parse.group,
        "via": 0 if parse.via is None else 1 + parse.via,
        "job": list(map(job_number, parse.uses)),
        "op": of_uses(lambda use: OPERATORS.index(use.op)),
        "having": of_uses(lambda use: GROUP_AGGREGATES.index(use.aggregate)),
        "select": [SELECTIONS.index(part.select) for part in parse.parts],
        "test": [TESTS.index(part.test) for part in parse.parts],
        "backward": [int(part.backward) for part in parse.parts],
    }
    return {name: np.array(label, np.int64) for name, label in labels.items()}
