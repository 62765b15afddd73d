"""An observation is the fact (entity, "observation", text). It is part of a sentence, as are the facts that it states.

The sentence and the observation are written together. The facts are drawn afterwards, since parsing is slow.
"""

import logging
from collections.abc import Iterable
from datetime import UTC, datetime

import numpy as np

from askback.errors import ModelError
from askback.formats import OBSERVATION
from askback.graph import Graph, codes
from askback.ingest.prose import Prose
from askback.ingest.remarks import Remark
from askback.ledger import Draft, Records, forgetting
from askback.values import Speaker, Triple

LONGEST_READ = 2_000  # characters; a longer one is a document, which is only kept, found and quoted

log = logging.getLogger("askback")


def read(prose: Prose, observed: Iterable[tuple[str, str]], speaker: Speaker) -> dict[tuple[str, str], Remark]:
    """Each entity's name and text as a sentence, with no facts. With no language model, it is stored all the same."""
    wanted = [(name, text) for name, text in observed if name.strip() and text.strip() and len(text) <= LONGEST_READ]
    try:
        return {(name, text): prose.observation(text, name, speaker, for_facts=False) for name, text in wanted}
    except ModelError as error:
        log.warning("No fact is read from observations. %s", error)
        return {}


def write(prose: Prose, draft: Draft, fact: Triple, remark: Remark | None) -> list[int]:
    """Gives its sentence's entry, if it has one, for `draw`."""
    wholes = prose.write([remark], draft) if remark else []
    draft.tell([fact], about=next(iter(wholes), None))
    return wholes


def draw(prose: Prose, records: Records, id: int) -> None:
    """Add the facts that an observation's sentence states, as its speaker's, unless it has gone or has them."""
    with records.lock:
        graph, origin = records.graph, records.graph.origins.of(id)
        speaker = Speaker(origin.speaker or "", origin.role)
        if (sentence := prose.sentences.get(id, speaker)) is None:
            return
    said = datetime.fromtimestamp(origin.said, UTC).astimezone()
    remark = prose.observation(sentence.typed, sentence.details.observation, speaker, said)
    if remark.clauses:
        with records.writing(speaker, origin.source, at=said, private=origin.private) as draft:
            if draft.graph is graph and prose.sentences.get(id, speaker) and not prose.sentences.rows_of(sentence):
                prose.add_facts(remark, id, draft)


def retract(draft: Draft, rows: np.ndarray) -> None:
    """Retract these rows of `graph.assertions`. An observation takes with it all that was read from it."""
    graph, me = draft.graph, draft.origin
    wholes = graph.assertions["about"][np.intersect1d(rows, _rows_read(graph))].tolist()
    draft.retract(one for one in wholes if me.role == "expert" or graph.origins.of(one).speaker == me.speaker)
    forgetting.retract_assertions(draft, rows)


def without_derived(graph: Graph, triples: np.ndarray) -> np.ndarray:
    """These facts, less those that were only ever read from observations."""
    table = graph.assertions
    if not len(triples) or not len(observed := _rows_read(graph)):
        return triples
    rows = table.rows_of(codes.encode(triples))
    rows = rows[table["retraction"][rows] == 0]
    is_derived = np.isin(table["about"][rows], table["about"][observed]) & ~np.isin(rows, observed)
    derived = codes.without(table["code"][rows[is_derived]], table["code"][rows[~is_derived]])
    return triples[~codes.among(codes.encode(triples), derived)]


def _rows_read(graph: Graph) -> np.ndarray:
    """The rows of the observations that have a sentence."""
    table, relation = graph.assertions, graph.relations.find_key(OBSERVATION)
    rows = np.flatnonzero(table["about"])
    return rows[:0] if relation is None else rows[codes.matching(table["code"][rows], None, relation, None)]
