"""What a parse's tests may compare with. The parser says only which column is tested, and the check chooses."""

from dataclasses import replace
from itertools import product

import numpy as np

from askback.qa import implied_values, peers
from askback.qa.implied_values import Implied
from askback.qa.parse import WITH_ANOTHER, Parse, Part
from askback.qa.schema_linking import Item, Linked, is_time

MOST_TRIED = 3
SHARPNESS = 6.0  # nats for each unit of likeness


def filled(linked: Linked, parse: Parse) -> list[tuple[float, Parse]]:
    """Each way to fill them in, with its log-probability."""
    if not any(part.test for part in parse.parts):
        return [(0.0, parse)]
    ways = product(*(_options(linked, item, part) for item, part in zip(linked.items, parse.parts, strict=True)))
    return [(sum(score for score, _ in way), replace(parse, parts=tuple(part for _, part in way))) for way in ways]


def _options(linked: Linked, item: Item, part: Part) -> list[tuple[float, Part]]:
    found: list[tuple[Item | Implied, float]]
    if part.operand is None and part.test in ("implied", "not implied"):
        values = implied_values.of(linked.catalog, linked.question, item).items()
        found = [(one, likeness) for one, likeness in values if one.op == "=" or part.test == "implied"]
    elif part.operand is None and part.test in WITH_ANOTHER:
        others = zip(linked.items, linked.likeness, strict=True)
        is_ordered = WITH_ANOTHER[part.test] in "<>"
        found = [(other, likeness) for other, likeness in others if _are_comparable(linked, item, other, is_ordered)]
    else:
        return [(0.0, part)]
    found = sorted(found, key=lambda pair: -pair[1])[:MOST_TRIED]
    logits = SHARPNESS * np.array([likeness for _, likeness in found])
    scores = (logits - np.logaddexp.reduce(logits)).tolist()
    return [(score, part._replace(operand=one)) for score, (one, _) in zip(scores, found, strict=True)]


def _are_comparable(linked: Linked, one: Item, other: Item, is_ordered: bool) -> bool:
    """Two columns of times, two of other figures or, to be equal, two of one table that share a value."""
    catalog, ours, theirs = linked.catalog, one.column, other.column
    if not (one.type and other.type and ours and theirs) or ours == theirs or "key" in (ours.role, theirs.role):
        return False
    if {ours.kind, theirs.kind} <= {"number", "amount", "date"}:
        return is_time(catalog, one) == is_time(catalog, other)
    is_alike = not is_ordered and one.type == other.type and ours.kind == theirs.kind
    return is_alike and bool(np.isin(peers.sampled_cells(catalog, ours), peers.sampled_cells(catalog, theirs)).any())
