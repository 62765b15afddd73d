"""From what the user says to what is stored."""

import re
from dataclasses import dataclass, field

from askback.dialogue.parts import Parts
from askback.dialogue.state import State, Written
from askback.english import generation, intents, parsing
from askback.entries import Kind
from askback.ledger import Draft, telling
from askback.qa.context import Choice
from askback.values import Pattern, Report, Triple

SHORT_REPLY_WORDS = 8


@dataclass
class Heard:
    """The facts that one turn stored."""

    report: Report
    told: list[Triple] = field(default_factory=list)
    denied: list[Triple] = field(default_factory=list)

    def spoken(self, parts: Parts) -> list[str]:
        return spoken(parts, self.told) + spoken(parts, self.denied, holds=False)


def statement(parts: Parts, state: State, text: str, expecting: Pattern | None) -> Heard | Choice:
    lesson, context = parts.teacher.prepare(texts=[(1, text)]), state.context(expecting)
    if state.chatty and (choice := parts.teacher.choice(parts.view(state.speaker), lesson, context)):
        return choice
    with parts.records.writing(state.speaker) as draft:
        stated = parts.teacher.write(lesson, draft, context)
    told, denied = ([one.fact for one in stated if one.holds == holds] for holds in (True, False))
    return _remembered(state, draft, Heard(draft.report, told, denied))


def store(parts: Parts, state: State, facts: list[Triple], *, holds: bool = True) -> Heard:
    with parts.records.writing(state.speaker) as draft:
        facts = list(telling.by_key(draft.graph, facts, draft.report))
        draft.tell(facts, holds=holds)
    return _remembered(state, draft, Heard(draft.report, facts, []) if holds else Heard(draft.report, [], facts))


def short_reply(parts: Parts, state: State, text: str, asked: Pattern) -> list[Triple] | Choice:
    """The facts that a few words state by filling the blank of a question: "In Lyon."."""
    if asked.count(None) != 1 or (len(text.split()) > SHORT_REPLY_WORDS and not parts.grounder.is_name(text)):
        return []
    view, context = parts.view(state.speaker), state.context(asked)
    subject, relation, object = asked
    if subject is not None and object is not None:
        fact = parts.grounder.fact(view, (subject, text.strip(" .!").lower(), object), context, ask=state.chatty)
        return fact if isinstance(fact, Choice) else [fact]
    facts = []
    for name in _names_in(parts, text):
        key = parts.grounder.entity(view, name, context)
        if isinstance(key, Choice):
            return key
        facts.append((subject or key, relation or "", object or key))
    return facts


def is_sentence(parts: Parts, text: str) -> bool:
    """Whether it has a subject and a verb, and is not just a title that happens to."""
    if len(text.split()) < 3 or parts.grounder.is_name(intents.bare(text)):
        return False
    return any(sentence.clauses for sentence in parsing.parse(text, names=parts.grounder.is_name))


def is_plausible(parts: Parts, state: State, text: str, facts: list[Triple]) -> bool:
    """Whether a short reply is surely meant as the answer: it fits, and is a name or a value."""
    view, words = parts.view(state.speaker), intents.bare(text).split()
    if not all(parts.grounder.fits(view, fact) for fact in facts):
        return False
    if parts.grounder.is_name(" ".join(words)):
        return True
    if not words or (words[0][0].islower() and any(word.endswith(",") for word in words)):
        return False
    return words[-1][0].isupper() or any(re.search(r"[\d@]", word) for word in words)


def note(parts: Parts, state: State, kind: Kind, *texts: str) -> None:
    with parts.records.writing(state.as_contributor) as draft:
        draft.add(kind, *texts)  # type: ignore[arg-type]


def take_back(parts: Parts, state: State, sequences: range | list[int]) -> None:
    with parts.records.writing(state.speaker) as draft:
        draft.retract(sequences)


def spoken(parts: Parts, facts: list[Triple], *, holds: bool = True) -> list[str]:
    return [parts.spoken(fact, holds=holds) for fact in facts]


def noted(parts: Parts, state: State, heard: Heard) -> str:
    """Say back exactly what was stored, so that a misreading shows at once."""
    clauses = generation.listing(heard.spoken(parts))
    if not heard.report.added:
        return generation.sentence(f"I already know that {clauses}")
    text = generation.sentence(f"Noted: {clauses}")
    ids = (parts.graph.view().ids(fact) for fact in heard.told + heard.denied)
    awaits = not state.is_expert and any(triple in parts.graph.awaiting.values() for triple in ids)
    return f"{text} Others will see it once someone confirms it." if awaits else text


def _names_in(parts: Parts, text: str) -> list[str]:
    for whole in (text.strip(), text.strip(" .!"), intents.bare(text)):
        if parts.grounder.is_name(whole):
            return [whole]
    name = intents.bare(text)
    items = [intents.bare(item) for item in re.split(r",\s+(?:and\s+)?|\s+and\s+", name)]
    # "Lyon, France" is one place, and "Dutch, Thai and Urdu" three languages.
    return [item for item in items if item] if " and " in name else [name] * bool(name)


def _remembered(state: State, draft: Draft, heard: Heard) -> Heard:
    if heard.told or heard.denied:
        state.written = Written(draft.start, draft.sequence + 1, heard.told)
    return heard
