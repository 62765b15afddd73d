"""A question and its schema items as the matcher's input: one sequence, in which each item sees only the question."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import log1p
from typing import get_args

import numpy as np

from askback.english.cross_encoder import SEPARATOR, START
from askback.qa import schema_linking
from askback.qa.mentions import Mention, Question, Sort
from askback.qa.parse import BEARINGS
from askback.qa.schema_linking import Item, Label, Link, Linked
from askback.qa.words import split, stem, stems

Tokenise = Callable[[str], list[int]]

_KINDS = ("number", "amount", "date", "flag", "text", "link")
MENTION = (*get_args(Sort), "weight", "degree", "has fuller", "is inside", "is long", "is ambiguous")
ITEM = (*(f"is {kind}" for kind in _KINDS), "rows", "untyped", "key", "many", "self link", "likeness", "lead")
ITEM += ("heading said", "owner said", "holds value", "holds owner", "like value", "like owner")
PAIR = (*Link._fields, "numeric fit", "date fit", "said before", "said after", "same words")
TOKEN = (*MENTION, *ITEM, "opens", "capital", "in heading", "in owner", "said", *Label._fields, "reading")
_PLACES = {name: place for place, name in enumerate(TOKEN)}

MOST_WORDS = 60
LABEL_TOKENS = (4, 7, 4)
READING_TOKENS = 70


@dataclass
class Sequence:
    tokens: np.ndarray
    positions: np.ndarray
    owners: np.ndarray  # for each token: -1 in the question, else the number of its item
    features: np.ndarray  # (tokens, TOKEN)

    @property
    def visible(self) -> np.ndarray:
        owners = self.owners
        return (owners[:, None] == owners) | (owners[:, None] < 0) | (owners < 0)


@dataclass
class Input:
    sequence: Sequence
    mention_tokens: np.ndarray  # (mentions, tokens): weights that average each one's tokens
    item_tokens: np.ndarray
    mentions: np.ndarray  # (mentions, MENTION)
    items: np.ndarray
    pairs: np.ndarray  # (mentions, items, PAIR)
    allowed: np.ndarray  # (mentions, items, BEARINGS)


class _Builder:
    def __init__(self, tokenise: Tokenise) -> None:
        self._tokenise = tokenise
        self.rows: list[tuple[int, int, int, np.ndarray]] = []
        self._position = 0

    def add(self, tokens: Iterable[int], owner: int, features: dict[str, float]) -> None:
        vector = _vector(TOKEN, features)
        for token in tokens:
            self.rows.append((token, self._position, owner, vector))
            self._position += 1

    def question(self, question: Question, marks: Callable[[int], dict[str, float]]) -> list[int]:
        """Gives the first token of each word, and then the end."""
        self.add([START], -1, {})
        starts = []
        for at, word in enumerate(question.words):
            starts.append(len(self.rows))
            self.add(self._tokenise(word.text), -1, marks(at))
        starts.append(len(self.rows))
        self.add([SEPARATOR], -1, {})
        return starts

    def text(self, text: str, most: int, owner: int, said: set[str], features: dict[str, float]) -> None:
        for word in split(text[: 12 * most]):
            tokens = self._tokenise(word.text)[:most]
            self.add(tokens, owner, features | {"said": stem(word.text) in said})
            most -= len(tokens)

    def rewind(self, position: int) -> None:
        self._position = position

    def sequence(self) -> Sequence:
        tokens, positions, owners, features = zip(*self.rows, strict=True)
        return Sequence(np.array(tokens), np.array(positions), np.array(owners), np.stack(features))


def for_parsing(linked: Linked, tokenise: Tokenise) -> Input:
    question, catalog = linked.question, linked.catalog
    word_stems = [stem(word.text) for word in question.words]
    said, labels = set(word_stems) - {""}, [schema_linking.label(catalog, item) for item in linked.items]
    mentions = [_of_mention(linked, mention) for mention in question.mentions]
    items = [_of_item(linked, at, label, said) for at, label in enumerate(labels)]
    headings, owners = (set().union(*(stems(label[part]) for label in labels)) for part in (1, 0))

    def marks(at: int) -> dict[str, float]:
        inside = [
            (m.weight, m.end - m.start, place) for place, m in enumerate(question.mentions) if m.start <= at < m.end
        ]
        marked = mentions[max(inside)[2]] | {"opens": question.mentions[max(inside)[2]].start == at} if inside else {}
        word = word_stems[at]
        return marked | {
            "capital": question.words[at].text[0].isupper(),
            "in heading": word in headings,
            "in owner": word in owners,
        }

    builder = _Builder(tokenise)
    starts = builder.question(question, marks)
    for at, label in enumerate(labels):
        builder.rewind(starts[-1] + 1)
        for part, text, most in zip(Label._fields, _with_mentioned_value(linked, at, label), LABEL_TOKENS, strict=True):
            builder.text(text, most, at, said, items[at] | {part: 1})
    sequence, places = builder.sequence(), np.arange(len(builder.rows))
    shape = len(mentions), len(items)
    pairs = [
        _of_pair(m, item, label, link, word_stems)
        for m, links in zip(question.mentions, linked.links, strict=True)
        for item, label, link in zip(linked.items, labels, links, strict=True)
    ]
    return Input(
        sequence,
        _averaging([(starts[m.start] <= places) & (places < starts[m.end]) for m in question.mentions], len(places)),
        _averaging([sequence.owners == at for at in range(len(items))], len(places)),
        np.array([_vector(MENTION, one) for one in mentions], np.float32).reshape(-1, len(MENTION)),
        np.array([_vector(ITEM, one) for one in items], np.float32),
        np.array(pairs, np.float32).reshape(*shape, len(PAIR)),
        np.array([[_bearings(m, item) for item in linked.items] for m in question.mentions], np.bool_).reshape(
            *shape, len(BEARINGS)
        ),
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


def _averaging(masks: list[np.ndarray], tokens: int) -> np.ndarray:
    weights = np.array(masks, np.float32).reshape(-1, tokens)
    return weights / weights.sum(axis=1, keepdims=True).clip(1)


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


def _of_item(linked: Linked, at: int, label: Label, said: set[str]) -> dict[str, float]:
    (type, column), likeness = linked.items[at], linked.likeness[at]
    features = {"rows": column is None, "untyped": not type, "likeness": 2 * likeness}
    features["lead"] = max(0.0, 1 + 5 * (likeness - max(linked.likeness)))
    for name, text in (("heading said", label.heading), ("owner said", label.owner)):
        features[name] = len(stems(text) & said) / (len(stems(text)) or 1)
    if column:
        features |= {f"is {column.kind}": 1, "key": column.role == "key", "self link": column.target == type}
        features["many"] = not column.single_valued and bool(type)
    weighted = [
        np.multiply(links[at], m.weight) for m, links in zip(linked.question.mentions, linked.links, strict=True)
    ]
    return features | dict(zip(ITEM[-4:], np.max(weighted, axis=0) if weighted else (), strict=False))


def _with_mentioned_value(linked: Linked, at: int, label: Label) -> Label:
    """A table's column shows the value that the question names. A relation does not, lest its own facts decide."""
    held = [m for m, links in zip(linked.question.mentions, linked.links, strict=True) if links[at].is_value]
    return label._replace(example=max(held, key=lambda m: m.weight).text) if held and linked.items[at].type else label


def _of_pair(mention: Mention, item: Item, label: Label, link: Link, word_stems: list[str]) -> list[float]:
    kind, own = item.column and item.column.kind, stems(label.heading if item.column else label.owner)
    places = [at for at, word in enumerate(word_stems) if word in own]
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
