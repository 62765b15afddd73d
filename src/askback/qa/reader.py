"""Reads questions against one graph: finds their mentions, lists their readings, and weighs them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf

from askback.entries import Kind
from askback.graph import View
from askback.ledger import Notes, Records
from askback.ledger.schema import Schema
from askback.qa import (
    candidates,
    decision,
    features,
    logic_words,
    matcher,
    mentions,
    namesakes,
    precedents,
    relation_linking,
    schema_linking,
)
from askback.qa.candidates import Candidate
from askback.qa.context import Context
from askback.qa.induction import Induced, Induction
from askback.qa.mentions import Mention, Question
from askback.qa.wordings import Wordings
from askback.query import Catalog
from askback.query.filtering import entities_called
from askback.search.name_index import Names, loose
from askback.values import Speaker, Triple

GUESSED = 0.6  # how often a wording that one pair taught is taken to be right
CATALOGS_KEPT = 4


@dataclass
class Readings:
    """Like the view that they were read in, they are good until the next write."""

    catalog: Catalog
    question: Question
    candidates: list[Candidate] = field(default_factory=list)  # the likeliest first


class QuestionReader:
    def __init__(self, records: Records, schema: Schema, names: Names) -> None:
        self._records, self._schema, self._names = records, schema, names
        self._wordings = Wordings(records)
        self._asides, self._asides_seen = Notes(records, Kind.OPEN_QUESTION, Kind.PASS, Kind.WORDING), 0
        self._catalogs: list[tuple[object, Catalog]] = []

    def catalog(self, view: View) -> Catalog:
        """What has been worked out for a view is kept until a write that could change it."""
        self._asides_seen += len(self._asides.catch_up()[0])
        state = view.graph.sequence - self._asides_seen, view.speaker, view.added, view.hidden
        catalog = next((catalog for other, catalog in self._catalogs if other == state), None)
        if catalog is None:
            catalog = Catalog(view, self._schema)
            if self._catalogs:
                catalog.inherit(self._catalogs[-1][1])
            current = [kept for kept in self._catalogs if kept[0][0] == state[0]]  # type: ignore[index]
            self._catalogs = [*current[1 - CATALOGS_KEPT :], (state, catalog)]
        catalog.view = view
        return catalog

    def is_name(self, view: View, text: str) -> bool:
        return any(map(view.knows, self._names.called(loose(text))))

    def analyse(self, view: View, text: str, context: Context) -> Question:
        analysed = partial(mentions.analyse, view, self._names, has_tables=bool(self.catalog(view).tables()))
        question = analysed(text)
        if (spelt_out := logic_words.in_words(question)) != text:
            question = analysed(spelt_out)
        return replace(question, mentions=[_narrowed(view, mention, context) for mention in question.mentions])

    def read(self, view: View, text: str, context: Context, rejected: Collection[str] = ()) -> Readings:
        """`rejected` are readings, in words, that the user has said are not meant."""
        catalog = self.catalog(view)
        if text.count(" ") >= features.MOST_WORDS or not (catalog.examples() or catalog.tables()):
            return Readings(catalog, Question(text, [], []))
        question, guesses = self.analyse(view, text, context), list[Candidate]()
        for reading, is_sure in self._wordings.readings(catalog, question, context):
            taught = replace(
                candidates.candidate(catalog, namesakes.narrowed(catalog, reading)),
                probability=1.0 if is_sure else GUESSED,
                is_taught=True,
            )
            if taught.text not in rejected and is_sure and (taught.has_values or not guesses):
                guesses.insert(0, taught)
            elif taught.text not in rejected and taught.has_values:
                guesses.append(taught)
            if guesses and guesses[0].probability == 1 and guesses[0].has_values:
                return Readings(catalog, question, guesses[:1])
        if (reworded := self._wordings.reworded(catalog, question, context)) != question.text:
            question = self.analyse(view, reworded, context)
        matched = self._matched(catalog, question, is_disputed=bool(rejected))
        found = [one for one in matched if one.text not in rejected]
        is_sure = bool(found) and found[0].probability >= decision.SURE and found[0].has_values
        return Readings(catalog, question, found if is_sure else guesses[:1] or found)

    def induce(self, view: View, pairs: Sequence[tuple[str, Sequence[str]]]) -> list[Induced]:
        """The wordings that each pair teaches, and whether the graph already yields its answer."""
        catalog, context = self.catalog(view), Context(Speaker(view.speaker) if view.speaker else None)
        found = (
            (question, [entities_called(catalog, answer)[:1] for answer in answers]) for question, answers in pairs
        )
        linked = [
            (question, frozenset(one[0] for one in ids) if all(ids) else frozenset[int]()) for question, ids in found
        ]
        return Induction(catalog, self._wordings, context).of(linked, lambda text: self.analyse(view, text, context))

    def linked(self, view: View, triple: Triple, *, by_meaning: bool = True) -> Triple:
        """A stated triple under the graph's own relation, if its words surely mean one. Its ends are keys."""
        subject, said, object = triple
        step = relation_linking.link(self.catalog(view), subject, said, object, by_meaning=by_meaning)
        if step is None:
            return triple
        if relation_linking.is_stray_year(self.catalog(view), step, said, object):
            return subject, relation_linking.of_years(said), object
        relation = view.graph.relations.key(step // 2)
        return (object, relation, subject) if step % 2 else (subject, relation, object)

    def _matched(self, catalog: Catalog, question: Question, *, is_disputed: bool) -> list[Candidate]:
        if not is_disputed and (precedent := next(precedents.find(catalog, question), None)):
            return [precedent]
        linked = schema_linking.link_schema(catalog, question)
        if not linked.items or not question.words:
            return []
        if is_disputed:  # the rest are wanted, however far they are behind the one that was not meant
            return decision.weigh(linked, *candidates.candidates(matcher.shipped(), linked, far=0), reach=inf)
        found = decision.weigh(linked, *candidates.candidates(matcher.shipped(), linked))
        if found:
            precedents.note(catalog, question, found[0])
        return found


def _narrowed(view: View, mention: Mention, context: Context) -> Mention:
    """Of namesakes, the one that the user chose, or else the one just spoken of."""
    everyone, key = (*mention.entities, *mention.fuller), view.graph.entities.key
    if (chosen := context.chosen.get(loose(mention.text))) is not None:
        return replace(mention, entities=tuple(id for id in everyone if key(id) == chosen), fuller=())
    topical = tuple(id for id in mention.entities if key(id) in context.topics)
    return replace(mention, entities=topical) if len(topical) == 1 else mention
