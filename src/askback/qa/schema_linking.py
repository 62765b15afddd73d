"""The tables, columns and relations that a question may be about, and how each is linked to its words.

They come from the schema and from what an entity's peers have, not from its own facts alone: otherwise a missing fact
would be answered by its nearest neighbour.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from askback.english import encoder, relations
from askback.formats import OBSERVATION
from askback.graph import fold
from askback.ledger.schema import Column
from askback.qa import peers
from askback.qa.mentions import LIKELIEST, Mention, Question
from askback.qa.words import stem, stems
from askback.query import Catalog, Step
from askback.query.catalog import UNTYPED, memoised
from askback.query.wording import name_of, words

MOST_ITEMS, MOST_RELATIONS = 16, 24  # shown to the matcher, besides their tables; and those of a large graph
MOST_COMPARED = 100  # by meaning; the rest are passed over on their words and links alone
MANY_ENTITIES = 3_000
FULLER = 0.6  # how much the relations of Abraham Lincoln count, where the question names Lincoln
BACKWARD = 0.7  # some graphs hold each relation both ways round, and one of the two is enough
PROJECTION = "projection.npy"
EXAMPLES_TRIED = 200
LARGEST_KEY_INDEX = 200_000


class Item(NamedTuple):
    """A column or, with none, a type's rows themselves."""

    type: str
    column: Column | None = None


class Label(NamedTuple):
    """An item in words. For a relation, `owner` is a subject that has it."""

    owner: str
    heading: str
    example: str


class Link(NamedTuple):
    """Whether a mention is one of a column's values or one of its rows, and the share of its peers that are."""

    is_value: bool = False
    is_owner: bool = False
    like_value: float = 0.0
    like_owner: float = 0.0


@dataclass
class Linked:
    catalog: Catalog
    question: Question
    items: list[Item]
    likeness: list[float]  # of each item's words to the question's, in meaning

    @cached_property
    def links(self) -> list[list[Link]]:
        return [[link(self.catalog, mention, item) for item in self.items] for mention in self.question.mentions]


def link_schema(
    catalog: Catalog,
    question: Question,
    most: int | None = None,
    *,
    wanted: Collection[Item] = (),
    withheld: Collection[Item] = (),
) -> Linked:
    """Training says which items must be there, and which must not."""
    said = {stem(word.text) for word in question.words}
    most = most or (MOST_RELATIONS if is_large_graph(catalog) else MOST_ITEMS)
    scores = _table_scores(catalog, question, said) | _relation_scores(catalog, question, said)
    scores = {item: score for item, score in scores.items() if item not in withheld}
    compared = list(dict.fromkeys([*wanted, *sorted(scores, key=lambda item: -scores[item])[:MOST_COMPARED]]))
    meant = vector(_without_names(question)) if compared else None
    likeness = {item: float(vector(_topic(catalog, item)) @ meant) for item in compared}
    aim = _aim(meant) if meant is not None and is_large_graph(catalog) else meant
    best = sorted(
        compared,
        key=lambda item: (item not in wanted, -float(vector(_topic(catalog, item)) @ aim) - scores.get(item, 0)),
    )
    items = list(dict.fromkeys(one for item in best[: max(most, len(wanted))] for one in (Item(item.type), item)))
    return Linked(catalog, question, items, [likeness.get(item, 0.0) for item in items])


def is_large_graph(catalog: Catalog) -> bool:
    """Whether it is a graph so large that most words are some relation's or entity's name by chance."""
    is_large = len(catalog.examples()) > MOST_COMPARED or len(catalog.graph.entities) > MANY_ENTITIES
    return is_large and not catalog.tables()


def link(catalog: Catalog, mention: Mention, item: Item) -> Link:
    column, entities = item.column, (*mention.entities, *mention.fuller[:LIKELIEST])
    if column is None:
        return Link(any(is_row(catalog, entity, item.type) for entity in entities))
    if column.relation is None:
        return Link(fold(mention.literal or mention.text) in _cells(catalog, column))
    forward = 2 * column.relation
    values = entities if mention.is_literal else as_targets(catalog, entities, column)
    own = [peers.own_steps(catalog, entity) for entity in values]
    is_value = any(forward + 1 in steps for steps in own)
    if item.type:
        is_target = any(catalog.is_member(entity, column.target) for entity in values if column.target)
        is_row_of = any(is_row(catalog, entity, item.type) for entity in entities)
        return Link(is_value, is_row_of, float(is_target), float(is_row_of))
    usual = [peers.usual_steps(catalog, entity) for entity in entities[:3]]
    like_value, like_owner = (
        max((one.get(step, 0.0) for one in usual), default=0.0) for step in (forward + 1, forward)
    )
    return Link(is_value, any(forward in steps for steps in own), like_value, like_owner)


def as_targets(catalog: Catalog, entities: tuple[int, ...], column: Column) -> tuple[int, ...]:
    """Beside a link, a code such as SKU-12 stands for the row whose key it is."""
    keys = [one for one in catalog.columns(column.target) if one.role == "key"] if column.target else []
    if len(keys) != 1 or keys[0].relation is None:
        return entities
    rows = (catalog.follow(np.array([entity]), Step(keys[0], backward=True))[1].tolist() for entity in entities)
    return tuple(dict.fromkeys(some[0] if some else entity for entity, some in zip(entities, rows, strict=True)))


def rows_numbered(catalog: Catalog, type: str, ids: Collection[int]) -> list[int]:
    """The rows that have one of these values as their key, or in a column called after the table: `ticket` 103."""
    noun, values = stems(words(type)), np.fromiter(ids, np.int64)
    own = (one for one in catalog.columns(type) if one.role == "key" or stems(words(one.heading)) == noun)
    steps = (Step(one, backward=True) for one in own if one.relation is not None)
    return [row for step in steps for row in catalog.follow(values, step)[1].tolist()]


def is_row(catalog: Catalog, entity: int, type: str) -> bool:
    """One who was told of, with facts under a table's headings, counts as its row."""
    if type == UNTYPED or catalog.is_member(entity, type):
        return True
    steps = {2 * column.relation for column in catalog.columns(type) if column.relation is not None}
    is_new = not steps.isdisjoint(peers.own_steps(catalog, entity))
    return is_new and not any(catalog.is_member(entity, table) for table in catalog.tables())


@memoised
def name_column(catalog: Catalog, type: str) -> Column | None:
    names = [column for column in catalog.columns(type) if column.role == "name"] if type else []
    return names[0] if len(names) == 1 else None


@memoised
def label(catalog: Catalog, item: Item) -> Label:
    named = Item(item.type, item.column or name_column(catalog, item.type))
    if not item.type and item.column is None:
        return Label("", "name", "")
    return Label(
        _owner(catalog, item) or example(catalog, item, True), _heading(catalog, named), example(catalog, item, False)
    )


def example(catalog: Catalog, item: Item, backward: bool, skipped: int = 0) -> str:
    """One of its values or, backward, something that has one."""
    column = item.column
    if item.type:
        rows = catalog.members(item.type)[:20]
        ends = catalog.follow(rows, Step(column))[1] if column and not backward else rows
        return catalog.text(int(ends[0]), Step(column) if column and not backward else None) if len(ends) else ""
    ends = catalog.edges(Step(column).number // 2, backward)[1] if column else np.zeros(0, int)
    names = map(catalog.graph.entities.name, np.roll(ends[:EXAMPLES_TRIED], -skipped).tolist())
    first = next(names, "")
    return first if is_telling(first) else next(filter(is_telling, names), first)


def is_time(catalog: Catalog, item: Item) -> bool:
    """A date or a year, of which the oldest is the lowest."""
    is_a_year = re.fullmatch(r"(?:1\d|20)\d\d", label(catalog, item).example)
    return item.column is not None and (item.column.kind == "date" or bool(is_a_year))


def is_telling(name: str) -> bool:
    """An identifier such as Q42 or /m/02mjmr does not show what kind of thing it stands for."""
    return not re.fullmatch(r"[A-Za-z]{1,2}\d{2,}|/\w/\w+", name)


def _heading(catalog: Catalog, item: Item) -> str:
    return words(name_of(catalog, Step(item.column))) if item.column else ""


def _owner(catalog: Catalog, item: Item) -> str:
    """The type's words. A relation such as /film/director/film names its own."""
    if item.type or item.column is None:
        return item.type and words(item.type)
    name = name_of(catalog, Step(item.column))
    return relations.path_parts(name)[0].replace("_", " ") if relations.is_path(name) else ""


@memoised
def _topic(catalog: Catalog, item: Item) -> str:
    return f"{_owner(catalog, item)} {_heading(catalog, item)}".strip()


@memoised
def _stems(catalog: Catalog, item: Item) -> tuple[frozenset[str], frozenset[str]]:
    return stems(_owner(catalog, item)), stems(_heading(catalog, item))


def _overlap(catalog: Catalog, item: Item, said: set[str]) -> float:
    owner, heading = (len(some & said) / (len(some) or 1) for some in _stems(catalog, item))
    return 0.3 * heading + (0.15 if item.column else 0.45) * owner


def _table_scores(catalog: Catalog, question: Question, said: set[str]) -> dict[Item, float]:
    scores = {item: _overlap(catalog, item, said) for item in _table_items(catalog)}
    for mention in (mention for mention in question.mentions if mention.entities or mention.is_literal):
        for item in scores:
            found = link(catalog, mention, item)
            scores[item] += mention.weight * (
                (0.15 if mention.is_literal else 0.6) * found.is_value + 0.1 * found.is_owner
            )
    return scores


def _relation_scores(catalog: Catalog, question: Question, said: set[str]) -> dict[Item, float]:
    loose = _loose_relations(catalog)
    scores = dict.fromkeys(loose, 0.0) if len(loose) <= MOST_COMPARED else {}
    for mention in question.mentions:
        for entity in mention.likeliest:
            usual, weight = (
                peers.usual_steps(catalog, entity),
                mention.weight**2 * (entity in mention.entities or FULLER),
            )
            for step in (own := peers.own_steps(catalog, entity)).union(usual):
                closeness = weight * (0.25 * (step in own) + 0.15 * usual.get(step, 0)) * (BACKWARD if step % 2 else 1)
                scores[step // 2] = max(scores.get(step // 2, 0), closeness)
    worded = set[int]().union(*(_relations_by_stem(catalog).get(word, ()) for word in said))
    overlaps = {relation: _overlap(catalog, loose[relation], said) for relation in worded}

    def score(relation: int, share: float = 1) -> float:
        return scores.get(relation, 0) + share * overlaps.get(relation, 0)

    best = sorted(loose.keys() & (scores.keys() | worded), key=lambda relation: (-score(relation), relation))
    # Likeness counts the shared words again, and a word such as "country" is in the names of dozens.
    return {loose[relation]: score(relation, 0.25) for relation in best[:MOST_COMPARED]}


@memoised
def _table_items(catalog: Catalog) -> list[Item]:
    columns = (column for table in catalog.tables() for column in catalog.columns(table))
    return [*map(Item, catalog.tables()), *(Item(c.type, c) for c in columns if c != name_column(catalog, c.type))]


@memoised
def _loose_relations(catalog: Catalog) -> dict[int, Item]:
    """Those that have facts, and belong to no table."""
    taken = {item.column.relation for item in _table_items(catalog) if item.column}
    taken.add(catalog.graph.relations.find_key(OBSERVATION))
    return {
        relation: Item(UNTYPED, catalog.untyped(relation)) for relation in catalog.examples() if relation not in taken
    }


@memoised
def _relations_by_stem(catalog: Catalog) -> dict[str, list[int]]:
    index: dict[str, list[int]] = {}
    for relation in _loose_relations(catalog):
        for word in stems(words(catalog.graph.relations.name(relation))):
            index.setdefault(word, []).append(relation)
    return index


@memoised
def _cells(catalog: Catalog, column: Column) -> frozenset[str]:
    rows = catalog.members(column.type)[:LARGEST_KEY_INDEX].tolist()
    return frozenset(fold(cell) for row in rows for cell in catalog.schema.cells(catalog.view, column, row))


def _without_names(question: Question) -> str:
    """A name pulls a sentence's vector toward its own topic."""
    names = [mention for mention in question.mentions if mention.entities and mention.weight > 0.7]
    kept = (word.text for at, word in enumerate(question.words) if not any(m.start <= at < m.end for m in names))
    return " ".join(kept)


def _aim(question: np.ndarray) -> np.ndarray:
    """Where the name of the relation that it asks for should lie: "countries around" is far from `adjoins`."""
    aim = question @ _projection()
    return aim / np.linalg.norm(aim)


@cache
def _projection() -> np.ndarray:
    with files(__package__).joinpath(PROJECTION).open("rb") as file:
        return np.load(file).astype(np.float32)


@lru_cache(maxsize=20_000)
def vector(text: str) -> np.ndarray:
    return encoder.encode([text])[0]
