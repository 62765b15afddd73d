"""Stores what people tell in English: every sentence, and the facts that are sure."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import zip_longest

from askback import limits
from askback.english import deixis
from askback.english.deixis import Antecedents
from askback.entries import Kind
from askback.formats import OBSERVATION
from askback.graph import View, When
from askback.ingest.changes import Change, Changes, Claim
from askback.ingest.linking import Linker, Met, Named
from askback.ingest.remarks import Reader, Remark
from askback.ingest.sentences import Sentences
from askback.ledger import Draft, Records
from askback.ledger.schema import Schema
from askback.qa.context import Context
from askback.qa.reader import QuestionReader
from askback.search.name_index import Names, loose
from askback.values import Rejection, Speaker, Triple

QUOTED_CHARACTERS = 80
_NOT_ASSERTED = {
    "asked": "is a question",
    "conditional": "depends on a condition",
    "wished": "is a wish or a plan",
    "reported": "is hearsay",
    "possible": "is only a possibility",
}


@dataclass
class Noted:
    """What one write stored."""

    sentences: list[int] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    ended: list[Triple] = field(default_factory=list)
    rivals: list[Triple] = field(default_factory=list)  # facts that the new ones may replace
    kept: list[Remark] = field(default_factory=list)  # as words alone

    @property
    def told(self) -> list[Triple]:
        return [claim.fact for claim in self.claims if claim.holds]

    @property
    def facts(self) -> list[Triple]:
        return [*(claim.fact for claim in self.claims), *self.ended]


class Prose:
    def __init__(self, records: Records, schema: Schema, names: Names, reader: QuestionReader) -> None:
        self.sentences = Sentences(records)
        self._records = records
        self._reader = reader
        self._schema = schema
        self._exact = records.ledger.exact_names
        self._names = names

    def linker(self, view: View, context: Context) -> Linker:
        return Linker(view, context, self._names, self.sentences, self._schema, self._reader, self._exact)

    def read(
        self,
        texts: Iterable[tuple[int, str]],
        speaker: Speaker | None = None,
        at: datetime | None = None,
        *,
        context: Context | None = None,
        earlier: Antecedents | None = None,
        is_chat: bool = False,
    ) -> list[Remark]:
        """Parse each text, given with its line number. This is the slow part, so call it with no transaction held.

        `earlier` is brought up to date.
        """
        reader = self._remarks_reader(context or Context(speaker), at, earlier or Antecedents(), is_chat=is_chat)
        texts = [(line, limits.check_text(text, "text", limits.TEXT_CHARACTERS)) for line, text in texts]
        return [remark for line, text in texts for remark in reader.remarks(line, text)]

    def observation(
        self, text: str, key: str, speaker: Speaker, at: datetime | None = None, *, for_facts: bool = True
    ) -> Remark:
        """A note about the entity with this key."""
        with self._records.lock:
            name = self.linker(self._records.graph.view(speaker.name), Context(speaker)).name(key)
        reader = self._remarks_reader(Context(speaker), at, Antecedents(), is_chat=False)
        return reader.observation(text, key, name, for_facts=for_facts)

    def _remarks_reader(self, context: Context, at: datetime | None, earlier: Antecedents, *, is_chat: bool) -> Reader:
        speaker = context.speaker

        def linker() -> Linker:
            return self.linker(self._records.graph.view(speaker.name if speaker else None), context)

        def is_name(text: str) -> bool:
            with self._records.lock:
                return bool(self._names.called(loose(text))) and _is_a_name(linker(), text)

        def with_full_names(text: str, met: Met) -> Named:
            with self._records.lock:
                return linker().with_full_names(text, met)

        name, now = deixis.speakers_name(speaker.name if speaker else None), at or datetime.now()
        return Reader(name, now, is_name, with_full_names, earlier, context.chosen, is_chat)

    def write(self, remarks: Sequence[Remark], draft: Draft, under: Sequence[int] | None = None) -> list[int]:
        """Add the remarks and their facts. Gives each one's entry: retracting that takes its facts too.

        `under` has, for each remark, the passage that it is a sentence of.
        """
        return self.note(remarks, draft, under=under).sentences

    def note(
        self,
        remarks: Sequence[Remark],
        draft: Draft,
        context: Context | None = None,
        *,
        since: When = None,
        until: When = None,
        under: Sequence[int] | None = None,
        noted: Noted | None = None,
    ) -> Noted:
        """As `write`, and adds what it did to `noted`. `since` and `until` are for facts that state no time."""
        origin, noted = draft.origin, noted or Noted()
        context = context or Context(Speaker(origin.speaker, origin.role) if origin.speaker else None)
        linker = self.linker(draft.graph.view(origin.speaker), context)
        changes = Changes(linker, _now(draft))
        for remark, passage in zip_longest(remarks, under or ()):
            wording = "" if remark.wording == remark.typed else remark.wording
            found = changes.of_sentence(remark.wording, remark.clauses)
            details = "" if passage else remark.details.to_json()
            noted.sentences.append(whole := draft.add(Kind.TEXT, remark.typed, details, wording, passage))
            for clause, change in zip(remark.clauses, found, strict=True):
                stored = json.dumps(clause.to_json(), ensure_ascii=False)
                part = draft.add(Kind.TEXT, remark.wording, stored, about=whole) if change.claims else whole
                _write_change(draft, change, whole, part, since, until)
                noted.claims += change.claims
                noted.ended += change.ended
                noted.rivals += change.rivals
            for name, alias in remark.details.aliases:
                _write_alias(draft, linker, name, alias, whole)
            if not any(change.claims or change.ended for change in found):
                noted.kept.append(remark)
        return noted

    def add_facts(self, remark: Remark, whole: int, draft: Draft) -> None:
        """To a sentence that was stored without them."""
        speaker = Speaker(draft.origin.speaker or "", draft.origin.role)
        linker = self.linker(draft.graph.view(speaker.name), Context(speaker))
        for change in Changes(linker, _now(draft)).of_sentence(remark.wording, remark.clauses):
            _write_change(draft, change, whole, whole)


def _is_a_name(linker: Linker, text: str) -> bool:
    """An observation's text is an entity too, but "lives in Bergen" is no name."""
    view = linker.view
    id, observation = view.graph.entities.find_key(linker.key(text)), view.graph.relations.find_key(OBSERVATION)
    if id is not None and observation is not None and view.adjacency.fan_out(id, 2 * observation + 1):
        return view.adjacency.fan_out(id, 2 * observation + 1) < view.degree(id)
    return linker.is_name(text)


def _now(draft: Draft) -> datetime:
    return datetime.fromtimestamp(draft.origin.said).astimezone()


def _write_change(draft: Draft, change: Change, whole: int, part: int, since: When = None, until: When = None) -> None:
    when = change.when or since or _now(draft)
    for fact in change.ended:
        draft.end(fact, when, about=whole)
    for claim in change.claims:
        claim.since = claim.since or (when if change.is_new else since)
        claim.until = claim.until or until
        draft.tell([claim.fact], holds=claim.holds, about=part, since=claim.since, until=claim.until)


def rejections(noted: Noted) -> list[Rejection]:
    """Why each sentence that gave no fact gave none."""
    return [
        Rejection(one.line, _why_not(one)) for one in noted.kept if not (one.details.is_heading or one.details.aliases)
    ]


def _write_alias(draft: Draft, linker: Linker, name: str, alias: str, whole: int) -> None:
    key, other = linker.key(name), linker.key(alias)
    if (
        key != other
        and linker.is_name(name)
        and linker.is_name(alias)
        and draft.origin.role == "expert"
        and not draft.origin.private
    ):
        draft.add(Kind.MERGE, other, key, "entity")
    elif key != other and linker.is_name(alias):
        draft.add(Kind.ALIAS, other, name, about=whole)
    elif key != other:
        draft.add(Kind.ALIAS, key, alias, about=whole)


def _why_not(remark: Remark) -> str:
    text = remark.typed if len(remark.typed) <= QUOTED_CHARACTERS else remark.typed[:QUOTED_CHARACTERS] + "..."
    if reason := _NOT_ASSERTED.get(remark.details.mode):
        return f'"{text}" {reason}, not a fact, so I kept only its words.'
    if remark.pronoun or remark.choice:
        unknown = remark.pronoun or (remark.choice.phrase.title() if remark.choice else "")
        return f'I cannot tell who or what "{unknown}" is in "{text}", so I kept only its words.'
    return f'I drew no sure fact from "{text}", so I kept only its words.'
