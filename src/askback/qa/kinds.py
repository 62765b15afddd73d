"""The noun in "which symphonies": a graph's answers are checked against it, or the answer says that they were not."""

import re
from typing import NamedTuple

from askback.english import lexicon
from askback.english.times import is_time
from askback.graph.adjacency import NEIGHBOUR
from askback.qa import aliases
from askback.qa.candidates import Candidate
from askback.qa.mentions import Question
from askback.qa.schema_linking import vector
from askback.qa.words import stem, stems
from askback.query import Catalog

ALIKE = 0.55  # the cosine from which a noun is another word for one in the reading
OF_THE_KIND, MOST_COMPARED = 0.35, 20
_ASKS_FOR = re.compile(r"\b(?:which|what|how many) (?!(?:kinds?|types?|sorts?) of )([a-z]+)\b", re.IGNORECASE)
_ANYTHING = lexicon.word_set("else item kind name one person people sort subject term thing topic type word")


class KindCheck(NamedTuple):
    noun: str
    fitting: frozenset[int] | None  # None where the graph cannot tell


def check(catalog: Catalog, question: Question, candidate: Candidate) -> KindCheck | None:
    """None if the question names no kind, or its reading already sees to it."""
    if sorted_out := _place_or_time(catalog, question, candidate):
        return sorted_out
    match, query = _ASKS_FOR.search(question.text), candidate.reading.query
    word = match[1].lower() if match else ""
    noun, result = lexicon.singular(word), candidate.result
    if not result or query.type or query.exists or not stem(word) or not lexicon.is_noun(word) or noun in _ANYTHING:
        return None
    is_verb = (
        match
        and "singular" in lexicon.verb_forms(word)
        and not match[0].lower().startswith("how")
        and stem(word) in stems(candidate.text)
    )
    if (
        is_verb
        or stem(word) in stems(candidate.text)
        or any(stem(word) in stems(one.mention.text) for one in candidate.reading.referents)
    ):
        return None
    walked = result.walked[query.select[0].path]
    things = list(dict.fromkeys(walked.ends.tolist()))
    if walked.last and not walked.last.backward and walked.last.column.kind in ("number", "amount", "date"):
        return None
    if noun == "country":
        return KindCheck(noun, frozenset(id for id in things if aliases.is_country(catalog.graph.entities.name(id))))
    said = [one for one in re.findall(r"[a-z]+", candidate.text) if stem(one)]
    if any(vector(noun) @ vector(one) >= ALIKE for one in said):
        return None
    names = {id: catalog.graph.entities.name(id) for id in things}
    if len(things) <= MOST_COMPARED and all(map(_is_everyday, names.values())):  # such words show their kind
        return KindCheck(
            noun, frozenset(id for id, name in names.items() if vector(noun) @ vector(name) >= OF_THE_KIND)
        )
    classes = [id for mention in question.mentions if mention.text.lower() == word for id in mention.entities]
    members = {int(edge & NEIGHBOUR) for id in classes for edge in catalog.view.adjacency.of_node(id) if edge >> 32 & 1}
    return KindCheck(noun, frozenset(members.intersection(things)) or None)


def _place_or_time(catalog: Catalog, question: Question, candidate: Candidate) -> KindCheck | None:
    """Someone `was born in` both Lyon and 1990."""
    asks, result = question.words[0].text.lower(), candidate.result
    if asks not in ("where", "when") or not result or candidate.reading.query.type or candidate.reading.query.exists:
        return None
    things = {value.entity: is_time(value.text) for value in result.values if value.entity is not None}
    fitting = frozenset(id for id, is_a_time in things.items() if is_a_time == (asks == "when"))
    is_mixed = len(fitting) < len(things) and (bool(fitting) or asks == "where")
    return KindCheck("place" if asks == "where" else "time", fitting) if is_mixed else None


def _is_everyday(name: str) -> bool:
    """Not a title that happens to be stored in lower case."""
    return name.islower() and name.count(" ") < 2
