"""From a question to an answer: what was taught, what the graph holds, stored words, then a guess or a choice."""

from collections.abc import Iterator
from dataclasses import replace

from askback import limits
from askback.dialogue import lookup
from askback.dialogue.lookup import UNKNOWN, inquire
from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange, State
from askback.english.revising import place_of
from askback.qa import decision, offers
from askback.qa.context import Choice
from askback.qa.pairs.recall import Recall
from askback.qa.quoting import quote
from askback.qa.reader import Readings
from askback.qa.schema_linking import is_large_graph
from askback.values import Answer

__all__ = ["UNKNOWN", "answer", "can_answer", "inquire"]

LIKELY = 0.4  # from here, a reading with no result is inferred or asked about
BEFORE_A_GUESS = 0.9  # and from here, a quotation is better than an inference
MEANT = 0.5  # a taught question that is this likely is offered whole, before any part of an answer is quoted
CLOSE = 0.1  # and one this likely, before a part of the answer to a question that is not even close


def answer(parts: Parts, state: State, exchange: Exchange, *, quoting: bool = True) -> Answer | Choice:
    """The best answer that the user has not rejected. It fills in `exchange`, and writes nothing."""
    if exchange.text is None:
        found = inquire(parts, state, exchange)
        return UNKNOWN if found.status != "unknown" and _is_rejected(found, exchange) else found
    unsure: Answer | Choice = UNKNOWN
    recall = parts.teacher.recall(parts.view(state.speaker, exchange.as_of), exchange.text, state.context())
    for attempt in _attempts(parts, state, exchange, exchange.text, recall):
        if isinstance(attempt, Choice) or attempt.status == "unknown":
            unsure = attempt
        elif not _is_rejected(attempt, exchange):
            if attempt.status == "known":
                return attempt
            unsure = attempt
            break
    exchange.pair, exchange.recalled = None, False
    is_about_a_name = isinstance(unsure, Choice) and unsure.sort == "entity"
    quoted = quote(parts.index, exchange.text, state.speaker) if quoting and not is_about_a_name else None
    if quoted is None or _is_rejected(quoted, exchange) or (unsure == recall.choice and _is_outranked(quoted, recall)):
        return unsure
    if quoted.status == "quoted":
        is_guessed = isinstance(unsure, Answer) and unsure.status == "inferred"
        return unsure if is_guessed and (quoted.probability or 0) < BEFORE_A_GUESS else quoted
    if isinstance(unsure, Answer) and unsure.status == "unknown":  # it may have questions to ask, and its own evidence
        return quoted if unsure is UNKNOWN else replace(unsure, evidence=[*unsure.evidence, *quoted.evidence])
    return unsure


def can_answer(parts: Parts, state: State, text: str) -> Answer | Choice | None:
    """What a text would get as a question, if that is a known answer or a choice of taught questions."""
    if len(text) > limits.QUESTION_CHARACTERS:
        return None
    found = answer(parts, replace(state, max_questions=0), Exchange(text), quoting=False)
    return found if (found.sort == "question" if isinstance(found, Choice) else found.status == "known") else None


def _attempts(parts: Parts, state: State, exchange: Exchange, text: str, recall: Recall) -> Iterator[Answer | Choice]:
    """The surest first. Of those that give no answer, the last is the most useful."""
    view, context = parts.view(state.speaker, exchange.as_of), state.context()
    if recall.exact or (recall.sure[:1] and recall.sure[0].question):
        yield from _recalled(recall, exchange)
    readings = parts.reader.read(view, text, context, exchange.rejected_readings)
    best, from_graph = next(iter(readings.candidates), None), None
    is_sure = bool(best and (best.is_taught or best.probability >= (decision.SURE if best.has_values else LIKELY)))
    exchange.pair, exchange.recalled = None, False
    if best and is_sure:
        from_graph = lookup.of_reading(parts, state, exchange, readings, best)
        if isinstance(from_graph, Answer) and from_graph.status == "known":
            facts = [fact for evidence in from_graph.evidence for fact in evidence.facts]
            # Among very many pairs, some fact is near to any question.
            is_loose = (
                is_large_graph(readings.catalog)
                and not best.is_taught
                and parts.teacher.asks_for_more(view, text, facts)
            )
            if not (
                is_loose or _is_near_miss(recall, from_graph) or parts.teacher.asks_for_another_kind(view, text, facts)
            ):
                yield from_graph
            from_graph = None
    yield from _recalled(recall, exchange)
    exchange.pair, exchange.recalled = None, False
    offer = None if is_sure else offers.of_readings(readings, context)
    shown = (one for one in readings.candidates if offer and one.text in offer.options)
    exchange.offered = [value for one in shown if len(one.values) <= decision.FEW for value in sorted(one.values)]
    if not is_sure and (not offer or (best and best.probability < LIKELY)):
        from_graph = lookup.of_own_words(parts, state, exchange, readings)
    is_asking = isinstance(from_graph, Answer) and bool(from_graph.questions) and from_graph.status == "unknown"
    yield from filter(None, [offer, from_graph] if is_asking and _is_stranger(readings) else [from_graph, offer])
    if recall.choice and not (offer and best and all(best.probability > one.probability for one in recall.matches)):
        yield recall.choice


def _is_rejected(found: Answer, exchange: Exchange) -> bool:
    """A taught answer, "It is 4471.", comes again as the fact that it states, or as a quotation."""
    given = str(found.value)
    is_quoted = found.status == "quoted"
    return any(given == one or place_of(given, one) or (is_quoted and one in given) for one in exchange.rejected)


def _is_outranked(quoted: Answer, recall: Recall) -> bool:
    """Whether it is from a taught answer, and the taught questions on offer are the better way to one."""
    [evidence] = quoted.evidence
    is_offered = any(match.pair == evidence.id for match in recall.matches)
    likeliest = max(match.probability for match in recall.matches)
    return evidence.kind == "passage" and evidence.place is None and likeliest >= (MEANT if is_offered else CLOSE)


def _is_stranger(readings: Readings) -> bool:
    return any(mention.sort == "unknown" and mention.weight > 0.7 for mention in readings.question.mentions)


def _is_near_miss(recall: Recall, found: Answer) -> bool:
    """Whether its facts are those of a taught question that is close to this one, and yet not the same."""
    facts = {fact for evidence in found.evidence for fact in evidence.facts}
    alike = (one for one in recall.near_misses if one.value == found.value)
    return any(facts <= set(one.evidence[0].facts) for one in alike) and not recall.sure


def _recalled(recall: Recall, exchange: Exchange) -> Iterator[Answer]:
    for match, entry in zip(recall.sure, recall.entries, strict=True):
        exchange.pair, exchange.recalled = entry if match.question else None, True
        yield match.answer
