"""An observation is the fact (entity, "observation", text). The facts that its text states are parts of that one."""

import numpy as np

from askback.formats import OBSERVATION
from askback.graph import Graph, codes


def without_derived(graph: Graph, triples: np.ndarray) -> np.ndarray:
    """These facts, less those that were only ever read from observations."""
    table = graph.assertions
    if graph.relations.find_key(OBSERVATION) is None or not len(triples):
        return triples
    rows = table.rows_of(codes.encode(triples))
    rows = rows[table["retraction"][rows] == 0]
    wholes = table.rows_at(np.unique(table["about"][rows]))
    is_derived = np.isin(table["about"][rows], table["sequence"][wholes])
    derived = codes.without(table["code"][rows[is_derived]], table["code"][rows[~is_derived]])
    return triples[~codes.among(codes.encode(triples), derived)]


def with_derived(graph: Graph, rows: np.ndarray) -> np.ndarray:
    """These rows of `graph.assertions`, and those that were read from them."""
    table = graph.assertions
    return np.union1d(rows, np.flatnonzero(np.isin(table["about"], table["sequence"][rows])))
