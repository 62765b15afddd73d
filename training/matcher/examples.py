"""From a question and its right parse to training examples, with readings that are nearly right as negatives."""

import random
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from math import exp
from typing import Any

import numpy as np

from askback import InputError
from askback.qa import features
from askback.qa.assembly import assemble
from askback.qa.candidates import Candidate, candidate, with_example
from askback.qa.features import Input, Sequence, Tokenise
from askback.qa.mentions import Mention, Question
from askback.qa.parse import (
    BEARINGS,
    GROUP_AGGREGATES,
    JOBS,
    MODES,
    OPERATORS,
    ORDERS,
    SELECTIONS,
    TESTS,
    Mode,
    Parse,
    Part,
    Ranking,
    Use,
)
from askback.qa.schema_linking import Item, Linked, link_schema
from askback.query import Catalog

NO_LABEL = -100
NEGATIVES = 2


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

    def play(self, item: Item, **part: Any) -> None:
        self.parts[item] = self.parts.get(item, Part())._replace(**part)

    def select(self, item: Item, aggregate: str | None = None) -> None:
        both = {*self.parts.get(item, Part()).select, aggregate}
        self.play(item, select=next((one for one in SELECTIONS if set(one) == both), (aggregate,)))

    @property
    def items(self) -> list[Item]:
        pointed = [use.item for use in self.uses.values() if isinstance(use, Use)]
        others = [self.ranking and self.ranking.item, self.group, self.via]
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
        return reading and candidate(linked.catalog, reading)


@dataclass
class Examples:
    tokenise: Tokenise
    rng: random.Random
    parses: list[tuple[Input, dict[str, np.ndarray]]] = field(default_factory=list)
    checks: list[tuple[Sequence, float]] = field(default_factory=list)

    def add(self, catalog: Catalog, annotation: Annotation, *, most: int, checked: float) -> None:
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
        if is_whole and self.rng.random() < checked:
            right = candidate(linked.catalog, reading)
            self._check(linked, right, 1.0)
            for wrong in self._near_misses(linked, parse, right):
                self._check(linked, wrong, 0.0)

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
        self.parses.append((_small(features.for_parsing(linked, self.tokenise)), {"answerable": np.array(0)}))
        texts = set()
        for _ in range(NEGATIVES if spare else not withheld and not is_guess):
            parse = nearest.parse(
                linked, {item: linked.items[self._alike(linked, spare, 20)] for item in withheld if spare}
            )
            if is_guess and parse.mode == "list":
                on_value = any(isinstance(use, Use) and linked.items[use.item].column for use in parse.uses)
                at = 0 if on_value and self.rng.random() < 0.7 else self._alike(linked, spare, 20)
                parse = replace(parse, parts=_put(parse.parts, at, Part((None,))))
            if (reading := assemble(linked, parse)) and (wrong := candidate(linked.catalog, reading)).text not in texts:
                texts.add(wrong.text)
                self._check(linked, wrong, 0.0)

    def _check(self, linked: Linked, one: Candidate, label: float) -> None:
        self.add_check(linked.question, with_example(linked, one), label)

    def add_check(self, question: Question, reading: str, label: float) -> None:
        sequence = features.for_checking(question, reading, self.tokenise)
        self.checks.append((replace(sequence, features=sequence.features.astype(np.float16)), label))

    def _near_misses(self, linked: Linked, parse: Parse, right: Candidate) -> Iterator[Candidate]:
        texts = {right.text}
        for _ in range(8 * NEGATIVES):
            reading = assemble(linked, self._changed(linked, parse))
            if not reading or (not reading.query.type and not reading.referents and right.reading.referents):
                continue
            try:
                wrong = candidate(linked.catalog, reading)
            except InputError:  # too large to run
                continue
            is_easy = bool(wrong.result and not wrong.result.table) and not reading.query.exists
            if wrong.text not in texts and not _agree(wrong, right) and self.rng.random() < (0.3 if is_easy else 1):
                texts.add(wrong.text)
                yield wrong
            if len(texts) > NEGATIVES:
                return

    def _alike(self, linked: Linked, places: list[int], sharpness: float = 10) -> int:
        """Mostly one of those nearest to the question, as the parser's own mistakes are."""
        return self.rng.choices(
            places,
            [
                exp(sharpness * linked.likeness[at] + 1.5 * any(any(links[at][:2]) for links in linked.links))
                for at in places
            ],
        )[0]

    def _changed(self, linked: Linked, parse: Parse) -> Parse:
        rng, other = self.rng, self._alike(linked, list(range(len(linked.items))))
        used = [at for at, use in enumerate(parse.uses) if use != "ignored"]
        played = [at for at, part in enumerate(parse.parts) if part != Part()]
        changes = []
        for at in rng.sample(played, len(played[:1])):
            part, rest = parse.parts[at], _put(parse.parts, at, Part())
            changes += 5 * [replace(parse, parts=_put(rest, other, part))] + [replace(parse, parts=rest)]
            changes.append(
                replace(
                    parse,
                    parts=_put(
                        parse.parts,
                        at,
                        part._replace(select=rng.choice(SELECTIONS[1 : 7 if _is_numeric(linked.items[at]) else 3])),
                    ),
                )
            )
            changes.append(replace(parse, parts=_put(parse.parts, at, part._replace(backward=not part.backward))))
            if part.test:
                changes.append(replace(parse, parts=_put(parse.parts, at, part._replace(test=rng.choice(TESTS[1:])))))
        changes.append(replace(parse, parts=_put(parse.parts, other, Part((None,)))))
        for at in rng.sample(used, len(used[:1])):
            changes += 2 * [replace(parse, uses=_put(parse.uses, at, "ignored"))]
            if isinstance(use := parse.uses[at], Use):
                ops = [rng.choice(OPERATORS[:6]) for _ in range(2 if use.op != "=" else rng.random() < 0.5)]
                uses = [use._replace(item=other), use._replace(item=other), use._replace(bearing=rng.choice(BEARINGS))]
                changes += (
                    replace(parse, uses=_put(parse.uses, at, one))
                    for one in [*uses, *(use._replace(op=op) for op in ops)]
                )
                changes += _turned_round(linked, parse, at, other)
        if ranking := parse.ranking:
            rankings = [
                None,
                ranking._replace(item=other),
                *(ranking._replace(order=rng.choice(ORDERS[1:])) for _ in "12"),
            ]
            rankings.append(ranking._replace(aggregate=rng.choice(GROUP_AGGREGATES)))
            changes += (replace(parse, ranking=one, group=one and parse.group) for one in rankings)
        elif rng.random() < 0.2:
            changes.append(replace(parse, ranking=Ranking(other, rng.choice(ORDERS[1:]))))
        changes += [replace(parse, via=None)] * 2 * (parse.via is not None) + [
            replace(parse, either=False)
        ] * parse.either
        changes += [replace(parse, mode="describe")] * (rng.random() < 0.3)
        return rng.choice(changes)


def _turned_round(linked: Linked, parse: Parse, at: int, other: int) -> Iterator[Parse]:
    """One hop from a mention, either way: "Who manages Ann?" for "Who does Ann manage?", or by another relation."""
    uses, nothing = [use for use in parse.uses if isinstance(use, Use)], (Part(),) * len(parse.parts)
    own = [place for place, part in enumerate(parse.parts) if part.select] + [uses[0].item]
    for column in [place for place in [*own, other] if linked.items[place].column] if len(uses) == 1 else ():
        rows = linked.items.index(Item(linked.items[column].type))
        for pointed, selected in ((rows, column), (column, rows)):
            yield Parse(_put(parse.uses, at, Use(pointed)), _put(nothing, selected, Part((None,))))


def _agree(one: Candidate, right: Candidate) -> bool:
    """Whether another reading is as good: a graph may hold one fact under two names."""
    if one.result is None or right.result is None or right.reading.query.exists or not right.result.table:
        return False
    ours, theirs = ({tuple(v.text for cell in row for v in cell) for row in some.result.table} for some in (one, right))
    is_other_test = (
        one.reading.query.select == right.reading.query.select and one.reading.query.paths == right.reading.query.paths
    )
    is_large_graph = len(right.result.filter.catalog.graph.relations) > 200
    if is_large_graph:
        return 4 * len(ours & theirs) >= len(ours) + len(theirs)
    return (
        ours == theirs
        and not is_other_test
        and len(one.reading.query.where) == len(right.reading.query.where)
        and bool(one.reading.query.order_by) == bool(right.reading.query.order_by)
    )


def _is_numeric(item: Item) -> bool:
    return bool(item.column) and item.column.kind in ("number", "amount", "date")


def _put(items: tuple[Any, ...], at: int, item: Any) -> tuple[Any, ...]:
    return (*items[:at], item, *items[at + 1 :])


def _small(given: Input) -> Input:
    return replace(given, sequence=replace(given.sequence, features=given.sequence.features.astype(np.float16)))


def _labels(parse: Parse) -> dict[str, np.ndarray]:
    def of_uses(number: Any) -> list[int]:
        return [number(use) if isinstance(use, Use) else NO_LABEL for use in parse.uses]

    ranking = parse.ranking
    jobs = of_uses(lambda use: len(JOBS) + use.item * len(BEARINGS) + BEARINGS.index(use.bearing))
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
        "job": [JOBS.index(use) if job == NO_LABEL else job for use, job in zip(parse.uses, jobs, strict=True)],
        "op": of_uses(lambda use: OPERATORS.index(use.op)),
        "having": of_uses(lambda use: GROUP_AGGREGATES.index(use.aggregate)),
        "select": [SELECTIONS.index(part.select) for part in parse.parts],
        "test": [TESTS.index(part.test) for part in parse.parts],
        "backward": [int(part.backward) for part in parse.parts],
    }
    return {name: np.array(label, np.int64) for name, label in labels.items()}
