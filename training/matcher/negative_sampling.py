"""Parses that are one change from the right one, as the parser's own mistakes are."""

import random
from collections.abc import Iterator
from dataclasses import replace
from math import exp
from typing import Any

from askback.qa import paths
from askback.qa.parse import BEARINGS, GROUP_AGGREGATES, OPERATORS, ORDERS, SELECTIONS, Parse, Part, Ranking, Test, Use
from askback.qa.schema_linking import Item, Linked


def alike(rng: random.Random, linked: Linked, places: list[int], sharpness: float = 10) -> int:
    """Mostly one of the items nearest to the question."""
    is_linked = [any(any(links[at][:2]) for links in linked.links) for at in places]
    closeness = (sharpness * linked.likeness[at] + 1.5 * one for at, one in zip(places, is_linked, strict=True))
    return rng.choices(places, list(map(exp, closeness)))[0]


def other_path(rng: random.Random, linked: Linked, parse: Parse) -> Parse | None:
    """One that the graph allows, mostly from the same name and of the same length."""
    used = [at for at, use in enumerate(parse.uses) if isinstance(use, Use)]
    if not used or Item("") not in linked.items:
        return None
    place = rng.choice(used) if rng.random() < 0.85 else rng.randrange(len(parse.uses))
    first = parse.uses[used[0]]
    played = [first.item, parse.via, *(at for at, part in enumerate(parse.parts) if part.select)]
    length = sum(at is not None and linked.items[at].column is not None for at in played) + ("same" in first.bearing)
    path: list[paths.Hop] = []
    for _ in range(min(paths.LONGEST, max(1, length + rng.choice(6 * [0] + [1, -1])))):
        hops = paths.next_hops(linked, path) if path else paths.first_hops(linked, place)
        if hops:
            path += rng.choices(hops, [exp(8 * linked.likeness[at] + (length > 1) * (at in played)) for at, _ in hops])
    return paths.parse_of(linked, place, path) if path else None


def changed(rng: random.Random, linked: Linked, parse: Parse) -> Parse:
    other = alike(rng, linked, list(range(len(linked.items))))
    changes = [*_of_a_part(rng, linked, parse, other), *_of_a_use(rng, linked, parse, other)]
    changes += [*_of_the_ranking(rng, parse, other), replace(parse, parts=put(parse.parts, other, Part((None,))))]
    tested = parse.parts[other]._replace(test=rng.choice(_tests_of(linked.items[other])), operand=None)
    changes += [replace(parse, parts=put(parse.parts, other, tested))] * 2 * bool(linked.items[other].type)
    changes += [replace(parse, via=None)] * 2 * (parse.via is not None)
    changes += [replace(parse, either=not parse.either)] * (1 + parse.either) + [replace(parse, mode="describe")] * (
        rng.random() < 0.3
    )
    changes += [replace(parse, mode="list")] * 5 * (parse.mode == "describe")
    for at in (at for at, use in enumerate(parse.uses) if use == "ignored"):  # a word that is a value by chance
        holding = [item for item, link in enumerate(linked.links[at]) if link.is_value]
        changes += 3 * [replace(parse, uses=put(parse.uses, at, Use(rng.choice(holding or [other]))))]
    return rng.choice(changes)


def put(items: tuple[Any, ...], at: int, item: Any) -> tuple[Any, ...]:
    return (*items[:at], item, *items[at + 1 :])


def _tests_of(item: Item) -> list[Test | None]:
    figures: list[Test] = ["above average", "below average", "above another", "below another", "like another"]
    by_kind = {"date": ["past", "future", *figures[2:]], "number": figures, "amount": figures, "flag": []}
    return [
        "present",
        "missing",
        *by_kind.get(
            item.column and item.column.kind, ["implied", "not implied"] * 2 + ["like another", "unlike another"]
        ),
    ]


def _of_a_part(rng: random.Random, linked: Linked, parse: Parse, other: int) -> Iterator[Parse]:
    played = [at for at, part in enumerate(parse.parts) if part != Part()]
    for at in rng.sample(played, len(played[:1])):
        part, rest, column = parse.parts[at], put(parse.parts, at, Part()), linked.items[at].column
        yield from 5 * [replace(parse, parts=put(rest, other, part))] + [replace(parse, parts=rest)]
        is_numeric = column is not None and column.kind in ("number", "amount", "date")
        parts = [part._replace(select=rng.choice(SELECTIONS[1 : 7 if is_numeric else 3]))]
        parts += [part._replace(backward=not part.backward)]
        tests = _tests_of(linked.items[at]) + [part.test] * 2 * bool(part.operand)
        parts += [part._replace(test=rng.choice(tests), operand=None) for _ in range(4 * bool(part.test))]
        yield from (replace(parse, parts=put(parse.parts, at, one)) for one in parts)


def _of_a_use(rng: random.Random, linked: Linked, parse: Parse, other: int) -> Iterator[Parse]:
    used = [at for at, use in enumerate(parse.uses) if use != "ignored"]
    for at in rng.sample(used, len(used[:1])):
        yield from 2 * [replace(parse, uses=put(parse.uses, at, "ignored"))]
        if isinstance(use := parse.uses[at], Use):
            ops = [rng.choice(OPERATORS[:6]) for _ in range(2 if use.op != "=" else rng.random() < 0.5)]
            uses = [use._replace(item=other), use._replace(item=other), use._replace(bearing=rng.choice(BEARINGS))]
            uses += (use._replace(op=op) for op in ops)
            yield from (replace(parse, uses=put(parse.uses, at, one)) for one in uses)
            yield from _turned_round(linked, parse, at, other)


def _of_the_ranking(rng: random.Random, parse: Parse, other: int) -> Iterator[Parse]:
    if ranking := parse.ranking:
        rankings = [None, ranking._replace(item=other), ranking._replace(aggregate=rng.choice(GROUP_AGGREGATES))]
        rankings += (ranking._replace(order=rng.choice(ORDERS[1:])) for _ in range(2))
        yield from (replace(parse, ranking=one, group=one and parse.group) for one in rankings)
    elif rng.random() < 0.2:
        yield replace(parse, ranking=Ranking(other, rng.choice(ORDERS[1:])))


def _turned_round(linked: Linked, parse: Parse, at: int, other: int) -> Iterator[Parse]:
    """One hop from a mention, either way: "Who manages Ann?" for "Who does Ann manage?", or by another relation."""
    uses, nothing = [use for use in parse.uses if isinstance(use, Use)], (Part(),) * len(parse.parts)
    own = [place for place, part in enumerate(parse.parts) if part.select] + [uses[0].item]
    for column in [place for place in [*own, other] if linked.items[place].column] if len(uses) == 1 else ():
        rows = linked.items.index(Item(linked.items[column].type))
        for pointed, selected in ((rows, column), (column, rows)):
            yield Parse(put(parse.uses, at, Use(pointed)), put(nothing, selected, Part((None,))))
