"""A search's hits: the index's best matches, put in order by a cross-encoder that reads the query with each."""

from collections.abc import Collection
from typing import get_args

import numpy as np
from scipy.special import expit

from askback.english import cross_encoder
from askback.errors import InputError
from askback.formats.documents import sentences
from askback.search.corpus import Item, ItemKind, worded
from askback.search.index import Index, Match, Query
from askback.values import Hit, Speaker

KINDS: tuple[str, ...] = get_args(ItemKind)
MOST_PASSAGES, MOST_READ = 5, 20  # how many the cross-encoder reads, which is most of a search's time
WINDOW = 250  # characters of a long text that it reads
FIRST_STAGE = 8.0  # logits for each unit of a match's own score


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
    """A match that is not read is taken to be no better than the worst that is."""
    if not query.matches:
        return []
    costs = np.cumsum([MOST_READ / MOST_PASSAGES if len(match.item.text) > WINDOW else 1 for match in query.matches])
    read = query.matches[: costs.searchsorted(MOST_READ, side="right")]
    logits = cross_encoder.rerank(query.text, (_window(query, match) for match in read))
    logits = np.pad(logits, (0, len(query.matches) - len(read)), constant_values=logits.min())
    return expit((logits + FIRST_STAGE * np.array([match.score for match in query.matches]) - 2) / 2).tolist()


def _window(query: Query, match: Match) -> str:
    """The stretch of its text that has most of the query, from a sentence's start."""
    text = match.item.text
    starts = [start for start, _ in sentences.spans(text)] if len(text) > WINDOW else []
    best = max((text[start : start + WINDOW] for start in starts or [0]), key=query.overlap)
    return worded(match.item.context, best)


def _hit(index: Index, item: Item, score: float) -> Hit:
    source, place = index.corpus.source(item), index.corpus.place(item)
    return Hit(item.text, item.kind, source, score, item.heading, item.key, item.id or None, place)
