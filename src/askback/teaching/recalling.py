"""Answers from what was taught: the same question, a rewording of it, or any part of a statement."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from askback.entries import Entry
from askback.graph import View, fold
from askback.grounding.context import Choice, Context
from askback.language import parsing, phrasing
from askback.teaching import agreement, rewording, seeking, selection
from askback.teaching.lessons import IsName
from askback.teaching.memory import Memory, clause_of
from askback.teaching.selection import Ask, Selected
from askback.values import Answer, Evidence

CLAUSES_COMPARED = 24
SURE = 0.6  # the chance at which a rewording is answered
WORTH_ASKING = 0.03
OFFERED = 3


@dataclass(frozen=True)
class Recall:
    answers: list[Answer] = field(default_factory=list)  # sure ones, best first
    exact: bool = False  # this very question was taught, or is a remembered rewording of one
    entries: list[int] = field(default_factory=list)  # the pair or text behind each answer
    choice: Choice | None = None  # close, but not surely the same


class Found(NamedTuple):
    answer: Answer
    entry: int


class Near(NamedTuple):
    """A taught pair that a question may be a rewording of."""

    pair: Entry
    chance: float


class Recalling:
    """One question's search."""

    def __init__(self, memory: Memory, view: View, context: Context, is_name: IsName) -> None:
        self._memory = memory
        self._view = view
        self._context = context
        self._is_name = is_name

    def recall(self, question: str) -> Recall:
        chosen = self._context.chosen.get(question)
        pair = self._memory.pair_meant(chosen or question, self._context.speaker)
        if pair and (exact := self._from_pair(pair, 1.0)):
            return Recall([exact.answer], True, [exact.entry])
        if not self._memory.has_questions and not self._memory.has_clauses:
            return Recall()
        sentences = parsing.parse(question, names=self._is_name)
        asks = selection.asks_of(sentences[0]) if len(sentences) == 1 else []
        near = [] if chosen == "" else self._near(question, asks)
        reworded = [found for one in near if one.chance >= SURE and (found := self._from_pair(one.pair, one.chance))]
        distinct: dict[str, Found] = {}
        for found in reworded + self._from_clauses(asks):
            distinct.setdefault(fold(str(found.answer.value)), found)
        answers, entries = [found.answer for found in distinct.values()], [found.entry for found in distinct.values()]
        return Recall(answers, False, entries, self._choice(question, [one for one in near if one.chance < SURE]))

    def _near(self, question: str, asks: list[Ask]) -> list[Near]:
        """Likeliest first, without the near misses."""
        neighbours = rewording.neighbours(self._memory, question, self._context.speaker)
        compared = ((neighbour.pair, rewording.compare(question, neighbour)) for neighbour in neighbours)
        near = (Near(pair, rewording.chance(signs)) for pair, signs in compared if signs)
        likely = [one for one in near if one.chance >= WORTH_ASKING and not self._is_turned_round(asks, one.pair)]
        return sorted(likely, key=lambda one: -one.chance)

    def _is_turned_round(self, asks: list[Ask], pair: Entry) -> bool:
        """A pair's stored clause saves parsing its question again."""
        clauses = [clause_of(entry) for entry in self._memory.clauses_of(pair)[:1]]
        if asks and not clauses:
            clauses = [clause for sentence in parsing.parse(pair.first) for clause in sentence.clauses]
        return bool(asks and clauses) and agreement.is_turned_round(asks[0].clause, clauses[0])

    def _choice(self, question: str, near: list[Near]) -> Choice | None:
        standing = (one.pair.first for one in near if self._memory.standing_answers(self._view, one.pair))
        questions = list(dict.fromkeys(standing))[:OFFERED]
        if not questions:
            return None
        return Choice("question", question, "Did you mean:", {taught: taught for taught in questions})

    def _from_pair(self, pair: Entry, probability: float) -> Found | None:
        answers = self._memory.standing_answers(self._view, pair)
        if not answers:
            return None
        text = phrasing.join(answers)
        verdict = {"yes": True, "no": False}.get(text.lower().rstrip(".!")) if _is_yes_or_no(pair.first) else None
        values = answers if verdict is None else [verdict]
        facts = (fact for clause in self._memory.clauses_of(pair) for fact in self._memory.facts_of(clause))
        source = self._memory.source_of(pair)
        evidence = Evidence("pair", f"{pair.first} {text}", tuple(dict.fromkeys(facts)), source=source)
        return Found(Answer("known", text, values[0], list(values), probability, [evidence]), pair.sequence)

    def _from_clauses(self, asks: list[Ask]) -> list[Found]:
        """A question with a list in it is answered by what fits every one of its clauses."""
        if not asks:
            return []
        first, *others = (list(self._selected(ask)) for ask in asks)
        for selected in others:
            values = {one.value for one, _ in selected}
            first = [(one, entry) for one, entry in first if one.value in values]
        ranked = sorted(first, key=lambda found: (found[0].rank, found[1].about or 0), reverse=True)
        if asks[0].has_wildcard and len({entry.first for _, entry in ranked}) > 1:
            return []  # "she" could be either
        return [self._from_sentence(list(group)) for _, group in groupby(ranked, lambda f: (f[1].about, f[1].first))]

    def _selected(self, ask: Ask) -> Iterator[tuple[Selected, Entry]]:
        for entry in self._memory.clauses_with(ask.terms, self._context.speaker, CLAUSES_COMPARED):
            pair = self._memory.pair_of(entry)
            selected = selection.select(ask, clause_of(entry), entry.first, pair.first if pair else "")
            if selected and self._memory.stands(self._view, entry):
                yield selected, entry

    def _from_sentence(self, selected: list[tuple[Selected, Entry]]) -> Found:
        entry = selected[0][1]
        values = list(dict.fromkeys(one.value for one, _ in selected))
        facts = tuple(dict.fromkeys(fact for _, clause in selected for fact in self._memory.facts_of(clause)))
        evidence = Evidence("text", entry.first, facts, source=self._memory.source_of(entry))
        if isinstance(values[0], bool):
            said, probability, values = "Yes" if values[0] else "No", float(values[0]), values[:1]
        else:
            said, probability = phrasing.capitalise(phrasing.join(map(str, values))).rstrip("."), 1.0
        answer = Answer("known", f"{said}. {entry.first}", values[0], values, probability, [evidence])
        return Found(answer, entry.about or entry.sequence)


def _is_yes_or_no(question: str) -> bool:
    return seeking.sought(question) == seeking.YES_OR_NO
