"""A question on its way to being answered: who "I" is, what time it asks about, and what people have said since."""

import re
from dataclasses import replace

from askback.dialogue import answering, replies, timing
from askback.dialogue.inquiry import wording
from askback.dialogue.parts import Parts
from askback.dialogue.reviewing import Review
from askback.dialogue.state import Exchange, State
from askback.english import deixis, generation, lexicon, phrases
from askback.graph import fold
from askback.qa import offers
from askback.qa.context import Choice
from askback.values import Answer

_OF_ANYONE = re.compile(r"\W*(?:how (?:do|can|should|would) (?:i|we)|(?:can|could|would) you)\b", re.IGNORECASE)
_OWNED_SUBJECT = re.compile(rf"\b(?:does|did) ((.+)'s (?:{'|'.join(lexicon.PERSON_NOUNS)})) (\w+)")
_WORTH = {"unknown": 0, "inferred": 1, "quoted": 2, "known": 3}


def exchange_for(parts: Parts, state: State, text: str, as_of: str | None = None) -> Exchange:
    """ "Where do I live?" is about the speaker. "How do I reset my password?" is about anyone, and stays as it is."""
    exchange = Exchange(text, as_of=as_of)
    if _OF_ANYONE.match(text) or parts.teacher.is_taught(text, state.speaker):
        return exchange
    me, told = deixis.speakers_name(state.speaker.name if state.speaker else None), parts.prose.sentences
    named = deixis.in_third_person(text, me)
    if named != text and (state.speaker or told.has_any() or replies.linker(parts, state).is_name(me)):
        exchange.text, exchange.typed = named, text
    if told.has_any():
        exchange.text = _with_usual_names(parts, state, exchange.text or "")
    return exchange


def answer(parts: Parts, state: State, exchange: Exchange) -> Answer | Choice:
    def ask(one: Exchange) -> Answer | Choice:
        found = answering.answer(parts, state, one)
        if one.text is not None:
            return Review(parts, state, one, one.text).of(found)
        if isinstance(found, Choice) or found.status != "known" or one.pattern is None or one.pattern.count(None) > 1:
            return found
        return Review(parts, state, one, generation.ask(*wording.names(parts.graph, one.pattern))).of(found)

    found = timing.answer(parts, state, exchange, ask)
    if named := _with_its_subject_named(exchange, found):
        vars(exchange).update(vars(Exchange(named, typed=exchange.typed, as_of=exchange.as_of)))
        return timing.answer(parts, state, exchange, ask)
    if exchange.typed is None or _worth(found) == _WORTH["known"]:
        return found
    # A FAQ or a handbook says "I" and "my" of whoever reads it.
    as_typed = replace(exchange, text=exchange.typed, typed=None, inquiry=None, pattern=None, mentions={}, sentences=[])
    other = answering.answer(parts, state, as_typed)
    is_from_a_document = isinstance(other, Choice) or any(one.kind in ("pair", "passage") for one in other.evidence)
    if not is_from_a_document or _worth(other) <= _worth(found):
        return found
    vars(exchange).update(vars(as_typed))
    return other


def other_readings(parts: Parts, state: State) -> Choice | None:
    """Those of the last question that have an answer, however unlikely they seemed."""
    exchange = state.exchange
    if exchange is None or not (exchange.text and exchange.reading) or exchange.recalled:
        return None
    context, others = replace(state.context(), chosen={}), [exchange.reading, *exchange.rejected_readings]
    readings = parts.reader.read(parts.view(state.speaker, exchange.as_of), exchange.text, context, others)
    return offers.of_readings(readings, context, least=0)


def _with_its_subject_named(exchange: Exchange, found: Answer | Choice) -> str | None:
    """ "Bo's brother is Teo" does not say what Bo's brother does. It makes the question "What does Teo do?"."""
    subject = _OWNED_SUBJECT.search(exchange.text or "")
    if not subject or isinstance(found, Choice) or found.status != "known" or len(found.values) != 1:
        return None
    facts = [fact for evidence in found.evidence for fact in evidence.facts]
    is_of_the_owner = len(facts) == 1 and {fold(subject[2]), fold(str(found.value))} == set(map(fold, facts[0][::2]))
    is_its_verb = is_of_the_owner and set(phrases.stems_of(subject[3])) & set(phrases.stems_of(facts[0][1]))
    return subject.string.replace(subject[1], str(found.value)) if is_of_the_owner and not is_its_verb else None


def _worth(found: Answer | Choice) -> float:
    return 0.5 * (found.sort == "question") if isinstance(found, Choice) else _WORTH[found.status]


def _with_usual_names(parts: Parts, state: State, text: str) -> str:
    """ "Bob" is the Robert Chen who was said to go by it, unless the question is who Bob is."""
    for name in reversed(phrases.names_in(text)) if len(phrases.stems_of(text)) > 1 else ():
        pairs = parts.prose.sentences.aliases_of(name.text, state.speaker)
        if usual := next((pair[0] for pair in pairs if pair[1].casefold() == name.text.casefold()), None):
            text = text if usual in text else text[: name.start] + usual + text[name.end :]
    return text
