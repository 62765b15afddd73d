"""Answers from what was taught: the same question, a paraphrase of it, or any part of what a pair states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from askback.english import generation
from askback.english.lexicon import FINITE_AUXILIARIES, QUESTION_WORDS
from askback.formats.faq import Pair
from askback.graph import View, fold
from askback.qa.context import Choice, Context
from askback.qa.pairs import paraphrase
from askback.qa.pairs.index import PairIndex
from askback.qa.pairs.selection import Part, Selector
from askback.values import Answer, Evidence, Speaker

SURE = 0.7  # the probability at which a match is given as the answer
WORTH_OFFERING = 0.15
NEAR_MISS = 0.25  # a taught question that is less likely than this to be meant is another question
OFFERED, TOPICS_OFFERED = 3, 8
SELECTED = 0.9  # about how often the selection module is right

_PERSONAL = re.compile(r"\b(?:I|you|your|my)\b")


@dataclass(frozen=True, slots=True)
class Match:
    answer: Answer  # to give, if this match is taken
    probability: float  # that it answers the question
    pair: int  # the entry behind it
    question: (
        str | None
    )  # as taught, with its topic if others share it. None where the answer is another part of what the pair states


@dataclass(frozen=True, slots=True)
class Recall:
    question: str
    matches: list[Match] = field(default_factory=list)  # best first, with no answer twice
    exact: bool = False  # this very wording was taught or chosen, and the graph knows no more
    rewording: int | None = None  # the entry of the remembered choice that made it exact
    is_ambiguous: bool = False  # it was taught under several topics
    near_misses: list[Answer] = field(default_factory=list)  # to taught questions that are close, and yet others

    @property
    def sure(self) -> list[Match]:
        return [match for match in self.matches if match.probability >= SURE]

    @property
    def answers(self) -> list[Answer]:
        return [match.answer for match in self.sure]

    @property
    def entries(self) -> list[int]:
        return [self.rewording or match.pair for match in self.sure]

    @property
    def choice(self) -> Choice | None:
        """The taught questions that are close, but not surely the same."""
        close = [one.question for one in self.matches if one.question and one.probability < SURE]
        options = {taught: taught for taught in (close if self.is_ambiguous else close[:OFFERED])}
        text = f'Did you mean "{close[0]}"' if len(options) == 1 else "Did you mean one of these?"
        return Choice("question", self.question, text, options, remember=not self.is_ambiguous) if options else None


def recall(index: PairIndex, selector: Selector, view: View, question: str, context: Context) -> Recall:
    """A question that was taught word for word needs no model."""
    speaker, chosen = context.speaker, context.chosen.get(question)
    rewording = None if chosen else index.remembered(question, speaker)
    asking = index.asking(chosen or (rewording.second if rewording else question), speaker)
    if chosen or (asking and not index.pairs[asking[0]].topic):  # then its topic is settled
        asking = sorted(asking, key=lambda pair: index.pairs[pair].label != chosen)[:1]
    asking = list({index.pairs[pair].answers: pair for pair in reversed(asking)}.values())[::-1][:TOPICS_OFFERED]
    if exact := _distinct([match for pair in asking if (match := _of_pair(index, view, speaker, pair, 1.0))]):
        if len(exact) > 1:
            either = [Match(one.answer, 1 / len(exact), one.pair, one.question) for one in reversed(exact)]
            return Recall(question, [] if chosen == "" else either, is_ambiguous=True)
        if index.is_outgrown(view, exact[0].pair):  # it is now one fact among several, and the graph has them all
            return Recall(question, [replace(exact[0], question=None)], rewording=rewording and rewording.sequence)
        return Recall(question, exact, True, rewording and rewording.sequence)
    reworded = [] if chosen == "" else list(_paraphrases(index, view, question, speaker))
    near_misses = [one.answer for one in reworded if one.probability < NEAR_MISS]
    matches = [one for one in reworded if one.probability >= WORTH_OFFERING]
    matches += [_of_part(index, part) for part in selector.parts(view, question, speaker)]
    # "Did Oren sell barges?" is close to "How many barges did Oren sell?", and wants a yes before a number.
    matches.sort(
        key=lambda match: (
            match.probability < SURE,
            match.probability < SURE or not isinstance(match.answer.value, bool),
        )
    )
    return Recall(question, _distinct(matches), near_misses=near_misses)


def _distinct(matches: list[Match]) -> list[Match]:
    first = {fold(str(match.answer.value)): match for match in reversed(matches)}
    return [match for match in matches if first[fold(str(match.answer.value))] is match]


def _paraphrases(index: PairIndex, view: View, question: str, speaker: Speaker | None) -> Iterator[Match]:
    if not index.pairs:
        return
    neighbours = islice(index.neighbours(paraphrase.encode(question).vector, speaker), paraphrase.NEIGHBOURS)
    for neighbour, probability in paraphrase.probabilities(question, neighbours):
        if _verdict(index.pairs[neighbour.pair]) is not None and _opening(question) in QUESTION_WORDS:
            probability = min(probability, 0.5)  # a bare yes does not say how, or when
        if index.is_from_the_graph(neighbour.pair):
            probability = min(probability, 0.5)  # the graph answers its rewordings, and tells its near misses apart
        if match := _of_pair(index, view, speaker, neighbour.pair, probability):
            yield match


def _opening(question: str) -> str:
    return question.partition(" ")[0].lower()


def _verdict(pair: Pair) -> bool | None:
    """True or False, if the answer is a bare yes or no."""
    is_polar = _opening(pair.question) in FINITE_AUXILIARIES
    return {"yes": True, "no": False}.get(generation.join(pair.answers).lower().rstrip(".!")) if is_polar else None


def _of_pair(index: PairIndex, view: View, speaker: Speaker | None, id: int, probability: float) -> Match | None:
    if not (answers := index.standing_answers(view, id)):
        return None
    pair, text = index.pairs[id], generation.join(answers)
    verdict = _verdict(pair)
    values = answers if verdict is None else [verdict]
    facts = index.facts_of(index.clauses_of(id))
    evidence = Evidence(
        "pair", f"{pair.question} {text}", facts, source=index.source_of(id), heading=pair.topic or None
    )
    of_the_value = 1 - probability if verdict is False else probability
    answer = Answer("known", text, values[0], list(values), of_the_value, [evidence], reading=pair.label)
    is_shared = len(index.asking(pair.question, speaker)) > 1
    return Match(answer, probability, id, pair.label if is_shared else pair.question)


def _of_part(index: PairIndex, part: Part) -> Match:
    values, clause = part.values, part.clauses[0]
    evidence = Evidence("text", clause.first, index.facts_of(part.clauses), source=index.source_of(clause.sequence))
    if isinstance(values[0], bool):
        said, probability, values = "Yes" if values[0] else "No", float(values[0]), values[:1]
    else:
        said, probability = generation.capitalise(generation.join(map(str, values))).rstrip("."), 1.0
    # "You accept cards" would turn the teacher's "you" on the asker.
    pair = index.pairs.get(clause.about or 0)
    support = generation.join(pair.answers) if pair and _PERSONAL.search(pair.question) else clause.first
    answer = Answer("known", f"{said}. {support}", values[0], list(values), probability, [evidence])
    return Match(answer, SELECTED, clause.about or clause.sequence, None)
