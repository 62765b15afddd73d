"""A question and its schema items as the matcher's input: one sequence, in which each item sees only the question."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from math import log1p
from typing import Any, NamedTuple, get_args

import numpy as np

from askback.english.cross_encoder import SEPARATOR, START
from askback.qa import implied_values, peers, schema_linking
from askback.qa.implied_values import Implied
from askback.qa.mentions import Mention, Question, Sort
from askback.qa.parse import BEARINGS
from askback.qa.schema_linking import Item, Label, Link, Linked
from askback.qa.words import split, stands_for, stem, stems

Tokenise = Callable[[str], list[int]]

_KINDS = ("number", "amount", "date", "flag", "text", "link")
MENTION = (*get_args(Sort), "weight", "degree", "has fuller", "is inside", "is long", "is ambiguous")
ITEM = (*(f"is {kind}" for kind in _KINDS), "rows", "untyped", "key", "many", "self link", "likeness", "lead")
ITEM += ("heading said", "owner said", "both said", "said in a row", "is outdone", "said in a name", "place said")
ITEM += (
    "value likeness",
    "recurs",
    "is nameless",
    "table holds value",
    "holds value",
    "holds owner",
    "like value",
    "like owner",
)
PAIR = (*Link._fields, "numeric fit", "date fit", "said before", "said after", "same words")
TOKEN = (*MENTION, *ITEM, "opens", "capital", "in heading", "in owner", "said", *Label._fields, "reading")
_PLACES = {name: place for place, name in enumerate(TOKEN)}

MENTION_SPANS = ("itself", "before it")
ITEM_SPANS = ("itself", "where it is said", "before that")
BEFORE = 3  # words

MOST_WORDS = 60
LABEL_TOKENS = (4, 7, 4)
READING_TOKENS = 70


@dataclass
class Sequence:
    tokens: np.ndarray
    positions: np.ndarray
    owners: np.ndarray  # for each token: -1 in the question, else the number of its item
    features: np.ndarray  # (tokens, TOKEN)
    starts: list[int]  # the first token of each of the question's words, and then the end

    @property
    def visible(self) -> np.ndarray:
        owners = self.owners
        return (owners[:, None] == owners) | (owners[:, None] < 0) | (owners < 0)


@dataclass
class Input:
    sequence: Sequence
    mention_tokens: np.ndarray  # (mentions, MENTION_SPANS, tokens): weights that average some tokens
    item_tokens: np.ndarray  # (items, ITEM_SPANS, tokens)
    asked: np.ndarray  # (tokens,): which are the question's
    mentions: np.ndarray  # (mentions, MENTION)
    items: np.ndarray
    pairs: np.ndarray  # (mentions, items, PAIR)
    allowed: np.ndarray  # (mentions, items, BEARINGS)


class _Said(NamedTuple):
    """Where a question has the words of a heading, and what share of them."""

    places: frozenset[int]
    share: float
    in_a_row: bool


class _Builder:
    def __init__(self, tokenise: Tokenise) -> None:
        self._tokenise = tokenise
        self.rows: list[tuple[int, int, int, np.ndarray]] = []
        self.starts: list[int] = []
        self._position = 0

    def add(self, tokens: Iterable[int], owner: int, features: dict[str, float]) -> None:
        vector = _vector(TOKEN, features)
        for token in tokens:
            self.rows.append((token, self._position, owner, vector))
            self._position += 1

    def question(self, question: Question, marks: Callable[[int], dict[str, float]]) -> None:
        self.add([START], -1, {})
        for at, word in enumerate(question.words):
            self.starts.append(len(self.rows))
            self.add(self._tokenise(word.text), -1, marks(at))
        self.starts.append(len(self.rows))
        self.add([SEPARATOR], -1, {})

    def text(self, text: str, most: int, owner: int, said: set[str], features: dict[str, float]) -> None:
        for word in split(text[: 12 * most]):
            tokens = self._tokenise(word.text)[:most]
            self.add(tokens, owner, features | {"said": stem(word.text) in said})
            most -= len(tokens)

    def rewind(self, position: int) -> None:
        self._position = position

    def sequence(self) -> Sequence:
        tokens, positions, owners, features = zip(*self.rows, strict=True)
        return Sequence(np.array(tokens), np.array(positions), np.array(owners), np.stack(features), self.starts)


def for_parsing(linked: Linked, tokenise: Tokenise) -> Input:
    question = linked.question
    labels = [schema_linking.label(linked.catalog, item) for item in linked.items]
    headings, owners = ([_said(question, text) for text in texts] for texts in list(zip(*labels, strict=True))[1::-1])
    # A table is spoken of by its own name more often than by that of the column that names its rows.
    said = [
        one if item.column or not other.places else other
        for item, one, other in zip(linked.items, headings, owners, strict=True)
    ]
    mentions = [_of_mention(linked, mention) for mention in question.mentions]
    implied = [implied_values.of(linked.catalog, question, item) for item in linked.items]
    items = [
        _of_item(linked, at, headings, owners[at]) | {"value likeness": max(values.values(), default=0) ** 2}
        for at, values in enumerate(implied)
    ]
    in_heading, in_owner = ({at for one in some for at in one.places} for some in (headings, owners))

    def marks(at: int) -> dict[str, float]:
        inside = [(m.weight, m.end - m.start, n) for n, m in enumerate(question.mentions) if m.start <= at < m.end]
        marked = mentions[max(inside)[2]] | {"opens": question.mentions[max(inside)[2]].start == at} if inside else {}
        capital = question.words[at].text[0].isupper()
        return marked | {"capital": capital, "in heading": at in in_heading, "in owner": at in in_owner}

    builder, stemmed = _Builder(tokenise), set(stems(question.text))
    builder.question(question, marks)
    for at, label in enumerate(labels):
        builder.rewind(builder.starts[-1] + 1)
        shown = label._replace(example=_shown_value(linked, at, implied[at]) or label.example)
        for part, text, most in zip(Label._fields, shown, LABEL_TOKENS, strict=True):
            builder.text(text, most, at, stemmed, items[at] | {part: 1})
    sequence = builder.sequence()
    word_of = np.searchsorted(sequence.starts, np.arange(len(sequence.tokens)), "right") - 1

    def spans(places: Collection[int]) -> list[np.ndarray]:
        before = {at - back for at in places for back in range(1, BEFORE + 1) if at >= back}.difference(places)
        return [_averaging(np.isin(word_of, list(some))) for some in (places, before)]

    pairs = [
        [_of_pair(mention, *one) for one in zip(linked.items, labels, links, said, strict=True)]
        for mention, links in zip(question.mentions, linked.links, strict=True)
    ]
    shape = len(mentions), len(items)
    return Input(
        sequence,
        _array([spans(range(m.start, m.end)) for m in question.mentions], -1, len(MENTION_SPANS), len(word_of)),
        _array([[_averaging(sequence.owners == at), *spans(one.places)] for at, one in enumerate(said)]),
        sequence.owners < 0,
        _array([_vector(MENTION, one) for one in mentions], -1, len(MENTION)),
        _array([_vector(ITEM, one) for one in items]),
        _array(pairs, *shape, len(PAIR)),
        _array([[_bearings(m, item) for item in linked.items] for m in question.mentions], *shape, len(BEARINGS)) > 0,
    )


def for_checking(question: Question, reading: str, tokenise: Tokenise) -> Sequence:
    """The question beside one reading in words, as the cross-encoder was first trained to see a passage."""
    builder, read = _Builder(tokenise), stems(reading)
    builder.question(question, lambda at: {"in heading": stem(question.words[at].text) in read})
    builder.text(reading, READING_TOKENS, 0, set(stems(question.text)), {"reading": 1})
    builder.add([SEPARATOR], 0, {})
    return builder.sequence()


def _vector(names: tuple[str, ...], features: dict[str, float]) -> np.ndarray:
    vector = np.zeros(len(names), np.float32)
    for name, value in features.items():
        vector[_PLACES[name] if names is TOKEN else names.index(name)] = value
    return vector


def _array(values: list[Any], *shape: int) -> np.ndarray:
    array = np.array(values, np.float32)
    return array.reshape(shape) if shape else array


def _averaging(mask: np.ndarray) -> np.ndarray:
    return mask / max(1, mask.sum())


def _said(question: Question, text: str) -> _Said:
    own = [word for word in re.findall(r"[^\W_]+", text.lower()) if stem(word)]
    found = [[at for at, word in enumerate(question.words) if stands_for(one, word.text)] for one in own]
    in_a_row = [at for at in found[0] if all(at + n in some for n, some in enumerate(found))] if found[1:] else []
    places = {at + n for at in in_a_row for n in range(len(own))} or {at for some in found for at in some}
    return _Said(frozenset(places), sum(map(bool, found)) / (len(own) or 1), bool(in_a_row))


def _of_mention(linked: Linked, mention: Mention) -> dict[str, float]:
    others = (other for other in linked.question.mentions if other is not mention and other.sort != "unknown")
    return {
        mention.sort: 1,
        "weight": mention.weight,
        "degree": log1p(linked.catalog.view.degree(mention.entities[0])) / 6 if mention.entities else 0,
        "has fuller": bool(mention.fuller),
        "is inside": any(other.start <= mention.start and mention.end <= other.end for other in others),
        "is long": mention.end - mention.start > 1,
        "is ambiguous": len(mention.entities) > 1,
    }


def _of_item(linked: Linked, at: int, headings: list[_Said], owner: _Said) -> dict[str, float]:
    (type, column), likeness, heading = linked.items[at], linked.likeness[at], headings[at]
    mentions = list(zip(linked.question.mentions, linked.links, strict=True))
    names = {place for m, _ in mentions if m.weight > 0.7 for place in range(m.start, m.end)}
    siblings = [place for place, item in enumerate(linked.items) if type and item.type == type]
    features = {
        "rows": column is None,
        "untyped": not type,
        "likeness": 2 * likeness,
        "lead": max(0.0, 1 + 5 * (likeness - max(linked.likeness))),
        "heading said": heading.share,
        "owner said": owner.share,
        "both said": heading.share * owner.share,
        "said in a row": heading.in_a_row,
        "is outdone": bool(heading.places)
        and any(
            one.places & heading.places and (one.share, len(one.places)) > (heading.share, len(heading.places))
            for one in headings
        ),
        "said in a name": bool(heading.places) and heading.places <= names,
        "place said": 1 - min(heading.places) / len(linked.question.words) if heading.places else 0,
        "table holds value": max(
            (m.weight for m, links in mentions for one in siblings if links[one].is_value), default=0
        ),
    }
    if column:
        features |= {f"is {column.kind}": 1, "key": column.role == "key", "self link": column.target == type}
        features["many"] = not column.single_valued and bool(type)
    if type:  # a log, in which names recur, is asked about in other ways than a list of things
        features["recurs"] = peers.recurrence(linked.catalog, column) if column else 0
        features["is nameless"] = schema_linking.name_column(linked.catalog, type) is None
    weighted = [np.multiply(links[at], mention.weight) for mention, links in mentions]
    return features | dict(zip(ITEM[-4:], np.max(weighted, axis=0) if weighted else (), strict=False))


def _shown_value(linked: Linked, at: int, implied: Iterable[Implied]) -> str | None:
    """A table's column shows the value that the question may mean. A relation does not, lest its own facts decide."""
    held = [m for m, links in zip(linked.question.mentions, linked.links, strict=True) if links[at].is_value]
    if held and linked.items[at].type:
        return max(held, key=lambda m: m.weight).text
    return next((one.text for one in implied), None)


def _of_pair(mention: Mention, item: Item, label: Label, link: Link, said: _Said) -> list[float]:
    kind, places = item.column and item.column.kind, said.places
    is_year = mention.sort == "number" and len(mention.literal) == 4 and mention.literal[0] in "12"
    return [
        *link,
        mention.sort == "number" and kind in ("number", "amount"),
        (mention.sort == "date" or is_year)
        and (kind == "date" or (len(label.example) == 4 and label.example[:2] in ("18", "19", "20"))),
        max((1 / (mention.start - at) ** 0.5 for at in places if at < mention.start), default=0),
        max((1 / (at + 1 - mention.end) ** 0.5 for at in places if at >= mention.end), default=0),
        any(mention.start <= at < mention.end for at in places),
    ]


def _bearings(mention: Mention, item: Item) -> list[bool]:
    column = item.column
    is_thing = column is not None and column.relation is not None and (bool(mention.entities) or not mention.is_literal)
    return [True, is_thing and (not item.type or bool(column and column.target)), is_thing, is_thing and not item.type]
