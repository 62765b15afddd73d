"""Finds the taught clauses that have a question's words, and selects from each."""

import json
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from askback.english import parsing
from askback.english.clause import Clause
from askback.entries import Entry
from askback.graph import View
from askback.qa.pairs.index import PairIndex
from askback.qa.pairs.selection import agreement, blanks
from askback.qa.pairs.selection.blanks import Ask, Selected
from askback.qa.pairs.selection.terms import Term, is_english, kind_of, terms_of
from askback.qa.pairs.stems import stems_in
from askback.values import Speaker

CLAUSES_COMPARED = 24
COMMON = 10  # clauses that use a word


class Part(NamedTuple):
    """What one sentence gives for a question."""

    values: list[str | bool]
    clauses: list[Entry]


class Selector:
    """Its index of the clauses' stems is filled on first need."""

    def __init__(self, index: PairIndex, is_name: Callable[[str], bool]) -> None:
        self._index = index
        self._is_name = is_name
        self._with_stem: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))  # places among the clauses
        self._indexed = 0

    def parts(self, view: View, question: str, speaker: Speaker | None) -> list[Part]:
        """Best first. A question with a list in it is answered by what fits every one of its clauses."""
        self._catch_up()
        terms = terms_of(question)
        kind = kind_of(question, terms)
        may_agree = " and " in question or any(self._having([term for term in terms if term not in kind], speaker))
        sentences = parsing.parse(question, names=self._is_name) if self._indexed and may_agree else []
        if not (asks := blanks.asks_of(sentences[0]) if len(sentences) == 1 else []):
            return []
        first, *others = (list(self._selected(view, ask, speaker)) for ask in asks)
        for selected in others:
            values = {one.value for one, _ in selected}
            first = [(one, clause) for one, clause in first if one.value in values]
        ranked = sorted(first, key=lambda found: (found[0].rank, found[1].about or 0), reverse=True)
        if asks[0].has_wildcard and len({clause.first for _, clause in ranked}) > 1:
            return []  # "she" could be either
        sentence_groups = groupby(ranked, lambda found: (found[1].about, found[1].first))
        in_order = (sorted(group, key=lambda found: found[1].sequence) for _, group in sentence_groups)
        return [Part(list(dict.fromkeys(one.value for one, _ in group)), [c for _, c in group]) for group in in_order]

    def _selected(self, view: View, ask: Ask, speaker: Speaker | None) -> Iterator[tuple[Selected, Entry]]:
        is_vague = self._is_vague(ask)
        for clause in islice(self._having(ask.terms, speaker), CLAUSES_COMPARED):
            pair = self._index.pairs.get(clause.about or 0)
            stated = Clause.from_json(json.loads(clause.second))
            selected = blanks.select(ask, stated, clause.first, pair.question if pair else "")
            if selected and not (is_vague and selected.left_out) and self._index.stands(view, clause):
                yield selected, clause

    def _is_vague(self, ask: Ask) -> bool:
        """A few common words would agree with some clause by chance, so they must account for all of it."""
        terms = agreement.telling(ask.terms)
        words = sum(term.sort == "word" for term in terms)
        is_few = len(terms) == 1 or (len(terms), words) in [(2, 1), (2, 2), (3, 3)]
        return is_few and all(len(self._with_stem.get(term.stem, ())) > COMMON for term in terms)

    def _having(self, terms: list[Term], speaker: Speaker | None) -> Iterator[Entry]:
        """The clauses with all of these terms, latest first. A word that no one has used may be a slip."""
        telling = agreement.telling(terms)
        spelt = (one for one in telling if one.stem in self._with_stem or one.sort != "word" or is_english(one.stem))
        rarest, *others = sorted((np.array(self._with_stem.get(one.stem, ()), np.int64) for one in spelt), key=len) or [
            np.zeros(0, np.int64)
        ]
        for places in others:
            rarest = rarest[places.searchsorted(rarest) != places.searchsorted(rarest, side="right")]
        clauses = (self._index.clauses[place] for place in rarest[::-1].tolist())
        return (clause for clause in clauses if self._index.counts(clause, speaker))

    def _catch_up(self) -> None:
        for place, clause in enumerate(self._index.clauses[self._indexed :], self._indexed):
            predicate, _, roles, *_ = json.loads(clause.second)
            pair = self._index.pairs.get(clause.about or 0)
            words = [pair.question if pair else "", predicate, *(f"{role[0]} {role[1]}" for role in roles)]
            for stem in stems_in(" ".join(words)):
                self._with_stem[stem].append(place)
        self._indexed = len(self._index.clauses)
