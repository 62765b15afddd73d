"""An observation is the fact (entity, "observation", text). It is part of a sentence, as are the facts that it states.

The sentence's entry comes first and the observation's last, so the facts that were read from it lie between the two.
"""

import logging
from collections.abc import Iterable

import numpy as np

from askback.errors import ModelError
from askback.formats import OBSERVATION
from askback.graph import Graph, codes
from askback.ingest.prose import Prose
from askback.ingest.remarks import Remark
from askback.ledger import Draft, forgetting
from askback.values import Speaker, Triple

LONGEST_READ = 2_000  # characters; a longer one is a document, which is only kept, found and quoted

log = logging.getLogger("askback")


def read(prose: Prose, observed: Iterable[tuple[str, str]], speaker: Speaker) -> dict[tuple[str, str], Remark]:
    """Each entity's name and text, parsed. With no language model they are still stored, as words alone."""
    wanted = [(name, text) for name, text in observed if name.strip() and text.strip() and len(text) <= LONGEST_READ]
    try:
        return {(name, text): prose.read([(0, text)], speaker, name)[0] for name, text in wanted}
    except ModelError as error:
        log.warning("No fact is read from observations. %s", error)
        return {}


def write(prose: Prose, draft: Draft, fact: Triple, remark: Remark | None) -> None:
    [whole] = prose.write([remark], draft) if remark else [None]
    draft.tell([fact], about=whole)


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
    following = observed[np.minimum(observed.searchsorted(rows), len(observed) - 1)]
    is_derived = (rows < following) & (table["about"][rows] >= table["about"][following])
    derived = codes.without(table["code"][rows[is_derived]], table["code"][rows[~is_derived]])
    return triples[~codes.among(codes.encode(triples), derived)]


def _rows_read(graph: Graph) -> np.ndarray:
    """The rows of the observations that have a sentence."""
    table, relation = graph.assertions, graph.relations.find_key(OBSERVATION)
    rows = np.flatnonzero(table["about"])
    return rows[:0] if relation is None else rows[codes.matching(table["code"][rows], None, relation, None)]
