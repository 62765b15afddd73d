"""The life of a taught pair. An edit is a newer version, so forgetting the edit brings back the version before."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from itertools import islice

from askback.entries import Entry, Kind
from askback.errors import InputError
from askback.formats.faq import Pair
from askback.graph import View
from askback.ingest.pairs.parsing import ParsedPair
from askback.ingest.pairs.writing import speaker_of
from askback.ledger import Draft, Records
from askback.qa.pairs import paraphrase
from askback.qa.pairs.index import PairIndex, identity, key_of
from askback.values import Speaker, TaughtPair

SAME_QUESTION = 0.1  # the probability at which two questions that already have one answer are taken for one


def listed(index: PairIndex, view: View, speaker: Speaker | None) -> list[TaughtPair]:
    found = []
    for id, pair in index.pairs.items():
        origin = index.graph.origins.of(id)
        teacher = Speaker(origin.speaker, origin.role) if origin.speaker else None
        is_latest = index.latest(pair, teacher if index.is_unconfirmed(id) else speaker) == id
        if is_latest and index.may_review(id, speaker):
            answers = list(pair.answers) if index.is_unconfirmed(id) else index.standing_answers(view, id)
            said = origin.source, origin.speaker, datetime.fromtimestamp(origin.time, UTC), origin.role == "expert"
            found.append(TaughtPair(id, pair.question, answers, pair.topic or None, list(pair.alternatives), *said))
    return [pair for pair in found if pair.answers]


def find(index: PairIndex, pair: int | str, speaker: Speaker | None) -> int:
    if isinstance(pair, str):
        found = index.asking(pair, speaker)
        found = [id for id in found if key_of(index.pairs[id].label) == key_of(pair)][:1] or found
    else:
        found = [pair] if pair in index.pairs and index.may_review(pair, speaker) else []
    if not found:
        raise InputError(f"There is no taught pair {pair!r:.80}. List the pairs to see those that there are.")
    if len(found) > 1:
        labels = ", ".join(repr(index.pairs[id].label) for id in found)
        raise InputError(f"That question was taught under several topics. Say which: {labels:.300}.")
    return found[0]


def in_place(parsed: Sequence[ParsedPair], draft: Draft, index: PairIndex) -> list[ParsedPair]:
    """A question that is taught again by itself, not in a file, keeps its topic and its other wordings."""

    def placed(one: ParsedPair) -> ParsedPair:
        asking = index.asking(one.pair.question, speaker_of(draft)) if one.is_bare else []
        if len(asking) != 1 or (earlier := index.pairs[asking[0]]).wordings == [earlier.question]:
            return one
        stated = one.stated if key_of(earlier.question) == key_of(one.pair.question) else []
        return ParsedPair(earlier._replace(answers=one.pair.answers), stated, None)

    return list(map(placed, parsed))


def corrected(
    draft: Draft, index: PairIndex, id: int, answer: str | Sequence[str] | None, question: str | None
) -> list[Pair]:
    """The pairs to teach for an edit. The question as it was stays among the alternatives of a new one."""
    old = index.pairs[find(index, id, speaker_of(draft))]
    answers = old.answers if answer is None else answer if isinstance(answer, tuple | list) else [answer]
    pair = Pair.checked(old.question, answers, old.topic, old.alternatives)
    others = _other_wordings(draft, index, id) if pair.answers != old.answers else []
    if question is not None:
        pair = Pair.checked(question, pair.answers, old.topic, [old.question, *old.alternatives])
    if identity(pair) != identity(old):
        draft.retract(_own(draft, index, index.versions(old, speaker_of(draft))))
    elif index.is_unconfirmed(id):
        draft.retract(_own(draft, index, [id]))
    return [pair, *(index.pairs[other]._replace(answers=pair.answers) for other in others)]


def confirmed(draft: Draft, index: PairIndex, id: int) -> list[Pair]:
    """The pairs for an expert to teach in place of a contributor's."""
    if draft.origin.role != "expert":
        raise InputError("Only an expert may confirm a pair.")
    pair = index.pairs[find(index, id, speaker_of(draft))]
    if not index.is_unconfirmed(id):
        return []
    draft.retract([id])
    others = [other for earlier in index.versions(pair, None)[:1] for other in _other_wordings(draft, index, earlier)]
    return [pair, *(index.pairs[other]._replace(answers=pair.answers) for other in others)]


def withdraw(draft: Draft, index: PairIndex, id: int) -> None:
    speaker = speaker_of(draft)
    ids = [find(index, id, speaker)]
    if not index.is_unconfirmed(id):
        ids += _other_wordings(draft, index, id)
        ids = [version for one in ids for version in index.versions(index.pairs[one], speaker)]
    if not (own := _own(draft, index, ids)) or (id not in own):
        raise InputError("Only an expert may withdraw what someone else has taught.")
    draft.retract(own)
    draft.report.noted += dict.fromkeys(index.pairs[one].label for one in own)
    draft.report.retracted += sum(not index.facts_of(index.clauses_of(one)) for one in own)  # facts count themselves


def _own(draft: Draft, index: PairIndex, ids: list[int]) -> list[int]:
    """Those that the writer may take back."""
    origin = draft.origin
    return [id for id in ids if origin.role == "expert" or index.graph.origins.of(id).speaker == origin.speaker]


def _other_wordings(draft: Draft, index: PairIndex, id: int) -> list[int]:
    """The pairs with this answer that ask the same. "Ask the help desk" may also answer others, which are left."""
    if draft.origin.role != "expert":
        return []
    pair = index.pairs[id]
    nearest = islice(index.neighbours(paraphrase.encode(pair.question).vector, None), paraphrase.NEIGHBOURS)
    sharing = [
        one for one in nearest if (other := index.pairs[one.pair]).answers == pair.answers and other.topic == pair.topic
    ]
    found = {id}
    for one in sharing:
        known = [other for other in sharing if other.pair in found]
        known.sort(key=lambda other: -float(other.vector @ one.vector))
        if one.pair not in found and any(p >= SAME_QUESTION for _, p in paraphrase.probabilities(one.wording, known)):
            found.add(one.pair)
    return sorted(found - {id})


def reinstate(records: Records, current: Callable[[], PairIndex]) -> None:
    """Store again the clauses of the pairs that were superseded and now count, each in its own source's name."""
    with records.lock:
        records.refresh()
        if not _retracted_wholes(records) or not _lost_clauses(records, current()):
            return
    with records.writing() as draft:
        clauses = _lost_clauses(records, current())
        parts = records.ledger.entries_about(clause.sequence for clause in clauses)
        for clause in clauses:
            draft.begin(draft.graph.origins.of(clause.sequence))
            again = draft.add(Kind.TEXT, clause.first, clause.second, about=clause.about)
            for fact in parts:
                if fact.about == clause.sequence and fact.kind in (Kind.TOLD, Kind.DENIED):
                    draft.add(Kind(fact.kind), fact.first, fact.second, fact.third, again)


def _retracted_wholes(records: Records) -> set[int]:
    table = records.graph.assertions
    return set(table["about"][(table["retraction"] != 0) & (table["about"] != 0)].tolist())


def _lost_clauses(records: Records, index: PairIndex) -> list[Entry]:
    """Only a newer version retracts a clause and leaves its pair: forgetting one of its facts takes both."""
    lost = {
        (clause.about, clause.second): clause
        for clause in records.ledger.entries(_retracted_wholes(records))
        if clause.kind == Kind.TEXT and clause.about in index.pairs and not index.clauses_of(clause.about)
        if index.latest(index.pairs[clause.about], None) == clause.about
    }
    return sorted(lost.values())
