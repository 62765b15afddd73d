"""The experts' inbox: questions that no one could answer, facts that await confirmation, and conflicts."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from askback import limits
from askback.dialogue import answering, listening
from askback.dialogue.inquiry import wording
from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange, State
from askback.english import generation, intents
from askback.entries import Entry, Kind
from askback.errors import InputError, StoreError
from askback.graph import fold
from askback.ledger import Notes, conflicts
from askback.qa.context import Choice
from askback.values import CONFIDENCE, InboxItem, Pattern, Report, Speaker, Triple


def file(parts: Parts, state: State, exchange: Exchange) -> None:
    """Leave an English question for the experts, once for each time that it is asked."""
    if exchange.text is None or exchange.filed:
        return
    details = {"pattern": None if exchange.negated else exchange.pattern, "rejected": exchange.rejected}
    with suppress(StoreError):  # a read-only base still answers
        listening.note(parts, state, Kind.OPEN_QUESTION, exchange.text, json.dumps(details, ensure_ascii=False))
        exchange.filed = True


def items(parts: Parts, top: int, kind: str | None) -> list[InboxItem]:
    kinds = {"question": _questions(parts), "unconfirmed": _unconfirmed(parts), "conflict": _conflicts(parts)}
    if kind is not None and kind not in kinds:
        raise InputError(f"The inbox's kinds are {', '.join(kinds)}, not {kind!r}.")
    return list(islice(chain(*kinds.values()) if kind is None else kinds[kind], top))


def answer(parts: Parts, question: InboxItem | int | str, reply: str | bool | None, speaker: Speaker | None) -> Report:
    """Store the reply as facts if the question is about the graph, and else as a pair. Then close the question."""
    if speaker and speaker.role != "expert":
        raise InputError("Only an expert may answer the inbox.")
    askings = _find(parts, question.id or 0 if isinstance(question, InboxItem) else question)
    report = Report()
    if reply is not None:
        text = {True: "Yes", False: "No"}[reply] if isinstance(reply, bool) else reply
        limits.check_text(text, "answer", limits.TEXT_CHARACTERS)
        if intents.is_ignorance(text):
            raise InputError(f"{text!r} is no answer. Leave the question open, or dismiss it.")
        heard = learn(parts, State(speaker, CONFIDENCE, 0, chatty=False), askings[0].first, _pattern(askings[0]), text)
        report = replace(heard.report, noted=list(map(generation.sentence, heard.spoken(parts))))
    with parts.records.writing(speaker) as draft:
        draft.retract(entry.sequence for entry in askings)
    return report


def learn(parts: Parts, state: State, question: str, pattern: Pattern | None, reply: str) -> listening.Heard:
    """Learn the answer to a question. One that was taught as a pair is taught again, since a pair is answered first."""
    was_taught = parts.teacher.recall(parts.view(state.speaker), question, state.context()).exact
    if not was_taught and pattern and pattern.relation and parts.graph.relations.find_key(pattern.relation) is not None:
        intent, rest = intents.split(reply)
        if None not in pattern and intent in ("yes", "no") and not rest:
            return listening.store(parts, state, [tuple(pattern)], holds=intent == "yes")  # type: ignore[list-item]
        if intent is None and (facts := _filling(parts, state, pattern, intents.offered_value(reply) or reply)):
            return listening.store(parts, state, facts)
    return listening.Heard(parts.teach([(question, reply)], speaker=state.speaker, source=None))


def _filling(parts: Parts, state: State, pattern: Pattern, reply: str) -> list[Triple]:
    """The facts that a reply plainly states by filling the blank. If one known thing fits a name, that is meant."""
    if listening.is_sentence(parts, reply):
        return []
    facts = listening.short_reply(parts, state, reply, pattern)
    if isinstance(facts, Choice) and len(facts.options) == 1:
        [meaning] = facts.options.values()
        facts = listening.short_reply(parts, replace(state, chosen={facts.phrase: meaning}), reply, pattern)
    if isinstance(facts, Choice):
        return []
    return facts if " " not in reply.strip() or listening.is_plausible(parts, state, reply, facts) else []


def _open(parts: Parts) -> list[list[Entry]]:
    """The askings of each open question, the most asked first. Two are one if their words or their patterns are."""
    groups: defaultdict[object, list[Entry]] = defaultdict(list)
    first_keys: dict[str, object] = {}
    for entry in Notes(parts.records, Kind.OPEN_QUESTION).catch_up()[0]:
        pattern, typed = _pattern(entry), words(entry.first)
        key = tuple(part and fold(part) for part in pattern) if pattern else typed
        groups[first_keys.setdefault(typed, key)].append(entry)
    return sorted(groups.values(), key=len, reverse=True)


def _questions(parts: Parts) -> Iterator[InboxItem]:
    """Those that have been answered since, in whatever way, are closed here."""
    for askings in _open(parts):
        first = askings[0]
        rejected = [value for entry in askings for value in json.loads(entry.second)["rejected"]]
        found = answering.answer(parts, State(None, CONFIDENCE, 0), Exchange(first.first, rejected=rejected))
        if isinstance(found, Choice) or found.status == "unknown":
            yield InboxItem("question", first.first, first.sequence, len(askings))
        else:
            with suppress(StoreError), parts.records.writing() as draft:
                draft.retract(entry.sequence for entry in askings)


def _unconfirmed(parts: Parts) -> Iterator[InboxItem]:
    graph = parts.graph
    claims = Counter((triple, bool(graph.assertions["holds"][row])) for row, triple in graph.awaiting.items())
    for (triple, holds), count in claims.items():
        text = generation.sentence(wording.clause(graph, triple, holds))
        yield InboxItem("unconfirmed", text, None, count, (graph.fact(triple),), holds)


def _conflicts(parts: Parts) -> Iterator[InboxItem]:
    for conflict in conflicts.standing(parts.graph):
        facts = (*conflict.others, conflict.fact)
        yield InboxItem("conflict", generation.sentence(", but ".join(listening.spoken(parts, [*facts]))), facts=facts)


def _find(parts: Parts, question: int | str) -> list[Entry]:
    typed = words(question) if isinstance(question, str) else None
    for askings in _open(parts):
        if any(question == entry.sequence or typed == words(entry.first) for entry in askings):
            return askings
    raise InputError(f"The inbox has no open question {question!r}. List it to see those that it has.")


def _pattern(entry: Entry) -> Pattern | None:
    pattern = json.loads(entry.second)["pattern"]
    return Pattern(*pattern) if pattern else None


def words(question: str) -> str:
    return re.sub(r"[\s,?.!]+(?: |$)", " ", fold(question)).strip()
