"""Pairs each word of one question with the likest word of another, and describes the match in numbers.

A sentence's vector hardly moves when one word changes, though that word may change the answer. The word's own does.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from rapidfuzz import fuzz, process

from askback.english import encoder, lexicon
from askback.qa.pairs.stems import CLITIC, WORD, stem_of

MOST_WORDS = 64  # about as many as the encoder reads


@dataclass(frozen=True, slots=True)
class Encoded:
    """A text's words, each with a unit vector for what it adds to the whole."""

    vector: np.ndarray
    words: list[str]  # in lower case
    stems: list[str]
    vectors: np.ndarray
    traits: np.ndarray  # of each word alone; the first is 1 for a content word

    @classmethod
    def of(cls, text: str) -> Self:
        spans, tokens = encoder.encode_tokens(text)
        starts, ends = np.array(spans).T
        found = [word for word in WORD.finditer(text) if word.start() < ends.max()][:MOST_WORDS]
        typed, limits = [word[0] for word in found] or ["?"], np.array([word.span() for word in found] or [(0, 1)])
        pieces = ((starts < limits[:, 1:]) & (ends > limits[:, :1])).astype(np.float32)
        counts, mean = pieces.sum(axis=1).clip(1), tokens.mean(axis=0)
        vectors = pieces @ tokens / counts[:, None]
        is_cased = any(word.islower() for word in typed)
        openings = [typed[0][1:2], *(word[:1] for word in typed[1:])]  # a sentence's first capital says nothing
        capitals = [
            is_cased and len(word) > 1 and word.isalpha() and not letter.islower()
            for word, letter in zip(typed, openings, strict=True)
        ]
        words = [word.lower() for word in typed]
        weights = np.log(np.linalg.norm(vectors, axis=1).clip(1e-3) / np.linalg.norm(tokens, axis=1).mean())
        traits = np.column_stack([list(map(_traits, words)), capitals, np.log(counts), weights])
        return cls(unit(mean), words, list(map(stem_of, words)), unit(vectors - mean), traits.astype(np.float32))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)


@lru_cache(maxsize=1 << 14)
def _traits(word: str) -> tuple[bool, ...]:
    stem, forms = stem_of(word), lexicon.verb_forms(word)
    return (
        stem not in lexicon.FUNCTION_WORDS,
        any(map(str.isdigit, stem)),
        stem[:1].isdigit() and stem.endswith("th"),
        lexicon.is_known(stem),
        lexicon.is_noun(word),
        bool(forms),
        "past" in forms,
        lexicon.is_adjective(word),
        word.endswith("est"),
        bool(CLITIC.search(word)),
    )


def align(ours: Encoded, theirs: Encoded, elsewhere: Sequence[Set[str]]) -> tuple[np.ndarray, np.ndarray]:
    """For each of our words, the place of its partner among theirs, and a row of features.

    The first feature is 1 where the partner is another word. `elsewhere` are other sets of stems that may hold it.
    """
    same = np.array(ours.stems)[:, None] == np.array(theirs.stems)
    cosines = ours.vectors @ theirs.vectors.T
    is_matched, is_taken = same.any(axis=1), same.any(axis=0)
    # A word that has no twin can only have been replaced by another that has none.
    spelling = process.cdist(ours.words, theirs.words, scorer=fuzz.ratio) / 100 * ~is_taken
    partners = (cosines + 4 * same - 2 * is_taken + (spelling > 0.8)).argmax(axis=1)
    places = np.arange(len(partners))
    padded = np.pad(same, 1)
    padded[0, 0] = padded[-1, -1] = True
    crossed = ((places[:, None] - places) * (partners[:, None] - partners) < 0) @ (is_matched * ours.traits[:, 0])
    features = [
        ~is_matched,
        np.array(ours.words) == np.array(theirs.words)[partners],
        is_taken[partners],
        cosines[places, partners],
        cosines.max(axis=1),
        spelling[places, partners] * ~is_matched,
        padded[places, partners],  # the words before both are the same
        padded[places + 2, partners + 2],  # and those after
        np.r_[False, is_matched[:-1]],
        np.r_[is_matched[1:], False],
        np.log1p(crossed),
        ours.vectors @ ours.vector * 3,
        ours.vectors @ (theirs.vector - ours.vector) * 3,
        *([stem in stems for stem in ours.stems] for stems in elsewhere),
    ]
    return partners, np.column_stack([*features, ours.traits, theirs.traits[partners]]).astype(np.float32)
