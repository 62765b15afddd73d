"""A lesson as entries: a pair or a paragraph, its clauses about it, and each clause's facts about that."""

from collections import Counter
from collections.abc import Iterable, Sequence

from askback.english import generation
from askback.english.clause import Sentence
from askback.entries import Kind
from askback.formats.faq import Pair
from askback.ingest.statements import Teller, Told
from askback.ledger import Draft
from askback.qa.pairs.index import PairIndex, identity, key_of
from askback.qa.pairs.lessons import Paragraph, ParsedPair, Stated, as_stored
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


def write_pairs(parsed: Sequence[ParsedPair], draft: Draft, teller: Teller, index: PairIndex) -> list[Told]:
    """Every pair is kept. Of the versions of one, only the latest states facts."""
    speaker = speaker_of(draft)
    latest = {identity(one.pair): one for one in parsed}
    topics = Counter(question for question, _ in latest)
    distinct = {_content(one.pair): one for one in reversed(parsed)}
    new: list[tuple[ParsedPair, int | None]] = []
    for one in reversed(distinct.values()):
        is_final, earlier = one is latest[identity(one.pair)], index.versions(one.pair, speaker)
        same = [id for id in earlier[: 1 if is_final else None] if _content(index.pairs[id]) == _content(one.pair)]
        if not any(_is_repeat(id, draft, teller, index, is_final=is_final) for id in same):
            new.append((one, earlier[0] if earlier else None))
    draft.report.already_known += len(parsed) - len(new)

    told: list[Told] = []
    encoded = {}
    wordings = index.wordings(teller.view, [(one.pair.question, one.pair.answers) for one, _ in new])
    for ((pair, stated, vectors, _), previous), wording in zip(new, wordings, strict=True):
        is_changed = previous is not None and index.pairs[previous].answers != pair.answers
        if previous and not is_changed and not index.is_from_the_graph(previous):
            wording = None  # the graph yields it only because of that pair, which may be forgotten
        whole = draft.add(Kind.PAIR, *pair.texts(is_from_the_graph=wording is not None))
        encoded |= {whole: vectors} if vectors else {}
        if (winner := latest[identity(pair)].pair) is not pair:
            draft.report.conflicts += _conflicts(winner, pair)
            continue
        if previous and is_changed:
            _supersede(previous, pair, draft, index)
        if wording is None:
            # "The price is 20" is true under one heading, and not under the next.
            is_general = topics[key_of(pair.question)] == 1 and not (pair.topic and _has_rival(pair, draft, index))
            told += _write_statements(stated if is_general else [], whole, draft, teller)
        else:
            draft.report.already_known += 1
            for texts in wording:
                draft.add(Kind.WORDING, *texts, about=whole)
    index.vectors.save(encoded)
    return told


def speaker_of(draft: Draft) -> Speaker | None:
    return Speaker(draft.origin.speaker, draft.origin.role) if draft.origin.speaker else None


def _has_rival(pair: Pair, draft: Draft, index: PairIndex) -> bool:
    return any(index.pairs[id].topic != pair.topic for id in index.asking(pair.question, speaker_of(draft)))


def _content(pair: Pair) -> tuple[object, ...]:
    return identity(pair), pair.answers, pair.alternatives


def _is_repeat(id: int, draft: Draft, teller: Teller, index: PairIndex, *, is_final: bool) -> bool:
    """From another speaker or source it is stored again, so that forgetting one leaves the other."""
    earlier, now = draft.graph.origins.of(id), draft.origin
    has_same_origin = (earlier.speaker, earlier.role, earlier.source) == (now.speaker, now.role, now.source)
    return has_same_origin and (
        not is_final or len(index.standing_answers(teller.view, id)) == len(index.pairs[id].answers)
    )


def _supersede(previous: int, pair: Pair, draft: Draft, index: PairIndex) -> None:
    """The older versions stay, and answer again if the newer is forgotten. Their facts go until then."""
    draft.report.conflicts += _conflicts(pair, index.pairs[previous])
    for id in index.versions(pair, speaker_of(draft)):
        if draft.origin.is_accepted or not draft.graph.origins.of(id).is_accepted:
            draft.retract(clause.sequence for clause in index.clauses_of(id))


def _conflicts(pair: Pair, older: Pair) -> list[Conflict]:
    new, old = (Fact(pair.label, "answer", generation.join(one.answers)) for one in (pair, older))
    return [] if new == old else [Conflict(new, (old,), "The question had another answer; the latest wins.")]


def _write_statements(stated: list[Stated], whole: int, draft: Draft, teller: Teller) -> list[Told]:
    told: list[Told] = []
    for sentence, clause, holds, triples in stated:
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
