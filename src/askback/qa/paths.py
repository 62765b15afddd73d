"""Readings that follow one to three relations from a name. They are listed from what the graph allows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from askback.qa import peers
from askback.qa.parse import Bearing, Parse, Part, Scores, Use, job_number
from askback.qa.schema_linking import Item, Linked
from askback.query import Catalog, Query, Step
from askback.query.chains import back

Hop = tuple[Any, bool]  # an item or its number, and whether it is walked backward

LONGEST, BEAM = 3, 8
_HEADS = ("mode", "either", "order", "group", "via", "job", "select", "test", "backward")


def listed(linked: Linked, scores: Scores) -> Iterator[list[tuple[float, int, list[Hop]]]]:
    """By a beam search, the likeliest paths of each length: the log-probability, the mention's place and the hops."""
    paths = [(place, [hop]) for place in range(len(linked.question.mentions)) for hop in first_hops(linked, place)]
    if not paths:
        return
    # A path's parse differs in a few choices from the one in which nothing plays any part.
    plain = sum(float(scores[head][..., 0].sum()) for head in _HEADS)
    gains = {head: (some - some[..., :1]).tolist() for head, some in scores.items()}
    rows = linked.items.index(Item(""))

    def score(place: int, hops: list[Hop]) -> float:
        bearing, rest = start_of(hops)
        job = gains["job"][place][job_number(Use(hops[0][0], bearing) if bearing else Use(rows))]
        total = plain + job + scores["op"][place, 0] + scores["having"][place, 0]
        total += gains["select"][rest[-1][0] if rest else rows][1] + (gains["via"][1 + rest[0][0]] if rest[1:] else 0)
        return float(total + sum(gains["backward"][item][backward] for item, backward in set(rest)))

    for length in range(1, LONGEST + 1):
        yield (best := sorted(((score(*path), *path) for path in paths), reverse=True)[:BEAM])
        extended = best if length < LONGEST else []
        paths = [(place, [*hops, hop]) for _, place, hops in extended for hop in next_hops(linked, hops)]


def start_of(hops: Sequence[Hop]) -> tuple[Bearing | None, Sequence[Hop]]:
    """How a path's name bears on its first relation, and the hops that remain. With None, it is the row itself."""
    (first, is_backward), *rest = hops
    if not rest and not is_backward:
        return None, hops
    if rest and rest[0] == (first, not is_backward) and (not is_backward or rest[1:]):
        return "same owner" if is_backward else "same value", rest[1:]
    return "value" if is_backward else "owner", rest


def parse_of(linked: Linked, place: int, hops: Sequence[Hop]) -> Parse:
    """The parse of a path from the mention at `place`."""
    rows, (bearing, rest) = linked.items.index(Item("")), start_of(hops)
    uses: list[Use | str] = ["ignored"] * len(linked.question.mentions)
    uses[place] = Use(hops[0][0], bearing) if bearing else Use(rows)
    parts = [Part()] * len(linked.items)
    for item, backward in rest:
        parts[item] = Part(backward=backward)
    last = rest[-1][0] if rest else rows
    parts[last] = parts[last]._replace(select=(None,))
    return Parse(tuple(uses), tuple(parts), via=rest[0][0] if rest[1:] else None)


def first_hops(linked: Linked, place: int) -> list[Hop]:
    """Those that the mention's entities or their peers have, so that a missing fact has its reading too."""
    catalog, entities = linked.catalog, linked.question.mentions[place].likeliest
    steps = {step for one in entities for step in (*peers.own_steps(catalog, one), *peers.usual_steps(catalog, one))}
    return [hop for step, hop in _hops(linked).items() if step in steps]


def next_hops(linked: Linked, path: Sequence[Hop]) -> list[Hop]:
    hops = _hops(linked)
    steps = peers.steps_after(linked.catalog, next(step for step, hop in hops.items() if hop == path[-1]))
    # A parse gives each relation one direction, apart from the first.
    barred = {(item, not backward) for item, backward in start_of([*path, (None, False)])[1]}
    return [hop for step, hop in hops.items() if step in steps and hop not in barred]


def is_dead_end(catalog: Catalog, query: Query) -> bool:
    """Whether it takes a step from things that never have it, such as the birthplace of a genre."""
    ways = [catalog.steps(None, path) for path in query.paths if path] if query.type is None else []
    joined = [(*back(ways[0]), *way) for way in ways[1:]] or ways
    return any(b.number not in peers.steps_after(catalog, a.number) for way in joined for a, b in pairwise(way))


def _hops(linked: Linked) -> dict[int, Hop]:
    columns = ((at, item.column) for at, item in enumerate(linked.items) if item.column and not item.type)
    return {Step(column, way).number: (at, way) for at, column in columns for way in (False, True)}
