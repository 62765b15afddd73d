"""Pairs as entries: the pair, its clauses about it, and each clause's facts about that."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from askback.english import generation
from askback.entries import Kind
from askback.formats.faq import Pair
from askback.ingest.linking import Linker
from askback.ingest.pairs.parsing import ParsedPair, Stated
from askback.ledger import Draft
from askback.qa.pairs.index import PairIndex, identity, key_of
from askback.values import Conflict, Fact, Speaker


def write_pairs(parsed: Sequence[ParsedPair], draft: Draft, linker: Linker, index: PairIndex) -> None:
    """Every pair is kept. Of the versions of one, only the latest states facts."""
    speaker = speaker_of(draft)
    latest = {identity(one.pair): one for one in parsed}
    topics = Counter(question for question, _ in latest)
    distinct = {_content(one.pair): one for one in reversed(parsed)}
    new: list[tuple[ParsedPair, int | None]] = []
    for one in reversed(distinct.values()):
        is_final, earlier = one is latest[identity(one.pair)], index.versions(one.pair, speaker)
        same = [id for id in earlier[: 1 if is_final else None] if _is_same(one, index.pairs[id])]
        if not any(_is_repeat(id, draft, linker, index, is_final=is_final) for id in same):
            new.append((one, earlier[0] if earlier else None))
    draft.report.already_known += len(parsed) - len(new)

    encoded: dict[int, Any] = {}
    induced = index.induce(linker.view, [(one.pair.question, one.pair.answers) for one, _ in new])
    for ((pair, stated, vectors, _), previous), (wordings, is_yielded, has_facts) in zip(new, induced, strict=True):
        is_changed = previous is not None and index.pairs[previous].answers != pair.answers
        if previous and not is_changed and not index.is_from_the_graph(previous):
            wordings, is_yielded, has_facts = [], False, True  # only that pair yields it, and it may be forgotten
        whole = draft.add(Kind.PAIR, *pair.texts(is_from_the_graph=is_yielded))
        encoded |= {whole: vectors} if vectors else {}
        if (winner := latest[identity(pair)].pair) is not pair:
            draft.report.conflicts += _conflicts(winner, pair)
            continue
        if previous and is_changed:
            _supersede(previous, pair, draft, index)
        if not is_yielded:
            # "The price is 20" is true under one heading, and not under the next.
            is_general = topics[key_of(pair.question)] == 1 and not (pair.topic and _has_rival(pair, draft, index))
            _write_clauses(stated if is_general and has_facts else [], whole, draft, linker)
        else:
            draft.report.already_known += 1
        for texts in wordings:
            draft.add(Kind.WORDING, *texts, about=whole)
    index.vectors.save(encoded)


def speaker_of(draft: Draft) -> Speaker | None:
    return Speaker(draft.origin.speaker, draft.origin.role) if draft.origin.speaker else None


def _has_rival(pair: Pair, draft: Draft, index: PairIndex) -> bool:
    return any(index.pairs[id].topic != pair.topic for id in index.asking(pair.question, speaker_of(draft)))


def _content(pair: Pair) -> tuple[object, ...]:
    return identity(pair), pair.answers, pair.alternatives


def _is_same(new: ParsedPair, old: Pair) -> bool:
    """A file's pair must be so to the letter, since a reload retracts what the file spells otherwise."""
    return _content(new.pair) == _content(old) if new.is_bare else new.pair == old


def _is_repeat(id: int, draft: Draft, linker: Linker, index: PairIndex, *, is_final: bool) -> bool:
    """From another speaker or source it is stored again, so that forgetting one leaves the other."""
    earlier, now = draft.graph.origins.of(id), draft.origin
    has_same_origin = (earlier.speaker, earlier.role, earlier.source) == (now.speaker, now.role, now.source)
    return has_same_origin and (
        not is_final or len(index.standing_answers(linker.view, id)) == len(index.pairs[id].answers)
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


def _write_clauses(stated: list[Stated], whole: int, draft: Draft, linker: Linker) -> None:
    for sentence, clause, holds, triples in stated:
        part = draft.add(Kind.TEXT, sentence, clause, about=whole)
        for fact in linker.linked(triples):
            draft.add(Kind.TOLD if holds else Kind.DENIED, *fact, about=part)
    draft.report.added += not any(one.triples for one in stated)  # the pair is knowledge, even with no fact
