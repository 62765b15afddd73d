"""The experts' inbox: questions that no one could answer, what contributors have said, and conflicts."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from askback import limits
from askback.dialogue import listening, notices, questioning, replies, rewordings, telling
from askback.dialogue.listening import Effects, Heard
from askback.dialogue.parts import Parts
from askback.dialogue.state import Exchange, State
from askback.english import assertions, generation, lexicon, phrases, turns
from askback.entries import Entry, Kind
from askback.errors import InputError, StoreError
from askback.graph import fold
from askback.ingest.changes import Claim
from askback.ingest.pairs.parsing import Lesson
from askback.ingest.prose import Noted
from askback.ledger import Draft, conflicts
from askback.qa.context import Choice, Context
from askback.query.catalog import Catalog, memoised
from askback.values import CONFIDENCE, Answer, InboxItem, Pattern, Report, Speaker, Triple

COMPARED = 500  # of the latest open questions, whose rewordings are looked for

_MAY_I = re.compile(r"\W*(?:\w+ ){0,2}?(?:can|could|should|may|must) (?:i|we)\b", re.IGNORECASE)


def file(parts: Parts, state: State, exchange: Exchange) -> None:
    """Leave an English question for the experts, once for each time that it is asked. It never waits to write."""
    if exchange.text is None or exchange.filed or state.private or exchange.as_of:
        return
    details: dict[str, object] = {
        "pattern": None if exchange.negated else exchange.pattern,
        "rejected": exchange.rejected,
    }
    details |= {"misread": True} if exchange.rejected_readings else {}
    parts.records.post(
        state.speaker, Kind.OPEN_QUESTION, _for_others(state, exchange), json.dumps(details, ensure_ascii=False)
    )
    exchange.filed = True


def items(parts: Parts, top: int, kind: str | None) -> list[InboxItem]:
    kinds = {
        "question": _questions(parts),
        "answer": _answers(parts),
        "statement": _statements(parts),
        "unconfirmed": _unconfirmed(parts),
        "conflict": _conflicts(parts),
    }
    if kind is not None and kind not in kinds:
        raise InputError(f"The inbox's kinds are {', '.join(kinds)}, not {kind!r}.")
    return list(islice(chain(*kinds.values()) if kind is None else kinds[kind], top))


def answer(
    parts: Parts,
    item: InboxItem | int | str,
    reply: str | bool | None,
    speaker: Speaker | None,
    *,
    dry_run: bool = False,
) -> Report:
    """Answer a question and close it, or confirm, reword or reject a contributor's words. All in one write."""
    if speaker and speaker.role != "expert":
        raise InputError("Only an expert may answer the inbox.")
    wanted, state = item.id or 0 if isinstance(item, InboxItem) else item, State(speaker, CONFIDENCE, 0, chatty=False)
    if isinstance(reply, str):
        limits.check_text(reply, "answer", limits.TEXT_CHARACTERS)
    if waiting := next((one for one in chain(_answers(parts), _statements(parts)) if one.id == wanted), None):
        return _settle(parts, state, waiting, reply, dry_run)
    askings = _find(parts, wanted)
    text = {True: "Yes", False: "No"}[reply] if isinstance(reply, bool) else reply
    if (
        text is not None
        and re.search(r"(?i)know|idea|sure|clue|dunno|idk", text)
        and _meaning(text, "asked").act == "unsure"
    ):
        raise InputError(f"{text!r} is no answer. Leave the question open, or dismiss it.")
    exchange = Exchange(askings[0].first, _pattern(askings[0]))
    effects = None if text is None else _facts_given(parts, state, exchange, text)
    claims = (
        [Claim(fact, holds) for holds, facts in [(True, effects.told), (False, effects.denied)] for fact in facts]
        if effects
        else []
    )
    noted = list(map(generation.sentence, telling.clauses_of(parts, Noted(claims=claims)))) or [
        f"{exchange.text} {text}"
    ] * (text is not None)
    lesson = None
    if text is not None and not effects:
        lesson = _lesson(parts, state, exchange, [entry.first for entry in askings], text)
        noted += dict.fromkeys(stated.sentence for stated in lesson.pairs[0].stated if stated.triples)
    if dry_run:
        return Report(noted=noted)
    with parts.records.writing(speaker) as draft:
        if effects:
            listening.add(parts, state, _in_place_of(parts, effects, askings), draft)
        elif lesson:
            _teach(parts, state, draft, askings, text or "", lesson)
        notices.close(parts, draft, askings, " ".join(noted) if effects else text)
    return replace(draft.report, noted=noted)


def learn(parts: Parts, state: State, exchange: Exchange, reply: str) -> Heard:
    """Learn the answer to the user's own question: as facts if it is about the graph, and else as a pair."""
    if not exchange.pair and (effects := _facts_given(parts, state, exchange, reply)):
        return listening.write(parts, state, effects)
    question = _for_others(state, exchange)
    is_a_pair = exchange.pair and parts.records.ledger.entries([exchange.pair])[0].kind == Kind.PAIR
    lesson = None if is_a_pair else _lesson(parts, state, exchange, [question], reply)
    with parts.records.writing(state.speaker, private=state.private) as draft:
        if lesson is None and exchange.pair:
            parts.teacher.replace(draft, exchange.pair, reply)
        elif lesson is not None:
            parts.teacher.write(lesson, draft, Context(state.speaker))
    listening.remember(state, draft, Noted())
    return Heard(draft.report)


def withdraw_answer(parts: Parts, state: State, exchange: Exchange) -> str:
    """Of a taught answer that an expert has called wrong. Gives what was done, in words."""
    assert exchange.pair is not None and exchange.answer is not None
    with parts.records.writing(state.speaker, private=state.private) as draft:
        if parts.records.ledger.entries([exchange.pair])[0].kind == Kind.PAIR:
            parts.teacher.withdraw(draft, exchange.pair)
        else:  # the question was only remembered to mean the pair's, or the answer was one of its clauses
            draft.retract([exchange.pair])
    removed = f'the answer "{exchange.answer.text.rstrip(".")}"'
    listening.remember(state, draft, Noted(), removed)
    return f'I have withdrawn {removed}. Say "undo" to restore it.'


def _for_others(state: State, exchange: Exchange) -> str:
    """ "Where is my desk?" needs its asker's name. "Can I park here?" is anyone's."""
    is_anyones = exchange.typed and (state.speaker is None or _MAY_I.match(exchange.typed))
    return (exchange.typed if is_anyones else exchange.text) or ""


def _meaning(text: str, situation: turns.Situation) -> turns.Meaning:
    return (
        turns.meaning_of(text, situation)
        if len(text.split()) <= turns.MOST_WORDS and "\n" not in text
        else turns.Meaning("statement", text)
    )


def _facts_given(parts: Parts, state: State, exchange: Exchange, reply: str) -> Effects | None:
    """Those that a reply plainly states by filling the blank. A taught question is taught again: pairs answer first."""
    pattern = exchange.pattern
    if not pattern or not pattern.relation or parts.graph.relations.find_key(pattern.relation) is None:
        return None
    if parts.teacher.is_taught(exchange.text or "", state.speaker):
        return None
    meaning = _meaning(reply, "asked" if None in pattern else "confirm")
    if None not in pattern:
        fact: list[Triple] = [tuple(pattern)]  # type: ignore[list-item]
        return (
            {"yes": Effects(told=fact), "no": Effects(denied=fact)}.get(meaning.act)
            if len(reply.split()) <= 4
            else None
        )
    value = meaning.content if meaning.act == "value" and meaning.content else reply
    value = reply if " " not in reply.strip() else value
    if (
        assertions.hedge_of(reply)
        or reply.rstrip().endswith("?")
        or "\n" in reply
        or replies.is_sentence(parts, state, value)
    ):
        return None
    facts = replies.facts_of(parts, state, value, pattern)
    if isinstance(facts, Choice) and len(facts.options) == 1:  # the dry run shows whom it takes
        facts = replies.facts_of(parts, state, next(iter(facts.options.values())), pattern)
    if isinstance(facts, Choice) or not facts:
        return None
    is_one_word = (
        " " not in value.strip()
        and value.lower() not in lexicon.SMALL_WORDS
        and all(map(replies.linker(parts, state).suits, facts))
    )
    return Effects(told=facts) if is_one_word or replies.is_plausible(parts, state, value, facts) else None


def _lesson(parts: Parts, state: State, exchange: Exchange, wordings: list[str], reply: str) -> Lesson:
    """A reply that was no value for the graph ("Ask HR") must not become one by way of its pair."""
    lesson = parts.teacher.prepare(pairs=[(question, reply) for question in dict.fromkeys(wordings)])
    relation = exchange.pattern and exchange.pattern.relation
    if (
        relation
        and parts.graph.relations.find_key(relation) is not None
        and not parts.teacher.is_taught(wordings[0], state.speaker)
    ):
        return replace(lesson, pairs=[pair._replace(stated=[]) for pair in lesson.pairs])
    return lesson


def _in_place_of(parts: Parts, effects: Effects, askings: list[Entry]) -> Effects:
    """An expert's answer to a disputed question replaces the values that were disputed."""
    view, pattern, disputed = parts.view(None), _pattern(askings[0]), _disputed(askings)
    ids = view.ids(pattern) if pattern and disputed else None
    held = parts.graph.facts(view.match(*ids)) if ids else []
    name = replies.linker(parts, State(None, CONFIDENCE, 0)).name
    return replace(
        effects,
        denied=[*effects.denied, *(fact for fact in held if not set(disputed).isdisjoint(map(name, fact[::2])))],
    )


def _teach(parts: Parts, state: State, draft: Draft, askings: list[Entry], text: str, lesson: Lesson) -> None:
    """If a taught answer was disputed, it is replaced in every wording."""
    recall = parts.teacher.recall(parts.view(None), askings[0].first, Context()) if _disputed(askings) else None
    disputed = (
        [one for one in recall.sure if one.question and str(one.answer.value) in _disputed(askings)] if recall else []
    )
    if disputed:
        parts.teacher.replace(draft, disputed[0].pair, text)
    else:
        parts.teacher.write(lesson, draft, Context(state.speaker))


def _settle(parts: Parts, state: State, item: InboxItem, reply: str | bool | None, dry_run: bool) -> Report:
    """True confirms it, a text takes its place, and False or None rejects it."""
    assert item.id is not None
    text = reply if isinstance(reply, str) else item.answer or item.text
    noted = [f"{item.text} {text}" if item.kind == "answer" else text] * bool(reply)
    if dry_run:
        return Report(noted=noted)
    remarks = listening.read(parts, state, text) if item.kind == "statement" and reply else []
    with parts.records.writing(state.speaker) as draft:
        if item.kind == "statement":
            listening.add(parts, state, Effects(remarks, retracted=[item.id]), draft)
        elif isinstance(reply, str):
            parts.teacher.replace(draft, item.id, reply)
        else:
            (parts.teacher.confirm if reply else parts.teacher.withdraw)(draft, item.id)
        for askings in _open(parts) if reply and item.kind == "answer" else []:
            if any(_words(entry.first) == _words(item.text) for entry in askings):
                notices.close(parts, draft, askings, text)
    return replace(draft.report, noted=noted)


def _open(parts: Parts) -> list[list[Entry]]:
    """The askings of each open question, the most asked first. Two are one if their words, patterns or meanings are."""
    groups: defaultdict[object, list[Entry]] = defaultdict(list)
    first_keys: dict[object, object] = {}
    parts.questions.catch_up()
    for entry in (one for one in parts.questions.live.values() if not notices.is_notice(one)):
        pattern, typed = _pattern(entry), _words(entry.first)
        key = tuple(part and fold(part) for part in pattern) if pattern else typed
        groups[first_keys.setdefault(typed, key)].append(entry)
    # One that was read as a pattern, or is disputed, is about something in particular.
    free = [own for own in groups.values() if not _pattern(own[0]) and not _disputed(own)][-COMPARED:]
    for askings, at in zip(free, rewordings.originals([own[0].first for own in free]), strict=True):
        if askings is not free[at]:
            free[at] += askings
            askings.clear()
    return sorted(filter(None, groups.values()), key=len, reverse=True)


def _questions(parts: Parts) -> Iterator[InboxItem]:
    """Those that have been answered since, in whatever way, are closed here."""
    for askings in _open(parts):
        first, state = askings[0], (askings[0].sequence, parts.graph.sequence)
        still_open = _still_open(parts.reader.catalog(parts.view(None)))
        if state in still_open or (found := _answer_since(parts, askings)) is None:
            still_open.add(state)
            wordings, disputed = tuple(dict.fromkeys(entry.first for entry in askings)), tuple(_disputed(askings))
            yield InboxItem("question", first.first, first.sequence, len(askings), wordings=wordings, rejected=disputed)
        else:
            with suppress(StoreError), parts.records.writing() as draft:
                notices.close(parts, draft, askings, found.text)


@memoised
def _still_open(_: Catalog) -> set[tuple[int, int]]:
    """Each with how far the ledger had come, so that a later page does not ask the earlier ones again."""
    return set()


def _answer_since(parts: Parts, askings: list[Entry]) -> Answer | None:
    rejected = [value for entry in askings for value in json.loads(entry.second)["rejected"]]
    found = questioning.answer(parts, State(None, CONFIDENCE, 0), Exchange(askings[0].first, rejected=rejected))
    if isinstance(found, Choice):
        return None
    cited = [evidence.id for evidence in found.evidence if evidence.id]
    is_private = any(parts.graph.origins.of(id).private for id in cited) or _rests_on_private_facts(parts, found)
    is_news = any(id > askings[0].sequence for id in cited)
    return found if not is_private and (found.status == "known" or (found.status == "quoted" and is_news)) else None


def _rests_on_private_facts(parts: Parts, found: Answer) -> bool:
    own, shared = parts.view(None), parts.graph.shared()
    facts = [own.ids(fact) for one in found.evidence for fact in one.facts]
    return any(ids and own.holds(ids) != shared.holds(ids) for ids in facts)  # type: ignore[arg-type]


def _answers(parts: Parts) -> Iterator[InboxItem]:
    for pair in parts.teacher.pairs(None):
        if not pair.confirmed:
            yield InboxItem(
                "answer", pair.question, pair.id, answer=generation.join(pair.answers), speaker=pair.speaker
            )


def _statements(parts: Parts) -> Iterator[InboxItem]:
    """A contributor's sentences that gave no fact, and so would never be confirmed as one."""
    for sentence in parts.prose.sentences.unconfirmed():
        yield InboxItem("statement", sentence.text, sentence.id, speaker=parts.graph.origins.of(sentence.id).speaker)


def _unconfirmed(parts: Parts) -> Iterator[InboxItem]:
    graph, table = parts.graph, parts.graph.assertions
    claims = Counter(
        (triple, bool(table["holds"][row]), bool(table["dated"][row])) for row, triple in graph.awaiting.items()
    )
    for (triple, holds, is_dated), count in claims.items():
        fact = graph.fact(triple)
        noted = Noted(ended=[fact]) if is_dated and not holds else Noted(claims=[Claim(fact, holds)])
        yield InboxItem(
            "unconfirmed", generation.sentence(telling.clauses_of(parts, noted)[0]), None, count, (fact,), holds
        )


def _conflicts(parts: Parts) -> Iterator[InboxItem]:
    for conflict in conflicts.standing(parts.graph):
        facts = (*conflict.others, conflict.fact)
        yield InboxItem("conflict", generation.sentence(", but ".join(map(parts.spoken, facts))), facts=facts)


def _find(parts: Parts, question: int | str) -> list[Entry]:
    typed = _words(question) if isinstance(question, str) else None
    for askings in _open(parts):
        if any(question == entry.sequence or typed == _words(entry.first) for entry in askings):
            return askings
    raise InputError(f"The inbox has no open question {question!r}. Someone may have answered or dismissed it.")


def _pattern(entry: Entry) -> Pattern | None:
    pattern = json.loads(entry.second)["pattern"]
    return Pattern(*pattern) if pattern else None


def _disputed(askings: list[Entry]) -> list[str]:
    """The answers that were called wrong. One to a misreading was only beside the point, and must not be replaced."""
    details = (json.loads(entry.second) for entry in askings)
    return list(dict.fromkeys(value for one in details if not one.get("misread") for value in one["rejected"]))


def _words(question: str) -> tuple[str, ...]:
    """What two typings of a question share: its words, less their articles and endings."""
    words = phrases.WORD.findall(fold(question).replace("\u2019", "'"))
    return tuple(phrases.stem(word) for word in words if word not in ("a", "an", "the", "please", "is", "s")) or (
        question,
    )
