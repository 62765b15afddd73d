"""What a newer sentence does to an older one: leaves it as it is, adds to it, replaces it or ends it.

A small network, trained by `python -m training.supersession`, reads the sentence encoder's vector for each, the newer's
words, and how the two overlap. The name of whom they are about is hidden from the encoder, or any two sentences about
one person would be alike.
"""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from askback.english import deixis, phrases, revising
from askback.english.encoder import encode_tokens

WEIGHTS = Path(__file__).with_name("supersession.npz")
SOMEONE = "someone"
LONGEST = 500  # characters that are read

_UNNAMED = re.compile(rf"\b(?:{deixis.TEAM}|{deixis.OWNER})\b(?! [a-z]+ (?:is|was|has)\b)", re.IGNORECASE)


class Chances(NamedTuple):
    leaves: float
    adds: float  # both hold, and a question about the one is about the other too
    replaces: float
    ends: float  # with nothing in its place

    @property
    def overturns(self) -> float:
        return self.replaces + self.ends


class Overlap(NamedTuple):
    """Of two sentences. The subject is the first name in the older, and words are content words other than that."""

    cosine: float
    nearest: float  # the best cosine between a word that only the older has and one that only the newer has
    nearest_last: float  # the same, for the older's last word, which is most often its value
    alignment: float  # how like each of the older's words is to the nearest of the newer's, on average
    has_subject: bool
    names_subject: bool  # the newer does
    opens_with_subject: bool
    opens_with_another: bool
    same_opening: bool  # up to the verb: "Ann's sister" is not "Ann"
    head_kept: float  # the share of the older's words before its verb that the newer has
    rest_kept: float
    last_kept: bool
    name_kept: bool  # another name of the older's
    head_known: float  # the share of the newer's words before its verb that the older has
    has_no_head: bool
    adds_nothing: bool
    new_name: bool
    new_value: bool  # a date, a number or the like
    rival_value: bool  # of a sort that the older has, with another value
    older_negative: bool
    newer_negative: bool


class Inputs(NamedTuple):
    older: np.ndarray
    newer: np.ndarray
    overlap: Overlap
    words: frozenset[str]  # that the newer adds


class _Outline(NamedTuple):
    text: str  # with the subject hidden
    opening: str
    head: frozenset[str]
    stems: tuple[str, ...]
    names: frozenset[str]
    values: frozenset[tuple[str, str]]


def chances(older: str, newer: str) -> Chances:
    weights, rows = _network()
    given = inputs(older[:LONGEST], newer[:LONGEST])
    old, new = given.older @ weights["older"], given.newer @ weights["newer"]
    meanings = np.concatenate([old * new, old, new]) @ weights["meanings"]
    blind = weights["words"][[rows[word] for word in given.words if word in rows]].sum(axis=0) + weights["bias"]
    blind += np.array(given.overlap) @ weights["overlap"]
    # The vectors know the topics that it was trained on. Read without them, it is less sure of itself on any other.
    hidden = np.maximum([blind + meanings, blind], 0).mean(axis=0)
    odds = np.exp(hidden @ weights["outcomes"], dtype=np.float64)
    return Chances(*(odds / odds.sum()).tolist())


def inputs(older: str, newer: str) -> Inputs:
    subject = next(iter(_names(older)), "")
    opener = next((name for name in _names(newer)[:1] if newer.startswith(name)), "")
    mention = next((name for name in _names(newer) if subject and _is_same(name, subject)), "")
    old, new = _outline(older, subject), _outline(newer, mention or opener)
    had, has = set(old.stems), set(new.stems)
    rest, fresh = had - old.head, new.values - old.values
    (before, old_words), (after, new_words) = _vectors(old.text), _vectors(new.text)
    likeness = old_words.astype(np.float32) @ new_words.T
    unshared = likeness * np.outer([stem not in has for stem in old.stems], [stem not in had for stem in new.stems])
    overlap = Overlap(
        cosine=float(before @ after),
        nearest=unshared.max(initial=0),
        nearest_last=unshared[-1:].max(initial=0),
        alignment=likeness.max(axis=1, initial=0).sum() / max(1, len(old.stems)),
        has_subject=bool(subject),
        names_subject=bool(mention),
        opens_with_subject=bool(mention) and mention == opener,
        opens_with_another=bool(opener) and mention != opener,
        same_opening=old.opening == new.opening and bool(mention) == bool(subject),
        head_kept=len(old.head & has) / len(old.head) if old.head else 1,
        rest_kept=len(rest & has) / max(1, len(rest)),
        last_kept=not has.isdisjoint(old.stems[-1:]),
        name_kept=not old.names.isdisjoint(map(str.lower, _names(newer))),
        head_known=len(new.head & had) / len(new.head) if new.head else 1,
        has_no_head=not old.head,
        adds_nothing=has <= had,
        new_name=bool(new.names - old.names),
        new_value=bool(fresh),
        rival_value=not {sort for sort, _ in fresh}.isdisjoint(sort for sort, _ in old.values - new.values),
        older_negative=revising.is_negative(older),
        newer_negative=revising.is_negative(newer),
    )
    return Inputs(before, after, overlap, _words(new.text) - _words(old.text))


@lru_cache(maxsize=4096)
def _names(text: str) -> list[str]:
    found = [(match.start(), match[0]) for match in _UNNAMED.finditer(text)]
    return [name for _, name in sorted(found + [(name.start, name.text) for name in phrases.names_in(text)])]


def _is_same(one: str, other: str) -> bool:
    """ "Ann" may be "Ann Lee", but "Ann Roy" is not."""
    first, second = (set(name.lower().split()) for name in (one, other))
    return first <= second or second <= first


@lru_cache(maxsize=4096)
def _outline(text: str, subject: str) -> _Outline:
    names = frozenset(name.lower() for name in _names(text) if name != subject)
    hidden = re.sub(rf"\b{re.escape(subject)}\b", SOMEONE, text) if subject else text
    opening = revising.subject_of(hidden).lower()
    values = ((slot.sort, slot.text.lower()) for slot in revising.slots_in(text) if slot.sort not in ("name", "words"))
    head, stems = frozenset(phrases.stems_of(opening)), tuple(phrases.stems_of(hidden))
    return _Outline(hidden.rstrip(".!"), opening, head, stems, names, frozenset(values))


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(phrases.WORD.findall(text.lower()))


@lru_cache(maxsize=2048)
def _vectors(text: str) -> tuple[np.ndarray, np.ndarray]:
    """Of the sentence, and of each content word in it. All are units."""
    spans, tokens = encode_tokens(text)
    words = [word.span() for word in phrases.WORD.finditer(text) if phrases.stems_of(word[0])]
    inside = [[first <= start < end <= last for start, end in spans] for first, last in words]
    vectors = np.array([[True] * len(spans), *inside], np.float32) @ tokens
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    return vectors[0].copy(), vectors[1:].astype(np.float16)


@cache
def _network() -> tuple[dict[str, np.ndarray], dict[str, int]]:
    with np.load(WEIGHTS) as stored:
        words = bytes(stored["vocabulary"]).decode().split("\n")
        weights = {name: stored[name].astype(np.float32) for name in stored if name != "vocabulary"}
    return weights, {word: row for row, word in enumerate(words)}
