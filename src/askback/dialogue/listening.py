"""What a turn changes: worked out by reading, written in one transaction, and said back."""

from dataclasses import dataclass, field, replace
from itertools import zip_longest

from askback.dialogue import telling
from askback.dialogue.parts import Parts
from askback.dialogue.state import State, Written
from askback.english import generation
from askback.graph import codes
from askback.graph.periods import ALWAYS
from askback.ingest.changes import Claim
from askback.ingest.prose import Noted
from askback.ingest.remarks import Remark
from askback.ledger import Draft, forgetting
from askback.ledger.telling import by_key
from askback.values import Report, Triple

SAID = 20  # sentences, and writes, that a conversation keeps in mind
_UNASSERTED = {
    "wished": "a wish or a plan",
    "reported": "hearsay",
    "possible": "a possibility",
    "conditional": "something that depends on a condition",
    "asked": "a question",
}


@dataclass
class Effects:
    remarks: list[Remark] = field(default_factory=list)
    told: list[Triple] = field(default_factory=list)
    denied: list[Triple] = field(default_factory=list)
    ended: list[Triple] = field(default_factory=list)
    retracted: list[int] = field(default_factory=list)  # sentences, which take their facts with them
    forgotten: list[Triple] = field(default_factory=list)
    removed: str = ""  # what goes, in words
    restated: dict[int, list[Remark]] = field(default_factory=dict)  # what a retracted sentence is now to say


@dataclass
class Heard:
    """What was written."""

    report: Report
    noted: Noted = field(default_factory=Noted)


def read(parts: Parts, state: State, text: str) -> list[Remark]:
    return parts.prose.read([(1, text)], state.speaker, context=state.context(), earlier=state.earlier, is_chat=True)


def write(parts: Parts, state: State, effects: Effects) -> Heard:
    with parts.records.writing(state.speaker, private=state.private) as draft:
        noted = add(parts, state, effects, draft)
    view = parts.view(state.speaker)
    noted.rivals = [fact for fact in noted.rivals if (ids := view.ids(fact)) and view.holds(ids)]  # type: ignore[arg-type]
    remember(state, draft, noted, effects.removed)
    return Heard(draft.report, noted)


def add(parts: Parts, state: State, effects: Effects, draft: Draft) -> Noted:
    view = parts.view(state.speaker)
    draft.retract(effects.retracted)
    if gone := [ids for fact in effects.forgotten if (ids := view.ids(fact))]:
        forgetting.retract_assertions(draft, view.assertions(gone))  # type: ignore[arg-type]
    noted = Noted()
    for id, remarks in effects.restated.items():
        _restate(parts, state, id, remarks, draft, noted)
    parts.prose.note(effects.remarks, draft, state.context(), noted=noted)
    for facts, holds in [(effects.told, True), (effects.denied, False)]:
        new = [fact for fact in by_key(draft.graph, facts, draft.report) if fact not in noted.facts]
        draft.tell(new, holds=holds)
        noted.claims += [Claim(fact, holds) for fact in new]
    for fact in [fact for fact in effects.ended if fact not in noted.facts]:
        draft.end(fact)
        noted.ended.append(fact)
    return noted


def _restate(parts: Parts, state: State, id: int, remarks: list[Remark], draft: Draft, noted: Noted) -> None:
    """It keeps its time, and its facts that have since ended stay so. Otherwise it would outdate all news since."""
    me, graph, sentences = draft.origin, parts.graph, parts.prose.sentences
    old, table = sentences.get(id, state.speaker), graph.assertions
    overturning = sentences.overturning_rows(parts.view(state.speaker), old) if old else []
    draft.begin(me._replace(at=graph.origins.of(id).said))
    told = parts.prose.note(remarks, draft, state.context(), noted=noted).told
    draft.begin(me)
    for row in overturning:
        [fact], period = graph.facts(codes.decode(table["code"][[row]])), graph.standings.periods.get(row, ALWAYS)
        if fact in told and not table["holds"][row]:
            draft.tell([fact], holds=False, about=int(table["about"][row]) or None, since=period.since)


def remember(state: State, draft: Draft, noted: Noted, removed: str = "") -> None:
    if draft.sequence >= draft.start:
        if state.written and not state.written.is_undoing:
            state.undoable = [*state.undoable, state.written][-SAID:]
        state.written = Written(draft.start, draft.sequence + 1, noted.told, True, noted.sentences, removed)
        state.written.ended = noted.ended
        state.said = [*state.said, *noted.sentences][-max(SAID, len(noted.sentences)) :]


def said_back(parts: Parts, state: State, heard: Heard) -> str:
    """Exactly what was stored, so that a misreading shows at once."""
    noted, texts = heard.noted, []
    every = telling.clauses_of(parts, noted)  # "Kim flies to Oslo on Monday" says that Kim flies to Oslo
    fullest = [
        one for one, following in zip_longest(every, every[1:], fillvalue="") if not following.startswith(f"{one} ")
    ]
    if clauses := generation.listing(fullest):
        is_news = heard.report.added or noted.ended
        texts.append(generation.sentence(f"Noted: {clauses}" if is_news else f"I already know that {clauses}"))
    kept = [remark for remark in noted.kept if not remark.details.is_heading] or noted.kept * (not clauses)
    for mode in dict.fromkeys(remark.details.mode for remark in kept):
        quoted = generation.listing([f'"{remark.wording}"' for remark in kept if remark.details.mode == mode])
        how = f"as {_UNASSERTED[mode]}, not as a fact" if mode in _UNASSERTED else "in your words"
        texts.append(generation.ended(f"Kept {how}: {quoted}"))
    ids = filter(None, map(parts.view(state.speaker).ids, noted.facts))
    if not state.is_expert and not state.private and any(map(parts.graph.awaits, ids)):  # type: ignore[arg-type]
        texts.append("Others will see it once someone confirms it.")
    return " ".join(texts)


def as_typed(remarks: list[Remark], typed: str) -> list[Remark]:
    """Remarks that were read from a revised sentence, under the words that asked for the revision."""
    return [replace(remark, typed=typed) for remark in remarks]
