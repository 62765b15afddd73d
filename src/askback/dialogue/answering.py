"""From the user's question to an answer: what was taught, what the graph holds, then what can be inferred."""

from collections.abc import Iterator
from dataclasses import replace

from askback import limits
from askback.dialogue.inquiry import Inquiry, stored
from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange, State
from askback.qa.context import Choice
from askback.qa.pairs.recall import Recall
from askback.qa.quoting import quote
from askback.values import Answer, Pattern

UNKNOWN = Answer("unknown", "I don't know.")
A_YEAR = "2000"  # as a sample answer, it makes "born in" be said back with "when"


def answer(parts: Parts, state: State, exchange: Exchange, *, quoting: bool = True) -> Answer | Choice:
    """The best answer that the user has not rejected. It fills in `exchange`, and writes nothing."""
    exchange.pair, exchange.recalled = None, False
    unsure = UNKNOWN
    for found in _attempts(parts, state, exchange):
        if isinstance(found, Choice):
            return found
        if found.status == "unknown":
            unsure = found
        elif str(found.value) not in exchange.rejected:
            return found
    exchange.pair, exchange.recalled = None, False
    quoted = quote(parts.index, exchange.text, state.speaker) if exchange.text and quoting else None
    if quoted is None or str(quoted.value) in exchange.rejected:
        return unsure
    if quoted.status == "unknown" and unsure is not UNKNOWN:  # it may have questions to ask, and its own evidence
        return replace(unsure, evidence=[*unsure.evidence, *quoted.evidence])
    return quoted


def inquire(parts: Parts, state: State, exchange: Exchange) -> Answer:
    """Look the exchange's pattern up or infer it, going on from any questions back so far."""
    assert exchange.pattern is not None
    exchange.pair, exchange.recalled = None, False
    if exchange.as_of is not None:  # nothing is inferred or asked about another time
        then = stored.look_up(parts.view(state.speaker, exchange.as_of), exchange.pattern) or UNKNOWN
        return _of_the_opposite(then) if exchange.negated else then
    if exchange.inquiry is None:
        limit = state.max_questions if state.may_write else 0
        like = A_YEAR if (exchange.text or "").lower().startswith("when ") else None
        exchange.inquiry = Inquiry(exchange.pattern, state.confidence, limit, like=like)
    found = parts.machine.advance(exchange.inquiry, state.speaker)
    if found.status == "known" and len(found.values) > 1 and _has_one_value(parts, exchange.pattern):
        found = replace(found, text=f"{found.text} These conflict: there is usually only one.")
    return _of_the_opposite(found) if exchange.negated else found


def can_answer(parts: Parts, state: State, text: str) -> Answer | Choice | None:
    """What a text would get as a question, if that is a known answer or a choice of taught questions."""
    if len(text) > limits.QUESTION_CHARACTERS:
        return None
    found = answer(parts, replace(state, max_questions=0), Exchange(text), quoting=False)
    return found if (found.sort == "question" if isinstance(found, Choice) else found.status == "known") else None


def _has_one_value(parts: Parts, pattern: Pattern) -> bool:
    relation = parts.graph.relations.find(pattern.relation) if pattern.subject and pattern.relation else None
    return relation is not None and parts.graph.single_valued(relation)


def _attempts(parts: Parts, state: State, exchange: Exchange) -> Iterator[Answer | Choice]:
    if exchange.text is None:
        yield inquire(parts, state, exchange)
        return
    view, context = parts.view(state.speaker, exchange.as_of), state.context()
    recall = parts.teacher.recall(view, exchange.text, context)
    if recall.exact:
        yield from _recalled(recall, exchange)
    reading = parts.grounder.question(view, exchange.text, context)
    from_graph = None
    if reading is not None and not isinstance(reading, Choice):
        exchange.pattern, exchange.mentions, exchange.negated = reading.pattern, reading.mentions, reading.negated
        exchange.pair, exchange.recalled = None, False
        from_graph = inquire(parts, state, exchange) if reading.pattern else parts.grounder.lookup(view, reading)
    if from_graph and from_graph.status == "known":
        facts = [fact for evidence in from_graph.evidence for fact in evidence.facts]
        if not parts.teacher.asks_for_another_kind(view, exchange.text, facts):
            yield from_graph
        from_graph = None
    yield from _recalled(recall, exchange)
    exchange.pair, exchange.recalled = None, False
    if from_graph:
        yield from_graph
    if choice := recall.choice or (reading if isinstance(reading, Choice) else None):
        yield choice


def _recalled(recall: Recall, exchange: Exchange) -> Iterator[Answer]:
    for match, entry in zip(recall.sure, recall.entries, strict=True):
        exchange.pair, exchange.recalled = entry if match.question else None, True
        yield match.answer


def _of_the_opposite(found: Answer) -> Answer:
    """To "Is Sam not a doctor?", a bare yes or no would mislead, so the text gives the fact alone."""
    if not isinstance(found.value, bool) or found.probability is None:
        return found
    text = found.text.removeprefix("Yes. ").removeprefix("No. ")
    text = text.replace("Probably yes", "Probably it is so", 1).replace("Probably not", "Probably it is not so", 1)
    return replace(found, text=text, value=not found.value, values=[not found.value], probability=1 - found.probability)
