"""How likely it is that a question is a taught one in other words."""

import math
from itertools import islice
from typing import NamedTuple

from askback.english import encoder, lexicon
from askback.english.lexicon import FINITE_AUXILIARIES, word_set
from askback.entries import Entry
from askback.qa.pairs import near_misses, seeking
from askback.qa.pairs.index import PairIndex, answers_of
from askback.qa.pairs.likeness import LIGHT, SYNONYM, are_same, likeness
from askback.qa.pairs.terms import Term, stems_in, terms_of
from askback.values import Speaker

COMPARED = 3
FARTHEST = 0.4  # the cosine below which a question is not compared at all
BEHIND = 0.1  # nor is one this far behind the nearest
LONGEST_LEAD = 0.15  # more only shows that few questions were taught
SHORT_ANSWER = 5  # words
ANSWER_READ = 1000  # characters

_BEFORE_A_VERB = FINITE_AUXILIARIES | word_set("to i you we they he she it who that")


class Neighbour(NamedTuple):
    question: str  # the pair's own, or a remembered rewording of it
    pair: Entry
    cosine: float
    lead: float  # over the nearest question with another answer


class Signs(NamedTuple):
    """Three signs that two questions are one, then those against. A word is "added" if only the asked one has it.

    Words count by how far they are from any that only the other question has.
    """

    cosine: float
    lead: float
    shared: float
    nouns_added: float  # another verb often means the same; another noun seldom does
    others_added: float
    dropped: float
    worst_dropped: float
    one_word_replaced: float
    one_noun_replaced: float
    replaced_by_a_light_word: float  # "made" for "rediscovered"
    only_narrows: float  # "travel budget" for "budget"
    adds_a_head: float  # "Einstein's wife" for "Einstein"
    kinds_differ: float  # "which province", "which university"
    seeks_otherwise: float
    only_one_seeks_a_time: float
    what_for_when: float
    answer_does_not_fit: float


# A logistic regression, fitted by benchmarks/rewording_weights.py.
WEIGHTS = Signs(
    cosine=6.19,
    lead=10.19,
    shared=0.85,
    nouns_added=-1.05,
    others_added=-1.10,
    dropped=-0.40,
    worst_dropped=-1.65,
    one_word_replaced=-4.97,
    one_noun_replaced=-0.34,
    replaced_by_a_light_word=-1.92,
    only_narrows=-6.97,
    adds_a_head=-1.10,
    kinds_differ=-2.06,
    seeks_otherwise=-0.14,
    only_one_seeks_a_time=-0.51,
    what_for_when=-2.15,
    answer_does_not_fit=-3.44,
)
BIAS = -4.77


def neighbours(memory: PairIndex, question: str, speaker: Speaker | None) -> list[Neighbour]:
    if not memory.has_questions:
        return []
    nearest = list(islice(memory.questions_near(encoder.encode([question])[0], speaker), COMPARED + 1))
    found = []
    for taught, cosine, pair in nearest[:COMPARED]:
        if cosine >= max(FARTHEST, nearest[0][1] - BEHIND):
            rival = next((theirs for _, theirs, other in nearest if other.second != pair.second), 0)
            found.append(Neighbour(taught, pair, cosine, cosine - rival))
    return found


def chance(signs: Signs) -> float:
    score = BIAS + sum(weight * sign for weight, sign in zip(WEIGHTS, signs, strict=True))
    return (1 + math.tanh(score / 2)) / 2


def compare(question: str, neighbour: Neighbour) -> Signs | None:
    """None for a near miss, which is not even worth offering."""
    asked, taught = terms_of(question), terms_of(neighbour.question)
    added, dropped = _unmatched(asked, taught), _unmatched(taught, asked)
    seeks, sought = seeking.sought(question), seeking.sought(neighbour.question)
    answer = answers_of(neighbour.pair)[0][:ANSWER_READ]
    is_short = len(answer.split()) <= SHORT_ANSWER
    if (
        seeking.are_at_odds(seeks, sought)
        or (sought == seeking.YES_OR_NO != seeks and seeks and seeking.verdict(answer) is not None)
        or near_misses.differ_in_words(added, dropped)
        or near_misses.differ_in_order(asked, taught)
        or near_misses.differ_in_direction(question, neighbour.question)
        or near_misses.differ_in_tense(question, neighbour.question)
        or (is_short and _holds_all(added, terms_of(answer)))  # then it asks for something else
    ):
        return None
    explained = set() if is_short else stems_in(answer)  # a long answer says what its question is about
    more, fewer = (
        _distances([term for term in added if term.stem not in explained], dropped),
        _distances(dropped, added),
    )
    replaced = min(*more.values(), *fewer.values()) if len(more) == len(fewer) == 1 else 0
    worst_dropped = max(fewer.values(), default=0)
    shared, kind = len(asked) - len(added), seeking.kind_of(question, asked)
    extra = [] if fewer else [term for term in more if term not in kind[-1:]]
    if sought == seeking.YES_OR_NO and not more:
        extra = list(fewer)  # a no for "a sale item" is no answer for "an item"
    return Signs(
        cosine=neighbour.cosine,
        lead=min(neighbour.lead, LONGEST_LEAD),
        shared=math.log1p(shared),
        nouns_added=sum(distance for term, distance in more.items() if _is_noun(term)),
        others_added=sum(distance for term, distance in more.items() if not _is_noun(term)),
        dropped=sum(fewer.values()),
        worst_dropped=worst_dropped,
        one_word_replaced=replaced / math.sqrt(1 + shared),
        one_noun_replaced=replaced > 1 - SYNONYM and all(map(_is_noun, more | fewer)),
        replaced_by_a_light_word=worst_dropped if added and not more else 0,
        only_narrows=any(_is_noun(term) or lexicon.is_adjective(term.text) for term in extra) / (1 + shared),
        adds_a_head=any(_is_head(term, question) for term in extra if term in more),
        kinds_differ=_gap(kind, seeking.kind_of(neighbour.question, taught)),
        seeks_otherwise=seeks != sought,
        only_one_seeks_a_time=(seeks == "time") != (sought == "time"),
        what_for_when=(seeks, sought) == ("thing", "time"),
        answer_does_not_fit=seeks != sought and not seeking.fits(seeks, answer),
    )


def _unmatched(terms: list[Term], others: list[Term]) -> list[Term]:
    stems = {other.stem for other in others}
    return [term for term in terms if term.stem not in stems and not any(are_same(term, other) for other in others)]


def _holds_all(terms: list[Term], others: list[Term]) -> bool:
    return bool(others) and not _unmatched(others, terms)


def _distances(terms: list[Term], others: list[Term]) -> dict[Term, float]:
    telling = (term for term in terms if term.stem not in LIGHT)
    return {term: 1 - max((likeness(term, other) for other in others), default=0) for term in telling}


def _gap(kind: list[Term], other: list[Term]) -> float:
    alike = (1 if are_same(one, another) else likeness(one, another) for one in kind for another in other)
    return 1 - max(alike, default=1)


def _is_head(term: Term, question: str) -> bool:
    return term.after == "of" or question[: term.start].endswith(("'s ", "\u2019s ", "s' "))


def _is_noun(term: Term) -> bool:
    if lexicon.verb_forms(term.text) and term.before in _BEFORE_A_VERB:
        return False
    return lexicon.is_noun(term.text) or not lexicon.is_known(term.text)
