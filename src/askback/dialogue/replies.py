"""Reads a few words as the answer to a question about the graph: "In Lyon."."""

import re

from askback.dialogue.inquiry import wording
from askback.dialogue.parts import Parts
from askback.dialogue.state import State
from askback.english import generation, lexicon, parsing, phrases
from askback.ingest.linking import Linker, Met
from askback.qa.context import Choice
from askback.values import Pattern, Triple

SHORT_REPLY_WORDS = 8


def linker(parts: Parts, state: State) -> Linker:
    return parts.prose.linker(parts.view(state.speaker), state.context())


def is_sentence(parts: Parts, state: State, text: str) -> bool:
    """Whether it has a subject and a verb, and is not just a title that happens to."""
    is_name = linker(parts, state).is_name
    if re.match(r"(?i)(?:i|he|she|it|we|they)(?:['\u2019]\w+| \w+) \S", text):
        return not is_name(phrases.bare(text))
    if len(text.split()) < 3 or is_name(phrases.bare(text)):
        return False
    return any(sentence.clauses for sentence in parsing.parse(text, names=is_name))


def facts_of(parts: Parts, state: State, text: str, asked: Pattern) -> list[Triple] | Choice:
    """The facts that it states by filling the blank."""
    known, (subject, relation, object) = linker(parts, state), asked
    if asked.count(None) != 1 or (len(text.split()) > SHORT_REPLY_WORDS and not known.is_name(text)):
        return []
    if subject is not None and object is not None:
        return [known.fact((subject, text.strip(" .!").lower(), object))]
    facts = []
    for name in _names_in(known, text, asked):
        named = known.with_full_names(name, Met([], [], []))
        if named.choice:
            return named.choice
        key = known.key(named.text)
        facts.append((subject or key, relation or "", object or key))
    return facts


def is_plausible(parts: Parts, state: State, text: str, facts: list[Triple]) -> bool:
    """Whether it is surely meant as the answer: it fits, and is a name or a value."""
    known, words = linker(parts, state), phrases.bare(text).split()
    if not all(map(known.suits, facts)):
        return False
    if known.is_name(" ".join(words)):
        return True
    if not words or (words[0][0].islower() and any(word.endswith(",") for word in words)):
        return False
    if words[0].lower() in lexicon.SMALL_WORDS - lexicon.ARTICLES and not words[0].isupper():  # "Nobody"
        return False
    is_an_order = (
        len(words) > 1 and "base" in lexicon.verb_forms(words[0].lower()) and not phrases.is_first_name(words[0])
    )
    return not is_an_order and (words[-1][0].isupper() or any(re.search(r"[\d@]", word) for word in words))


def _names_in(known: Linker, text: str, asked: Pattern) -> list[str]:
    name = phrases.bare(text)
    if whole := next(filter(known.is_name, (text.strip(), text.strip(" .!"), name)), None):
        return [whole]
    items = [item for one in re.split(r",\s+(?:and\s+)?|\s+and\s+", name) if (item := phrases.bare(one))]
    if " and " in name:
        return items
    is_a_place = generation.ask(*wording.names(known.view.graph, asked)).startswith("Where")
    is_a_town = is_a_place and len(items) == 2 and not any(map(str.isdigit, name))  # "Madrid, Spain"
    return items[:1] if is_a_town else [name] * bool(name)
