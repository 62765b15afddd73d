"""The probability that a sentence answers a question: a logistic regression on a few named features.

The models say whether a sentence is on the question's topic. Most of the features look for what more it takes.
"""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from askback.english import cross_encoder, encoder, lexicon
from askback.english.times import MONTHS, WEEKDAYS, is_time
from askback.qa.quoting.candidates import Candidate
from askback.qa.quoting.subjects import names_in
from askback.search import bm25

_MOST_LEAD, _STRAY_SCORE = 0.4, 0.3  # so that a base of few passages gives no lead for nothing

_WANTS_AMOUNT = re.compile(r"\bhow (?:much|many|old|tall|long|big|far|often|high|large)\b|\bnumber\b", re.IGNORECASE)
_WANTS_TIME = re.compile(r"^\W*when\b|\b(?:what|which) (?:time|date|day|year)\b", re.IGNORECASE)
_WANTS_NAME = re.compile(r"^\W*who\b|\b(?:called|name)\b", re.IGNORECASE)
_WANTS_PLACE = re.compile(r"^\W*where\b", re.IGNORECASE)
_DATE = re.compile(rf"(?:{'|'.join([*MONTHS.split(), *WEEKDAYS.split()])})s?|\d{{4}}")
_AMOUNT = re.compile(
    r".*\d.*|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh"
    r"|nine)ty|(?:hundred|thousand|[mb]illion|dozen)s?|half|once|twice|few|several|every|each|no|none|free"
)


class Features(NamedTuple):
    constant: float
    logit: float  # the cross-encoder's
    echo: float  # its logit for only the words that the two share: what a sentence earns without adding anything
    cosine: float
    rest_cosine: float  # of the question's other words and the sentence's: "allergies" and "can't eat shellfish"
    alignment: float  # how like each of the question's words is to the nearest of the sentence's, on average
    lacks_kind: float  # it has no amount for a "how many", no time for a "when", and so on
    contrasts: float  # it has "shoe size" for "dress size", or Tuesday for Friday
    missing_names: float
    length: float  # the logarithm of the question's: a long one meets some of its words anywhere
    lead: float  # of its passage over the next: where nothing answers, several come equally near


# Fitted by `python -m benchmarks.search.weights`.
WEIGHTS = {
    "passage": Features(-1.635, 0.169, -0.094, 2.257, 4.438, 3.502, -2.797, -0.196, -1.122, -1.385, 3.311),
    "observation": Features(-2.028, 0.163, -0.135, 2.219, 0.913, -1.190, -3.006, -2.671, 0.000, 1.035, 3.237),
}


def probability(candidate: Candidate) -> float:
    from scipy.special import expit

    weights = WEIGHTS["observation" if candidate.item.kind == "observation" else "passage"]
    return float(expit(np.dot(weights, features(candidate))))


def features(candidate: Candidate) -> Features:
    question, sentence = candidate.query.text, candidate.wording
    asked, said = _content(question), _content(sentence)
    shared = " ".join(word for stem, word in said.items() if stem in asked)
    unmet, new = ([word for stem, word in a.items() if stem not in b] for a, b in [(asked, said), (said, asked)])
    rivals = (match.score for match in candidate.query.matches if match is not candidate.match)
    cosine, alignment = _likeness(question, sentence)
    return Features(
        constant=1.0,
        logit=candidate.logit,
        echo=float(cross_encoder.rerank(question, [shared])[0]),
        cosine=cosine,
        rest_cosine=float(np.dot(*encoder.encode([" ".join(unmet), " ".join(new)]))) if unmet and new else 0.0,
        alignment=alignment,
        lacks_kind=float(_lacks_kind(question, sentence)),
        contrasts=float(_contrasts(question, sentence, unmet, new)),
        missing_names=candidate.missing_names,
        length=float(np.log1p(len(asked))),
        lead=min(_MOST_LEAD, candidate.match.score - max([_STRAY_SCORE, *rivals])),
    )


def _content(text: str) -> dict[str, str]:
    """Its words that carry meaning, by stem."""
    words = [word for word in bm25.keywords(text) if word not in lexicon.SMALL_WORDS]
    return dict(zip(bm25.stems(words), words, strict=True))


def _likeness(question: str, sentence: str) -> tuple[float, float]:
    (spans, asked), (_, said) = encoder.encode_tokens(question), encoder.encode_tokens(sentence)
    nearest = (_unit(asked) @ _unit(said[1:-1]).T).max(axis=1, initial=0)  # the first and last tokens are marks
    words = (word for word in re.finditer(r"\w+", question) if word[0].lower() not in lexicon.SMALL_WORDS)
    of_words = ([word.start() <= start < end <= word.end() for start, end in spans] for word in words)
    aligned = [nearest[tokens].mean() for tokens in of_words if any(tokens)] or [0.0]
    return float(_unit(asked.sum(axis=0)) @ _unit(said.sum(axis=0))), float(np.mean(aligned))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _lacks_kind(question: str, sentence: str) -> bool:
    asked = set(bm25.words(question))
    new = set(bm25.words(sentence)) - asked
    if _WANTS_AMOUNT.search(question) or _WANTS_TIME.search(question):
        return not any(_AMOUNT.fullmatch(word) or _is_time(word) for word in new)
    lacks_name = all(asked.issuperset(name) for name in names_in(sentence))
    if _WANTS_NAME.search(question):
        return lacks_name
    return bool(_WANTS_PLACE.search(question)) and lacks_name and new.isdisjoint(lexicon.PREPOSITIONS)


def _contrasts(question: str, sentence: str, unmet: list[str], new: list[str]) -> bool:
    def modified(text: str, modifiers: list[str]) -> set[str]:
        heads = [word for before, word in pairwise(bm25.words(text)) if before in modifiers]
        return set(_content(" ".join(heads))) - {"s"}

    has_another_time = any(map(_DATE.fullmatch, unmet)) and any(map(_DATE.fullmatch, new))
    return has_another_time or not modified(question, unmet).isdisjoint(modified(sentence, new))


def _is_time(word: str) -> bool:
    return is_time(word) or is_time(word.removesuffix("s").title())
