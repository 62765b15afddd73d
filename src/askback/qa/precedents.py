"""Wordings that the matcher has already read with confidence. With other names in them, they need no model."""

import json
from collections.abc import Iterator
from dataclasses import replace

from askback.qa import candidates, wordings
from askback.qa.candidates import Candidate
from askback.qa.mentions import Question
from askback.qa.referents import Referent
from askback.query import Catalog
from askback.query.catalog import memoised

REUSED_FROM = 0.8  # the probability


def note(catalog: Catalog, question: Question, best: Candidate) -> None:
    if best.probability >= REUSED_FROM and _is_plain(best):
        slots = wordings.slots_of([best.reading])
        if len(slots) == len(best.reading.referents):
            meaning = json.loads(wordings.meaning(best.reading, slots))
            _kept(catalog)[wordings.template(question, slots)] = meaning, best.probability


def find(catalog: Catalog, question: Question) -> Iterator[Candidate]:
    for template, slots in wordings.templates(question) if _kept(catalog) else ():
        if template in _kept(catalog):
            meaning, probability = _kept(catalog)[template]
            found = candidates.candidate(catalog, wordings.filled(catalog, meaning, slots))
            if _is_plain(found):
                yield replace(found, probability=probability)


def _is_plain(one: Candidate) -> bool:
    """Its names are whole and have no rivals, and it has an answer. So they are of the sort that the wording suits."""
    return bool(one.result and any(one.result.groups)) and all(map(_is_a_clear_name, one.reading.referents))


def _is_a_clear_name(referent: Referent) -> bool:
    mention = referent.mention
    return mention.sort == "name" and mention.entities == (referent.entity,) and mention.weight > 0.7


@memoised
def _kept(_: Catalog) -> dict[str, tuple[dict[str, object], float]]:
    """Like the catalog, they last until the next write."""
    return {}
