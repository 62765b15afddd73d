"""The probability that a question is a taught one in other words.

The nearest taught questions are grouped into intents by their answers. A small network reads how the question's words
align with each intent's nearest wording, and how far that intent leads the rest. `python -m training.paraphrase` fits
it. The matcher reads the two questions too. A softmax over the intents and "none of them" gives the probabilities.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from askback.qa import features, logic_words, matcher
from askback.qa.mentions import Question
from askback.qa.pairs.alignment import Encoded, align, unit
from askback.qa.pairs.stems import stems_in
from askback.qa.words import split

NEIGHBOURS = 40  # taught wordings that are grouped into intents
COMPARED = 4  # intents whose words are aligned
FARTHEST = 0.2  # the score below which an intent is not compared
BEHIND = 0.15  # nor is one this far behind the best
TEMPERATURE = 0.25  # of the weights in an intent's centroid: unrelated questions may share an answer such as "Yes"
SHORT_ANSWER = 4  # words. A longer answer says what its question is about; a shorter one is what it asks for
ANSWER_ENCODED, ANSWER_READ = 200, 2000  # characters
SPELT_ALIKE = 70  # per cent
OF_NETWORK, OF_MATCHER = 0.7, 0.4  # the weights of their logits
HOPELESS = -5.0  # the network's logit, under which the matcher is not asked
SAME = 0.95  # the least probability of a question that differs only in how it says "how to"

_HOW_TO = re.compile(r"^how (?:do|can|could|would) (?:i|we) ")
_NOT_LATIN = re.compile(r"[^\W\x00-\u024f\u1e00-\u1eff]+")

Encode = Callable[[str], Encoded]


class Neighbour(NamedTuple):
    wording: str
    vector: np.ndarray
    answer: str
    topic: str = ""
    pair: int = 0  # its entry


@dataclass(frozen=True, slots=True)
class Intent:
    """The neighbours that share an answer, nearest first."""

    members: list[Neighbour]
    centroid: np.ndarray
    score: float  # the question's cosine with the centroid

    @property
    def nearest(self) -> Neighbour:
        return self.members[0]


class Inputs(NamedTuple):
    """What the network reads of a question and one intent. The words of both are rows, the question's first."""

    whole: np.ndarray
    words: np.ndarray
    ids: np.ndarray  # of each word, the one before it, its partner and the one before that
    is_asked: np.ndarray


@dataclass(frozen=True, slots=True)
class Vocabulary:
    ids: Mapping[str, int]  # of the commonest stems. 0 is any other, and 1 the start of a text
    projection: np.ndarray  # of word vectors onto their principal components


def intents_of(question: np.ndarray, neighbours: Iterable[Neighbour]) -> list[Intent]:
    """Best first. The neighbours come nearest first."""
    groups: dict[str, list[Neighbour]] = {}
    for neighbour in neighbours:
        groups.setdefault(neighbour.answer, []).append(neighbour)
    intents = []
    for members in groups.values():
        centroid = members[0].vector
        if len(members) > 1:
            vectors = np.array([member.vector for member in members])
            centroid = unit(np.exp(vectors @ question / TEMPERATURE) @ vectors)
        intents.append(Intent(members, centroid, float(centroid @ question)))
    return sorted(intents, key=lambda intent: -intent.score)


def inputs_of(asked: Encoded, intents: Sequence[Intent], vocabulary: Vocabulary, encode: Encode) -> list[Inputs]:
    """For as many of the best intents as are worth comparing."""
    compared = [one for one in intents[:COMPARED] if one.score >= max(FARTHEST, intents[0].score - BEHIND)]
    answers = [float(encode(one.nearest.answer[:ANSWER_ENCODED]).vector @ asked.vector) for one in compared]
    inputs = []
    for rank, intent in enumerate(compared):
        nearest, taught = intent.nearest, encode(intent.nearest.wording)
        rivals = [other for other in intents[:6] if other is not intent]
        of_answer, is_short = stems_in(nearest.answer[:ANSWER_READ]), len(nearest.answer.split()) <= SHORT_ANSWER
        elsewhere = [
            stems_in(" ".join(member.wording for member in intent.members[1:])),
            stems_in(nearest.topic) | (set() if is_short else of_answer),
            of_answer if is_short else set(),
            stems_in(rivals[0].nearest.wording) if rivals else set(),
            stems_in(" ".join(rival.nearest.wording for rival in rivals[1:])),
        ]
        sides = [_side(*both, elsewhere, vocabulary) for both in [(asked, taught), (taught, asked)]]
        scores = np.clip([rival.score for rival in rivals] + [FARTHEST] * (5 - len(rivals)), FARTHEST, 1)
        others = [member.vector for member in intent.members[1:]]
        whole = [
            intent.score,
            nearest.vector @ asked.vector,
            min(intent.score - scores[0], 0.3),
            min(intent.score - scores[1], 0.4),
            min(intent.score - scores.mean(), 0.4),
            intent.centroid @ rivals[0].centroid if rivals else 0,
            len(rivals) / 5,
            np.log(min(len(intent.members), 8)),
            others[0] @ nearest.vector if others else 0,
            others[0] @ asked.vector if others else 0,
            is_short,
            answers[rank],
            answers[rank] - max(answers[:rank] + answers[rank + 1 :], default=answers[rank]),
            *(np.log(len(one.words)) for one in (asked, taught)),
            *(
                np.average(rows[:, 0], weights=one.traits[:, 0] + 0.1)
                for one, (rows, _) in zip((asked, taught), sides, strict=True)
            ),
        ]
        words, ids = (np.concatenate(both) for both in zip(*sides, strict=True))
        inputs.append(Inputs(np.array(whole, np.float32), words, ids, np.arange(len(words)) < len(asked.words)))
    return inputs


def _side(
    ours: Encoded, theirs: Encoded, elsewhere: list[set[str]], vocabulary: Vocabulary
) -> tuple[np.ndarray, np.ndarray]:
    partners, features = align(ours, theirs, elsewhere)
    own, other = ours.vectors @ vocabulary.projection, theirs.vectors[partners] @ vocabulary.projection
    ids, their_ids = (np.array([1, *(vocabulary.ids.get(stem, 0) for stem in one.stems)]) for one in (ours, theirs))
    ids = np.column_stack([ids[1:], ids[:-1], their_ids[partners + 1], their_ids[partners]])
    return np.hstack([features, own, np.abs(own - other)]), ids


class Network:
    """A few small networks, whose logits are averaged. The first axis of every weight says whose it is."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in weights.items() if name != "stems"}
        ids = {stem: id for id, stem in enumerate(weights["stems"].tolist(), 2)}
        self.vocabulary = Vocabulary(ids, self._weights["projection"])

    def logit(self, inputs: Inputs) -> float:
        embedded = self._weights["embedding.weight"][:, inputs.ids]
        count, length = embedded.shape[:2]
        given = np.broadcast_to(inputs.words, (count, *inputs.words.shape))
        side = np.broadcast_to(inputs.is_asked[:, None], (count, length, 1))
        words = np.concatenate([given, embedded.reshape(count, length, -1), side], axis=2)
        hidden = self._layer("weigh", self._layer("compare", words).clip(0)).clip(0)
        sides = [(hidden[:, rows], inputs.words[rows, :1]) for rows in (inputs.is_asked, ~inputs.is_asked)]
        pooled = [
            *(np.log1p((rows * is_unmatched).sum(axis=1)) for rows, is_unmatched in sides),
            *(rows.mean(axis=1) for rows, _ in sides),
            *(rows.max(axis=1) for rows, _ in sides),
        ]
        whole = (inputs.whole - self._weights["mean"]) / self._weights["deviation"]
        combined = self._layer("combine", np.hstack([whole, *pooled])[:, None]).clip(0)
        return float(self._layer("output", np.concatenate([whole[:, None], combined], axis=2)).mean())

    def _layer(self, name: str, rows: np.ndarray) -> np.ndarray:
        return rows @ self._weights[f"{name}.weight"].transpose(0, 2, 1) + self._weights[f"{name}.bias"][:, None]


@cache
def _network() -> Network:
    with files(__package__).joinpath("paraphrase.npz").open("rb") as file:
        return Network(dict(np.load(file)))


encode = lru_cache(maxsize=1024)(Encoded.of)


def probabilities(question: str, neighbours: Iterable[Neighbour]) -> list[tuple[Neighbour, float]]:
    """The nearest wording of each likely intent, and the probability that it is what is asked. Likeliest first."""
    asked, network = encode(question), _network()
    intents = intents_of(asked.vector, neighbours)
    logits = map(network.logit, inputs_of(asked, intents, network.vocabulary, encode))
    odds = np.exp([_checked(question, one.nearest.wording, logit) for one, logit in zip(intents, logits, strict=False)])
    found = [
        (intent.nearest, min(probability, _ceiling(question, intent.nearest.wording)))
        for intent, probability in zip(intents, (odds / (1 + odds.sum())).tolist(), strict=False)
    ]
    same = [neighbour for neighbour, _ in found if _plain(neighbour.wording) == _plain(question)]
    if len(same) == 1:  # several are one question under different topics
        found = [(neighbour, max(chance, SAME) if neighbour is same[0] else chance) for neighbour, chance in found]
    return sorted(found, key=lambda one: -one[1])


def reading(wording: str) -> str:
    """A taught question as the matcher is shown it."""
    return f"the same as: {wording}"


def _checked(question: str, wording: str, logit: float) -> float:
    if logit < HOPELESS:
        return logit
    asked = Question(question, split(question[:ANSWER_READ])[: features.MOST_WORDS], [])
    return OF_NETWORK * logit + OF_MATCHER * matcher.shipped().check(asked, reading(wording))


def _plain(question: str) -> str:
    """Alike for "How do I pay?", "How can we pay" and "how to pay", in which the auxiliary means nothing."""
    return _HOW_TO.sub("how to ", question.casefold()).rstrip("?.! ")


def _ceiling(question: str, wording: str) -> float:
    """To the encoder, all texts in a script that it cannot read are alike. Only their spelling can be compared."""
    if _unread(question) == _unread(wording):
        return 0.5 if logic_words.swaps_ends(question, wording) else 1.0  # the models see little in the order of words
    return 0.5 if fuzz.ratio(question.casefold(), wording.casefold()) >= SPELT_ALIKE else 0.0


def _unread(text: str) -> set[str]:
    return set(_NOT_LATIN.findall(text.casefold())) if any(map(str.isalnum, text)) else {text}
