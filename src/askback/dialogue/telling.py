"""`tell` in English, and the words in which what was stored is said back."""

import re
from dataclasses import replace
from datetime import datetime

from askback.dialogue.parts import Parts
from askback.english import dates, generation
from askback.english.assertions import triples_of
from askback.errors import InputError
from askback.graph import When, periods
from askback.ingest import prose
from askback.ingest.changes import Claim
from askback.ingest.prose import Noted
from askback.ingest.remarks import Remark
from askback.qa.context import Context
from askback.values import Report, Speaker


def tell_text(
    parts: Parts,
    text: str,
    *,
    holds: bool,
    speaker: Speaker | None,
    source: str | None,
    since: When = None,
    until: When = None,
    at: When = None,
    private: bool = False,
) -> Report:
    said = periods.first_moment(at, "at")
    remarks = parts.prose.read(
        [(1, text)], speaker, at=None if said is None else datetime.fromtimestamp(said), is_chat=True
    )
    remarks = [_dated(one, periods.bound(since, "since"), periods.bound(until, "until")) for one in remarks]
    with parts.records.writing(speaker, source, at=at, private=private) as draft:
        if holds:
            noted = parts.prose.note(remarks, draft, since=since, until=until)
        else:
            linker, clauses = (
                parts.prose.linker(parts.view(speaker), Context(speaker)),
                (c for r in remarks for c in r.clauses),
            )
            noted = Noted(
                claims=[Claim(fact, not one.holds) for one in clauses for fact in linker.linked(triples_of(one))]
            )
            if not noted.claims:
                raise InputError(f"{text!r:.80} states no fact to deny.")
            for claim in noted.claims:
                draft.tell([claim.fact], holds=claim.holds, since=since, until=until)
    with parts.records.lock:
        draft.report.noted = list(map(generation.sentence, clauses_of(parts, noted)))
    draft.report.rejected += prose.rejections(noted)
    return draft.report


def clauses_of(parts: Parts, noted: Noted) -> list[str]:
    """One for each fact that was told, denied or ended."""
    told = (parts.spoken(claim.fact, holds=claim.holds) + _period(claim.since, claim.until) for claim in noted.claims)
    ended = (f"it is no longer so that {parts.spoken(fact)}" for fact in noted.ended)
    return list(dict.fromkeys([*told, *ended]))


def _dated(remark: Remark, since: str | None, until: str | None) -> Remark:
    """So that it is not quoted as if it held at all times."""
    wording = re.sub(r"(?=[.!]*$)", _period(since, until), remark.wording, count=1)
    return replace(remark, wording=wording, details=replace(remark.details, since=since, until=until))


def _period(since: When, until: When) -> str:
    since = None if isinstance(since, datetime) else periods.bound(since)  # that it begins now goes unsaid
    bounds = [("from" if until else "since", since), ("until", periods.bound(until))]
    said = " ".join(f"{word} {dates.spoken(bound)}" for word, bound in bounds if bound)
    return f" ({said})" if said else ""
