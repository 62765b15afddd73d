"""What speaks for and against each reading of a question, as named numbers for the decision to weigh.

The adapter learnt from few domains. So the models that it was made from are heard too: they know more words.
"""

import re
from collections.abc import Sequence
from math import log1p

import numpy as np
from scipy.special import softmax

from askback.english.cross_encoder import rerank
from askback.qa import coverage
from askback.qa.candidates import Candidate
from askback.qa.mentions import Question
from askback.qa.schema_linking import Linked, is_large_graph, vector
from askback.qa.words import stem, stems

Signals = dict[str, float]

UNRELATED = 0.3  # the cosine under which two words have little to do with each other
_OF_ANY_READING = stems("those whose whether name inverse")


def of(linked: Linked, candidates: Sequence[Candidate], answerable: float) -> list[Signals]:
    question, is_large = linked.question, is_large_graph(linked.catalog)
    parsed = np.log([one.parsed + 1e-6 for one in candidates])
    scores = {
        "parsed": parsed / 3,
        "checked": np.clip([one.checked for one in candidates], -7, 7) / 3,
        "relevance": rerank(question.text, [one.sampled for one in candidates]) / 3,
        "likeness": 5 * np.array([_likeness(question, one) for one in candidates]),
    }
    shares = softmax(scores["parsed"] + 2 * scores["checked"])
    found = []
    for at, one in enumerate(candidates):
        own = {name: float(some[at]) for name, some in scores.items()}
        own |= {f"{name} behind": float(some.max() - some[at]) for name, some in scores.items()}
        own |= {"bias": 1, "answerable": float(np.clip(answerable, -5, 6)) / 3, "is empty": _is_empty(one)}
        own |= _of_words(question, one)
        own |= {f"{name}, in a large graph": value * is_large for name, value in own.items()}
        own["agreeing"] = sum(share for share, other in zip(shares, candidates, strict=True) if _overlap(one, other))
        found.append(own | _of_names(question, one) | _of_form(question, one))
    return found


def _likeness(question: Question, one: Candidate) -> float:
    asked, said = " ".join(coverage.outside_names(question, one.reading)), " ".join(_own_words(one))
    return float(vector(asked) @ vector(said)) if asked and said else 0.0


def _own_words(one: Candidate) -> list[str]:
    """Those of the schema and of the query's form, and not of its names."""
    text = one.text
    for referent in one.reading.referents:
        text = text.replace(referent.name, " ")
    return [word for word in re.findall(r"[a-z]+", text.lower()) if stem(word) and stem(word) not in _OF_ANY_READING]


def _of_words(question: Question, one: Candidate) -> Signals:
    """How near each word that only one of the two has comes to a word of the other."""
    outside, own = coverage.outside_names(question, one.reading), _own_words(one)
    left, every = coverage.unread(question, one.reading, one.text), stems(question.text)
    unread = [_nearest(word, own) for word in outside if stem(word) in left]
    unsaid = [_nearest(word, [one for one in outside if one.isalpha()]) for word in own if stem(word) not in every]
    return {
        "reads every word": not unread,
        "unread": log1p(sum(1 - likeness for likeness in unread)),
        "unread and unrelated": min(2, sum(likeness < UNRELATED for likeness in unread)),
        "unsaid": log1p(sum(1 - likeness for likeness in unsaid)),
        "unsaid and unrelated": min(2, sum(likeness < UNRELATED for likeness in unsaid)),
        "swaps a word": (1 - max(unread)) * (1 - max(unsaid)) if unread and unsaid else 0,
        "has no word of the question": len(unsaid) == len(own),
    }


def _nearest(word: str, others: list[str]) -> float:
    return max((float(vector(word) @ vector(other)) for other in others), default=0.0)


def _of_names(question: Question, one: Candidate) -> Signals:
    referents, unused = one.reading.referents, coverage.unused(question, one.reading, one.text)
    partial = [r.mention for r in referents if r.mention.sort == "part" or r.entity in r.mention.fuller]
    strays = [mention for mention in unused if mention.weight > 0.4]
    return {
        "misfits": sum(not referent.fits for referent in referents),
        "has a partial name": bool(partial),
        "passes over a whole name": any(r.entity in r.mention.fuller for r in referents),
        "has a stray beside a part": any(
            m.start == part.end or m.end == part.start for m in strays for part in partial
        ),
        "takes a word for a name": 1 - min((referent.mention.weight for referent in referents), default=1),
        "passes over a name": max((mention.weight for mention in unused if mention.sort == "name"), default=0) ** 2,
        "passes over a stranger": max((mention.weight for mention in unused if mention.sort != "name"), default=0) ** 2,
        "overlooked": min(2, one.overlooked),
    }


def _of_form(question: Question, one: Candidate) -> Signals:
    query, longest = one.reading.query, max(map(len, one.reading.query.paths))
    return {
        "is typed": query.type is not None,
        "is grouped": query.group_by is not None,
        "is ranked": query.order_by is not None,
        "is yes or no": query.exists,
        "is open": one.result is None,
        "has fields": len(query.select) > 1,
        "has no condition": not query.where,
        "joins": min(3, longest - 1) if query.type and longest else 0,
        "hops": 0 if query.type else min(3, sum(map(len, query.paths))),
        "length": min(len(question.words), 30) / 10,
    }


def _is_empty(one: Candidate) -> bool:
    """A count of none is as suspect as an empty list."""
    return one.result is not None and not any(one.result.groups) and not one.reading.query.exists


def _overlap(one: Candidate, other: Candidate) -> bool:
    ours, theirs = one.cells, other.cells
    return one is not other and bool(ours) and 4 * len(ours & theirs) >= len(ours) + len(theirs)
