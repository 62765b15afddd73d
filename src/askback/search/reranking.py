"""A search's hits: the index's best matches, put in order by a cross-encoder that reads the query with each."""

from collections.abc import Collection
from typing import get_args

import numpy as np

from askback.english import cross_encoder
from askback.errors import InputError
from askback.formats.documents import sentences
from askback.search.corpus import Item, ItemKind, worded
from askback.search.index import Index, Match, Query
from askback.values import Hit, Speaker

KINDS: tuple[str, ...] = get_args(ItemKind)
# The cross-encoder takes most of a search's time, so it reads only close rivals of the best match, and fewer long ones.
MOST_READ, MARGIN = 20, 0.5
LONG_COST, LONG_MARGIN = 5, 0.25
WINDOW = 250  # characters of a long text that it reads


def search(index: Index, text: str, speaker: Speaker | None, top: int, kinds: Collection[str] | None) -> list[Hit]:
    kinds = KINDS if kinds is None else [kinds] if isinstance(kinds, str) else kinds
    if strange := [kind for kind in kinds if kind not in KINDS]:
        raise InputError(f"{strange[0]!r:.40} is not a kind of hit. Choose among: {', '.join(KINDS)}.")
    query = index.query(text, speaker, kinds, max(top, MOST_READ))
    scored = list(zip((match.item for match in query.matches), _scores(query), strict=True))
    if "entity" in kinds:
        scored += index.entities(text, speaker, top)
    return [_hit(index, item, score) for item, score in sorted(scored, key=lambda one: -one[1])[:top]]


def _scores(query: Query) -> list[float]:
    """From 0 to 1, on a scale that does not depend on the base. Below about 0.1 a match is seldom related."""
    from scipy.special import expit

    if not query.matches:
        return []
    own = np.array([match.score for match in query.matches])
    is_long = np.array([len(match.item.text) > WINDOW for match in query.matches])
    is_close = own >= own[0] - np.where(is_long, LONG_MARGIN, MARGIN)
    read = np.flatnonzero(is_close & (np.cumsum(is_close * np.where(is_long, LONG_COST, 1)) <= MOST_READ))
    given = cross_encoder.rerank(query.text, (_window(query, query.matches[place]) for place in read))
    logits = np.minimum(15 * own - 13, given.min())  # for the rest: what such matches tend to get
    logits[read] = given
    return expit(0.3 * logits + 3.6 * own).tolist()


def _window(query: Query, match: Match) -> str:
    """The stretch of its text that has most of the query, from a sentence's start."""
    text = match.item.text
    starts = [start for start, _ in sentences.spans(text)] if len(text) > WINDOW else []
    best = max((text[start : start + WINDOW] for start in starts or [0]), key=query.overlap)
    return worded(match.item.context, best)


def _hit(index: Index, item: Item, score: float) -> Hit:
    source, place = index.corpus.source(item), index.corpus.place(item)
    return Hit(item.text, item.kind, source, score, item.heading, item.key, item.id or None, place)
