"""What wordings have been taught to mean, by a user's choice or by pairs. They apply at once, with no model.

A wording entry's sort is "template", for a whole question with its names left out, or "asking", for a phrase.
A template means a `query` in which "{0}" is its first name, or else `steps` to follow from its one name.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

from askback.english.lexicon import ARTICLES
from askback.entries import Entry, Kind
from askback.errors import InputError
from askback.ledger import Notes, Records
from askback.qa import peers
from askback.qa.assembly import Reading
from askback.qa.context import Context
from askback.qa.mentions import Mention, Question
from askback.qa.referents import Referent
from askback.qa.words import split, stem, stems
from askback.query import Catalog, Condition, Field, Query, Step, logical_form
from askback.query.wording import words

MOST_SLOTS = 3
SLOT = "..."


def template(question: Question, slots: Sequence[Mention]) -> str:
    said = [word.text.lower().replace("\u2019", "'") for word in question.words]
    for slot in sorted(slots, key=lambda slot: -slot.start):
        said[slot.start : slot.end] = [SLOT]
    return " ".join(word for word in said if word == SLOT or (word not in ARTICLES and any(map(str.isalnum, word))))


def templates(question: Question) -> Iterator[tuple[str, tuple[Mention, ...]]]:
    """Each way to leave some of its mentions out, the fewest first."""
    for slots in (slots for size in range(MOST_SLOTS + 1) for slots in combinations(question.mentions, size)):
        if not any(a.overlaps(b) for a, b in combinations(slots, 2)):
            yield template(question, slots), slots


def slots_of(readings: Sequence[Reading]) -> list[Mention]:
    """The mentions that any of these readings uses, as far as they do not overlap."""
    slots: list[Mention] = []
    for referent in (referent for reading in readings for referent in reading.referents):
        slots += [] if any(map(referent.mention.overlaps, slots)) else [referent.mention]
    return sorted(slots[:MOST_SLOTS], key=lambda slot: slot.start)


def meaning(reading: Reading, slots: Sequence[Mention]) -> str:
    places = {one.value: f"{{{slots.index(one.mention)}}}" for one in reading.referents if one.mention in slots}
    query = _with_values(logical_form.to_json(reading.query), places)
    return json.dumps({"query": query, "mode": reading.mode, "sure": True}, ensure_ascii=False)


def path_query(catalog: Catalog, start: str, steps: Sequence[int]) -> Query:
    path = tuple(Step(catalog.untyped(step // 2), bool(step % 2)).name for step in steps)
    return Query(where=(Condition(value=start),), select=(Field(path),), without=(start,) if steps[1:] else ())


class Wordings:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._notes = Notes(records, Kind.WORDING)
        self._entries: dict[str, dict[str, list[Entry]]] = {"template": {}, "asking": {}}

    def get(self, sort: str, phrase: str, context: Context) -> Any:
        """The latest meaning that serves the speaker."""
        if context.chosen.get(phrase) and sort == "template":
            return json.loads(context.chosen[phrase])
        entries = reversed(self._of_sort(sort).get(phrase, []))
        found = next((entry for entry in entries if self._records.serves(entry.sequence, context.speaker)), None)
        return json.loads(found.second) if found and found.second else None

    def readings(self, catalog: Catalog, question: Question, context: Context) -> Iterator[tuple[Reading, bool]]:
        """Those of the templates that fit, and whether each is sure."""
        for phrase, slots in templates(question) if self._of_sort("template") or context.chosen else ():
            if taught := self.get("template", phrase, context):
                with suppress(InputError, LookupError):  # its relation or its table has gone
                    yield filled(catalog, taught, slots), taught["sure"]

    def reworded(self, catalog: Catalog, question: Question, context: Context) -> str:
        """With a phrase that was taught to mean a relation put in that relation's own words.

        Only where it is all that is said of one name: "heist movies" shows nothing about "movies that Bo directed".
        """
        text, phrases = question.text, self._of_sort("asking")
        asked = [stems(template(question, [name])) for name in question.mentions] if phrases else []
        said = [word for word in split(text) if stem(word.text)] if phrases else []
        for phrase in (phrase for phrase in phrases if stems(phrase) and stems(phrase) in asked):
            steps = self.get("asking", phrase, context) or []
            relation = catalog.graph.relations.find_key(steps[0][0]) if steps else None
            found = [word for word in said if stem(word.text) in stems(phrase)]
            if relation is not None and found and said.index(found[-1]) - said.index(found[0]) < len(found):
                said_so, rest = words(catalog.graph.relations.name(relation)), text[found[-1].end :]
                is_active = found[-1].text.lower() != "by" and not rest.lower().startswith(" by")
                return text[: found[0].start] + (said_so.removesuffix(" by") if is_active else said_so) + rest
        return text

    def _of_sort(self, sort: str) -> dict[str, list[Entry]]:
        added, retracted = self._notes.catch_up()
        for entry in added:
            self._by_phrase(entry).setdefault(entry.first, []).append(entry)
        for entry in retracted:
            self._by_phrase(entry)[entry.first].remove(entry)
        return self._entries[sort]

    def _by_phrase(self, entry: Entry) -> dict[str, list[Entry]]:
        return self._entries.setdefault("asking" if entry.third == "relation" else entry.third, {})


def filled(catalog: Catalog, taught: dict[str, Any], slots: Sequence[Mention]) -> Reading:
    """A template's meaning, with these mentions in its slots."""
    steps = [2 * _relation(catalog, key) + backward for key, backward in taught.get("steps", [])]
    referents = tuple(_referent(catalog, slot, steps[:1]) for slot in slots)
    if steps:
        return Reading(path_query(catalog, referents[0].value, steps), "list", referents)
    values = {f"{{{place}}}": referent.value for place, referent in enumerate(referents)}
    query = logical_form.from_json(_with_values(taught["query"], values))
    for path in query.paths:
        catalog.steps(query.type and catalog.type_named(query.type), path)
    return Reading(query, taught["mode"], referents)


def _relation(catalog: Catalog, key: str) -> int:
    if (relation := catalog.graph.relations.find_key(key)) is None:
        raise LookupError(key)
    return relation


def _referent(catalog: Catalog, slot: Mention, steps: list[int]) -> Referent:
    if not slot.entities or (slot.is_literal and not steps):
        return Referent.as_said(slot)
    fitting = [id for id in slot.entities if peers.own_steps(catalog, id).issuperset(steps)] or [slot.entities[0]]
    entities, first = catalog.graph.entities, fitting[0]
    return Referent(slot, entities.key(first), entities.name(first), first, tuple(fitting) if fitting[1:] else ())


def _with_values(part: Any, values: dict[str, str], is_value: bool = False) -> Any:
    if isinstance(part, dict):
        return {key: _with_values(item, values, key in ("value", "without")) for key, item in part.items()}
    if isinstance(part, list):
        return [_with_values(item, values, is_value) for item in part]
    return values.get(part, part) if is_value else part
