"""Links what a statement names to what is known. Nothing is guessed: what is not sure is asked about, or keeps its
words.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from askback.english import generation, phrases
from askback.english.times import is_time
from askback.graph import View
from askback.ingest.sentences import Sentences
from askback.ledger.schema import Schema
from askback.qa.context import Choice, Context
from askback.qa.reader import QuestionReader
from askback.qa.schema_linking import rows_numbered
from askback.qa.words import stems
from askback.query.wording import words
from askback.search.name_index import Names, loose, plain
from askback.values import Triple

OPTIONS = 5  # a first name that more people share is as likely a stranger's
ENOUGH_FACTS = 5  # fewer do not show what suits a relation
SAMPLE = 50


class Named(NamedTuple):
    """A text with its people's names in full."""

    text: str
    shown: str  # as `text`, but a nickname stays, with the name in brackets
    names: list[str]
    choice: Choice | None = None
    is_ambiguous: bool = False  # someone in it is one of several, so no fact can be drawn


class Met(NamedTuple):
    """Whom the words that are being read have named so far."""

    recent: list[str]  # in the last sentence
    names: list[str]
    aliases: list[list[str]]


@dataclass(frozen=True)
class Linker:
    """For one speaker, and good for as long as its view is."""

    view: View
    context: Context
    names: Names
    sentences: Sentences
    schema: Schema
    reader: QuestionReader
    exact: bool  # names that differ in any way are different things
    is_bulk: bool = False  # too many facts to link their relations by meaning

    def is_name(self, text: str) -> bool:
        return bool(self._called(text))

    def linked(self, triples: Iterable[Triple]) -> list[Triple]:
        """Stated triples as the keys to store."""
        return list(dict.fromkeys(map(self.fact, triples)))

    def fact(self, triple: Triple) -> Triple:
        subject, object = self.key(triple[0]), self.key(triple[2])
        return self.reader.linked(self.view, (subject, triple[1], object), by_meaning=not (self.is_bulk or self.exact))

    def key(self, mention: str) -> str:
        """The key of the one thing that a mention names, or else the mention."""
        ids, entities = self._called(mention := mention.strip()), self.view.graph.entities
        if len(ids) > 1:
            wanted = [self.context.chosen.get(loose(mention)), *self.context.topics]
            ids = [id for id in ids if entities.key(id) in wanted] or [
                id for id in ids if mention in entities.names(id)
            ]
        if len(ids := ids or self._by_number(mention)) == 1:
            return entities.key(ids[0])
        return (
            mention
            if self.exact or _has_digits(mention)
            else self.context.newcomers.setdefault(plain(mention), mention)
        )

    def name(self, key: str) -> str:
        id = self.view.graph.entities.find_key(key)
        return key if id is None else self.view.graph.entities.name(id)

    def with_full_names(self, text: str, met: Met) -> Named:
        """ "Priya" is the one Priya Nair who is known, or the one just spoken of. "Bob" is whoever was said to go by
        it.
        """
        named = Named(text, text, [])
        for name in reversed(phrases.names_in(text)):
            meant, choice = self._meant(name, met)
            is_ambiguous = choice is not None and len(choice.options) > 1
            is_part = set(loose(phrases.untitled(name.text)).split()) <= set(loose(meant).split())
            shown = meant if is_part or meant in text else f"{name.text} ({meant})"
            meant = name.text if meant != name.text and meant in text and not is_part else meant
            named = Named(
                named.text[: name.start] + meant + named.text[name.end :],
                named.shown[: name.start] + (shown if meant != name.text else meant) + named.shown[name.end :],
                named.names if is_ambiguous else [meant, *named.names],
                choice or named.choice,
                is_ambiguous or named.is_ambiguous,
            )
        return named

    def other_names(self, name: str) -> list[str]:
        """What else the one so named is called, or may be: "Bob" of "Robert Chen", and "Robert Chen" of "Bob"."""
        speaker = self.context.speaker
        wholes = [name, *self._fuller(name)]
        told = [one for whole in wholes for pair in self.sentences.aliases_of(whole, speaker) for one in pair]
        shorter = (short.title() for short in phrases.short_forms(name.split()[0]))
        usual = [*self._by_nickname(name), *(one for one in shorter if self.sentences.names_with(one, speaker))]
        return [one for one in dict.fromkeys([*told, *usual]) if loose(one) != loose(name)]

    def suits(self, fact: Triple) -> bool:
        """Whether both ends are like the other ends of its relation. True when there is too little to tell."""
        relation = self.view.graph.relations.find_key(fact[1])
        others = self.view.match(None, relation, None)[-SAMPLE:] if relation is not None else np.zeros((0, 3))
        return len(others) < ENOUGH_FACTS or all(self._is_like(fact[end], others[:, end].tolist()) for end in (0, 2))

    def _is_like(self, key: str, others: list[int]) -> bool:
        entities = self.view.graph.entities
        id = entities.find_key(key)
        if id is None or not self.view.degree(id):
            return _sort(key) in {_sort(entities.name(other)) for other in others}
        return not self._steps(id).isdisjoint(step for other in set(others) for step in self._steps(other))

    def _steps(self, id: int) -> set[int]:
        return set(np.unique(self.view.adjacency.of_node(id) >> 32).tolist())

    def _called(self, mention: str) -> list[int]:
        ids = [id for id in self.names.called(loose(mention)) if self.view.knows(id)]
        if self.exact or _has_digits(mention):  # "5 mW" is not "5 MW"
            return [id for id in ids if mention in self.names.of(id)]
        return [id for id in ids if plain(mention) in map(plain, self.names.of(id))]

    def _by_number(self, mention: str) -> list[int]:
        """ "Ticket 103" is the row of tickets with that id, whatever its name."""
        noun, _, number = mention.replace("#", "").rpartition(" ")
        if not (noun and number.isdecimal()) or self.exact:
            return []
        catalog = self.reader.catalog(self.view)
        tables = (table for table in catalog.tables() if stems(words(table)) == stems(noun))
        return [row for table in tables for row in rows_numbered(catalog, table, self._called(number))]

    def _meant(self, name: phrases.Name, met: Met) -> tuple[str, Choice | None]:
        text, phrase, chosen = name.text, loose(name.text), self.context.chosen
        if len(ids := self._called(text)) > 1 and self.key(text) == text and phrase not in chosen:
            return text, self._choice(text, {self._described(id): self.view.graph.entities.key(id) for id in ids})
        if phrase in chosen and len(ids) <= 1:
            return chosen[phrase].strip('"') or text, None  # a released conversation kept its choices as JSON
        aliased = (
            pair[0]
            for pair in met.aliases + self.sentences.aliases_of(text, self.context.speaker)
            if loose(pair[1]) == phrase
        )
        if whole := next(aliased, None):
            return whole, None
        is_known = bool(ids) or phrase in map(
            loose, [*met.names, *self.sentences.names_with(text, self.context.speaker)]
        )
        if self.exact or is_known or name.is_placed:
            return text, None
        fuller = self._fuller(phrases.untitled(text), met.names)
        fuller = [one for one in fuller if one in met.recent] or fuller
        if len(fuller) == 1 and (fuller[0] in met.recent or self._is_familiar(fuller[0])):
            return fuller[0], None
        likely = fuller or list(filter(self._is_familiar, self._by_nickname(text))) or self._by_slip(text)
        return text, self._choice(text, {one: one for one in likely}) if 0 < len(likely) <= OPTIONS else None

    def _is_familiar(self, name: str) -> bool:
        """Spoken of, or a table's row. A first name is not enough for someone in a graph of the world's facts."""
        graph = self.view.graph
        for id in self._called(name):
            facts = np.concatenate([self.view.match(id, None, None)[:3], self.view.match(None, None, id)[:3]])
            origins = map(graph.origins.of, graph.assertions["sequence"][self.view.assertions(facts)].tolist())
            is_loaded = len(facts) and all(origin.source for origin in origins)
            if is_loaded and not self.schema.types_of(self.view, id):
                return bool(self.sentences.names_with(name, self.context.speaker).count(name))
        return True

    def _fuller(self, part: str, unstored: Sequence[str] = ()) -> list[str]:
        """The people whose names begin or end with these words."""
        said, entities = loose(part).split(), self.view.graph.entities
        ids = (id for whole in self.names.containing(" ".join(said), 200) for id in self.names.called(whole))
        stored = (entities.name(id) for id in ids if self.view.knows(id))
        wholes = {
            loose(phrases.untitled(one)): one
            for one in [*unstored, *self.sentences.names_with(part, self.context.speaker), *stored]
        }
        return [
            whole
            for key, whole in wholes.items()
            if key.split() != said and said in (key.split()[: len(said)], key.split()[-len(said) :])
            if phrases.may_be_a_persons(whole) and [name.text for name in phrases.names_in(whole)] == [whole]
        ]

    def _by_nickname(self, name: str) -> list[str]:
        first, *rest = name.split()
        wholes = (" ".join([form.title(), *rest]) for form in phrases.long_forms(first))
        return [one for whole in wholes for one in [*self._fuller(whole), *[whole] * self._is_met(whole)]]

    def _is_met(self, name: str) -> bool:
        return self.is_name(name) or name in self.sentences.names_with(name, self.context.speaker)

    def _by_slip(self, name: str) -> list[str]:
        """A long name with one letter wrong or an accent missing. Short ones so alike are different people's."""
        near = [loose(name), *(self.names.near(loose(name)) if len(name) >= 8 else [])]
        ids = (id for one in near for id in self.names.called(one) if self.view.knows(id))
        return list(dict.fromkeys(map(self.view.graph.entities.name, ids)))

    def _choice(self, mention: str, options: dict[str, str]) -> Choice:
        text = (
            f"Which {mention} do you mean?"
            if len(options) > 1
            else f'By "{mention}", do you mean {next(iter(options))}?'
        )
        return Choice("entity", loose(mention), text, dict(list(options.items())[:OPTIONS]), remember=False)

    def _described(self, id: int) -> str:
        """With what tells it from its namesakes."""
        graph = self.view.graph
        facts = [*self.view.match(id, None, None)[:2].tolist(), *self.view.match(None, None, id)[:1].tolist()][:2]
        stated = (
            generation.state(graph.entities.name(s), graph.relations.name(r), graph.entities.name(o))
            for s, r, o in facts
        )
        return (
            f"{graph.entities.name(id)} "
            f"({graph.entities.description(id) or '; '.join(stated) or graph.entities.key(id)})"
        )


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _sort(value: str) -> str:
    if is_time(value):
        return "time"
    return "address" if "@" in value else "number" if len(re.findall(r"\d", value)) > len(value) / 3 else "words"
