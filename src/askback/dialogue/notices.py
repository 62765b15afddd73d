"""Tells whoever asked a question that it has been answered. A notice is an open question's entry with its answer."""

import json
from contextlib import suppress

from askback.dialogue.parts import Parts
from askback.entries import Entry, Kind
from askback.errors import StoreError
from askback.ledger import Draft
from askback.values import Notice, Speaker


def close(parts: Parts, draft: Draft, askings: list[Entry], answer: str | None) -> None:
    """Close a question, and leave its answer for each named person who asked it, but the one who answers."""
    draft.retract(entry.sequence for entry in askings)
    askers = {parts.graph.origins.of(entry.sequence).speaker: entry.first for entry in askings} if answer else {}
    for asker, question in askers.items():
        if asker not in (None, draft.origin.speaker):
            draft.add(Kind.OPEN_QUESTION, question, json.dumps({"for": asker, "answer": answer}, ensure_ascii=False))


def is_notice(entry: Entry) -> bool:
    return entry.second.startswith('{"for"')


def deliver(parts: Parts, speaker: Speaker | None) -> list[Notice]:
    """Each is given once."""
    parts.questions.catch_up()
    waiting = [
        (entry, json.loads(entry.second)) for entry in parts.questions.live.values() if speaker and is_notice(entry)
    ]
    theirs = [(entry, details) for entry, details in waiting if speaker and details["for"] == speaker.name]
    with suppress(StoreError):  # a read-only base still answers
        for entry, _ in theirs:
            parts.records.post(speaker, Kind.RETRACTION, about=entry.sequence)
            del parts.questions.live[entry.sequence]  # the retraction may have to wait for another writer
    return [Notice(entry.first, details["answer"]) for entry, details in theirs]
