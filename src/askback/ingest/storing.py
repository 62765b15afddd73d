"""A lesson as entries: a pair or a paragraph, its clauses about it, and each clause's facts about that."""

import json
from collections.abc import Iterable, Sequence

from askback.english import generation
from askback.english.clause import Sentence
from askback.entries import Entry, Kind
from askback.ingest.statements import Teller, Told
from askback.ledger import Draft
from askback.qa.grammar import Grounder
from askback.qa.pairs import vectors
from askback.qa.pairs.index import FROM_THE_GRAPH, PairIndex, answers_of, key_of
from askback.qa.pairs.lessons import Pair, Paragraph, as_stored
from askback.values import Conflict, Fact, Rejection, Speaker

QUOTED_CHARACTERS = 80
_NOT_ASSERTED = {
    "asked": "is a question",
    "conditional": "depends on a condition",
    "wished": "is a wish or a plan",
    "reported": "is hearsay",
    "possible": "is only a possibility",
}


def write_paragraphs(paragraphs: Iterable[Paragraph], draft: Draft, teller: Teller) -> list[Told]:
    """A paragraph that asserts nothing is reported, and not stored."""
    told: list[Told] = []
    for paragraph in paragraphs:
        whole = None
        for sentence in paragraph.sentences:
            stated = teller.tell(sentence)
            for clause, facts in stated:
                whole = whole or draft.add(Kind.TEXT, paragraph.text)
                told += _write_clause(draft, sentence.text, as_stored(clause), facts, whole)
            if not stated or not {clause for clause, _ in stated}.issuperset(sentence.clauses):
                draft.report.rejected.append(Rejection(paragraph.line, _why_not(sentence, in_part=bool(stated))))
        if not paragraph.sentences:
            draft.report.rejected.append(Rejection(paragraph.line, _why_not(Sentence(paragraph.text, ()))))
    return told


def write_pairs(
    pairs: Sequence[Pair], draft: Draft, teller: Teller, memory: PairIndex, grounder: Grounder
) -> list[Told]:
    """Every pair is kept. Of those with the same question, only the latest states facts."""
    speaker = Speaker(draft.origin.speaker, draft.origin.role) if draft.origin.speaker else None
    latest = {key_of(pair.question): pair for pair in pairs}
    distinct = {(key_of(pair.question), *pair.answers): pair for pair in reversed(pairs)}
    new: list[tuple[Pair, Pair, Entry | None]] = []
    for pair in reversed(distinct.values()):
        winner, earlier = latest[key_of(pair.question)], memory.pairs_asking(pair.question, speaker)
        same = [entry for entry in (earlier[:1] if pair is winner else earlier) if answers_of(entry) == pair.answers]
        if not any(_is_repeat(entry, draft, teller, memory, is_final=pair is winner) for entry in same):
            new.append((pair, winner, earlier[0] if earlier else None))
    draft.report.already_known += len(pairs) - len(new)

    told: list[Told] = []
    encoded = {}
    wordings = grounder.wordings(teller.view, [(pair.question, pair.answers) for pair, _, _ in new])
    for (pair, winner, previous), wording in zip(new, wordings, strict=True):
        if previous and answers_of(previous) == pair.answers and previous.third != FROM_THE_GRAPH:
            wording = None  # the graph yields it only because of that pair, which may be forgotten
        origin = "" if wording is None else FROM_THE_GRAPH
        whole = draft.add(Kind.PAIR, pair.question, json.dumps(pair.answers, ensure_ascii=False), origin)
        encoded[whole] = pair.vector
        if pair is not winner:
            draft.report.conflicts.append(_conflict(winner, pair.answers))
            continue
        if previous and answers_of(previous) != pair.answers:
            _supersede(previous, pair, draft, memory)
        if wording is None:
            told += _write_statements(pair, whole, draft, teller)
        else:
            draft.report.already_known += 1
            for texts in wording:
                draft.add(Kind.WORDING, *texts, about=whole)
    vectors.save(draft.ledger, encoded, memory.epoch)
    return told


def _is_repeat(entry: Entry, draft: Draft, teller: Teller, memory: PairIndex, *, is_final: bool) -> bool:
    """From another speaker or source it is stored again, so that forgetting one leaves the other."""
    has_same_origin = draft.graph.origins.of(entry.sequence)[1:] == draft.origin[1:]
    return has_same_origin and (not is_final or memory.standing_answers(teller.view, entry) == answers_of(entry))


def _supersede(previous: Entry, pair: Pair, draft: Draft, memory: PairIndex) -> None:
    """The older pair stays, and answers again if the newer is forgotten. Its facts go."""
    draft.report.conflicts.append(_conflict(pair, answers_of(previous)))
    if draft.origin.role == "expert" or draft.graph.origins.of(previous.sequence).role != "expert":
        draft.retract(clause.sequence for clause in memory.clauses_of(previous))


def _conflict(pair: Pair, others: list[str]) -> Conflict:
    new, old = (Fact(pair.question, "answer", generation.join(answers)) for answers in (pair.answers, others))
    return Conflict(new, (old,), "The question had another answer; the latest wins.")


def _write_statements(pair: Pair, whole: int, draft: Draft, teller: Teller) -> list[Told]:
    told: list[Told] = []
    for sentence, clause, holds, triples in pair.stated:
        told += _write_clause(draft, sentence, clause, [Told(fact, holds) for fact in teller.linked(triples)], whole)
    draft.report.added += not told  # the pair is knowledge, even with no fact
    return told


def _write_clause(draft: Draft, sentence: str, clause: str, facts: list[Told], whole: int) -> list[Told]:
    part = draft.add(Kind.TEXT, sentence, clause, about=whole)
    for fact, holds in facts:
        draft.add(Kind.TOLD if holds else Kind.DENIED, *fact, about=part)
    return facts


def _why_not(sentence: Sentence, *, in_part: bool = False) -> str:
    text = sentence.text if len(sentence.text) <= QUOTED_CHARACTERS else sentence.text[:QUOTED_CHARACTERS] + "..."
    subject, outcome = (
        (f'Part of "{text}"', "I left that out") if in_part else (f'"{text}"', "I stored nothing from it")
    )
    modalities = ["asked"] if sentence.is_question else [clause.modality for clause in sentence.clauses]
    if reason := next(filter(None, map(_NOT_ASSERTED.get, modalities)), None):
        return f"{subject} {reason}, not a fact, so {outcome}."
    if pronoun := next((role.text for clause in sentence.clauses for role in clause.roles if role.pronoun), None):
        return f'I cannot tell who or what "{pronoun.split()[0]}" is in "{text}", so {outcome}. Say it with the name.'
    what = f'part of "{text}"' if in_part else f'"{text}"'
    return f'I did not understand {what}, so {outcome}. Try a whole sentence, such as "Ada works at Volta."'
