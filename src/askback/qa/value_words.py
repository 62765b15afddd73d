"""Everyday words that may be conditions, being words of stored values: "won", of the stage `Closed Won`."""

from askback.qa import coverage
from askback.qa.assembly import Reading
from askback.qa.implied_values import holds
from askback.qa.mentions import Mention, Question
from askback.qa.words import stem, stems
from askback.query import Catalog
from askback.query.catalog import memoised
from askback.query.wording import words

# These say how to answer, whatever title may have them too.
_OF_ANY_QUESTION = stems(
    "average common count data database different distinct find get give great high information large list little "
    "long low many name number old order people record result return show small sort tell time top total unique young"
)


def dropped(catalog: Catalog, question: Question, reading: Reading, said: str) -> set[Mention]:
    """Those that the reading passes over, on its rows' own columns. `said` is the reading in words."""
    type = reading.query.type
    if not type or not question.value_words or reading.mode in ("describe", "relate"):
        return set()
    left = coverage.unread(question, reading, said) - _OF_ANY_QUESTION - _table_words(catalog)
    tested = {one.path for one in reading.query.conditions}
    is_bare = not tested and reading.query.group_by is None  # else a word of some row's name is likelier to be chance
    found = set()
    for word in (word for word in question.value_words if stem(word.text) in left):
        for column in catalog.columns(type):
            if column.kind != "text" or column.target or (column.heading,) in tested:
                continue
            if (is_bare or column.relation is not None) and any(holds(catalog, column, id) for id in word.entities):
                found.add(word)
    return found


@memoised
def _table_words(catalog: Catalog) -> frozenset[str]:
    return stems(" ".join(map(words, catalog.tables())))
