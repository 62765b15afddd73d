"""Conditions that an everyday word may stand for, being a word of stored values: "won", of the stage `Closed Won`."""

from dataclasses import replace
from typing import NamedTuple

from askback.english import lexicon
from askback.qa import coverage, peers
from askback.qa.assembly import Reading, Referent
from askback.qa.mentions import Mention, Question
from askback.qa.words import stem, stems
from askback.query import Catalog, Condition, Step
from askback.query.catalog import memoised
from askback.query.wording import words

# These say how to answer, whatever title may have them too.
_OF_ANY_QUESTION = stems(
    "average common count data database different distinct find get give great high information large list little "
    "long low many name number old order people record result return show small sort tell time top total unique young"
)


class Dropped(NamedTuple):
    word: Mention
    condition: Condition


def dropped(catalog: Catalog, question: Question, reading: Reading, said: str) -> list[Dropped]:
    """Those that the reading passes over, on its rows' own columns. `said` is the reading in words."""
    type = reading.query.type
    if not type or not question.value_words or reading.mode in ("describe", "relate"):
        return []
    left = coverage.unread(question, reading, said) - _OF_ANY_QUESTION - _table_words(catalog)
    tested = {one.path for one in reading.query.conditions}
    is_bare = not tested and reading.query.group_by is None  # else a word of some row's name is likelier to be chance
    found = []
    for word in (word for word in question.value_words if stem(word.text) in left):
        for column in catalog.columns(type):
            if column.kind != "text" or column.target or (column.heading,) in tested:
                continue
            if column.relation is None:
                held = [id for id in word.entities if column.role == "name" and is_bare and catalog.is_member(id, type)]
            else:
                held = [id for id in word.entities if Step(column, True).number in peers.own_steps(catalog, id)]
            if len(held) == 1 and column.relation is not None:
                found.append(Dropped(word, Condition((column.heading,), "=", catalog.graph.entities.key(held[0]))))
            elif held:
                found.append(
                    Dropped(word, Condition((column.heading,), "contains", lexicon.singular(word.text.lower())))
                )
    return found


def taken_in(reading: Reading, one: Dropped) -> Reading:
    query = replace(reading.query, where=(*reading.query.where, one.condition))
    referent = Referent(one.word, str(one.condition.value), str(one.condition.value))
    return replace(reading, query=query, referents=(*reading.referents, referent))


@memoised
def _table_words(catalog: Catalog) -> frozenset[str]:
    return stems(" ".join(map(words, catalog.tables())))
