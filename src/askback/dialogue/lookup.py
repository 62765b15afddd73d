"""Answers from the graph: a reading's stored result or, where it is one triple, what can be inferred or asked back."""

import re
from dataclasses import replace

from askback.dialogue.inquiry import Inquiry, stored, wording
from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange, State
from askback.graph import View
from askback.qa import answers, coverage, decision, kinds, offers, open_patterns
from askback.qa.candidates import Candidate
from askback.qa.context import Choice
from askback.qa.reader import Readings
from askback.query.filtering import entities_called
from askback.search.name_index import loose
from askback.values import Answer, Pattern

UNKNOWN = Answer("unknown", "I don't know.")
A_YEAR = "2000"  # as a sample answer, it makes "born in" be said back with "when"
BEYOND_DOUBT = 0.9  # a reading from which doubt is too small to show


def of_reading(parts: Parts, state: State, exchange: Exchange, readings: Readings, best: Candidate) -> Answer | Choice:
    catalog, (query, referents) = readings.catalog, (best.reading.query, best.reading.referents)
    if doubtful := next((referent for referent in referents if referent.rivals), None):
        return offers.of_namesakes(catalog.view, doubtful)
    exchange.reading, exchange.pattern, exchange.negated = best.text, None, False
    exchange.mentions = {referent.mention.text: referent.value for referent in referents}
    named = [str(one.value) for one in query.conditions if not one.path and one.op == "="]
    exchange.type, exchange.row = query.type, named[0] if len(named) == 1 else None
    exchange.headings = [path[0] for path in query.paths if path]
    exchange.certainty = 1.0 if best.probability >= BEYOND_DOUBT else best.probability
    if best.result is None:
        return _about(parts, state, exchange, readings, best)
    kind = kinds.check(catalog, readings.question, best)
    found = replace(answers.answer(catalog, query, best.result, kind), reading=best.text)
    exchange.values = [catalog.graph.entities.key(one.entity) for one in best.result.values if one.entity is not None]
    exchange.pattern, exchange.negated = answers.as_pattern(catalog, query, best.result) or (None, False)
    is_settled_by_table = found.status == "known" and found.value is False
    is_settled_by_table &= not (exchange.pattern and _is_an_empty_cell(catalog.view, exchange.pattern))
    if exchange.pattern and not is_settled_by_table and not (kind and best.has_values):
        found = inquire(parts, state, exchange)
    elif any(referent.mention.sort == "unknown" for referent in referents) and found.value in (False, "0", None):
        strangers = [referent.value for referent in referents if referent.mention.sort == "unknown"]
        found = Answer("unknown", wording.never_heard_of(strangers, None), reading=best.text)
    is_word_for_word = not best.is_taught and not coverage.unread(readings.question, best.reading, best.text)
    if found.status == "known" and best.probability < decision.SURE and not (is_word_for_word and found.value is False):
        text = f"Probably, if you mean {best.text}: {found.text}"
        return replace(found, status="inferred", text=text, probability=best.probability)
    return found


def of_own_words(parts: Parts, state: State, exchange: Exchange, readings: Readings) -> Answer | None:
    """For a relation or a thing that the graph lacks: what was denied of it, or a question back."""
    view = readings.catalog.view
    read = open_patterns.read(exchange.text or "", lambda name: parts.reader.is_name(view, name))
    if read is None:
        return None
    (subject, relation, object), keys = read[0], {}
    for said in filter(None, (subject, object)):
        named = [id for one in readings.question.mentions if loose(one.text) == loose(said) for id in one.entities]
        meant = entities_called(readings.catalog, said) or named
        if len(set(meant)) > 1:
            return None  # namesakes: there is no one triple to ask about
        keys[said] = view.graph.entities.key(meant[0]) if meant else said
    pattern = Pattern(keys.get(subject or ""), relation, keys.get(object or ""))
    if None in pattern and (ids := view.ids(pattern)) and len(view.match(*ids)):
        return None  # the matcher has seen these values, and found that they are not what is asked for
    exchange.pattern, exchange.negated, exchange.mentions, exchange.certainty = pattern, read[1], keys, 1.0
    return inquire(parts, state, exchange)


def inquire(parts: Parts, state: State, exchange: Exchange) -> Answer:
    """Look the exchange's pattern up or infer it, going on from any questions back so far."""
    assert exchange.pattern is not None
    exchange.pair, exchange.recalled = None, False
    if exchange.as_of is not None:  # nothing is inferred or asked about another time
        then = stored.look_up(parts.view(state.speaker, exchange.as_of), exchange.pattern) or UNKNOWN
        return _of_the_opposite(then) if exchange.negated else replace(then, reading=exchange.reading)
    if exchange.inquiry is None or exchange.inquiry.pattern != exchange.pattern:
        limit = state.max_questions if state.may_write else 0
        like = A_YEAR if (exchange.text or "").lower().startswith("when ") else None
        exchange.inquiry = Inquiry(exchange.pattern, state.confidence, limit, like=like)
    found = replace(parts.machine.advance(exchange.inquiry, state.speaker), reading=exchange.reading)
    if found.status == "known" and len(found.values) > 1 and _has_one_value(parts, exchange.pattern):
        found = replace(found, text=f"{found.text} These conflict: there is usually only one.")
    found = _doubted(found, exchange.certainty) if found.status == "inferred" else found
    return _of_the_opposite(found) if exchange.negated else found


def _about(parts: Parts, state: State, exchange: Exchange, readings: Readings, best: Candidate) -> Answer:
    first, *others = best.reading.referents
    ends = [one.entity for one in best.reading.referents if one.entity is not None]
    if len(ends) == 2 and (found := answers.connection(readings.catalog.view, *ends)):
        return replace(found, reading=best.text)
    exchange.pattern = Pattern(first.value, None, others[0].value if others else None)
    return inquire(parts, state, exchange)


def _is_an_empty_cell(view: View, pattern: Pattern) -> bool:
    """That another row has the value does not say that this one lacks it."""
    ids = view.ids(Pattern(pattern.subject, pattern.relation))
    return ids is not None and not len(view.match(*ids))


def _has_one_value(parts: Parts, pattern: Pattern) -> bool:
    relation = parts.graph.relations.find(pattern.relation) if pattern.subject and pattern.relation else None
    return relation is not None and parts.graph.single_valued(relation)


def _doubted(found: Answer, certainty: float) -> Answer:
    """An inference is no surer than the reading that it answers."""
    if certainty == 1 or found.probability is None:
        return found
    is_no = found.value is False
    right = certainty * (1 - found.probability if is_no else found.probability)
    if right < 0.5 and isinstance(found.value, bool):
        return replace(UNKNOWN, evidence=found.evidence, questions=found.questions, reading=found.reading)
    text = re.sub(r"\(\d+%\)", f"({wording.percent(right)})", found.text, count=1)
    return replace(found, text=text, probability=1 - right if is_no else right)


def _of_the_opposite(found: Answer) -> Answer:
    """To "Is Sam not a doctor?", a bare yes or no would mislead, so the text gives the fact alone."""
    if not isinstance(found.value, bool) or found.probability is None:
        return found
    text = found.text.removeprefix("Yes. ").removeprefix("No. ")
    text = text.replace("Probably yes", "Probably it is so", 1).replace("Probably not", "Probably it is not so", 1)
    return replace(found, text=text, value=not found.value, values=[not found.value], probability=1 - found.probability)
