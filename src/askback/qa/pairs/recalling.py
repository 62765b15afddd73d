"""Answers from what was taught: the same question, a rewording of it, or any part of a statement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from askback.english import generation, parsing
from askback.entries import Entry
from askback.graph import View, fold
from askback.qa.context import Choice, Context
from askback.qa.pairs import agreement, near_misses, paraphrase, roles, seeking, selection
from askback.qa.pairs.index import PairIndex, answers_of, clause_of
from askback.qa.pairs.lessons import IsName
from askback.qa.pairs.selection import Ask, Selected
from askback.qa.pairs.terms import Term, terms_of
from askback.values import Answer, Evidence

CLAUSES_COMPARED = 24
COMMON = 10  # clauses that use a word
SURE = 0.7  # the chance at which a rewording is answered
WORTH_ASKING = 0.03

_PERSONAL = re.compile(r"\b(?:I|you|your|my)\b")


@dataclass(frozen=True)
class Recall:
    answers: list[Answer] = field(default_factory=list)  # sure ones, best first
    exact: bool = False  # this very question was taught, or is a remembered rewording, and the graph knows no more
    entries: list[int] = field(default_factory=list)  # the pair, text or remembered choice behind each answer
    choice: Choice | None = None  # close, but not surely the same


class Found(NamedTuple):
    answer: Answer
    entry: int


class Near(NamedTuple):
    """A taught pair that a question may be a rewording of."""

    pair: Entry
    chance: float


class Recalling:
    """One question's search. The models are loaded, and the question is parsed, only if it comes to that."""

    def __init__(self, question: str, memory: PairIndex, view: View, context: Context, is_name: IsName) -> None:
        self._question = question
        self._memory = memory
        self._view = view
        self._context = context
        self._is_name = is_name

    def recall(self) -> Recall:
        chosen = self._context.chosen.get(self._question)
        speaker = self._context.speaker
        meant = self._memory.meant(self._question, speaker) or (chosen and self._memory.meant(chosen, speaker))
        if meant and (exact := self._from_pair(meant[0], 1.0)):
            return Recall([exact.answer], not self._memory.is_outgrown(self._view, meant[0]), [meant[1].sequence])
        near = [] if chosen == "" else self._near()
        reworded = (self._from_pair(one.pair, one.chance) for one in near if one.chance >= SURE)
        distinct: dict[str, Found] = {}
        # "Did Oren sell barges?" is close to "How many barges did Oren sell?", and wants a yes before a number.
        for found in sorted([*filter(None, reworded), *self._from_clauses()], key=_is_no_verdict):
            distinct.setdefault(fold(str(found.answer.value)), found)
        answers, entries = [found.answer for found in distinct.values()], [found.entry for found in distinct.values()]
        return Recall(answers, False, entries, self._choice([one for one in near if one.chance < SURE]))

    @cached_property
    def _asks(self) -> list[Ask]:
        sentences = parsing.parse(self._question, names=self._is_name)
        return selection.asks_of(sentences[0]) if len(sentences) == 1 else []

    def _near(self) -> list[Near]:
        """Likeliest first, without the near misses."""
        neighbours = paraphrase.neighbours(self._memory, self._question, self._context.speaker)
        compared = ((neighbour.pair, paraphrase.compare(self._question, neighbour)) for neighbour in neighbours)
        near = (Near(pair, paraphrase.chance(signs)) for pair, signs in compared if signs)
        likely = [one for one in near if one.chance >= WORTH_ASKING and not self._is_turned_round(one.pair)]
        return sorted(likely, key=lambda one: -one.chance)

    def _is_turned_round(self, pair: Entry) -> bool:
        if not near_misses.are_reordered(terms_of(self._question), terms_of(pair.first)) or not self._asks:
            return False
        stored = [clause_of(entry) for entry in self._memory.clauses_of(pair)[:1]]
        clauses = stored or [clause for sentence in parsing.parse(pair.first) for clause in sentence.clauses]
        return any(roles.is_turned_round(self._asks[0].clause, clause) for clause in clauses[:1])

    def _choice(self, near: list[Near]) -> Choice | None:
        standing = (one.pair.first for one in near if self._memory.standing_answers(self._view, one.pair))
        options = {taught: taught for taught in standing}
        text = f'Did you mean "{next(iter(options))}"' if len(options) == 1 else "Did you mean one of these?"
        return Choice("question", self._question, text, options) if options else None

    def _from_pair(self, pair: Entry, probability: float) -> Found | None:
        answers = self._memory.standing_answers(self._view, pair)
        if not answers:
            return None
        text = generation.join(answers)
        verdict = seeking.verdict(text) if seeking.sought(pair.first) == seeking.YES_OR_NO else None
        values = answers if verdict is None else [verdict]
        probability = 1 - probability if verdict is False else probability
        facts = (fact for clause in self._memory.clauses_of(pair) for fact in self._memory.facts_of(clause))
        source = self._memory.source_of(pair)
        evidence = Evidence("pair", f"{pair.first} {text}", tuple(dict.fromkeys(facts)), source=source)
        return Found(Answer("known", text, values[0], list(values), probability, [evidence]), pair.sequence)

    def _from_clauses(self) -> list[Found]:
        """A question with a list in it is answered by what fits every one of its clauses."""
        if not (asks := self._asks if self._may_have_a_clause() else []):
            return []
        first, *others = (list(self._selected(ask)) for ask in asks)
        for selected in others:
            values = {one.value for one, _ in selected}
            first = [(one, entry) for one, entry in first if one.value in values]
        ranked = sorted(first, key=lambda found: (found[0].rank, found[1].about or 0), reverse=True)
        if asks[0].has_wildcard and len({entry.first for _, entry in ranked}) > 1:
            return []  # "she" could be either
        return [self._from_sentence(list(group)) for _, group in groupby(ranked, lambda f: (f[1].about, f[1].first))]

    def _may_have_a_clause(self) -> bool:
        if not self._memory.has_clauses:
            return False
        terms = terms_of(self._question)
        kind = seeking.kind_of(self._question, terms)
        return " and " in self._question or bool(self._clauses_with([term for term in terms if term not in kind], 1))

    def _clauses_with(self, terms: list[Term], most: int) -> list[Entry]:
        return self._memory.clauses_with(agreement.telling(terms), self._context.speaker, most)

    def _selected(self, ask: Ask) -> Iterator[tuple[Selected, Entry]]:
        is_vague = self._is_vague(ask)
        for entry in self._clauses_with(ask.terms, CLAUSES_COMPARED):
            pair = self._memory.pair_of(entry)
            selected = selection.select(ask, clause_of(entry), entry.first, pair.first if pair else "")
            is_chance = selected is None or (is_vague and selected.left_out + selected.guesses > 0)
            if selected and not is_chance and self._memory.stands(self._view, entry):
                yield selected, entry

    def _is_vague(self, ask: Ask) -> bool:
        """A few common words would agree with some clause by chance, so they must account for all of it."""
        terms = agreement.telling(ask.terms)
        words = sum(term.sort == "word" for term in terms)
        is_few = len(terms) == 1 or (len(terms), words) in [(2, 1), (2, 2), (3, 3)]
        return is_few and all(self._memory.clauses_using(term) > COMMON for term in terms)

    def _from_sentence(self, selected: list[tuple[Selected, Entry]]) -> Found:
        entry = selected[0][1]
        values = list(dict.fromkeys(one.value for one, _ in sorted(selected, key=lambda found: found[1].sequence)))
        facts = tuple(dict.fromkeys(fact for _, clause in selected for fact in self._memory.facts_of(clause)))
        evidence = Evidence("text", entry.first, facts, source=self._memory.source_of(entry))
        if isinstance(values[0], bool):
            said, probability, values = "Yes" if values[0] else "No", float(values[0]), values[:1]
        else:
            said, probability = generation.capitalise(generation.join(map(str, values))).rstrip("."), 1.0
        # "You accept cards" would turn the teacher's "you" on the asker.
        pair = self._memory.pair_of(entry)
        support = generation.join(answers_of(pair)) if pair and _PERSONAL.search(pair.first) else entry.first
        answer = Answer("known", f"{said}. {support}", values[0], values, probability, [evidence])
        return Found(answer, entry.about or entry.sequence)


def _is_no_verdict(found: Found) -> bool:
    return not isinstance(found.answer.value, bool)
