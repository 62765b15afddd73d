"""Values that a question may mean without naming them: "finished" for `Done`, "won" for `Closed Won`."""

from typing import NamedTuple

import numpy as np

from askback.english import lexicon
from askback.ledger.schema import Column
from askback.qa import peers
from askback.qa.mentions import Question
from askback.qa.schema_linking import Item, name_column, vector
from askback.qa.words import stem
from askback.query import Catalog, Step
from askback.query.catalog import memoised
from askback.query.logical_form import Operator

MOST_CATEGORIES, LONGEST = 12, 3  # values of a column; words of one
SHARED_WORD = 0.9  # the likeness of a value that has one of the question's words


class Implied(NamedTuple):
    op: Operator
    value: str  # an entity's key, or a word
    text: str


def of(catalog: Catalog, question: Question, item: Item) -> dict[Implied, float]:
    """Each with its likeness to the nearest of the question's words, best first."""
    column, entities = item.column or name_column(catalog, item.type), catalog.graph.entities
    if not item.type or column is None or column.kind not in ("text", "link"):
        return {}

    def whole(id: int) -> Implied:
        return Implied("=", entities.key(id), entities.name(id))

    named = [one for one in question.mentions if one.weight > 0.7 and one.sort != "unknown"]
    said = [
        word.text.lower() for at, word in enumerate(question.words) if not any(m.start <= at < m.end for m in named)
    ]
    found = {}
    if (said := list(filter(stem, said))) and (categories := _categories(catalog, column)):
        vectors = np.array([vector(word) for word in said])
        found = {whole(id): float((vectors @ vector(entities.name(id).lower())).max()) for id in categories}
    for word in question.value_words:
        if held := [id for id in word.entities if holds(catalog, column, id)]:
            part = lexicon.singular(word.text.lower())
            one = Implied("contains", part, part) if held[1:] or column.relation is None else whole(held[0])
            found[one] = max(found.get(one, 0), SHARED_WORD)
    return dict(sorted(found.items(), key=lambda pair: -pair[1]))


def holds(catalog: Catalog, column: Column, id: int) -> bool:
    if column.relation is None:
        return column.role == "name" and catalog.is_member(id, column.type)
    return Step(column, backward=True).number in peers.own_steps(catalog, id)


@memoised
def _categories(catalog: Catalog, column: Column) -> list[int]:
    """Its values, if they are few."""
    values = np.unique(peers.sampled_cells(catalog, column)).tolist()
    is_short = all(len(catalog.graph.entities.name(id).split()) <= LONGEST for id in values[:MOST_CATEGORIES])
    return values if len(values) <= MOST_CATEGORIES and is_short and column.role == "value" else []
