"""Finds the relations that a phrase can mean, and what fits each.

A *step* is a relation with a direction, as in `graph.adjacency`: 2r forward, 2r + 1 backward.
"""

from collections.abc import Iterator
from typing import NamedTuple

from askback.english.relations import is_path
from askback.graph import Graph, View
from askback.qa.grammar.vocabulary import thesaurus, titles
from askback.qa.grammar.vocabulary.amounts import Sort, sort_of
from askback.qa.grammar.vocabulary.senses import PLACE_NOUNS, TIME_NOUNS, Phrase
from askback.qa.grammar.vocabulary.thesaurus import Meaning, Member
from askback.qa.grammar.vocabulary.titles import Closeness

SAMPLE = 32  # entities that show what a step's sources are like
SUITS = 0.5
REMEMBERED = 100_000  # phrases


class Match(NamedTuple):
    step: int
    closeness: Closeness
    states: bool = False  # a statement so worded may be stored under it
    gives: str = ""  # the sort of time or place that it leads to, if the words say: "year"
    meaning: Meaning | None = None
    by_value: bool = False  # it states the relation only of a value that the relation already has


class Profile(NamedTuple):
    """What the entities at which a step starts have in common."""

    steps: frozenset[int]
    sorts: frozenset[Sort]


class _Title(NamedTuple):
    number: int
    name: str
    phrase: Phrase
    closeness: Closeness


def sort_of_noun(noun: str) -> str:
    return "time" if noun in TIME_NOUNS else "place" if noun in PLACE_NOUNS else ""


def steps_of(view: View, entity: int) -> set[int]:
    return set((view.adjacency.of_node(entity) >> 32).tolist())


class Relations:
    """Follows the graph's relations and their labels."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._titles: dict[str, list[_Title]] = {}  # by sense
        self._spellings = self._labels = 0  # how many of each are indexed
        self._matches: dict[Phrase, list[Match]] = {}
        self._matched_at = 0
        self._profiles: dict[int, tuple[int, Profile]] = {}

    def matches(self, phrase: Phrase) -> list[Match]:
        """By name and by the thesaurus, whether or not the relations have facts."""
        if self._matched_at != self._graph.sequence or len(self._matches) > REMEMBERED:
            self._catch_up()
        if phrase not in self._matches:
            found = dict.fromkeys([*self._by_name(phrase), *self._by_meaning(phrase)])
            self._matches[phrase] = sorted(found, key=lambda match: match.closeness)
        return self._matches[phrase]

    def fits(self, view: View, entity: int, step: int) -> bool:
        """Whether an entity has this step, or is like those that do."""
        return self.suitability(view, entity, step) >= SUITS

    def suitability(self, view: View, entity: int, step: int) -> float:
        """The share of an entity's steps that this step's sources have too."""
        if view.adjacency.fan_out(entity, step):
            return 1.0
        sort, profile = sort_of(self._graph.entities.name(entity)), self.profile(view, step)
        if sort != "thing":
            return float(sort in profile.sorts)
        own = steps_of(view, entity)
        return len(own & profile.steps) / len(own) if own else 1.0

    def profile(self, view: View, step: int) -> Profile:
        count = int(self._graph.counts[step // 2])
        if not view.overlay and self._profiles.get(step, (None,))[0] == count:
            return self._profiles[step][1]
        ends = view.match(None, step // 2, None)[:, 2 * (step % 2)]
        sample = set(ends[:: len(ends) // SAMPLE + 1].tolist())
        steps = frozenset().union(*(steps_of(view, entity) for entity in sample))
        profile = Profile(steps, frozenset(sort_of(self._graph.entities.name(entity)) for entity in sample))
        if not view.overlay:
            self._profiles[step] = count, profile
        return profile

    def _by_name(self, phrase: Phrase) -> Iterator[Match]:
        meanings = [member.meaning for member in thesaurus.members(phrase.sense) if member.plain]
        for title in self._with_sense(phrase.sense):
            if match := self._match(phrase, title, phrase.backward, [phrase.noun, title.phrase.noun]):
                yield match._replace(meaning=next(iter(meanings), None))

    def _by_meaning(self, phrase: Phrase) -> Iterator[Match]:
        for own, other in thesaurus.alternatives(phrase.sense):
            if other.phrase[:2] == own.phrase[:2] or other.phrase.sense not in self._titles:
                continue
            against = phrase.backward ^ own.phrase.backward
            for title in self._with_sense(other.phrase.sense):
                nouns = [phrase.noun, own.phrase.noun, other.phrase.noun, title.phrase.noun]
                nouns.append("place" if own.meaning.located else "")
                if match := self._match(phrase, title, against ^ other.phrase.backward, nouns):
                    closeness = max(match.closeness, _closeness(own))
                    states = match.states and closeness == Closeness.SAME and other.plain
                    # Whoever "was a composer" still counts as one.
                    lasts = match.states or (own.meaning.name == "occupation" and match.closeness == Closeness.SAME)
                    yield Match(
                        match.step,
                        closeness,
                        states,
                        "" if against else _gives(title, nouns),
                        own.meaning,
                        own.by_value and other.plain and lasts,
                    )

    def _match(self, phrase: Phrase, title: _Title, backward: bool, nouns: list[str]) -> Match | None:
        if len({sort_of_noun(noun) for noun in nouns if noun}) > 1 or (title.phrase.past and not phrase.past):
            return None
        states = title.closeness == Closeness.SAME and phrase.past == title.phrase.past
        step = 2 * self._graph.relations.root(title.number) + (backward ^ title.phrase.backward)
        return Match(step, title.closeness, states, "" if phrase.backward else _gives(title, nouns))

    def _with_sense(self, sense: str) -> Iterator[_Title]:
        """A label may have been retracted since it was indexed."""
        return (title for title in self._titles.get(sense, ()) if title.name in self._names(title.number))

    def _names(self, number: int) -> list[str]:
        key = self._graph.relations.key(number)
        labels = [label.name for label in self._graph.labels.of_key.get(key, ()) if label.name]
        return [key, *(name for name in labels if not (is_path(key) and name.startswith(_domain(key))))]

    def _catch_up(self) -> None:
        relations, changed = self._graph.relations, self._graph.labels.changed
        relabelled = (relations.number(key) for key in changed[self._labels :])
        numbers = [number for number in relabelled if number is not None]
        for number in dict.fromkeys([*numbers, *range(self._spellings, len(relations))]):
            for name in self._names(number):
                for phrase, closeness in titles.phrases_of(name):
                    self._titles.setdefault(phrase.sense, []).append(_Title(number, name, phrase, closeness))
        self._spellings, self._labels, self._matched_at = len(relations), len(changed), self._graph.sequence
        self._matches.clear()


def _closeness(member: Member) -> Closeness:
    return Closeness.DOUBTFUL if not member.asks else Closeness.SAME if member.tells else Closeness.LOOSE


def _gives(title: _Title, nouns: list[str]) -> str:
    """Only the relation's own name can promise a country rather than just a place."""
    return title.phrase.noun or sort_of_noun(next(filter(None, nouns), ""))


def _domain(path: str) -> str:
    """How a label begins that only spells its path out."""
    return " ".join(path.replace("_", " ").split("/")[1:3])
