"""A question's likeliest readings, each run on the data and checked against the question's words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import exp, log

from askback.errors import InputError
from askback.qa import (
    coverage,
    logic_words,
    namesakes,
    operands,
    paths,
    peers,
    repairs,
    roles,
    schema_linking,
    scope,
    symmetry,
    value_words,
)
from askback.qa.assembly import Reading
from askback.qa.matcher import Matcher
from askback.qa.parse import Parse, Scores, likeliest
from askback.qa.schema_linking import Linked
from askback.qa.words import stem, stems
from askback.query import Catalog, Query, Result
from askback.query.wording import describe

PARSES_TRIED, MOST_CHECKED = 150, 5
ONE_HOP_CHECKED = 4  # in a graph, however unlikely the parser finds them
FLAW = 2.5  # nats, for each way in which a reading is at odds with the question or the data
REPAIRED, REPAIR = 6, 1.0  # how many of the likeliest parses have their neighbours tried, and at what cost in nats
SAMPLED = 30  # values, of which one is shown to the matcher
FAR_BEHIND = 0.01  # a reading that is so much less likely than the first is not checked


@dataclass
class Candidate:
    reading: Reading
    text: str  # in plain English
    result: Result | None  # None where it asks about entities, and is no query
    parsed: float = 0.0  # the probability of its parses
    sampled: str = ""  # the text with a sample answer, as the matcher sees it
    checked: float = 0.0  # the logit that it says what the question does
    unread: float = 0.0  # the highest logit that some word of the question asks for more
    left_out: tuple[str, ...] = ()  # the words that probably do
    probability: float = 0.0  # that it is what was meant
    overlooked: int = 0  # headings and values that the question has, and it does not
    is_taught: bool = False

    @property
    def has_values(self) -> bool:
        return self.result is None or bool(self.result.table)

    @cached_property
    def values(self) -> frozenset[str]:
        return frozenset(text for row in self.cells for text in row)

    @cached_property
    def cells(self) -> frozenset[tuple[str, ...]]:
        """The rows of its answer, or each value of its one column. None for a yes or a no."""
        table = self.result.table if self.result and not self.reading.query.exists else []
        rows = (tuple(value.text for cell in row for value in cell) for row in table)
        return frozenset(rows if self.reading.query.select[1:] else ((text,) for row in rows for text in row))


def candidates(matcher: Matcher, linked: Linked, far: float = FAR_BEHIND) -> tuple[list[Candidate], float]:
    """Also the log-odds that the schema can answer the question at all."""
    scores = matcher.parse(linked)
    found = listed(linked, scores, far)
    for one in found:
        one.checked, unread = matcher.account(linked.question, one.sampled)
        if not schema_linking.is_large_graph(linked.catalog):  # no word is marked on such a graph in training
            lacking = coverage.unread(linked.question, one.reading, one.text)
            words = (word.text for word, logit in zip(linked.question.words, unread, strict=True) if logit > 0)
            one.unread, one.left_out = float(unread.max()), tuple(word for word in words if stem(word) in lacking)
    return found, float(scores["answerable"][1] - scores["answerable"][0])


def listed(linked: Linked, scores: Scores, far: float = FAR_BEHIND) -> list[Candidate]:
    """Likeliest first, by the parser alone."""
    beam = _Beam(linked, scores, far)
    for rank, (score, parse) in enumerate(islice(likeliest(scores), PARSES_TRIED)):
        if not beam.may_take(score):
            break
        beam.add(score, parse)
        for other in repairs.neighbours(linked, parse) if rank < REPAIRED and is_small(linked.catalog) else ():
            beam.add(score - REPAIR, other)
    one_hop = list[Reading | None]()
    for length, some in enumerate(paths.listed(linked, scores), 1):
        for score, place, hops in some:
            if length == 1 and len(one_hop) < ONE_HOP_CHECKED:
                one_hop.append(beam.add(score, paths.parse_of(linked, place, hops)))
            elif beam.may_take(score):
                beam.add(score, paths.parse_of(linked, place, hops))
    likely = [one for one in beam.ranked() if beam.likelihoods[one] >= far * beam.best]
    found = []
    for reading in dict.fromkeys([*likely[:MOST_CHECKED], *filter(None, one_hop)]):
        try:
            narrowed = namesakes.narrowed(linked.catalog, reading)
            query = scope.meant(linked.catalog, linked.question, narrowed)
            found.append(one := candidate(linked.catalog, narrowed))
            meant = one if query == narrowed.query else candidate(linked.catalog, replace(narrowed, query=query))
        except InputError:  # too large to run, or a date is compared with what is none
            continue
        one.overlooked = coverage.overlooked(linked, reading, one.text) * is_small(linked.catalog)
        one.parsed, one.sampled = beam.likelihoods[reading], as_typed(linked, one)
        one.reading, one.text, one.result = meant.reading, meant.text, meant.result
    return found


class _Beam:
    """Readings, and the probability of the parses that give each, less what its flaws cost."""

    def __init__(self, linked: Linked, scores: Scores, far: float) -> None:
        self._linked, self._scores, self._far = linked, scores, far
        self._readings: dict[Parse, list[tuple[float, Reading]]] = {}
        self._counted: dict[tuple[Parse, Reading], float] = {}
        self._flaws: dict[Reading, float] = {}
        self.likelihoods: dict[Reading, float] = {}
        self.best = 0.0

    def add(self, score: float, parse: Parse) -> Reading | None:
        """A parse that is reached in several ways counts once, at its best."""
        if parse not in self._readings:
            self._readings[parse] = list(self._readings_of(parse))
        for share, reading in (readings := self._readings[parse]):
            self._count(parse, reading, score + self._scores["fields"][parse.fields] + share)
        return readings[0][1] if readings else None

    def _readings_of(self, parse: Parse) -> Iterator[tuple[float, Reading]]:
        """Each with the log of its share in the parse."""
        for share, whole in operands.filled(self._linked, logic_words.corrected(self._linked, parse)):
            readings = roles.readings(self._linked, whole)
            yield from ((share - log(len(readings)), reading) for reading in readings)

    def _count(self, parse: Parse, reading: Reading, score: float) -> None:
        if reading not in self._flaws:
            self._flaws[reading] = _flaws(self._linked, reading)
        likelihood, counted = exp(score - FLAW * self._flaws[reading]), self._counted.get((parse, reading), 0.0)
        self._counted[parse, reading] = max(counted, likelihood)
        self.likelihoods[reading] = self.likelihoods.get(reading, 0.0) + max(0.0, likelihood - counted)
        self.best = max(self.best, self.likelihoods[reading])

    def may_take(self, score: float) -> bool:
        """Whether a parse that is so likely could be among those checked."""
        last = sorted(self.likelihoods.values(), reverse=True)[MOST_CHECKED - 1 : MOST_CHECKED]
        return exp(score) >= max([self._far / 2 * self.best, *last])

    def ranked(self) -> list[Reading]:
        return sorted(self.likelihoods, key=lambda reading: -self.likelihoods[reading])


def as_typed(linked: Linked, one: Candidate) -> str:
    """Whether "Swiss" names Switzerland, or "last month" December, is settled, and is not the check's to doubt."""
    text = _with_example(linked, one)
    for referent in one.reading.referents:
        said, name = referent.mention, referent.name
        is_respelt = said.sort == "slip" or not stems(said.text) <= stems(name)
        if is_respelt and (referent.entity is not None or said.sort == "date"):
            text = text.replace(name, said.text, 1)
    return text


def _flaws(linked: Linked, reading: Reading) -> float:
    catalog, question, said = linked.catalog, linked.question, words_of(linked.catalog, reading)
    # In a graph of many relations, most words are some relation's or entity's name by chance.
    overlooked = coverage.overlooked(linked, reading, said) * (1 if is_small(catalog) else 0.25)
    overlooked += len(value_words.dropped(catalog, question, reading, said))
    misfits = sum(not referent.fits for referent in reading.referents)
    turned = coverage.is_turned_round(catalog, question, reading)
    astray = 0.75 * misfits + 2 * turned + 2 * paths.is_dead_end(catalog, reading.query)
    astray += coverage.has_an_unasked_hop(catalog, question, reading) + _cuts_across(reading.query)
    astray += coverage.is_unheard_of(catalog, question, reading)
    astray += _lists_a_whole_graph(linked, reading) + 2 * roles.passes_over_one(catalog, question, reading)
    return (
        logic_words.disagreements(question, reading, said) + overlooked + astray + _describes_a_cell(catalog, reading)
    )


def _lists_a_whole_graph(linked: Linked, reading: Reading) -> bool:
    """Although the question names something in it."""
    is_named = any(mention.entities for mention in linked.question.mentions)
    return is_named and not reading.referents and schema_linking.is_large_graph(linked.catalog)


def _describes_a_cell(catalog: Catalog, reading: Reading) -> bool:
    """ "Who is the CEO?" asks for the row that holds the value."""
    entity = reading.referents[0].entity if reading.mode == "describe" and catalog.tables() else None
    return entity is not None and all(step % 2 for step in peers.own_steps(catalog, entity))


def _cuts_across(query: Query) -> bool:
    """Whether it shows, for each group, something of which the group may have many."""
    group = query.group_by
    shown = (one.path for one in query.select if not one.aggregate and one.path not in query.grouping)
    return group is not None and any(path[: len(group)] != group and group[: len(path)] != path for path in shown)


def is_small(catalog: Catalog) -> bool:
    return len(catalog.examples()) <= schema_linking.MOST_COMPARED or bool(catalog.tables())


def candidate(catalog: Catalog, reading: Reading) -> Candidate:
    text = words_of(catalog, reading)
    if reading.mode in ("describe", "relate"):
        return Candidate(reading, text, None)
    query, result = symmetry.run_both_ways(catalog, reading.query)
    return Candidate(replace(reading, query=query), text, result)


def words_of(catalog: Catalog, reading: Reading) -> str:
    if reading.mode not in ("describe", "relate"):
        return describe(catalog, reading.query)
    names = " and ".join(one.name for one in reading.referents)
    return f"all that is known about {names}" if reading.mode == "describe" else f"how {names} are related"


def _with_example(linked: Linked, one: Candidate) -> str:
    """A sample answer tells the matcher what kind of thing a reading gives, such as a place or a year."""
    query, item = one.reading.query, one.reading.item
    if one.result is None or item is None or len(query.select) > 1 or query.select[0].aggregate:
        return one.text
    if one.result.table:
        sample = (value.text for row in one.result.table[:SAMPLED] for value in row[0][:SAMPLED])
        if text := max(sample, key=schema_linking.is_telling, default=""):
            return f"{one.text}: {text[:30]}"
    # So that an empty result looks like any other.
    steps = linked.catalog.steps(query.type, query.select[0].path)
    if not item.type and not item.column and (steps := linked.catalog.steps(query.type, query.paths[0])):
        item = schema_linking.Item(steps[0].column.type, steps[0].column)
        steps = (steps[0].reversed,)
    backward = bool(steps) and steps[-1].backward
    return f"{one.text}: {schema_linking.example(linked.catalog, item, backward, len(one.text))[:30]}"
