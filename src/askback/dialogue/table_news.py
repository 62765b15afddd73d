"""Sentences that may change an answer from a table, though they are about no row that it lists.

"Mia got a raise" bears on who earns the most, and "ticket 103 is closed" on how many are open.
"""

import re
from collections.abc import Iterator

import numpy as np

from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange
from askback.english import generation, phrases
from askback.ingest import readings
from askback.ingest.sentences import ToldSentence
from askback.ledger.schema import Column
from askback.qa.context import Context
from askback.qa.mentions import Mention
from askback.qa.schema_linking import rows_numbered
from askback.qa.scope import COUNTS
from askback.qa.words import stems
from askback.query import Step
from askback.query.wording import words
from askback.values import Speaker

NEWEST, WITH_EACH_NAME = 40, 10  # sentences that are looked at
MOST_CHECKED = 8  # by the matcher
_OF_MANY = re.compile(r"\b(?:everyone|everybody|all of|all the)\b", re.IGNORECASE)


class TableNews:
    def __init__(self, parts: Parts, speaker: Speaker | None, exchange: Exchange) -> None:
        self._parts, self._speaker, self._type = parts, speaker, exchange.type or ""
        self._view = parts.view(speaker)
        self._catalog = parts.reader.catalog(self._view)
        self._own = self._catalog.columns(self._type) if self._type in self._catalog.tables() else []
        self._columns = [one for one in self._own if one.heading in exchange.headings and one.relation is not None]
        find = parts.graph.entities.find_key
        self._row = find(exchange.row) if exchange.row else None
        self._named = {find(key) for key in exchange.mentions.values()} - {self._row}
        self._words = phrases.stems_of(" ".join(exchange.mentions))
        self._checks = 0

    def sentences(self) -> list[ToldSentence]:
        """Newest first."""
        if not self._own:
            return []
        told = self._parts.prose.sentences
        some = [*told.newest(self._speaker, NEWEST), *told.with_any(self._words, self._speaker, WITH_EACH_NAME)]
        return [one for _, one in sorted({one.id: one for one in some}.items(), reverse=True) if self._bears(one)]

    def _bears(self, sentence: ToldSentence) -> bool:
        if sentence.details.mode != "asserted" or sentence.details.is_heading or self._is_in_the_table(sentence):
            return False
        mentions = self._parts.reader.analyse(self._view, sentence.text[:500], Context(self._speaker)).mentions
        rows = [(row, mention) for mention in mentions for row in self._rows(mention, sentence.text)]
        if self._row is None and self._is_of_newcomers(sentence, mentions, has_rows=bool(rows)):
            return sentence.id > max(map(self._loaded, self._catalog.members(self._type)[:1].tolist()), default=0)
        rows = [(row, mention) for row, mention in rows if self._row in (None, row) and sentence.id > self._loaded(row)]
        return any(self._changes(sentence, row, mention, mentions) for row, mention in rows)

    def _is_in_the_table(self, sentence: ToldSentence) -> bool:
        """All that it says is in the rows' cells already."""
        ids = [self._view.ids(fact) for fact in self._parts.prose.sentences.facts_of(sentence)]
        relations = {one.relation for one in self._own if one.spec}
        return bool(ids) and all(one and one[1] in relations and self._is_row(one[0] or 0) for one in ids)

    def _is_row(self, entity: int) -> bool:
        return self._catalog.is_member(entity, self._type)

    def _rows(self, mention: Mention, text: str) -> Iterator[int]:
        """By a name, or by an id. A small number is one only after the table's noun."""
        yield from filter(self._is_row, (*mention.entities, *(mention.fuller[:1] if not mention.fuller[1:] else ())))
        is_an_id = len(mention.text) > 2 or stems(words(self._type)) <= stems(text)
        numbered = rows_numbered(self._catalog, self._type, mention.entities[:1]) if is_an_id else []
        yield from numbered if len(numbered) == 1 else ()

    def _is_of_newcomers(self, sentence: ToldSentence, mentions: list[Mention], *, has_rows: bool) -> bool:
        """It puts a stranger, or many at once, beside a value that the question names."""
        strangers = [one for one in mentions if self._is_a_stranger(one)]
        is_of_others = bool(_OF_MANY.search(sentence.text)) or (bool(strangers) and not has_rows)
        return is_of_others and any(self._named.intersection(one.entities) for one in mentions)

    def _is_a_stranger(self, mention: Mention) -> bool:
        is_whole_name = " " in mention.text and mention.text.istitle() and phrases.may_be_a_persons(mention.text)
        is_listed = any(self._parts.schema.types_of(self._view, id) or id in self._named for id in mention.entities)
        return is_whole_name and not is_listed

    def _changes(self, sentence: ToldSentence, row: int, mention: Mention, mentions: list[Mention]) -> bool:
        is_counted = any(one.sort == "number" and one.end == mention.start for one in mentions)  # "sold 5 hammers"
        for column in self._columns:
            others = {id for one in mentions if not one.is_literal for id in one.entities} - {
                row,
                *self._cell(row, column),
            }
            is_a_value = not column.target and any(
                self._view.adjacency.fan_out(id, Step(column, True).number) for id in others
            )
            if is_a_value or (is_counted and stems(words(column.heading)) & (COUNTS | stems("stock"))):
                return True
        return any(self._outdates(sentence, claim) for claim in self._claims(row))

    def _claims(self, row: int) -> Iterator[str]:
        entities = self._parts.graph.entities
        for column in self._columns:
            for value in self._cell(row, column)[:1]:
                yield generation.sentence(generation.state(entities.name(row), column.heading, entities.name(value)))
        if not self._columns and self._row is None:
            yield f"{entities.name(row)} is one of our {words(self._type)}."

    def _outdates(self, sentence: ToldSentence, claim: str) -> bool:
        self._checks += 1
        return (
            self._checks <= MOST_CHECKED and readings.change_of(claim, sentence.text).overturns >= readings.MAY_OUTDATE
        )

    def _cell(self, row: int, column: Column) -> list[int]:
        return self._view.adjacency.neighbours(row, Step(column).number).tolist()

    def _loaded(self, row: int) -> int:
        """The latest entry that gave any of the row's cells that the answer reads."""
        relations = [one.relation for one in self._columns or self._own if one.relation is not None]
        facts = np.concatenate([np.zeros((0, 3), np.int64), *(self._view.match(row, one, None) for one in relations)])
        return int(self._parts.graph.assertions["sequence"][self._view.assertions(facts)].max(initial=0))
